#nullable enable
using System;

namespace Tidehost
{
    /// <summary>
    /// A player in a session. Call <see cref="Poll"/> once a frame. An action is sent at once, and
    /// returns false if the rules or the state of the connection do not allow it now.
    /// </summary>
    public sealed unsafe class Client : IDisposable
    {
        /// <summary>The most that <see cref="Relay"/> takes.</summary>
        public const int MaxRelayBytes = (int)Native.MaxRelayBytesValue;

        private readonly Frame frame = new Frame();
        private Native.Client handle;

        private Client(Native.Client handle) => this.handle = handle;

        /// <summary>Whether packets go through a relay now, as they can with an online invite.</summary>
        public bool IsRelayed
        {
            get
            {
                byte isRelayed;
                return Native.Try(Native.tidehost_is_relayed(handle, &isRelayed)) && isRelayed != 0;
            }
        }

        /// <summary>Starts to join, and returns at once. A name has at most 32 bytes of UTF-8.</summary>
        public static Client Join(string invite, string name, Secret secret) => Join(invite, name, secret, game: null);

        /// <summary>The same, but a host of another game, or of another version, refuses it.</summary>
        public static Client Join(string invite, string name, Secret secret, string? game, string? gameVersion = null) =>
            Open(invite, name, secret, game, gameVersion, watch: false);

        /// <summary>Starts to join with no body. See <see cref="Follow"/> and <see cref="LookAt"/>.</summary>
        public static Client Watch(
            string invite, string name, Secret secret, string? game = null, string? gameVersion = null) =>
            Open(invite, name, secret, game, gameVersion, watch: true);

        /// <summary>
        /// All there is to draw now, and what has happened since the last poll. It is the same
        /// object each time, filled anew, so that polling makes no garbage.
        /// </summary>
        public Frame Poll()
        {
            lock (Library.FrameLock)
            {
                Native.Frame native;
                Native.Check(Native.tidehost_poll(handle, &native));
                frame.Fill(native);
            }
            return frame;
        }

        /// <summary>A player's name; null for a moment after the player first shows.</summary>
        public string? NameOf(uint player)
        {
            byte* name;
            var result = Native.tidehost_player_name(handle, player, &name);
            return result != Result.Unknown && Native.Try(result) ? Native.Read(name) : null;
        }

        /// <summary>Walks until told otherwise. A length of 1 or more is full speed.</summary>
        public bool Walk(Vec2 direction) => Native.Try(Native.tidehost_walk(handle, direction));

        /// <summary>Walks straight to a place, and stops there or when the host places the player.</summary>
        public bool WalkTo(Vec2 goal) => Native.Try(Native.tidehost_walk_to(handle, goal));

        /// <summary>Turns. Facing is only for show.</summary>
        public bool Face(Vec2 direction) => Native.Try(Native.tidehost_face(handle, direction));

        /// <summary>Dashes, the way the player faces if the direction is zero.</summary>
        public bool Dash(Vec2 direction) => Native.Try(Native.tidehost_dash(handle, direction));

        /// <summary>
        /// Swings, or returns null. It harvests the closest node in reach if no living enemy is in
        /// its way.
        /// </summary>
        public Swing? Strike(Vec2 aim)
        {
            Swing swing;
            return Native.Try(Native.tidehost_strike(handle, aim, &swing)) ? swing : (Swing?)null;
        }

        /// <summary>Asks to revive an ally who is down and near. Moving breaks it.</summary>
        public bool Revive(uint ally) => Native.Try(Native.tidehost_revive(handle, ally));

        /// <summary>
        /// Has the host pass bytes of the game's own to everyone, this player included. It returns
        /// false past 20 a second, after a burst of 40.
        /// </summary>
        public bool Relay(ReadOnlySpan<byte> bytes)
        {
            fixed (byte* first = bytes)
            {
                return Native.Try(Native.tidehost_relay(handle, first, (uint)bytes.Length));
            }
        }

        /// <summary>Asks to use an object, such as <see cref="Frame.NearestUsable"/>. The host ignores it from too far.</summary>
        public bool Interact(uint id) => Native.Try(Native.tidehost_interact(handle, id));

        /// <summary>
        /// Sends the game's script a message, with a flag, a number, a text or nothing. It shares the
        /// rate limit of <see cref="Relay"/>.
        /// </summary>
        public bool Send(string name, Value? value = null)
        {
            using var pins = new Pins();
            var native = (value ?? Value.None).ToNative(pins, key: null);
            return Native.Try(Native.tidehost_send(handle, pins.Pin(name), &native));
        }

        /// <summary>
        /// Declares for the round of the last poll's <see cref="Frame.Encounter"/>, in place of any
        /// earlier declaration. One of a later frame's answers says whether it stands.
        /// </summary>
        public bool Declare(Tactic tactic) => Native.Try(Native.tidehost_declare(handle, tactic));

        /// <summary>Asks what each action would do against a combatant. It comes in a later frame.</summary>
        public bool AskForecast(uint target = Library.None) => Native.Try(Native.tidehost_ask_forecast(handle, target));

        /// <summary>Has a watcher follow a player, or with none whoever has the lowest id, as at first.</summary>
        public bool Follow(uint player = Library.None) => Native.Try(Native.tidehost_follow(handle, player));

        /// <summary>Has a watcher look at a place on a land.</summary>
        public bool LookAt(uint land, Vec2 pos) => Native.Try(Native.tidehost_look_at(handle, land, pos));

        /// <summary>Leaves, and waits for the host to be told: a few round trips, or 2 s if it is silent.</summary>
        public void Dispose()
        {
            Native.Client open;
            lock (Library.FrameLock)
            {
                (open, handle) = (handle, default);
            }
            Native.Try(Native.tidehost_leave(open), Result.StaleHandle);
        }

        private static Client Open(string invite, string name, Secret secret, string? game, string? version, bool watch)
        {
            Library.CheckVersion();
            using var pins = new Pins();
            var bytes = (secret ?? throw new ArgumentNullException(nameof(secret))).Value;
            var options = new Native.JoinOptions
            {
                Game = pins.Pin(game),
                GameVersion = pins.Pin(version),
                Watch = Convert.ToByte(watch),
            };
            Native.Client handle;
            Native.Check(Native.tidehost_join_with(pins.Pin(invite), pins.Pin(name), &bytes, &options, &handle));
            return new Client(handle);
        }
    }
}
