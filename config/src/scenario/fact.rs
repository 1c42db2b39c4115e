//! What can be expected, and found.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeInclusive;

use tidehost_protocol::{EnemyPhase, PlayerState, TICK_MS, Tick, Value as GameValue, Vec2};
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
    /// A key, and how many there are.
    Count(&'static str, RangeInclusive<u32>),
    /// Only those that are asked about. One with no value is not set.
    Properties(BTreeMap<String, Option<GameValue>>),
    /// Any other key, and a value that must be equal.
    Exact(&'static str, Value),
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
            Self::Properties(_) => "properties",
            Self::Count(key, _) | Self::Exact(key, _) => key,
        }
    }

    /// Whether `found` is what this expects.
    pub fn is_met_by(&self, found: &Self) -> bool {
        match (self, found) {
            (Self::Hp(wanted), Self::Hp(found))
            | (Self::Count(_, wanted), Self::Count(_, found)) => wanted.contains(found.start()),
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

    /// The value of a property or a message, as it would be typed.
    pub fn typed(value: &GameValue) -> Value {
        match *value {
            GameValue::Flag(flag) => flag.into(),
            GameValue::Number(number) if (number as i64) as f64 == number => (number as i64).into(),
            GameValue::Number(number) => number.into(),
            GameValue::Text(ref text) => text.as_str().into(),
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
        if !matches!(self, Self::Properties(_)) {
            write!(f, "{} = ", self.key())?;
        }
        match self {
            Self::State(state) => write!(f, "{state:?}"),
            Self::Hp(range) | Self::Count(_, range) => f.write_str(&Self::show_range(range)),
            Self::Land(land) => write!(f, "{land:?}"),
            Self::Pos(pos) => f.write_str(&Self::show_point(*pos)),
            Self::Meter(meter) => write!(f, "{meter}"),
            Self::Materials(carried) => {
                let entries = carried.iter().map(|(name, &amount)| (name.clone(), amount.into()));
                write!(f, "{}", Value::from(entries.collect::<Table>()))
            }
            Self::Present(present) => write!(f, "{present}"),
            Self::PhaseEnds(tick) => write!(f, "{}", tick * TICK_MS),
            Self::Properties(all) => {
                let typed = |(key, value): (&String, &Option<_>)| {
                    Some((key.clone(), Self::typed(value.as_ref()?)))
                };
                let set = Table::from_iter(all.iter().filter_map(typed));
                let unset = Vec::from_iter(all.keys().filter(|key| all[*key].is_none()));
                let set = (!set.is_empty()).then(|| format!("properties = {}", Value::from(set)));
                let unset = (!unset.is_empty()).then(|| format!("unset = {unset:?}"));
                f.write_str(&Vec::from_iter(set.into_iter().chain(unset)).join(", "))
            }
            Self::Exact(_, value) => write!(f, "{value}"),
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
    Cleared,
}

impl EventKind {
    pub(super) const ALL: [Self; 10] = [
        Self::Hit,
        Self::Downed,
        Self::Died,
        Self::Correction,
        Self::LateDashHit,
        Self::Revived,
        Self::Staggered,
        Self::Telegraph,
        Self::Refused,
        Self::Cleared,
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
            Self::Cleared => "cleared",
        }
    }

    pub(super) fn suits(self, who: Subject) -> bool {
        let is_enemy = matches!(who, Subject::Enemy(_) | Subject::Kind(_) | Subject::Camp(_));
        match self {
            Self::Hit | Self::Died => {
                is_enemy || matches!(who, Subject::Player(_) | Subject::Foe(_))
            }
            Self::Staggered | Self::Telegraph => is_enemy,
            Self::Cleared => matches!(who, Subject::Camp(_)),
            _ => matches!(who, Subject::Player(_)),
        }
    }
}
