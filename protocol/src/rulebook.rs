//! The part of a config that clients are told, so that neither end is set by hand to match.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{LandId, Rect, Span, Tick, Vec2};

/// The rules and maps of a session. Distances are in units, speeds in units a second.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rulebook {
    /// What all players share.
    pub player: PlayerRules,
    /// Nothing hurts a player from farther away, so a client should show this much.
    pub view_radius: f64,
    /// How long before a land closes the host warns of it. A version 1 recording does not say.
    pub close_warning_ticks: Option<Tick>,
    /// The weapons, by [`WeaponId`](crate::WeaponId).
    pub weapons: Vec<WeaponInfo>,
    /// The names of the armor, by [`ArmorId`](crate::ArmorId).
    pub armor: Vec<String>,
    /// The kinds of enemy, by [`KindId`](crate::KindId).
    pub kinds: Vec<KindInfo>,
    /// The names of the materials, by [`MaterialId`](crate::MaterialId).
    pub materials: Vec<String>,
    /// The lands, by [`LandId`]. The first is home.
    pub lands: Vec<LandMap>,
    /// The game that these rules are of.
    pub game: Game,
    /// The config's `meta` tables as one JSON object, or empty if it has none.
    pub meta: String,
}

/// A game's name and version, as its config gives them. Either can be empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs)]
pub struct Game {
    pub name: String,
    pub version: String,
}

impl Game {
    /// Whether a host of this game lets in a client that states `stated`. One that states no
    /// version is for any.
    pub fn admits(&self, stated: &Self) -> bool {
        stated.name == self.name && (stated.version.is_empty() || stated.version == self.version)
    }
}

/// The name and the version, fit for a message however a client spelled them.
impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = if self.name.is_empty() { "an unnamed game" } else { &self.name };
        let words = format!("{name} {}", self.version).replace(char::is_control, " ");
        f.write_str(words.trim_end())
    }
}

/// What all players share. A weapon can have a swing of its own.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs)]
pub struct PlayerRules {
    pub max_hp: u32,
    pub radius: f64,
    pub speed: f64,
    /// The speed of the downed.
    pub crawl_speed: f64,
    /// How near an ally must be to revive.
    pub revive_range: f64,
    pub dash: DashRules,
    pub swing: SwingRules,
}

/// The dash.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs)]
pub struct DashRules {
    pub speed: f64,
    pub duration_ticks: Tick,
    /// Counted from the dash's start.
    pub cooldown_ticks: Tick,
}

/// The swing. It resolves as `active` ends.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs)]
pub struct SwingRules {
    pub windup_ticks: Tick,
    pub active_ticks: Tick,
    pub recovery_ticks: Tick,
    pub tolerance: Tolerance,
}

/// How much a [`Shape`] is widened. It never depends on latency.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tolerance {
    /// Added to every outward length.
    pub range: f64,
    /// Added to each side of every angle.
    pub arc_deg: f64,
}

/// The ground that a blow covers, seen from the attacker. Angles run counter-clockwise from the aim.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each variant's line covers its fields")]
pub enum Shape {
    /// A sector `arc_deg` wide in all.
    Arc { range: f64, arc_deg: f64 },
    /// Within `radius` of the segment that runs `range` along the aim.
    Capsule { range: f64, radius: f64 },
    /// A rectangle ahead.
    Box { range: f64, half_width: f64 },
    /// The band from `inner` to `range` that a long blade passes through.
    Sweep { inner: f64, range: f64, from_deg: f64, to_deg: f64 },
}

/// A weapon, as far as a client needs it to choose a target and draw a swing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs)]
pub struct WeaponInfo {
    pub name: String,
    pub shape: Shape,
    /// Its own swing, in place of [`PlayerRules::swing`].
    pub swing: Option<SwingRules>,
}

/// A kind of enemy, as far as a client needs it to draw one and time its attack.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs)]
pub struct KindInfo {
    pub name: String,
    pub radius: f64,
    /// The length of its first attack's `active`; none if it never attacks.
    pub active_ticks: Option<Tick>,
    /// Its attacks, by [`EnemyStatus::attack`](crate::EnemyStatus::attack). A version 1 recording
    /// does not say.
    pub attacks: Vec<AttackInfo>,
    /// Its full HP, if it shows its HP.
    pub max_hp: Option<u32>,
}

impl KindInfo {
    /// The length of this attack's `active`.
    pub fn active_ticks_of(&self, attack: u8) -> Tick {
        let listed = self.attacks.get(usize::from(attack)).map(|attack| attack.active_ticks);
        listed.or(self.active_ticks).unwrap_or(0)
    }
}

/// An enemy's attack, as far as a client needs it to animate and time it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs)]
pub struct AttackInfo {
    pub name: String,
    pub active_ticks: Tick,
}

/// A land: its own plane from (0, 0) to `size`. A clone shares the walls and the water.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs)]
pub struct LandMap {
    pub name: String,
    pub size: Vec2,
    /// Where players arrive.
    pub spawn: Vec2,
    /// These stop bodies, sight, blades and bolts.
    pub walls: Arc<[Rect]>,
    /// These stop bodies only.
    pub water: Arc<[Rect]>,
    /// The ways off this land: its shores, which lead home, and then its gates.
    pub gates: Vec<Gate>,
    /// When it is docked; always, if none.
    pub tide: Option<Tide>,
    /// The walls that can open, by [`DoorId`](crate::DoorId). Each is open until an event shuts it.
    pub doors: Vec<Door>,
}

/// A named wall that the game can open and shut.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs)]
pub struct Door {
    pub name: String,
    pub area: Rect,
}

impl LandMap {
    /// Whether the land is docked on `tick`.
    pub fn is_docked(&self, tick: Tick) -> bool {
        self.tide.is_none_or(|tide| tide.window(tick).contains(tick))
    }
}

/// Ground that takes whoever walks into it to the spawn of another land, while that is docked.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs)]
pub struct Gate {
    pub to: LandId,
    pub area: Rect,
}

/// When a land comes and goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tide {
    /// The first docking.
    pub dock_at: Tick,
    /// How long it stays.
    pub window_ticks: Tick,
    /// From one docking to the next.
    pub period_ticks: Tick,
}

impl Tide {
    /// The docking that holds `tick`, or else the next one.
    pub fn window(self, tick: Tick) -> Span {
        let first_close = self.dock_at + self.window_ticks;
        let closes = tick.checked_sub(first_close).map_or(0, |since| since / self.period_ticks + 1);
        Span::new(self.dock_at + closes * self.period_ticks, self.window_ticks)
    }
}
