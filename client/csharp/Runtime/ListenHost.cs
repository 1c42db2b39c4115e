#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;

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
            using var texts = new Texts();
            var options = new Native.HostOptions
            {
                DataDir = texts.Pin(dataDir),
                Config = texts.Pin(config),
                Bind = texts.Pin(bind),
                PublicAddr = texts.Pin(publicAddr),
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
            using var texts = new Texts();
            var amounts = texts.Pin(cost);
            var names = gear.Select(name => (IntPtr)texts.Pin(name)).ToArray();
            fixed (Native.Amount* firstAmount = amounts)
            fixed (IntPtr* firstName = names)
            {
                var result = Native.tidehost_host_spend(
                    handle, player, firstAmount, (uint)amounts.Length, (byte**)firstName, (uint)names.Length);
                return Native.Try(result, Result.NotEnough);
            }
        }

        /// <summary>Gives a player a weapon or armor, in place of what they carry.</summary>
        public void Give(uint player, params string[] gear) => TrySpend(player, Array.Empty<(string, uint)>(), gear);

        /// <summary>Adds to a player's materials.</summary>
        public void Grant(uint player, params (string Material, uint Amount)[] materials)
        {
            using var texts = new Texts();
            fixed (Native.Amount* first = texts.Pin(materials))
            {
                Native.Check(Native.tidehost_host_grant(handle, player, first, (uint)materials.Length));
            }
        }

        /// <summary>Puts a player out, who can come back after 20 seconds.</summary>
        public void Kick(uint player) => Native.Check(Native.tidehost_host_kick(handle, player));

        /// <summary>Puts a player out, and keeps them out.</summary>
        public void Ban(uint player) => Native.Check(Native.tidehost_host_ban(handle, player));

        /// <summary>Docks a land now, for a whole window.</summary>
        public void Dock(string land)
        {
            using var texts = new Texts();
            Native.Check(Native.tidehost_host_dock(handle, texts.Pin(land)));
        }

        /// <summary>Sends a land away now, which puts everyone on it down at home.</summary>
        public void CloseLand(string land)
        {
            using var texts = new Texts();
            Native.Check(Native.tidehost_host_close(handle, texts.Pin(land)));
        }

        /// <summary>Makes a new invite. The old one stops working, and those who are in stay.</summary>
        public void RenewInvite() => Native.Check(Native.tidehost_host_new_invite(handle));

        /// <summary>Reads the config again.</summary>
        public void Reload() => Native.Check(Native.tidehost_host_reload(handle));

        /// <summary>Runs any line of docs/console.md, and returns the reply as JSON.</summary>
        public string Command(string line)
        {
            using var texts = new Texts();
            byte* reply;
            Native.Check(Native.tidehost_host_command(handle, texts.Pin(line), &reply));
            return Native.Read(reply);
        }

        /// <summary>Ends the session and writes the save. It throws if that could not be written.</summary>
        public void Dispose() => Native.Try(Native.tidehost_host_stop(handle), Result.StaleHandle);

        /// <summary>UTF-8 that stays in place for the length of a call.</summary>
        private sealed class Texts : IDisposable
        {
            private readonly List<GCHandle> pins = new List<GCHandle>();

            public byte* Pin(string? text)
            {
                var pin = GCHandle.Alloc(Native.Utf8(text), GCHandleType.Pinned);
                pins.Add(pin);
                return text == null ? null : (byte*)pin.AddrOfPinnedObject();
            }

            public Native.Amount[] Pin(IEnumerable<(string Material, uint Amount)> amounts) =>
                amounts.Select(one => new Native.Amount { Material = Pin(one.Material), Count = one.Amount }).ToArray();

            public void Dispose() => pins.ForEach(pin => pin.Free());
        }
    }
}
