//! Names for the things in a session.

use serde::{Deserialize, Serialize};

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident($int:ty);)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(Serialize, Deserialize)]
        pub struct $name(pub $int);

        impl $name {
            /// The id as an index into its list.
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids! {
    /// A player, numbered in the order of first joining and the same after a rejoin.
    PlayerId(u32);
    /// An enemy or a hazard. Ids count up and wrap, passing over those in use.
    EnemyId(u32);
    /// A bolt in flight, numbered in the same way.
    BoltId(u32);
    /// A harvest node.
    NodeId(u32);
    /// An object, numbered as an enemy is.
    ObjectId(u32);
    /// An index into one land's [`LandMap::doors`](crate::LandMap::doors).
    DoorId(u8);
    /// An index into [`Rulebook::lands`](crate::Rulebook::lands).
    LandId(u8);
    /// An index into [`Rulebook::kinds`](crate::Rulebook::kinds).
    KindId(u8);
    /// An index into [`Rulebook::weapons`](crate::Rulebook::weapons).
    WeaponId(u8);
    /// An index into [`Rulebook::armor`](crate::Rulebook::armor).
    ArmorId(u8);
    /// An index into [`Rulebook::materials`](crate::Rulebook::materials).
    MaterialId(u8);
}

impl LandId {
    /// The safe land, which is always the first and always docked.
    pub const HOME: Self = Self(0);
}
