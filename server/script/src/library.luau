-- Makes Luau's own library fit for the sandbox. A library function has no interrupts in it, so
-- each that can be slow is charged for before it runs.

local charge: (steps: number) -> (), seed: number = ...
-- selene: allow(global_usage)
local globals: any = _G

local find, tonumber = string.find, tonumber

local BYTES_PER_STEP = 16
local COMPARED_BYTES_PER_STEP = 256
local ITEMS_PER_STEP = 4
-- Catching an error unwinds the C++ stack.
local CATCH_STEPS = 100

math.randomseed(seed)
for _, name in { "collectgarbage", "gcinfo", "getfenv", "loadstring", "newproxy", "setfenv" } do
	globals[name] = nil
end
globals.table.foreach, globals.table.foreachi = nil, nil

local function meter(library: any, names: { string }, price: (...any) -> number)
	for _, name in names do
		local unmetered = library[name]
		library[name] = function(...)
			charge(price(...))
			return unmetered(...)
		end
	end
end

local function bySize(value: any): number
	if type(value) == "string" then
		return #value / BYTES_PER_STEP
	end
	return if type(value) == "table" then rawlen(value) / ITEMS_PER_STEP else 0
end

local function bySearch(text: any, pattern: any): number
	-- From each start, %b can read all the rest of the text.
	local isBalanced = type(pattern) == "string" and find(pattern, "%b", 1, true)
	return bySize(text) * (1 + bySize(if isBalanced then text else pattern))
end

-- The library takes a string for a number too.
local function byCount(count: any): number
	return (tonumber(count) or 0) / ITEMS_PER_STEP
end

local function byRange(_: any, first: any, last: any): number
	return byCount(last) - byCount(first)
end

local function byCatch(): number
	return CATCH_STEPS
end

meter(string, { "format", "lower", "pack", "packsize", "reverse", "unpack", "upper" }, bySize)
meter(string, { "byte" }, function(text, _, last)
	return if last then bySize(text) else 0
end)
meter(string, { "find", "gmatch", "gsub", "match", "split" }, bySearch)
meter(string, { "rep" }, function(text, count)
	return bySize(text) * byCount(count)
end)
meter(utf8, { "codepoint", "len", "offset" }, bySize)
meter(table, { "clear", "clone", "concat", "find", "maxn" }, bySize)
meter(table, { "create" }, byCount)
meter(table, { "move" }, byRange)
for _, library in { table, globals } :: { any } do
	meter(library, { "unpack" }, function(list, first, last)
		return if last then byRange(list, first, last) else bySize(list) - byCount(first)
	end)
end
-- These shift items, which is quick, and only when they are given a position.
meter(table, { "insert", "remove" }, function(list, position)
	return if position then (bySize(list) - byCount(position)) / 8 else 0
end)
meter(table, { "sort" }, function(list)
	-- One comparison can read the whole of a string.
	local longest = 0
	for at = 1, if type(list) == "table" then rawlen(list) else 0 do
		local item = rawget(list, at)
		longest = math.max(longest, if type(item) == "string" then #item else 0)
	end
	return bySize(list) * math.log(2 + bySize(list), 2) * (1 + longest / COMPARED_BYTES_PER_STEP)
end)
meter(globals, { "tonumber" }, bySize)
meter(globals, { "pcall", "xpcall" }, byCatch)
meter(coroutine, { "create", "wrap" }, byCatch)
