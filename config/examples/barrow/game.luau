--!strict
-- The barrow: the guards keep a door, the hall has waves, and the king waits behind it.
-- All progress is in properties, so a reload or a late joiner finds the game as it stands.

local caves = require("./caves")
require("./loot")

local WAVES = game.meta.game.waves
local SPOTS = game.meta.lands.barrow
local HALL = vector.create(SPOTS.hall[1], SPOTS.hall[2])
local REST_MS = 20_000

local function enterStage(stage: string, objective: string)
	game.set(game.session, "stage", stage)
	game.set(game.session, "objective", objective)
end

local function isStage(stage: string): boolean
	return game.get(game.session, "stage") == stage
end

game.on("start", function()
	enterStage("guards", "Clear the guards in the barrow")
	caves.dig()
end)

game.on("closed", function(land: string)
	if land == "caves" then
		caves.dig()
	end
end)

-- The door opens when the guards are cleared. Then come the waves, and then the king.

local function startWave(wave: number)
	game.set(game.session, "wave", wave)
	enterStage("waves", `Hold the hall: wave {wave} of {#WAVES}`)
	for at, kind in WAVES[wave] do
		game.spawn(kind, { land = "barrow", pos = HALL + vector.create(0, 2 * at - 4) })
	end
end

local function wakeKing()
	game.open_door("throne")
	game.spawn("king", { land = "barrow", pos = SPOTS.throne })
	enterStage("king", "Slay the king")
end

local function win()
	game.set(game.session, "wins", (game.get(game.session, "wins") or 0) + 1, { saved = true })
	game.set(game.session, "won_at", game.time(), { private = true })
	enterStage("won", "The king is dead. You win!")
end

game.on("camp_cleared", function(camp: Camp)
	if camp.name == "guards" then
		game.open_door("crypt")
		startWave(1)
	end
end)

game.on("enter", function(player: Player, region: Region)
	if region.name == "throne_room" and isStage("king") then
		game.tell(player, `Who wakes me? {player.name}!`)
	end
end)

-- Looking is surer than counting deaths, since the console can remove an enemy too.
game.every(500, function()
	local wave = game.get(game.session, "wave")
	if wave == nil or #game.enemies({ land = "barrow" }) > 0 then
		return
	elseif isStage("waves") and wave < #WAVES then
		startWave(wave + 1)
	elseif isStage("waves") then
		wakeKing()
	elseif isStage("king") then
		win()
	elseif isStage("won") and game.time() - game.get(game.session, "won_at") >= REST_MS then
		startWave(1)
	end
end)

-- The king's second phase, in which the roof falls on whoever is near him.

game.on("enemy_hit", { kind = "king" }, function(enemy: Enemy)
	if enemy.hp <= enemy.max_hp / 2 then
		game.transform(enemy, { kind = "king_enraged" })
		enterStage("king", "Slay the king, and mind the roof")
	end
end)

game.every(3000, function()
	for _, king in game.enemies({ land = "barrow", kind = "king_enraged" }) do
		for _, player in game.players({ land = "barrow", near = king.pos, within = 12 }) do
			game.hazard({ land = "barrow", pos = player.pos, radius = 1.5, telegraph_ms = 1200, damage = 15 })
		end
	end
end)

-- A weapon's `meta` can say that it slows what it hits.

for weapon, meta in game.meta.weapons do
	local slow: { factor: number, ms: number }? = meta.slow
	if slow then
		game.on("enemy_hit", { weapon = weapon }, function(enemy: Enemy)
			game.slow(enemy, slow)
		end)
	end
end

-- A client asks for a skin. It is a property, so everyone sees it, and it is saved.

game.on("message", function(player: Player, name: string, value: Value?)
	if name == "skin" and table.find(game.meta.game.skins, value) then
		game.set(player, "skin", value, { saved = true })
	end
end)
