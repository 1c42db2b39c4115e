using System;
using Tidehost.Checks;

Action check = args[0] switch
{
    "layouts" => Layouts.Print,
    "play" => () => Play.Run(config: args[1], folder: args[2]),
    "time" => () => PollTime.Print(invite: args[1]),
    _ => throw new ArgumentException("usage: Checks layouts | play CONFIG FOLDER | time INVITE"),
};
check();
