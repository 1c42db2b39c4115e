#nullable enable
using System;
using System.Collections.Generic;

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
        private readonly Rows<Hazard> hazards = new Rows<Hazard>();
        private readonly Dictionary<(Holder, uint, string), Value> properties = new Dictionary<(Holder, uint, string), Value>();

        // These hold text, so they are objects, which can be kept. A null array reads as an empty span.
        private RelayedMessage[]? relayed;
        private Body[]? gone;
        private Body[]? appeared;
        private WorldObject[]? objects;
        private Door[]? doors;
        private PropertyChange[]? propertyChanges;
        private GameMessage[]? messages;
        private Encounter[]? encounters;
        private Beat[]? beats;
        private Answer[]? answers;
        private Forecast[]? forecasts;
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

        /// <summary>This player, whose moves and actions show at once. For a watcher, what it looks at.</summary>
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

        /// <summary>
        /// The bodies that have left this land's lists since the poll before. Remove them first, since
        /// an enemy that changes its kind goes and appears with the same id.
        /// </summary>
        public ReadOnlySpan<Body> Gone => gone;

        /// <summary>The bodies that have come into them, this player included.</summary>
        public ReadOnlySpan<Body> Appeared => appeared;

        /// <summary>Those on this player's land.</summary>
        public ReadOnlySpan<WorldObject> Objects => objects;

        /// <summary>The closest object that this player is near enough to use, if any.</summary>
        public WorldObject? NearestUsable { get; private set; }

        /// <summary>Those of every land.</summary>
        public ReadOnlySpan<Door> Doors => doors;

        /// <summary>Those on this player's land that have yet to fall.</summary>
        public ReadOnlySpan<Hazard> Hazards => hazards.Span;

        /// <summary>Those since the poll before. The first frame has every property.</summary>
        public ReadOnlySpan<PropertyChange> PropertyChanges => propertyChanges;

        /// <summary>What the game's script has sent since the poll before, oldest first.</summary>
        public ReadOnlySpan<GameMessage> Messages => messages;

        /// <summary>The turn-based encounters of every docked land.</summary>
        public ReadOnlySpan<Encounter> Encounters => encounters;

        /// <summary>The one on this player's land, if any.</summary>
        public Encounter? Encounter => native.Encounter == null ? null : Encounters[(int)(native.Encounter - native.Encounters)];

        /// <summary>What happened in the rounds that have resolved since the poll before, on any land.</summary>
        public ReadOnlySpan<Beat> Beats => beats;

        /// <summary>The answers to this player's declarations since the poll before.</summary>
        public ReadOnlySpan<Answer> Answers => answers;

        /// <summary>Those that have come since the poll before.</summary>
        public ReadOnlySpan<Forecast> Forecasts => forecasts;

        /// <summary>One of the session's properties, or <see cref="Value.None"/>.</summary>
        public Value Property(string key) => Property(Holder.Session, Library.None, key);

        /// <summary>A property of a player, an enemy or an object, or <see cref="Value.None"/>.</summary>
        public Value Property(Holder holder, uint id, string key) =>
            properties.TryGetValue((holder, holder == Holder.Session ? Library.None : id, key), out var value) ? value : Value.None;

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
            if (next.SceneVersion != native.SceneVersion)
            {
                objects = Native.Each(next.Objects, next.ObjectCount, item => new WorldObject(item));
                doors = Native.Each(next.Doors, next.DoorCount, item => new Door(item));
                encounters = Native.Each(next.Encounters, next.EncounterCount, item => new Encounter(item));
            }
            if (next.SceneVersion != native.SceneVersion || next.NearestUsable != native.NearestUsable)
            {
                NearestUsable = FindObject(next.NearestUsable);
            }
            native = next;
            allies.Fill(next.Allies, next.AllyCount);
            enemies.Fill(next.Enemies, next.EnemyCount);
            bolts.Fill(next.Bolts, next.BoltCount);
            nodes.Fill(next.Nodes, next.NodeCount);
            stocks.Fill(next.Stocks, next.StockCount);
            tides.Fill(next.Tides, next.TideCount);
            events.Fill(next.Events, next.EventCount);
            hazards.Fill(next.Hazards, next.HazardCount);
            FillNews(next);
        }

        private void FillNews(in Native.Frame next)
        {
            relayed = Native.Each(next.Relayed, next.RelayedCount, item => new RelayedMessage(item));
            gone = Native.Each(next.Gone, next.GoneCount, item => new Body(item));
            appeared = Native.Each(next.Appeared, next.AppearedCount, item => new Body(item));
            messages = Native.Each(next.Messages, next.MessageCount, item => new GameMessage(item));
            beats = Native.Each(next.Beats, next.BeatCount, item => new Beat(item));
            answers = Native.Each(next.Answers, next.AnswerCount, item => new Answer(item));
            forecasts = Native.Each(next.Forecasts, next.ForecastCount, item => new Forecast(item));
            propertyChanges = Native.Each(next.PropertyChanges, next.PropertyChangeCount, item => new PropertyChange(item));
            foreach (var change in propertyChanges)
            {
                if (change.Value.Kind == ValueKind.None)
                {
                    properties.Remove((change.Holder, change.Id, change.Key));
                }
                else
                {
                    properties[(change.Holder, change.Id, change.Key)] = change.Value;
                }
            }
        }

        private WorldObject? FindObject(uint id)
        {
            foreach (var thing in Objects)
            {
                if (thing.Id == id)
                {
                    return thing;
                }
            }
            return null;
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
