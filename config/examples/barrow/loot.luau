--!strict
-- What enemies drop, and what the forge makes of it.

local POTION_CHANCE = 0.25
local POTION_HP = 30
local DROP_LASTS_MS = 30_000

local function expire(id: number)
	game.after(DROP_LASTS_MS, function()
		local drop = game.object(id) -- nil if somebody has picked it up
		if drop then
			game.remove(drop)
		end
	end)
end

local function leave(kind: string, enemy: Enemy)
	local drop = game.add_object(kind, { land = enemy.land, pos = enemy.pos, radius = 0.4 })
	if drop then
		expire(drop.id)
	end
end

game.on("enemy_died", function(enemy: Enemy)
	if enemy.land == "home" then
		return
	end
	leave("bone", enemy)
	if math.random() < POTION_CHANCE then
		leave("potion", enemy)
	end
end)

-- A reload loses timers, and keeps objects.
game.on("reload", function()
	for _, object in game.objects() do
		if not object.usable then
			expire(object.id)
		end
	end
end)

game.on("touch", { kind = "bone" }, function(player: Player, bone: Object)
	game.trade(player, { grant = { bone = 1 } })
	game.remove(bone)
end)

game.on("touch", { kind = "potion" }, function(player: Player, potion: Object)
	if player.hp < player.max_hp then
		game.heal(player, { hp = POTION_HP })
		game.remove(potion)
	end
end)

game.on("interact", { kind = "forge" }, function(player: Player)
	local prices = {}
	for _, recipe in game.meta.game.recipes do
		if player.weapon == recipe.give or player.armor == recipe.give then
			continue
		elseif game.trade(player, { spend = recipe.spend, give = recipe.give }) then
			game.tell(player, `You forge: {recipe.give}.`)
			return
		end
		table.insert(prices, `{recipe.give} takes {recipe.price}`)
	end
	game.tell(player, if #prices > 0 then `{table.concat(prices, "; ")}.` else "You have it all.")
end)

return nil
