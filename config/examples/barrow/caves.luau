--!strict
-- A land made from a seed. Rocks stand inside the cells of a grid, so the lines between the cells
-- stay open and everything that is put where they cross can be reached.

local CELL = 6
local CELLS = 5

local function generate(seed: number): Map
	local random = game.random(seed)
	local walls, camps, nodes = {}, {}, {}
	for column = 0, CELLS - 1 do
		for row = 0, CELLS - 1 do
			local x, y = column * CELL, row * CELL
			if column + row > 0 and random() < 0.7 then
				table.insert(walls, { x + random(1, 2), y + random(1, 2), x + random(4, 5), y + random(4, 5) })
			end
			if column > 0 and row > 0 and column + row > 4 then
				if random() < 0.3 then
					table.insert(camps, { pos = { x, y }, kinds = { "crawler" } })
				else
					table.insert(nodes, { pos = { x, y }, material = "amber", charges = random(1, 3) })
				end
			end
		end
	end
	local size = CELL * CELLS
	return {
		size = { size, size },
		spawn = { 3, 3 },
		shore = { { 0, 0, 1.5, 6 } },
		walls = walls,
		camps = camps,
		nodes = nodes,
	}
end

local function dig()
	local seed = math.random(1_000_000)
	if game.set_map("caves", generate(seed)) then
		game.set(game.session, "caves_seed", seed)
		game.dock("caves")
	end
end

return { dig = dig }
