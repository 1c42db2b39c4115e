// Joins a session, walks through a gate, and fights until it has read a telegraph and landed a hit.
using System;
using System.Threading;
using Tidehost;

if (args.Length != 2)
{
    Console.Error.WriteLine("usage: FirstHit INVITE FOLDER");
    return 2;
}
using var client = Client.Join(args[0], "C#", Secret.Load(args[1]));

for (bool hasHit = false, wasWarned = false; !(hasHit && wasWarned); Thread.Sleep(16))
{
    var frame = client.Poll();
    if (frame.State == ConnectionState.Ended)
    {
        Console.Error.WriteLine(frame.Reason);
        return 1;
    }
    foreach (var happened in frame.Events)
    {
        if (happened.Kind == EventKind.Telegraph)
        {
            Console.WriteLine($"telegraph: enemy {happened.Enemy} lands in {happened.Due - frame.Now:F2} s");
            wasWarned = true;
        }
        else if (happened.Kind == EventKind.EnemyHit && happened.Player == frame.Me.Id)
        {
            Console.WriteLine($"hit: enemy {happened.Enemy} took {happened.Amount}");
            hasHit = true;
        }
    }

    if (frame.State == ConnectionState.Playing && frame.Me.Land == 0)
    {
        client.WalkTo(frame.Rules.Lands[0].Gates[0].Area.Centre);
    }
    else if (!frame.Enemies.IsEmpty)
    {
        var toward = frame.Enemies[0].Pos - frame.Me.Pos;
        client.Walk(toward.Length > 1.2f ? toward : default);
        client.Strike(toward);
    }
}
return 0;
