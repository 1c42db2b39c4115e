--!strict
-- The workbench at home, which turns materials into better gear.

local PLACE = vector.create(11.5, 8.5)

type Recipe = { gear: string, spend: { [string]: number } }

-- The best first.
local RECIPES: { Recipe } = {
	{ gear = "tidecutter", spend = { silver = 8, relic = 1 } },
	{ gear = "silver_mail", spend = { silver = 10, pearl = 1 } },
	{ gear = "scale", spend = { bronze = 8, flint = 4 } },
	{ gear = "tempered_sword", spend = { bog_iron = 6, driftwood = 3 } },
	{ gear = "reinforced", spend = { reed = 6 } },
}

-- A config can retune the gear, or leave out the lands that yield a material.
local function isOnOffer(recipe: Recipe, player: Player, rules: Rules): boolean
	for material in recipe.spend do
		if player.materials[material] == nil then
			return false
		end
	end
	local weapon, armor = rules.weapons[recipe.gear], rules.armor[recipe.gear]
	if weapon and armor then
		return false
	elseif weapon then
		return weapon.damage > rules.weapons[player.weapon].damage
	end
	return armor ~= nil and armor.damage_reduction > rules.armor[player.armor].damage_reduction
end

local function inWords(name: string): string
	return (string.gsub(name, "_", " "))
end

local function price(recipe: Recipe): string
	local parts = {}
	for material, amount in recipe.spend do
		table.insert(parts, `{amount} {inWords(material)}`)
	end
	table.sort(parts)
	return `{inWords(recipe.gear)} for {table.concat(parts, " and ")}`
end

game.on("start", function()
	local pos = vector.min(PLACE, game.land("home").size)
	game.add_object("workbench", { land = "home", pos = pos, radius = 0.7, label = "Workbench", usable = true })
end)

game.on("interact", { kind = "workbench" }, function(player: Player)
	local rules, prices = game.rules(), {}
	for _, recipe in RECIPES do
		if not isOnOffer(recipe, player, rules) then
			continue
		elseif game.trade(player, { spend = recipe.spend, give = recipe.gear }) then
			game.tell(player, `You made {price(recipe)}.`)
			return
		end
		table.insert(prices, 1, price(recipe))
	end
	local offer = `The workbench makes:\n{table.concat(prices, "\n")}`
	game.tell(player, if #prices > 0 then offer else "The workbench makes nothing better than what you have.")
end)
