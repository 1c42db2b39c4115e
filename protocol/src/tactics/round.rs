//! How a round went. It gives each chance and each outcome, and never a roll.

use serde::{Deserialize, Serialize};

use super::{Condition, FighterId, ZoneId};
use crate::LandId;

/// A round that has resolved.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs)]
pub struct Round {
    pub land: LandId,
    pub number: u32,
    /// In the order in which they happened.
    pub beats: Vec<Beat>,
}

/// Something that one fighter did or met with.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs)]
pub struct Beat {
    pub who: FighterId,
    pub what: Upshot,
}

/// Why a blow was struck.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Blow {
    /// It was declared.
    Attack,
    /// It was declared, and its target has left the zone.
    Parting,
    /// It answers an attack.
    StrikeBack,
}

/// What a [`Beat`] tells.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each variant's line covers its fields")]
pub enum Upshot {
    /// It had no stamina.
    Passed,
    /// Its target had fallen or gone, or came to meet it. That cost nothing.
    Lapsed,
    /// It set off for the zone `to`.
    Disengaged { to: ZoneId, chance: u8, intercepted: bool, success: bool },
    /// It tried to outflank `target`, or to recover.
    Repositioned { target: Option<FighterId>, chance: u8, success: bool, outflanked: bool },
    /// It guarded or braced. If it had been `outflanked`, no guard went up.
    Guarded { braced: bool, outflanked: bool },
    /// It struck at `target`, and missed if there is no `damage`.
    Struck { target: FighterId, blow: Blow, chance: u8, damage: Option<u32> },
    /// It reached 0 HP.
    Fell,
    /// It gained a state.
    Gained(Condition),
    /// It lost a state.
    Lost(Condition),
    /// Its brace shrugged off `off_balance`.
    Shrugged { at_chokepoint: bool },
    /// A hook's words, which follow the fighter's name.
    Remark(String),
}
