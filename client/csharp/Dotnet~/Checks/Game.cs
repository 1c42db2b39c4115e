using System;
using System.Linq;
using System.Reflection;
using static Tidehost.Checks.Support;

namespace Tidehost.Checks
{
    /// <summary>A game's own things and every order, against a host in this process.</summary>
    internal static class Game
    {
        public static void Run(string config, string folder)
        {
            using var host = ListenHost.Start(folder, config, Loopback);
            using var ana = Client.Join(host.LocalInvite, "Ana", Secret.Create(), "checks", "1.2");
            var first = Until(ana, frame => frame.State == ConnectionState.Playing);
            var me = first.Me.Id;
            Check(first.Appeared.Length == 1 && first.Appeared[0].What == BodyType.Player && first.Appeared[0].Id == me, "I appear");

            NamesAndMeta(first.Rules);
            AnotherVersion(host);
            PropertiesAndMessages(host, ana, me);
            Objects(host, ana);
            Trades(host, ana, me);
            DoorsAndHazards(host, ana, me);
            Enemies(host, ana);
            Watching(host, ana, me);
            Turns.Run(host, ana);
            TheUnitySample(host, folder);
        }

        private static void NamesAndMeta(Rules rules)
        {
            Check(rules.Game == "checks" && rules.GameVersion == "1.2", "the game");
            var ogre = rules.Kinds[(int)rules.KindIndex("ogre")];
            Check(ogre.Meta["prefab"].Text == "Ögre" && ogre.Meta["sounds"]["hit"][1].Text == "thud", "a kind's meta");
            Check(ogre.Meta["scale"].Number == 1.5 && ogre.Meta["scale"].Text == null, "a number");
            Check(ogre.Meta["no"]["such"][3].Kind == ValueKind.None && rules.KindIndex("elf") == Library.None, "what is missing");
            Check(ogre.MaxHp == 80 && ogre.Attacks.Select(attack => attack.Name).SequenceEqual(ogre.Meta["clips"].Keys), "its attacks");
            Check(rules.Meta["game"].ToString() == "{hard = true}" && rules.Meta["armor"]["cloth"]["tint"].Number == 3, "all meta");
            Check(rules.Lands[(int)rules.LandIndex("yard")].Meta["music"].Text == "drums", "a land's meta");
        }

        private static void AnotherVersion(ListenHost host)
        {
            using var old = Client.Join(host.LocalInvite, "Old", Secret.Create(), "checks", "1.1");
            var frame = Until(old, frame => frame.State == ConnectionState.Ended);
            Check(frame.CloseCode == 15 && frame.Reason.Contains("1.2", StringComparison.Ordinal), frame.Reason);
        }

        private static void PropertiesAndMessages(ListenHost host, Client ana, uint me)
        {
            const string Odd = "\"é\"\n = [1]";
            host.Order("set", ("key", "objective"), ("value", Odd));
            host.Order("set", ("player", me), ("key", "secret"), ("value", 1), ("private", true));
            host.Order("set", ("player", me), ("key", "lives"), ("value", 2.5));
            var frame = Until(ana, frame => frame.Property(Holder.Player, me, "lives").Number == 2.5);
            Check(frame.Property("objective").Text == Odd, "a text stays as it is");
            Check(frame.Property(Holder.Player, me, "secret").Kind == ValueKind.None, "a private property");
            host.Order("set", ("key", "objective"), ("value", Value.None));
            var change = Until(ana, frame => !frame.PropertyChanges.IsEmpty).PropertyChanges[0];
            Check(change.Key == "objective" && frame.Property("objective").Kind == ValueKind.None, "a removal");

            host.Order("send", ("player", me), ("name", "tell"), ("value", "Hello"));
            var message = Until(ana, frame => !frame.Messages.IsEmpty).Messages[0];
            Check(message.Name == "tell" && message.Value.Text == "Hello" && ana.Poll().Messages.IsEmpty, "a message");
            foreach (var value in new Value[] { Odd, false, -7, Value.None })
            {
                Check(ana.Send("echo", value), "sending");
                var echo = Until(ana, frame => !frame.Messages.IsEmpty).Messages[0].Value;
                Check(echo.Kind == value.Kind && echo.ToString() == value.ToString(), $"the script's echo of {value}");
            }
            Throws(Result.Invalid, () => ana.Send("echo", Value.List(1)));
            Throws(Result.Invalid, () => ana.Send("echo", new string('a', 257)));
        }

        private static void Objects(ListenHost host, Client ana)
        {
            var pos = ana.Poll().Me.Pos + new Vec2(1, 0);
            var id = host.Order("add_object", ("kind", "lever"), ("land", "home"), ("pos", pos), ("label", "Pull"), ("usable", true));
            var frame = Until(ana, frame => !frame.Appeared.IsEmpty);
            Check(frame.Appeared[0].Kind == "lever" && frame.Appeared[0].Id == id && frame.Appeared[0].Pos.Equals(pos), "it appears");
            Check(frame.NearestUsable.Label == "Pull" && frame.Objects.Length == 1, "it is near");
            Check(!ana.Interact(id + 1) && ana.Interact(id), "using it");
            var gone = Until(ana, frame => !frame.Gone.IsEmpty).Gone[0];
            Check(gone.What == BodyType.WorldObject && gone.Kind == "lever" && frame.NearestUsable == null, "the script removes it");
            Check(!host.TryOrder("remove", ("object", id)), "it is gone already");
            Throws(Result.Invalid, () => host.TryOrder("remove", ("objet", id)));
            Throws(Result.Invalid, () => host.Order("fly"));
        }

        private static void Trades(ListenHost host, Client ana, uint me)
        {
            (string, Value)[] craft = { ("player", me), ("spend", Value.Table(("iron", 2))), ("give", "club") };
            Check(!host.TryOrder("trade", craft), "a craft with nothing");
            host.Order("trade", ("player", me), ("grant", Value.Table(("iron", 2))));
            Check(host.TryOrder("trade", craft), "the craft");
            var frame = Until(ana, frame => frame.Rules.WeaponOf(frame.Me).Name == "club");
            var club = frame.Rules.WeaponOf(frame.Me);
            Check(club.WindupTime == 0.3f && club.Meta["heavy"].Flag == true, "the weapon");
            var swing = ana.Strike(new Vec2(0, 1)).Value;
            Check(Math.Abs(ana.Poll().Me.Aim - (Math.PI / 2)) < 0.01, "the swing's aim");
            Check(Math.Abs(swing.LandsAt - frame.Me.Period.Start - club.WindupTime - club.ActiveTime) < 1e-6, "its own timing");
        }

        private static void DoorsAndHazards(ListenHost host, Client ana, uint me)
        {
            host.Order("place", ("player", me), ("land", "yard"), ("pos", new Vec2(3, 5)));
            Check(Next(ana, EventKind.Placed).Cause == PlacementCause.Moved && ana.Poll().Doors[0].IsShut, "the placement");
            host.Order("open_door", ("door", "shed"));
            Check(Next(ana, EventKind.DoorOpened).Door == 0 && ana.Poll().Doors[0] is { Name: "shed", IsShut: false }, "the door");
            host.Order("shut_door", ("door", "shed"));
            Next(ana, EventKind.DoorShut);

            host.Order("hazard", ("land", "yard"), ("pos", new Vec2(3, 5)), ("radius", 2), ("telegraph_ms", 1000), ("damage", 9));
            var warning = Next(ana, EventKind.Hazard);
            var hazard = ana.Poll().Hazards[0];
            Check(hazard.Id == warning.Enemy && hazard.Area.Radius == 2 && Math.Abs(hazard.Period.End - warning.Due) < 1e-9, "the hazard");
            Check(Next(ana, EventKind.PlayerHit).Enemy == hazard.Id, "its hit");
            host.Order("heal", ("player", me), ("hp", 4));
            Until(ana, frame => frame.Hazards.IsEmpty && frame.Me.Hp == frame.Rules.Player.MaxHp - 5);
        }

        private static void Enemies(ListenHost host, Client ana)
        {
            var id = host.Order("spawn", ("kind", "ogre"), ("land", "yard"), ("pos", new Vec2(13, 5)));
            var body = Until(ana, frame => !frame.Appeared.IsEmpty).Appeared[0];
            Check(body is { What: BodyType.Enemy, Kind: "ogre" } && body.Id == id && body.Meta["prefab"].Text == "Ögre", "it appears");
            Check(Until(ana, frame => frame.Enemies[0].Velocity.X < -3).Enemies[0].Hp == 80, "it comes, and shows its HP");
            Check(Next(ana, EventKind.Telegraph).Attack == 1, "the telegraph's attack");
            var frame = ana.Poll();
            Check(frame.Rules.AttackOf(frame.Enemies[0]).Name == "slam", "the enemy's attack");

            host.Order("slow", ("enemy", id), ("factor", 0), ("ms", 5000));
            host.Order("transform", ("enemy", id), ("kind", "dummy"));
            Until(ana, frame => !frame.Gone.IsEmpty);
            Check(frame.Gone[0].Kind == "ogre" && frame.Appeared[0].Kind == "dummy" && frame.Appeared[0].Id == id, "a change of kind");
            Check(frame.Enemies[0].Hp == Library.None && frame.Rules.AttackOf(frame.Enemies[0]) == null, "a dummy");
            host.Order("remove", ("enemy", id));
            Until(ana, frame => frame.Enemies.IsEmpty);

            Check(ana.Dash(new Vec2(0, -1)) && ana.Face(new Vec2(1, 0)), "a dash");
            var dasher = ana.Poll().Me;
            Check(dasher.State != PlayerState.Dashing || (dasher.Velocity.Y < -10 && Math.Sin(dasher.Aim) < -0.99), "its direction");

            var map = Value.Table(("size", new Vec2(9, 7)), ("spawn", new Vec2(4, 4)), ("walls", Value.List(Value.List(7, 0, 8, 2))));
            host.Order("set_map", ("land", "isle"), ("map", map));
            host.Order("dock", ("land", "isle"));
            Until(ana, frame => frame.Rules.Lands[(int)frame.Rules.LandIndex("isle")].Walls.Count == 1);
            host.Order("close", ("land", "isle"));
        }

        private static void Watching(ListenHost host, Client ana, uint player)
        {
            using var watcher = Client.Watch(host.LocalInvite, "Wat", Secret.Create());
            var frame = Until(watcher, frame => frame.State == ConnectionState.Playing);
            Check(frame.Me.Id == Library.None && frame.Me.Land == ana.Poll().Me.Land && ana.Poll().Allies.IsEmpty, "it follows");
            Check(frame.Property(Holder.Player, player, "lives").Number == 2.5, "a late joiner has the properties");
            Check(!watcher.Dash(default) && !watcher.Send("echo") && !ana.Follow(), "only a player acts, and only a watcher looks");
            Check(watcher.LookAt(0, new Vec2(2, 3)) && watcher.Poll().Me.Pos.Y == 3 && frame.Gone[0].Id == player, "it looks");
            Check(watcher.Follow(player) && watcher.Poll().Appeared[0].Id == player, "it follows again");
            Throws(Result.Unknown, () => watcher.LookAt(9, default));
        }

        // The stand-in for Unity holds the down key.
        private static void TheUnitySample(ListenHost host, string folder)
        {
            const BindingFlags Private = BindingFlags.Instance | BindingFlags.NonPublic;
            var fighter = new Samples.Fighter();
            void Call(string message) => fighter.GetType().GetMethod(message, Private).Invoke(fighter, null);
            UnityEngine.Application.persistentDataPath = folder;
            fighter.GetType().GetField("invite", Private).SetValue(fighter, host.LocalInvite);
            Call("OnEnable");
            for (var frames = 0; !(fighter.transform.position.y is > 0 and < 4); frames++, System.Threading.Thread.Sleep(10))
            {
                Call("Update");
                Call("OnDrawGizmos");
                Check(frames < 2000, "the sample walks");
            }
            Call("OnDisable");
        }
    }
}
