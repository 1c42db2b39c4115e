-- The `game` table, `print` and `require`. Each hands its work to `api.rs`.

local bridge: { call: (name: string, ...any) -> (boolean, any, any) }, meta: any = ...
-- selene: allow(global_usage)
local globals: any = _G

local function call(name: string, ...: any): ...any
	local isSound, result, why = bridge.call(name, ...)
	if not isSound then
		error(result, 0)
	elseif why ~= nil then
		return result, why
	end
	return result
end

local game: any = { session = table.freeze({ type = "session" }), meta = meta or {} }
for _, section in { "game", "enemies", "weapons", "armor", "lands" } do
	game.meta[section] = game.meta[section] or {}
end
-- Luau looks up `game.meta.x` as it loads a file, so that must neither change nor run any code.
table.freeze(game.meta)

for _, name in {
	"after", "every", "cancel", "time", "get", "rules", "land",
	"player", "players", "enemy", "enemies", "object", "objects",
} do
	game[name] = function(...)
		return call(name, ...)
	end
end

-- Each order, and the key that its first argument gives if that is a name.
local SUBJECTS: { [string]: string } = {
	spawn = "kind", add_object = "kind", open_door = "door", shut_door = "door",
	dock = "land", close = "land",
	remove = "", transform = "", slow = "", heal = "", place = "", trade = "",
}
for order, key in SUBJECTS do
	game[order] = function(subject, keys)
		return call("order", order, keys, subject, key)
	end
end

function game.on(event: any, filter: any, handler: any)
	if handler == nil then
		return call("on", event, filter)
	end
	return call("on", event, handler, filter)
end

function game.hazard(keys: any)
	return call("order", "hazard", keys, game.session)
end

function game.set_map(land: any, map: any)
	return call("order", "set_map", { map = map }, land, "land")
end

function game.set(holder: any, key: any, value: any, options: any)
	-- An order takes an empty table for no value, which would remove the property.
	assert(type(value) ~= "table", "game.set takes a boolean, a number or a string as a value, not a table")
	assert(options == nil or type(options) == "table", "game.set takes its options as a table")
	local keys = table.clone(options or {})
	keys.key, keys.value = key, value
	return call("order", "set", keys, holder)
end

function game.send(to: any, name: any, value: any)
	return call("order", "send", { name = name, value = value }, to)
end

function game.tell(to: any, text: any)
	assert(text ~= nil, "game.tell takes a player or game.session, and a text")
	return game.send(to, "tell", text)
end

-- Mulberry32. It is written out so that a seed gives the same numbers in every release.
function game.random(seed: number)
	assert(type(seed) == "number", "game.random takes a seed, and returns a function like math.random")
	local function times(a: number, b: number): number
		return (a * (b // 65536) % 65536 * 65536 + a * (b % 65536)) % 2 ^ 32
	end
	local state = math.floor(seed) % 2 ^ 32
	return function(low: number?, high: number?): number
		state = (state + 0x6D2B79F5) % 2 ^ 32
		local mixed = times(bit32.bxor(state, bit32.rshift(state, 15)), bit32.bor(state, 1))
		local other = times(bit32.bxor(mixed, bit32.rshift(mixed, 7)), bit32.bor(mixed, 61))
		mixed = bit32.bxor(mixed, (mixed + other) % 2 ^ 32)
		local fraction = bit32.bxor(mixed, bit32.rshift(mixed, 14)) / 2 ^ 32
		if low == nil then
			return fraction
		end
		local least, most = if high then low else 1, high or low
		assert(least <= most, "the interval is empty")
		return least + math.floor(fraction * (most - least + 1))
	end
end

globals.game = setmetatable(
	game,
	table.freeze({
		__index = function(_, name)
			error(`there is no game.{name}`, 0)
		end,
	})
)

function globals.print(...: any)
	local words = table.pack(...)
	for at = 1, words.n do
		words[at] = tostring(words[at])
	end
	call("print", table.concat(words, " "))
end

local modules: { [string]: { isLoaded: boolean, value: any } } = {}

function globals.require(path: any): any
	local file = call("resolve", path)
	if modules[file] == nil then
		modules[file] = { isLoaded = false }
		modules[file] = { isLoaded = true, value = call("load", file)() }
	end
	if not modules[file].isLoaded then
		error(`{file} requires itself, or failed when it was first required`, 0)
	end
	return modules[file].value
end
