//! The rules and maps, laid out for C once each time that they change.

use std::ffi::c_char;
use std::sync::Arc;

use tidehost_client::protocol::{KindInfo, LandMap, PlayerRules, Rulebook, Shape, WeaponInfo};

use crate::geometry::{TidehostRect, TidehostVec2, seconds};
use crate::heap::Heap;
use crate::value::TidehostValue;

/// What all players share. A weapon can have a swing of its own.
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
    /// As in the config.
    name: *const c_char,
    /// The ground that it covers.
    reach: TidehostReach,
    /// The first part of a swing with it.
    windup_time: f32,
    /// The second, at whose end it lands.
    active_time: f32,
    /// The last.
    recovery_time: f32,
    /// Its meta table from the config.
    meta: TidehostValue,
}

/// One of an enemy's attacks.
#[repr(C)]
pub struct TidehostAttack {
    /// As in the config.
    name: *const c_char,
    /// From the end of its telegraph until it lands.
    active_time: f32,
}

/// A kind of enemy.
#[repr(C)]
pub struct TidehostKind {
    /// As in the config. Unlike its index, it stays the same when the game gains a kind.
    name: *const c_char,
    /// Of its body.
    radius: f32,
    /// Its full health if it shows its health, or else 0.
    max_hp: u32,
    /// None if it is harmless.
    attacks: *const TidehostAttack,
    attack_count: u32,
    /// Its meta table from the config.
    meta: TidehostValue,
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
    /// As in the config.
    name: *const c_char,
    /// Its far corner.
    size: TidehostVec2,
    /// Where players arrive.
    spawn: TidehostVec2,
    /// These stop bodies, sight, blades and bolts.
    walls: *const TidehostRect,
    /// These stop bodies only.
    water: *const TidehostRect,
    /// The ways off it.
    gates: *const TidehostGate,
    wall_count: u32,
    water_count: u32,
    gate_count: u32,
    /// Its meta table from the config.
    meta: TidehostValue,
}

/// A session's rules and maps. A frame's lands, kinds, gear and materials are indexes into these
/// lists.
#[repr(C)]
pub struct TidehostRules {
    /// What all players share.
    player: TidehostPlayerRules,
    /// The weapons.
    weapons: *const TidehostWeapon,
    /// The names of the armor.
    armor: *const *const c_char,
    /// The kinds of enemy.
    kinds: *const TidehostKind,
    /// The names of the materials.
    materials: *const *const c_char,
    /// The lands. The first is home.
    lands: *const TidehostLand,
    weapon_count: u32,
    armor_count: u32,
    kind_count: u32,
    material_count: u32,
    land_count: u32,
    /// The game's name, which can be empty.
    game: *const c_char,
    /// Its version, which can be empty.
    game_version: *const c_char,
    /// All the config's meta tables: the game's under game, and the others by name under enemies,
    /// weapons, armor and lands.
    meta: TidehostValue,
}

/// Owns what a [`TidehostRules`] points to.
pub(crate) struct RulesStore {
    pub source: Arc<Rulebook>,
    pub rules: *const TidehostRules,
    /// The meta table of each kind of enemy, under its name.
    pub kind_metas: TidehostValue,
    _heap: Heap,
}

impl RulesStore {
    pub(crate) fn new(book: Arc<Rulebook>) -> Self {
        let mut heap = Heap::default();
        // A config with no meta tables gives an empty text, and so no value.
        let json = serde_json::from_str(&book.meta).unwrap_or_default();
        let meta = TidehostValue::from_json(&mut heap, "", &json);
        let [of_weapons, of_kinds, of_lands] =
            [c"weapons", c"enemies", c"lands"].map(|section| meta.get(section.as_ptr()));

        let (weapons, weapon_count) =
            heap.each(&book.weapons, |heap, info| weapon(heap, info, &book, of_weapons));
        let (kinds, kind_count) = heap.each(&book.kinds, |heap, info| kind(heap, info, of_kinds));
        let (armor, armor_count) = heap.each(&book.armor, |heap, name| heap.text(name));
        let (materials, material_count) = heap.each(&book.materials, |heap, name| heap.text(name));
        let (lands, land_count) = heap.each(&book.lands, |heap, map| land(heap, map, of_lands));
        let (game, game_version) = (heap.text(&book.game.name), heap.text(&book.game.version));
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
            game,
            game_version,
            meta,
        }]);
        Self { source: book, rules, kind_metas: of_kinds, _heap: heap }
    }
}

fn weapon(
    heap: &mut Heap,
    info: &WeaponInfo,
    book: &Rulebook,
    metas: TidehostValue,
) -> TidehostWeapon {
    let (name, swing) = (heap.text(&info.name), info.swing.unwrap_or(book.player.swing));
    TidehostWeapon {
        name,
        reach: reach(info.shape),
        windup_time: seconds(swing.windup_ticks) as f32,
        active_time: seconds(swing.active_ticks) as f32,
        recovery_time: seconds(swing.recovery_ticks) as f32,
        meta: metas.get(name),
    }
}

fn kind(heap: &mut Heap, info: &KindInfo, metas: TidehostValue) -> TidehostKind {
    let (attacks, attack_count) = heap.each(&info.attacks, |heap, attack| TidehostAttack {
        name: heap.text(&attack.name),
        active_time: seconds(attack.active_ticks) as f32,
    });
    let (name, radius, max_hp) =
        (heap.text(&info.name), info.radius as f32, info.max_hp.unwrap_or(0));
    TidehostKind { name, radius, max_hp, attacks, attack_count, meta: metas.get(name) }
}

fn land(heap: &mut Heap, map: &LandMap, metas: TidehostValue) -> TidehostLand {
    let (walls, wall_count) = heap.list(map.walls.iter().map(|&wall| wall.into()));
    let (water, water_count) = heap.list(map.water.iter().map(|&water| water.into()));
    let gates =
        map.gates.iter().map(|gate| TidehostGate { to: gate.to.0.into(), area: gate.area.into() });
    let (gates, gate_count) = heap.list(gates);
    let (name, size, spawn) = (heap.text(&map.name), map.size.into(), map.spawn.into());
    let meta = metas.get(name);
    TidehostLand {
        name,
        size,
        spawn,
        walls,
        water,
        gates,
        wall_count,
        water_count,
        gate_count,
        meta,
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
