#nullable enable
using System;

namespace Tidehost
{
    /// <summary>
    /// The session at the last poll. Lengths are in units, x to the right and y up; angles in
    /// radians, counter-clockwise from +x; times in seconds on the clock of <see cref="Now"/>.
    /// </summary>
    public sealed unsafe class Frame
    {
        // Copies, so that no span can outlive native memory.
        private readonly Rows<Player> allies = new Rows<Player>();
        private readonly Rows<Enemy> enemies = new Rows<Enemy>();
        private readonly Rows<Bolt> bolts = new Rows<Bolt>();
        private readonly Rows<Node> nodes = new Rows<Node>();
        private readonly Rows<Stock> stocks = new Rows<Stock>();
        private readonly Rows<Tide> tides = new Rows<Tide>();
        private readonly Rows<SessionEvent> events = new Rows<SessionEvent>();
        private RelayedMessage[] relayed = Array.Empty<RelayedMessage>();
        private Native.Frame native;

        internal Frame()
        {
        }

        /// <summary>How the client stands. Until it has joined, the frame is empty.</summary>
        public ConnectionState State => native.State;

        /// <summary>Once it has ended, why, in words for the player.</summary>
        public string? Reason { get; private set; }

        /// <summary>Once it has ended, the host's close code from docs/protocol.md, or else 0.</summary>
        public uint CloseCode => native.CloseCode;

        /// <summary>The host's clock, as near as can be told.</summary>
        public double Now => native.Now;

        /// <summary>The ping, in seconds.</summary>
        public double RoundTrip => native.RoundTrip;

        /// <summary>This player, whose moves and actions show at once.</summary>
        public Player Me => native.Me;

        /// <summary>When the dash's cooldown is over.</summary>
        public double DashReadyAt => native.DashReadyAt;

        /// <summary>How many of this player's actions the host has refused.</summary>
        public uint ActionsLost => native.ActionsLost;

        /// <summary>Null until the client has joined, and a new object each time that they come.</summary>
        public Rules? Rules { get; private set; }

        /// <summary>The other players, on every land.</summary>
        public ReadOnlySpan<Player> Allies => allies.Span;

        /// <summary>Those on this player's land, by rising id.</summary>
        public ReadOnlySpan<Enemy> Enemies => enemies.Span;

        /// <summary>Those on this player's land.</summary>
        public ReadOnlySpan<Bolt> Bolts => bolts.Span;

        /// <summary>Those on this player's land.</summary>
        public ReadOnlySpan<Node> Nodes => nodes.Span;

        /// <summary>What every player carries.</summary>
        public ReadOnlySpan<Stock> Stocks => stocks.Span;

        /// <summary>One for each of the rules' lands.</summary>
        public ReadOnlySpan<Tide> Tides => tides.Span;

        /// <summary>What the host has confirmed since the poll before, oldest first.</summary>
        public ReadOnlySpan<SessionEvent> Events => events.Span;

        /// <summary>What players have had relayed since the poll before, oldest first.</summary>
        public ReadOnlySpan<RelayedMessage> Relayed => relayed;

        internal void Fill(in Native.Frame next)
        {
            if (next.RulesVersion != native.RulesVersion)
            {
                Rules = new Rules(*next.Rules);
            }
            if (next.State == ConnectionState.Ended)
            {
                Reason ??= Native.Read(next.Reason);
            }
            native = next;
            allies.Fill(next.Allies, next.AllyCount);
            enemies.Fill(next.Enemies, next.EnemyCount);
            bolts.Fill(next.Bolts, next.BoltCount);
            nodes.Fill(next.Nodes, next.NodeCount);
            stocks.Fill(next.Stocks, next.StockCount);
            tides.Fill(next.Tides, next.TideCount);
            events.Fill(next.Events, next.EventCount);
            relayed = next.RelayedCount == 0 ? Array.Empty<RelayedMessage>() : new RelayedMessage[next.RelayedCount];
            for (var at = 0; at < relayed.Length; at++)
            {
                relayed[at] = new RelayedMessage(next.Relayed[at]);
            }
        }

        private sealed class Rows<T>
            where T : unmanaged
        {
            private T[] rows = Array.Empty<T>();
            private int count;

            public ReadOnlySpan<T> Span => rows.AsSpan(0, count);

            public void Fill(T* first, uint length)
            {
                count = (int)length;
                if (rows.Length < count)
                {
                    rows = new T[2 * count];
                }
                Native.List(first, length).CopyTo(rows);
            }
        }
    }

    /// <summary>What a player had the host pass on. It can be kept.</summary>
    public sealed unsafe class RelayedMessage
    {
        internal RelayedMessage(in Native.Relayed native) =>
            (Sender, Bytes) = (native.Sender, Native.List(native.Bytes, native.Length).ToArray());

        /// <summary>The sender, whom the host vouches for.</summary>
        public uint Sender { get; }

        /// <summary>The sender's bytes, which nobody has checked.</summary>
        public ReadOnlyMemory<byte> Bytes { get; }
    }
}
