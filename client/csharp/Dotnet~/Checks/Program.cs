using System;
using Tidehost.Checks;

Action check = args[0] switch
{
    "layouts" => Layouts.Print,
    "api" => Api.Print,
    "play" => () => Play.Run(config: args[1], folder: args[2]),
    "game" => () => Game.Run(config: args[1], folder: args[2]),
    "online" => () => Online.Host(relay: args[1], folder: args[2]),
    "time" => () => PollTime.Print(invite: args[1]),
    _ => throw new ArgumentException(
        "usage: Checks layouts | api | play CONFIG FOLDER | game CONFIG FOLDER | online RELAY FOLDER | time INVITE"),
};
check();
