#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Tidehost
{
    /// <summary>
    /// A host with one session, in the game's own process. Each command waits a tick or two, and
    /// any thread can give it. One that is refused throws, and has changed nothing, unless its
    /// message says that it is done but that the save cannot be written.
    /// </summary>
    public sealed unsafe class ListenHost : IDisposable
    {
        private readonly Native.Host handle;

        private ListenHost(Native.Host handle) => this.handle = handle;

        /// <summary>The invite to share.</summary>
        public string Invite
        {
            get
            {
                byte* invite;
                Native.Check(Native.tidehost_host_invite(handle, &invite));
                return Native.Read(invite);
            }
        }

        /// <summary>The hosting player's own invite, for which one place is kept. Do not share it.</summary>
        public string LocalInvite
        {
            get
            {
                byte* invite;
                Native.Check(Native.tidehost_host_local_invite(handle, &invite));
                return Native.Read(invite);
            }
        }

        /// <summary>Starts a host, and waits until it listens.</summary>
        /// <param name="dataDir">The folder for its keys and the save.</param>
        /// <param name="config">A TOML file that holds what it changes of the defaults.</param>
        /// <param name="bind">The UDP address, in place of the config's.</param>
        /// <param name="publicAddr">The HOST:PORT that invites carry, in place of the LAN address.</param>
        public static ListenHost Start(
            string dataDir, string? config = null, string? bind = null, string? publicAddr = null)
        {
            Library.CheckVersion();
            using var pins = new Pins();
            var options = new Native.HostOptions
            {
                DataDir = pins.Pin(dataDir),
                Config = pins.Pin(config),
                Bind = pins.Pin(bind),
                PublicAddr = pins.Pin(publicAddr),
            };
            Native.Host handle;
            Native.Check(Native.tidehost_host_start(&options, &handle));
            return new ListenHost(handle);
        }

        /// <summary>
        /// A craft: takes all the materials from a player and gives the gear. If one material is
        /// short, it changes nothing and returns false.
        /// </summary>
        public bool TrySpend(uint player, IEnumerable<(string Material, uint Amount)> cost, params string[] gear)
        {
            using var pins = new Pins();
            var amounts = cost.ToArray();
            var result = Native.tidehost_host_spend(
                handle, player, pins.Pin(amounts), (uint)amounts.Length, pins.Pin(gear), (uint)gear.Length);
            return Native.Try(result, Result.NotEnough);
        }

        /// <summary>Gives a player a weapon or armor, in place of what they carry.</summary>
        public void Give(uint player, params string[] gear) => TrySpend(player, Array.Empty<(string, uint)>(), gear);

        /// <summary>Adds to a player's materials.</summary>
        public void Grant(uint player, params (string Material, uint Amount)[] materials)
        {
            using var pins = new Pins();
            Native.Check(Native.tidehost_host_grant(handle, player, pins.Pin(materials), (uint)materials.Length));
        }

        /// <summary>Puts a player out, who can come back after 20 seconds.</summary>
        public void Kick(uint player) => Native.Check(Native.tidehost_host_kick(handle, player));

        /// <summary>Puts a player out, and keeps them out.</summary>
        public void Ban(uint player) => Native.Check(Native.tidehost_host_ban(handle, player));

        /// <summary>Docks a land now, for a whole window.</summary>
        public void Dock(string land)
        {
            using var pins = new Pins();
            Native.Check(Native.tidehost_host_dock(handle, pins.Pin(land)));
        }

        /// <summary>Sends a land away now, which puts everyone on it down at home.</summary>
        public void CloseLand(string land)
        {
            using var pins = new Pins();
            Native.Check(Native.tidehost_host_close(handle, pins.Pin(land)));
        }

        /// <summary>Makes a new invite. The old one stops working, and those who are in stay.</summary>
        public void RenewInvite() => Native.Check(Native.tidehost_host_new_invite(handle));

        /// <summary>Reads the config again.</summary>
        public void Reload() => Native.Check(Native.tidehost_host_reload(handle));

        /// <summary>
        /// Goes online for the rest of the run, after which <see cref="Invite"/> works from anywhere.
        /// With no relays it takes the config's, or else the public ones. It waits a few seconds for
        /// a relay. If none answers it returns false, and the host keeps trying.
        /// </summary>
        public bool GoOnline(params string[] relays)
        {
            using var pins = new Pins();
            return Native.Try(Native.tidehost_host_go_online(handle, pins.Pin(relays), (uint)relays.Length));
        }

        /// <summary>
        /// Gives any order that a script can, such as
        /// <c>Order("spawn", ("kind", "rusher"), ("land", "marsh"), ("pos", new Vec2(3, 4)))</c>.
        /// </summary>
        /// <returns>The id of the enemy or the object that it made, or else <see cref="Library.None"/>.</returns>
        public uint Order(string order, params (string Key, Value Value)[] fields)
        {
            uint made;
            Native.Check(GiveOrder(order, fields, &made));
            return made;
        }

        /// <summary>
        /// The same, but it returns false if the order is sound and the present does not allow it, as
        /// when a player has too little to spend or an enemy is gone.
        /// </summary>
        public bool TryOrder(string order, params (string Key, Value Value)[] fields)
        {
            var result = GiveOrder(order, fields, null);
            return result != Result.NotEnough && Native.Try(result);
        }

        /// <summary>Runs any line of docs/console.md, and returns the reply as JSON.</summary>
        public string Command(string line)
        {
            using var pins = new Pins();
            byte* reply;
            Native.Check(Native.tidehost_host_command(handle, pins.Pin(line), &reply));
            return Native.Read(reply);
        }

        /// <summary>Ends the session and writes the save. It throws if that could not be written.</summary>
        public void Dispose() => Native.Try(Native.tidehost_host_stop(handle), Result.StaleHandle);

        private Result GiveOrder(string order, (string Key, Value Value)[] fields, uint* made)
        {
            using var pins = new Pins();
            var table = Value.Table(fields).ToNative(pins, key: null);
            return Native.tidehost_host_order(handle, pins.Pin(order), table.Items, table.ItemCount, made);
        }
    }
}
