//! The rules and maps, laid out for C once each time that they change.

use std::any::Any;
use std::ffi::c_char;
use std::sync::Arc;

use tidehost_client::protocol::{LandMap, PlayerRules, Rulebook, Shape};

use crate::boundary::c_string;
use crate::geometry::{TidehostRect, TidehostVec2, seconds};

/// What all players share. No gear changes any of it.
#[repr(C)]
pub struct TidehostPlayerRules {
    /// Full health.
    max_hp: u32,
    /// Of a player's body.
    radius: f32,
    /// In units a second.
    speed: f32,
    /// That of the downed.
    crawl_speed: f32,
    /// How near an ally must be to revive.
    revive_range: f32,
    /// Nothing hurts a player from farther away, so show this much.
    view_radius: f32,
    /// In units a second.
    dash_speed: f32,
    /// How long a dash lasts.
    dash_time: f32,
    /// From the start of one dash to the next.
    dash_cooldown: f32,
    /// The first part of a swing.
    windup_time: f32,
    /// The second, at whose end it lands.
    active_time: f32,
    /// The last.
    recovery_time: f32,
}

/// The outline of a blow.
#[repr(C)]
pub enum TidehostReachShape {
    /// From `inner` to `range`, between the two angles.
    Sweep,
    /// Within `half_width` of the segment that runs `range` along the aim.
    Capsule,
    /// A rectangle ahead, `range` long and `half_width` to each side.
    Box,
}

/// The ground that a weapon covers, seen from its holder.
#[repr(C)]
pub struct TidehostReach {
    /// The outline.
    shape: TidehostReachShape,
    /// How far it reaches.
    range: f32,
    /// A capsule's or a box's.
    half_width: f32,
    /// Where a sweep begins; 0 for a plain arc.
    inner: f32,
    /// A sweep's first angle from the aim.
    from_angle: f32,
    /// Its last.
    to_angle: f32,
}

/// A weapon.
#[repr(C)]
pub struct TidehostWeapon {
    name: *const c_char,
    reach: TidehostReach,
}

/// A kind of enemy.
#[repr(C)]
pub struct TidehostKind {
    name: *const c_char,
    radius: f32,
}

/// Ground that takes whoever walks into it to another land, while that is docked.
#[repr(C)]
pub struct TidehostGate {
    /// An index into the rules' lands.
    to: u32,
    /// The ground.
    area: TidehostRect,
}

/// A land: its own plane from (0, 0) to `size`.
#[repr(C)]
pub struct TidehostLand {
    name: *const c_char,
    size: TidehostVec2,
    /// Where players arrive.
    spawn: TidehostVec2,
    /// These stop bodies, sight, blades and bolts.
    walls: *const TidehostRect,
    /// These stop bodies only.
    water: *const TidehostRect,
    gates: *const TidehostGate,
    wall_count: u32,
    water_count: u32,
    gate_count: u32,
}

/// A session's rules and maps. Its first land is home.
#[repr(C)]
pub struct TidehostRules {
    player: TidehostPlayerRules,
    weapons: *const TidehostWeapon,
    armor: *const *const c_char,
    kinds: *const TidehostKind,
    materials: *const *const c_char,
    lands: *const TidehostLand,
    weapon_count: u32,
    armor_count: u32,
    kind_count: u32,
    material_count: u32,
    land_count: u32,
}

/// Owns what a [`TidehostRules`] points to.
pub(crate) struct RulesStore {
    pub source: Arc<Rulebook>,
    pub rules: *const TidehostRules,
    _heap: Heap,
}

#[derive(Default)]
struct Heap(Vec<Box<dyn Any>>);

impl Heap {
    fn list<T: 'static>(&mut self, items: impl IntoIterator<Item = T>) -> (*const T, u32) {
        let items = Vec::from_iter(items);
        let list = (items.as_ptr(), items.len() as u32);
        self.0.push(Box::new(items));
        list
    }

    fn each<A, T: 'static>(&mut self, all: &[A], lay: fn(&mut Self, &A) -> T) -> (*const T, u32) {
        let items = Vec::from_iter(all.iter().map(|item| lay(self, item)));
        self.list(items)
    }

    fn text(&mut self, text: &str) -> *const c_char {
        self.list(c_string(text).into_bytes_with_nul()).0.cast()
    }

    fn land(&mut self, land: &LandMap) -> TidehostLand {
        let (walls, wall_count) = self.each(&land.walls, |_, &wall| wall.into());
        let (water, water_count) = self.each(&land.water, |_, &water| water.into());
        let (gates, gate_count) = self.each(&land.gates, |_, gate| TidehostGate {
            to: gate.to.0.into(),
            area: gate.area.into(),
        });
        let (name, size, spawn) = (self.text(&land.name), land.size.into(), land.spawn.into());
        TidehostLand { name, size, spawn, walls, water, gates, wall_count, water_count, gate_count }
    }
}

impl RulesStore {
    pub(crate) fn new(book: Arc<Rulebook>) -> Self {
        let mut heap = Heap::default();
        let (weapons, weapon_count) = heap.each(&book.weapons, |heap, weapon| TidehostWeapon {
            name: heap.text(&weapon.name),
            reach: reach(weapon.shape),
        });
        let (kinds, kind_count) = heap.each(&book.kinds, |heap, kind| TidehostKind {
            name: heap.text(&kind.name),
            radius: kind.radius as f32,
        });
        let (armor, armor_count) = heap.each(&book.armor, |heap, name| heap.text(name));
        let (materials, material_count) = heap.each(&book.materials, |heap, name| heap.text(name));
        let (lands, land_count) = heap.each(&book.lands, Heap::land);
        let (rules, _) = heap.list([TidehostRules {
            player: player_rules(&book),
            weapons,
            armor,
            kinds,
            materials,
            lands,
            weapon_count,
            armor_count,
            kind_count,
            material_count,
            land_count,
        }]);
        Self { source: book, rules, _heap: heap }
    }
}

fn player_rules(book: &Rulebook) -> TidehostPlayerRules {
    let PlayerRules { max_hp, radius, speed, crawl_speed, revive_range, dash, swing } = book.player;
    TidehostPlayerRules {
        max_hp,
        radius: radius as f32,
        speed: speed as f32,
        crawl_speed: crawl_speed as f32,
        revive_range: revive_range as f32,
        view_radius: book.view_radius as f32,
        dash_speed: dash.speed as f32,
        dash_time: seconds(dash.duration_ticks) as f32,
        dash_cooldown: seconds(dash.cooldown_ticks) as f32,
        windup_time: seconds(swing.windup_ticks) as f32,
        active_time: seconds(swing.active_ticks) as f32,
        recovery_time: seconds(swing.recovery_ticks) as f32,
    }
}

fn reach(shape: Shape) -> TidehostReach {
    use TidehostReachShape::{Box, Capsule, Sweep};
    let (shape, lengths, degrees) = match shape {
        Shape::Arc { range, arc_deg } => {
            (Sweep, [range, 0.0, 0.0], [-arc_deg / 2.0, arc_deg / 2.0])
        }
        Shape::Sweep { inner, range, from_deg, to_deg } => {
            (Sweep, [range, 0.0, inner], [from_deg, to_deg])
        }
        Shape::Capsule { range, radius } => (Capsule, [range, radius, 0.0], [0.0; 2]),
        Shape::Box { range, half_width } => (Box, [range, half_width, 0.0], [0.0; 2]),
    };
    let [range, half_width, inner] = lengths.map(|length| length as f32);
    let [from_angle, to_angle] = degrees.map(|degrees| degrees.to_radians() as f32);
    TidehostReach { shape, range, half_width, inner, from_angle, to_angle }
}
