//! What can be expected of a player or an enemy, and found.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeInclusive;

use tidehost_protocol::{EnemyPhase, PlayerState, TICK_MS, Tick, Vec2};
use toml::{Table, Value};

use super::names::Subject;

/// In the order of [`PlayerState`].
pub(super) const PLAYER_STATES: [&str; 7] =
    ["idle", "dashing", "windup", "active", "recovery", "reviving", "downed"];
/// In the order of [`EnemyPhase`].
pub(super) const ENEMY_PHASES: [&str; 6] =
    ["idle", "telegraph", "active", "recovery", "staggered", "dead"];

const POS_TOLERANCE: f64 = 0.05 + 1e-9;
const METER_TOLERANCE: f64 = 0.005;

/// One field of an expectation. It displays as it is typed.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs)]
pub enum Fact {
    State(&'static str),
    Hp(RangeInclusive<u32>),
    Land(String),
    Pos(Vec2),
    Meter(f64),
    /// All of them, with no zeros.
    Materials(BTreeMap<String, u32>),
    Present(bool),
    PhaseEnds(Tick),
    /// Of a fighter in a turn-based encounter: a key, and a value that must be equal.
    Tactical(&'static str, Value),
}

impl Fact {
    /// The key in a file.
    pub fn key(&self) -> &'static str {
        match self {
            Self::State(_) => "state",
            Self::Hp(_) => "hp",
            Self::Land(_) => "land",
            Self::Pos(_) => "pos",
            Self::Meter(_) => "meter",
            Self::Materials(_) => "materials",
            Self::Present(_) => "present",
            Self::PhaseEnds(_) => "phase_ends_ms",
            Self::Tactical(key, _) => key,
        }
    }

    /// Whether `found` is what this expects.
    pub fn is_met_by(&self, found: &Self) -> bool {
        match (self, found) {
            (Self::Hp(wanted), Self::Hp(found)) => wanted.contains(found.start()),
            (Self::Pos(wanted), Self::Pos(found)) => wanted.distance(*found) <= POS_TOLERANCE,
            (Self::Meter(wanted), Self::Meter(found)) => (wanted - found).abs() <= METER_TOLERANCE,
            _ => self == found,
        }
    }

    /// One number, or `[low, high]`.
    pub fn show_range(range: &RangeInclusive<u32>) -> String {
        match (range.start(), range.end()) {
            (low, high) if low == high => low.to_string(),
            (low, high) => format!("[{low}, {high}]"),
        }
    }

    /// `[x, y]`, to a thousandth.
    pub fn show_point(point: Vec2) -> String {
        format!("{:?}", [point.x, point.y].map(|length| (length * 1000.0).round() / 1000.0))
    }
}

impl From<PlayerState> for Fact {
    fn from(state: PlayerState) -> Self {
        Self::State(PLAYER_STATES[state as usize])
    }
}

impl From<EnemyPhase> for Fact {
    fn from(phase: EnemyPhase) -> Self {
        Self::State(ENEMY_PHASES[phase as usize])
    }
}

impl fmt::Display for Fact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} = ", self.key())?;
        match self {
            Self::State(state) => write!(f, "{state:?}"),
            Self::Hp(hp) => f.write_str(&Self::show_range(hp)),
            Self::Land(land) => write!(f, "{land:?}"),
            Self::Pos(pos) => f.write_str(&Self::show_point(*pos)),
            Self::Meter(meter) => write!(f, "{meter}"),
            Self::Materials(carried) => {
                let entries = carried.iter().map(|(name, &amount)| (name.clone(), amount.into()));
                write!(f, "{}", Value::from(entries.collect::<Table>()))
            }
            Self::Present(present) => write!(f, "{present}"),
            Self::PhaseEnds(tick) => write!(f, "{}", tick * TICK_MS),
            Self::Tactical(_, value) => write!(f, "{value}"),
        }
    }
}

/// An event that an expectation can count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs)]
pub enum EventKind {
    Hit,
    Downed,
    Died,
    Correction,
    LateDashHit,
    Revived,
    Staggered,
    Telegraph,
    Refused,
}

impl EventKind {
    pub(super) const ALL: [Self; 9] = [
        Self::Hit,
        Self::Downed,
        Self::Died,
        Self::Correction,
        Self::LateDashHit,
        Self::Revived,
        Self::Staggered,
        Self::Telegraph,
        Self::Refused,
    ];

    /// Its name in a file.
    pub fn name(self) -> &'static str {
        match self {
            Self::Hit => "hit",
            Self::Downed => "downed",
            Self::Died => "died",
            Self::Correction => "correction",
            Self::LateDashHit => "late_dash_hit",
            Self::Revived => "revived",
            Self::Staggered => "staggered",
            Self::Telegraph => "telegraph",
            Self::Refused => "refused",
        }
    }

    pub(super) fn suits(self, who: Subject) -> bool {
        match self {
            Self::Hit | Self::Died => true,
            Self::Staggered | Self::Telegraph => matches!(who, Subject::Enemy(_)),
            _ => matches!(who, Subject::Player(_)),
        }
    }
}
