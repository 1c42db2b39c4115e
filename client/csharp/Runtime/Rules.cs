#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Tidehost
{
    /// <summary>A session's rules and maps. A frame's ids are indexes into these lists.</summary>
    public sealed unsafe class Rules
    {
        internal Rules(Native.Rules native)
        {
            Player = native.Player;
            Weapons = Each(native.WeaponCount, at => new Weapon(native.Weapons[at]));
            Armor = Each(native.ArmorCount, at => Native.Read(native.Armor[at]));
            Kinds = Each(native.KindCount, at => new Kind(native.Kinds[at]));
            Materials = Each(native.MaterialCount, at => Native.Read(native.Materials[at]));
            Lands = Each(native.LandCount, at => new Land(native.Lands[at]));
        }

        /// <summary>What all players share.</summary>
        public PlayerRules Player { get; }

        /// <summary>The weapons.</summary>
        public IReadOnlyList<Weapon> Weapons { get; }

        /// <summary>The names of the armor.</summary>
        public IReadOnlyList<string> Armor { get; }

        /// <summary>The kinds of enemy.</summary>
        public IReadOnlyList<Kind> Kinds { get; }

        /// <summary>The names of the materials.</summary>
        public IReadOnlyList<string> Materials { get; }

        /// <summary>The lands. The first is home.</summary>
        public IReadOnlyList<Land> Lands { get; }

        private static T[] Each<T>(uint count, Func<int, T> read) =>
            Enumerable.Range(0, (int)count).Select(read).ToArray();
    }

    /// <summary>A weapon.</summary>
    public sealed unsafe class Weapon
    {
        internal Weapon(in Native.Weapon native) => (Name, Reach) = (Native.Read(native.Name), native.Reach);

        /// <summary>As in the config.</summary>
        public string Name { get; }

        /// <summary>The ground that it covers.</summary>
        public Reach Reach { get; }
    }

    /// <summary>A kind of enemy.</summary>
    public sealed unsafe class Kind
    {
        internal Kind(in Native.Kind native) => (Name, Radius) = (Native.Read(native.Name), native.Radius);

        /// <summary>As in the config.</summary>
        public string Name { get; }

        /// <summary>Of its body.</summary>
        public float Radius { get; }
    }

    /// <summary>A land: its own plane from (0, 0) to its size.</summary>
    public sealed unsafe class Land
    {
        internal Land(in Native.Land native)
        {
            (Name, Size, Spawn) = (Native.Read(native.Name), native.Size, native.Spawn);
            Walls = Native.List(native.Walls, native.WallCount).ToArray();
            Water = Native.List(native.Water, native.WaterCount).ToArray();
            Gates = Native.List(native.Gates, native.GateCount).ToArray();
        }

        /// <summary>As in the config.</summary>
        public string Name { get; }

        /// <summary>Its far corner.</summary>
        public Vec2 Size { get; }

        /// <summary>Where players arrive.</summary>
        public Vec2 Spawn { get; }

        /// <summary>These stop bodies, sight, blades and bolts.</summary>
        public IReadOnlyList<Rectangle> Walls { get; }

        /// <summary>These stop bodies only.</summary>
        public IReadOnlyList<Rectangle> Water { get; }

        /// <summary>The ways off it.</summary>
        public IReadOnlyList<Gate> Gates { get; }
    }
}
