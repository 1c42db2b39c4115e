--!strict
-- Lets the checks see that a message and an interaction have reached the script.

game.on("message", function(player, name, value)
	game.send(player, name, value)
end)

game.on("interact", function(_, object)
	game.remove(object)
end)
