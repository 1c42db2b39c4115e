//! What is counted of a bot's play. A new line here reaches every summary's JSON.

use std::iter::Sum;

use serde::Serialize;

macro_rules! counts {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// The counts of one bot, or their sum over several.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
        pub struct Counts {
            $($(#[$doc])* pub $name: u64,)*
        }

        impl Sum for Counts {
            fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
                all.fold(Self::default(), |sum, one| Self { $($name: sum.$name + one.$name,)* })
            }
        }
    };
}

counts! {
    /// Swings begun.
    strikes,
    /// Dashes begun.
    dashes,
    /// Enemies hit, as confirmed.
    hits,
    /// Enemies that died on the tick of a hit by this bot.
    kills,
    /// Blows taken.
    hits_taken,
    /// Their damage.
    damage_taken,
    /// Times knocked back.
    knockbacks,
    /// Times downed.
    downs,
    /// Deaths.
    deaths,
    /// Allies revived.
    revives,
    /// Materials taken.
    harvested,
    /// Gates and shores passed.
    crossings,
    /// Times put down at home by the tide.
    deposits,
    /// Ticks on which it moved while touching a wall, water or the land's edge.
    wall_ticks,
    /// Poses that the host refused.
    corrections,
    /// Actions that the host refused or found stale, those of ended epochs aside.
    actions_lost,
    /// Blows taken inside a dash that had not reached the host.
    late_dash_hits,
}
