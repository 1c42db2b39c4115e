using System;
using System.IO;
using System.Linq;
using static Tidehost.Checks.Support;

namespace Tidehost.Checks
{
    /// <summary>
    /// The wrapper against a host in this process, on the examples' world. It is written against the
    /// package of ABI 1, and stays so, to show that such programs still work.
    /// </summary>
    internal static class Play
    {
        public static void Run(string config, string folder)
        {
            var ownConfig = Path.Combine(Directory.CreateDirectory(folder).FullName, "wörld.toml");
            File.Copy(config, ownConfig);
            using var host = ListenHost.Start(folder, ownConfig, Loopback, publicAddr: "game.invalid:7420");
            Check(host.Invite.StartsWith("tidehost://game.invalid:7420/", StringComparison.Ordinal), "the invite");
            var secret = Secret.Load(folder);
            Check(Secret.FromBytes(secret.ToBytes()).ToBytes().SequenceEqual(Secret.Load(folder).ToBytes()), "the secret");
            using var zoe = Join(host, "Zoë", secret);
            using var bo = Join(host, "Bo", Secret.Create());

            NamesAndRelays(zoe, bo);
            Crafting(host, zoe);
            RulesAndReloads(host, zoe, ownConfig);
            ATelegraph(zoe);
            Refusals(host, zoe, bo);
            ADomainReload(zoe, folder);
        }

        private static void NamesAndRelays(Client zoe, Client bo)
        {
            var id = zoe.Poll().Me.Id;
            Check(bo.NameOf(id) == "Zoë" && bo.NameOf(99) == null, "the names");
            Check(bo.Poll().Allies[0].Id == id, "the ally");
            var bytes = new byte[] { 0, 255, 7 };
            Check(zoe.Relay(bytes), "the relay");
            var heard = Until(bo, frame => !frame.Relayed.IsEmpty).Relayed[0];
            Check(heard.Sender == id && heard.Bytes.Span.SequenceEqual(bytes), "what was relayed");
            Check(bo.Poll().Relayed.IsEmpty, "a relay comes once");
        }

        private static void Crafting(ListenHost host, Client zoe)
        {
            var (id, cost) = (zoe.Poll().Me.Id, new[] { ("iron", 3u) });
            Check(!host.TrySpend(id, cost, "reinforced"), "a craft with nothing");
            host.Grant(id, ("iron", 5));
            Check(host.TrySpend(id, cost, "reinforced"), "the craft");
            var frame = Until(zoe, frame => frame.Rules.Armor[(int)frame.Me.Armor] == "reinforced");
            Check(frame.Stocks[0].Amount == 2 && frame.Rules.Materials[0] == "iron", "the change");
            host.Give(id, "cloth");
            Until(zoe, frame => frame.Rules.Armor[(int)frame.Me.Armor] == "cloth");
        }

        private static void RulesAndReloads(ListenHost host, Client zoe, string config)
        {
            var rules = zoe.Poll().Rules;
            Check(zoe.Poll().Rules == rules && rules.Player.Speed == 6, "the rules are read once");
            Check(rules.Lands[1].Name == "yard" && rules.Lands[0].Walls[0].Min.Y == 9, "the maps");
            Check(zoe.Poll().Tides[1].IsDocked && double.IsInfinity(zoe.Poll().Tides[1].TurnsAt), "the tide");
            File.AppendAllText(config, "[player]\nspeed = 7.0\n");
            host.Reload();
            Until(zoe, frame => frame.Rules.Player.Speed == 7);
        }

        private static void ATelegraph(Client zoe)
        {
            Check(zoe.Dash(new Vec2(1, 0)) && !zoe.Dash(default), "one dash at a time");
            zoe.Walk(new Vec2(1, 0));
            Until(zoe, frame => frame.Me.Land == 1);
            zoe.WalkTo(new Vec2(5, 5));
            var frame = Until(zoe, frame => frame.Events.ToArray().Any(e => e.Kind == EventKind.Telegraph));
            var (warning, guard) = (frame.Events.ToArray().Last(e => e.Kind == EventKind.Telegraph), frame.Enemies[0]);
            Check(Math.Abs(warning.Due - warning.Time - 0.6) < 1e-9, "when it is due");
            Check(Math.Abs(guard.LandsAt - warning.Due) < 1e-9 && guard.Area.Equals(warning.Area), "the view agrees");
            var area = warning.Area;
            Check(area.Shape == AreaShape.Sector && area.Radius == 2 && area.Origin.X == 6, "the area");
            Check(Math.Abs(area.HalfArc - (Math.PI / 4)) < 0.01 && Math.Abs(area.Aim - Math.PI) < 0.1, "its angles");
        }

        private static void Refusals(ListenHost host, Client zoe, Client bo)
        {
            Throws(Result.Invalid, () => Client.Join(null, "Cy", Secret.Create()));
            Throws(Result.Invalid, () => Client.Join(host.LocalInvite, "Cy\0b", Secret.Create()));
            Throws(Result.Invalid, () => zoe.Relay(new byte[Client.MaxRelayBytes + 1]));
            Throws(Result.Unknown, () => host.Give(zoe.Poll().Me.Id, "spoon"));
            Throws(Result.Unknown, () => host.CloseLand("moon"));

            var oldInvite = host.Invite.Replace("game.invalid:7420", host.LocalInvite.Split('/')[2], StringComparison.Ordinal);
            host.RenewInvite();
            using var late = Client.Join(oldInvite, "Cy", Secret.Create());
            Check(Until(late, frame => frame.Reason != null).CloseCode == 4, "an old invite");
            host.Ban(bo.Poll().Me.Id);
            Check(Until(bo, frame => frame.Reason != null).Reason == "the host has banned this player", "the ban");
            Check(host.Command("bans").Contains("\"Bo\"", StringComparison.Ordinal), "the reply");
            bo.Dispose();
            Throws(Result.StaleHandle, () => bo.Poll());
        }

        private static void ADomainReload(Client forgotten, string folder)
        {
            UnityLifetime.Register();
            UnityEditor.AssemblyReloadEvents.Raise();
            Throws(Result.StaleHandle, () => forgotten.Poll());
            ListenHost.Start(folder, bind: Loopback).Dispose();
        }
    }
}
