//! All that clients know of an encounter. The dice, morale and the foes' choices are not in it.

use serde::{Deserialize, Serialize};

use super::{FighterId, Tactic, ZoneId};
use crate::codec::{DecodeError, require};
use crate::limits::{MAX_FOES, MAX_PLAYERS, MAX_ZONES};
use crate::{LandId, Span};

/// One land's encounter. It needs no earlier message to be understood.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Board {
    /// The land.
    pub land: LandId,
    /// The round to declare for. Each docking starts at 1.
    pub round: u32,
    /// How the encounter stands.
    pub phase: Phase,
    /// By [`ZoneId`].
    pub zones: Vec<Zone>,
    /// The players on the land and all its foes, the fallen included, by id.
    pub fighters: Vec<FighterRow>,
}

/// How an encounter stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Phase {
    /// No player is on the land.
    Waiting,
    /// Players choose. The round resolves as this turn ends, or sooner once all have.
    Declaring(Span),
    /// Every foe has fallen.
    Won,
}

/// A place in an encounter.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs)]
pub struct Zone {
    pub name: String,
    pub chokepoint: bool,
    pub backline: bool,
    /// Its neighbours, in order. Each lists it too.
    pub links: Vec<ZoneId>,
}

/// One of the four states.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs)]
pub enum Condition {
    Guarded,
    OffBalance,
    Exposed,
    Fleeing,
}

impl Condition {
    /// In order.
    pub const ALL: [Self; 4] = [Self::Guarded, Self::OffBalance, Self::Exposed, Self::Fleeing];

    /// Its name in a file.
    pub fn name(self) -> &'static str {
        ["guarded", "off_balance", "exposed", "fleeing"][self as usize]
    }
}

/// All that is seen of a fighter.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs)]
pub struct FighterRow {
    pub id: FighterId,
    /// None for a player.
    pub foe: Option<FoeInfo>,
    pub zone: ZoneId,
    pub hp: u32,
    pub max_hp: u32,
    /// Stamina.
    pub sp: u8,
    /// In order.
    pub states: Vec<Condition>,
    /// The name and the pool of each of its hooks.
    pub resources: Vec<(String, u32)>,
    /// What a player has declared for this round. A foe has none.
    pub declared: Option<Tactic>,
}

/// What a foe is called.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs)]
pub struct FoeInfo {
    /// No other on its land has it.
    pub name: String,
    pub pack: String,
}

impl Board {
    /// This fighter, if it is on the board.
    pub fn fighter(&self, id: FighterId) -> Option<&FighterRow> {
        self.fighters.iter().find(|row| row.id == id)
    }

    /// Those who stand against `id`, in any zone.
    pub fn enemies_of(&self, id: FighterId) -> impl Iterator<Item = &FighterRow> + Clone {
        self.fighters.iter().filter(move |row| row.id.opposes(id) && row.hp > 0)
    }

    pub(super) fn check(&self) -> Result<(), DecodeError> {
        require(self.zones.len() <= MAX_ZONES, "too many zones")?;
        require(self.fighters.len() <= MAX_PLAYERS + MAX_FOES, "too many fighters")?;
        let links = self.zones.iter().flat_map(|zone| &zone.links);
        let mut named = links.chain(self.fighters.iter().map(|row| &row.zone));
        require(named.all(|zone| zone.index() < self.zones.len()), "a zone is not on the board")
    }
}
