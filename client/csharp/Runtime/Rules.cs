#nullable enable
using System.Collections.Generic;

namespace Tidehost
{
    // Indexes follow the order of the config's names, so a game stores names and looks them up here.
    public sealed partial class Rules
    {
        /// <summary>An enemy's kind, with its name and its meta table.</summary>
        public Kind KindOf(in Enemy enemy) => Kinds[(int)enemy.Kind];

        /// <summary>The kind of enemy that fired a bolt.</summary>
        public Kind KindOf(in Bolt bolt) => Kinds[(int)bolt.Kind];

        /// <summary>The attack that an enemy is making or made last, or null if it is harmless.</summary>
        public Attack? AttackOf(in Enemy enemy)
        {
            var attacks = KindOf(enemy).Attacks;
            return enemy.Attack < attacks.Count ? attacks[(int)enemy.Attack] : null;
        }

        /// <summary>The weapon in a player's hand.</summary>
        public Weapon WeaponOf(in Player player) => Weapons[(int)player.Weapon];

        /// <summary>The name of the armor that a player wears.</summary>
        public string ArmorOf(in Player player) => Armor[(int)player.Armor];

        /// <summary>The land that a player is on.</summary>
        public Land LandOf(in Player player) => Lands[(int)player.Land];

        /// <summary>The index of the land with this name, or <see cref="Library.None"/>.</summary>
        public uint LandIndex(string name) => IndexOf(Lands, land => land.Name == name);

        /// <summary>The index of the kind with this name, or <see cref="Library.None"/>.</summary>
        public uint KindIndex(string name) => IndexOf(Kinds, kind => kind.Name == name);

        /// <summary>The index of the material with this name, or <see cref="Library.None"/>.</summary>
        public uint MaterialIndex(string name) => IndexOf(Materials, material => material == name);

        private static uint IndexOf<T>(IReadOnlyList<T> all, System.Predicate<T> isWanted)
        {
            for (var at = 0; at < all.Count; at++)
            {
                if (isWanted(all[at]))
                {
                    return (uint)at;
                }
            }
            return Library.None;
        }
    }
}
