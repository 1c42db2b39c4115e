--!strict
-- The game's own logic. It runs on the host, hears of what happens, and gives orders.

game.on("start", function()
	game.set(game.session, "objective", "Clear the guards in the crypt")
end)

game.on("camp_cleared", function(camp: Camp)
	if camp.name == "guards" then
		game.open_door("vault")
		game.set(game.session, "objective", "Open the chest")
	end
end)

game.on("interact", function(player: Player, object: Object)
	if object.kind == "chest" then
		game.remove(object)
		game.trade(player, { grant = { gold = 10 } })
		game.tell(game.session, `{player.name} found 10 gold.`)
		game.set(game.session, "objective", "Take the gold home")
	end
end)
