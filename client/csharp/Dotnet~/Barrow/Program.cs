// Hosts the scripted example game and plays it to the end: the forge, the guards, the waves, the
// king, and the turn-based encounter in the vault.
using System;
using System.Linq;
using System.Threading;
using Tidehost;

if (args.Length != 2)
{
    Console.Error.WriteLine("usage: Barrow config/examples/barrow/game.toml FOLDER");
    return 2;
}
using var host = ListenHost.Start(args[1], config: args[0], bind: "127.0.0.1:0");
using var client = Client.Join(host.LocalInvite, "C#", Secret.Load(args[1]), game: "barrow", gameVersion: "1");
// Every poll fills the same frame.
var frame = client.Poll();
uint declaredFor = 0;
Show();
WaitUntil(() => frame.State == ConnectionState.Playing);

client.Send("skin", frame.Rules.Meta["game"]["skins"][0]);
client.WalkTo(frame.Objects.ToArray().First(thing => thing.Kind == "forge").Pos);
WaitUntil(() => frame.NearestUsable != null);
client.Interact(frame.NearestUsable.Id);
WaitUntil(() => !frame.Messages.IsEmpty);

for (; frame.Encounter?.Phase != EncounterPhase.Won; NextFrame())
{
    // This player never dodges. The game that hosts can give any order, so it heals itself instead.
    if (frame.Me.Hp < frame.Rules.Player.MaxHp * 3 / 4)
    {
        host.TryOrder("heal", ("player", frame.Me.Id), ("hp", frame.Rules.Player.MaxHp));
    }
    if (frame.Encounter != null)
    {
        TakeATurn(frame.Encounter);
    }
    else
    {
        Fight();
    }
}
Console.WriteLine($"finished: {frame.Property("wins")} win, and the encounter, in {frame.Now:F0} s");
return frame.Property("wins").Number > 0 ? 0 : 1;

void WaitUntil(Func<bool> holds)
{
    while (!holds())
    {
        NextFrame();
    }
}

void NextFrame()
{
    Thread.Sleep(16);
    if (client.Poll().State == ConnectionState.Ended)
    {
        throw new InvalidOperationException(frame.Reason);
    }
    Show();
}

// A real game makes actors, plays sounds and fills its HUD here.
void Show()
{
    foreach (var body in frame.Appeared)
    {
        Console.WriteLine($"appeared: {body.What} {body.Kind} at {body.Pos}");
    }
    foreach (var change in frame.PropertyChanges)
    {
        Console.WriteLine($"{change.Key}: {change.Value}");
    }
    foreach (var message in frame.Messages)
    {
        Console.WriteLine($"{message.Name}: {message.Value}");
    }
    foreach (var happened in frame.Events)
    {
        if (happened.Kind == EventKind.DoorOpened)
        {
            Console.WriteLine($"door: {happened.Door} opens");
        }
        else if (happened.Kind == EventKind.Hazard)
        {
            Console.WriteLine($"hazard: falls in {happened.Due - frame.Now:F1} s");
        }
        else if (happened.Kind == EventKind.Telegraph)
        {
            foreach (var boss in frame.Enemies.ToArray().Where(enemy => enemy.Id == happened.Enemy && enemy.Hp != Library.None))
            {
                var kind = frame.Rules.KindOf(boss);
                Console.WriteLine($"boss: {kind.Name}, at {boss.Hp} of {kind.MaxHp} HP, begins {frame.Rules.AttackOf(boss)?.Name}");
            }
        }
    }
    foreach (var beat in frame.Beats)
    {
        if (beat.Who == frame.Me.Id && beat.Damage > 0)
        {
            Console.WriteLine($"blow: {beat.Damage} in round {beat.Round}");
        }
    }
}

void Fight()
{
    var land = frame.Rules.LandOf(frame.Me);
    var ways = frame.Enemies.ToArray().Where(enemy => land.Name != "home" && enemy.Phase != EnemyPhase.Dead)
        .Select(enemy => enemy.Pos - frame.Me.Pos).OrderBy(way => way.Length).ToList();
    if (ways.Count == 0)
    {
        foreach (var gate in land.Gates.Where(gate => frame.Rules.Lands[(int)gate.To].Name is "barrow" or "vault"))
        {
            WalkTo(gate.Area.Centre);
        }
        return;
    }
    WalkTo(ways[0].Length > 1.2f ? frame.Me.Pos + ways[0] : frame.Me.Pos);
    if (ways[0].Length < 2)
    {
        client.Strike(ways[0]);
    }
}

// The rooms lie in a row from west to east, so the way leads through the nearest door in between.
void WalkTo(Vec2 goal)
{
    foreach (var door in frame.Doors)
    {
        var way = door.Area.Centre - frame.Me.Pos;
        if (door.Land == frame.Me.Land && way.X * (goal.X - door.Area.Centre.X) > 0 && way.Length > 1)
        {
            goal = door.Area.Centre;
        }
    }
    client.WalkTo(goal);
}

// It attacks a foe in its zone, or else moves on.
void TakeATurn(Encounter encounter)
{
    if (encounter.Round == declaredFor || encounter.Find(frame.Me.Id) is not Combatant me)
    {
        return;
    }
    var foe = encounter.Combatants.FirstOrDefault(one => one.IsFoe && one.Hp > 0 && one.Zone == me.Zone);
    if (client.Declare(foe != null ? Tactic.Attack(foe.Id) : Tactic.Disengage(encounter.Zones[(int)me.Zone].Links[0])))
    {
        declaredFor = encounter.Round;
    }
}
