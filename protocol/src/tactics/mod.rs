//! The messages of turn-based encounters. They travel on the stream, and frames know nothing of
//! them. `docs/tactics.md` gives the rules, and `docs/tactics-protocol.md` the bytes.

mod board;
mod forecast;
mod round;

use serde::{Deserialize, Serialize};

pub use board::{Board, Condition, FighterRow, FoeInfo, Phase, Zone};
pub use forecast::{Forecast, Proposal, Side};
pub use round::{Beat, Blow, Round, Upshot};

use crate::codec::{DecodeError, require};
use crate::limits::MAX_LANDS;
use crate::{LandId, PlayerId};

/// Someone in an encounter. Players sort before foes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum FighterId {
    /// A player.
    Player(PlayerId),
    /// The land's foes count from 0, zone by zone.
    Foe(u8),
}

impl FighterId {
    /// Whether the two are on different sides.
    pub fn opposes(self, other: Self) -> bool {
        matches!(self, Self::Foe(_)) != matches!(other, Self::Foe(_))
    }
}

/// An index into [`Board::zones`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ZoneId(pub u8);

impl ZoneId {
    /// Where players arrive.
    pub const ENTRY: Self = Self(0);

    /// The id as an index into its list.
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// One of the five actions, with its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tactic {
    /// On an enemy in the zone.
    Attack(FighterId),
    /// Softens the next hit.
    Guard,
    /// A guard that also hinders the enemies in the zone.
    Brace,
    /// To a neighbouring zone.
    Disengage(ZoneId),
    /// To outflank an enemy in the zone or, with none, to recover.
    Reposition(Option<FighterId>),
}

/// What a player will do in a round. Until that resolves, another one replaces it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs)]
pub struct Declaration {
    pub round: u32,
    pub tactic: Tactic,
}

/// What a player says of an encounter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ask {
    /// The host sends a [`Dispatch::Answer`].
    Declare(Declaration),
    /// What each action would do, against this enemy or against none.
    Forecast(Option<FighterId>),
}

/// Why a declaration or a request for a forecast changed nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[expect(missing_docs, reason = "each variant's message says it")]
pub enum Refusal {
    #[error("there is no encounter under way here")]
    NoEncounter,
    #[error("that round is over")]
    Late,
    #[error("that round has not begun")]
    Early,
    #[error("there is no stamina left for an action")]
    NoStamina,
    #[error("the target is not a standing enemy in this zone")]
    BadTarget,
    #[error("that is not a neighbouring zone")]
    BadZone,
}

/// What the host says of encounters.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each variant's line covers its fields")]
pub enum Dispatch {
    /// To everyone: the present state of one land's encounter, in place of any earlier one.
    Board(Board),
    /// To everyone: how a round went. The board that it left follows.
    Round(Round),
    /// To everyone: the land has closed, and its board is gone.
    Cleared(LandId),
    /// To a player who declared: it stands, unless there is a `refusal`.
    Answer { declaration: Declaration, refusal: Option<Refusal> },
    /// To a player who asked.
    Forecast(Forecast),
    /// To a player who asked for a forecast against `target`, and cannot have one.
    NoForecast { target: Option<FighterId>, refusal: Refusal },
}

impl Dispatch {
    /// A client indexes with whatever passes this.
    pub(crate) fn check(&self) -> Result<(), DecodeError> {
        let land = match self {
            Self::Board(board) => board.check().map(|()| board.land)?,
            Self::Round(Round { land, .. }) | Self::Cleared(land) => *land,
            _ => return Ok(()),
        };
        require(land.index() < MAX_LANDS, "an encounter is on no land")
    }
}
