//! The rules that keep a config playable: honest players are not corrected, swings can hit, and
//! every enemy has somewhere to appear. They tie whole sections together, so they are checked last.

use std::collections::BTreeSet;

use tidehost_protocol::{KindId, Shape, SwingRules, TICK_MS, Tick, Tolerance, Vec2};
use tidehost_sim::{Land, Reinforcements, Rules};

use crate::key::{Finding, Key};
use crate::limits::{
    MAX_DASH_SPEED, MAX_KNOCKBACK_DISTANCE, MAX_KNOCKBACK_TICKS, MAX_PROCESS_BODIES,
    MAX_SWING_PHASE_TICKS, MAX_WALK_SPEED, MIN_STALE_TICKS,
};
use crate::value::show;

/// The least depth and width of what a swing covers, in units.
const MIN_SWING_EXTENT: f64 = 0.1;
/// How many of a land's spawn, camps and nodes are tried as a place where a player stands.
const MAX_STANDPOINTS: usize = 16;

pub(crate) fn findings(rules: &Rules, sessions: usize) -> Vec<Finding> {
    let mut findings = bounds(rules);
    let too_many = check_sessions(rules, sessions).err();
    let keys = [&["host", "sessions"][..], &["lands"], &["session", "max_players"]].map(Key::of);
    findings.extend(too_many.map(|rule| (keys.into(), rule)));
    if rules.player.speed == 0.0 && rules.player.dash.speed == 0.0 {
        let keys = vec![Key::of(&["player", "speed"]), Key::of(&["dash", "speed"])];
        findings.push((keys, "player.speed and dash.speed cannot both be 0".into()));
    }
    let tolerance = rules.player.swing.tolerance;
    findings.extend(rules.weapons.iter().filter_map(|it| too_thin(&it.name, it.shape, tolerance)));
    let view = rules.session.view_radius;
    findings.extend(rules.weapons.iter().filter_map(|it| out_of_view(&it.name, it.shape, view)));
    findings.extend(rules.lands.iter().flat_map(|land| lack_of_room(land, rules)));
    findings
}

/// Where the enemies of a land could not appear.
pub(crate) fn lack_of_room(land: &Land, rules: &Rules) -> impl Iterator<Item = Finding> {
    let terms = land.reinforcements.as_ref().filter(|terms| terms.max_enemies > 0);
    let reinforcements = terms.and_then(|terms| nowhere_to_appear(land, terms, rules));
    cramped_camp(land, rules).into_iter().chain(reinforcements)
}

/// Whether one process can hold this many sessions, each with its own enemies and nodes.
pub fn check_sessions(rules: &Rules, sessions: usize) -> Result<(), String> {
    let bodies = |land: &Land| land.most_enemies(rules.session.max_players) + land.nodes.len();
    let each: usize = rules.lands.iter().map(bodies).sum();
    match MAX_PROCESS_BODIES.checked_div(each) {
        Some(most) if sessions > most => Err(format!(
            "a host can hold {most} sessions of this world, not {sessions}: each can have {each} \
             enemies and nodes, and all together at most {MAX_PROCESS_BODIES}"
        )),
        _ => Ok(()),
    }
}

fn bounds(rules: &Rules) -> Vec<Finding> {
    const CORRECTS: &str = "the host would correct honest players";
    const TOO_SLOW: &str = "a swing would be too slow to hit";
    let (player, ms) = (&rules.player, |ticks: Tick| (ticks * TICK_MS) as f64);
    let mut findings = Vec::new();
    let mut keys_at_most = |keys: Vec<Key>, value: f64, most: f64, harm: &str| {
        if value > most {
            let rule = format!("must be at most {most}, not {value}, or {harm}");
            findings.push((keys, rule));
        }
    };
    for kind in &rules.kinds {
        let knockbacks = kind.attacks.iter().map(|it| it.attack.knockback).enumerate();
        for (index, knockback) in knockbacks.filter(|(_, it)| it.distance > 0.0) {
            // The fault goes to the form that was typed.
            let key = |form| Key::of(&["enemies", &kind.name, form]);
            let keys =
                |name| vec![key("attack").child(name), key("attacks").item(index).child(name)];
            keys_at_most(keys("knockback"), knockback.distance, MAX_KNOCKBACK_DISTANCE, CORRECTS);
            keys_at_most(
                keys("knockback_ms"),
                ms(knockback.ticks),
                ms(MAX_KNOCKBACK_TICKS),
                CORRECTS,
            );
        }
    }
    let mut at_most =
        |key: &[&str], value, most, harm| keys_at_most(vec![Key::of(key)], value, most, harm);
    at_most(&["player", "speed"], player.speed, MAX_WALK_SPEED, CORRECTS);
    at_most(&["player", "crawl_speed"], player.crawl_speed, MAX_WALK_SPEED, CORRECTS);
    at_most(&["dash", "speed"], player.dash.speed, MAX_DASH_SPEED, CORRECTS);
    let phases = |swing: SwingRules| {
        [
            ("windup_ms", swing.windup_ticks),
            ("active_ms", swing.active_ticks),
            ("recovery_ms", swing.recovery_ticks),
        ]
    };
    for (name, ticks) in phases(player.swing) {
        at_most(&["swing", name], ms(ticks), ms(MAX_SWING_PHASE_TICKS), TOO_SLOW);
    }
    for weapon in &rules.weapons {
        let own = weapon.swing.into_iter().flat_map(phases);
        for (name, ticks) in own.filter(|phase| !phases(player.swing).contains(phase)) {
            at_most(
                &["weapons", &weapon.name, name],
                ms(ticks),
                ms(MAX_SWING_PHASE_TICKS),
                TOO_SLOW,
            );
        }
    }
    if rules.session.stale_after_ticks < MIN_STALE_TICKS {
        let least = ms(MIN_STALE_TICKS);
        let rule = format!("must be at least {least} ms, or no swing of a distant player lands");
        findings.push((vec![Key::of(&["session", "stale_after_ms"])], rule));
    }
    findings
}

/// A blow tests an enemy's centre, which a line or a point never covers.
fn too_thin(weapon: &str, shape: Shape, tolerance: Tolerance) -> Option<Finding> {
    let widened = |length: f64| length + tolerance.range;
    let along_arc =
        |range: f64, deg: f64| widened(range) * (deg + 2.0 * tolerance.arc_deg).to_radians();
    let (names, depth, width): (&[&str], _, _) = match shape {
        Shape::Arc { range, arc_deg } => {
            (&["range", "arc_deg"], widened(range), along_arc(range, arc_deg))
        }
        Shape::Sweep { inner, range, from_deg, to_deg } => (
            &["inner", "range", "from_deg", "to_deg"],
            widened(range) - inner,
            along_arc(range, to_deg - from_deg),
        ),
        Shape::Capsule { range, radius } => {
            (&["radius"], widened(range) + 2.0 * widened(radius), 2.0 * widened(radius))
        }
        Shape::Box { range, half_width } => {
            (&["range", "half_width"], widened(range), 2.0 * widened(half_width))
        }
    };
    let (depth, width) = (depth as f32, width as f32);
    (depth.min(width) < MIN_SWING_EXTENT as f32).then(|| {
        let own = names.iter().map(|name| Key::of(&["weapons", weapon, name]));
        let shared = ["range_tolerance", "arc_tolerance_deg"].map(|it| Key::of(&["swing", it]));
        let rule = format!(
            "with the swing's tolerances, {weapon:?} must cover ground at least \
             {MIN_SWING_EXTENT} deep and wide, not {depth:.2} by {width:.2}"
        );
        (own.chain(shared).collect(), rule)
    })
}

/// A sweep spares all that is nearer than `inner`.
fn out_of_view(weapon: &str, shape: Shape, view_radius: f64) -> Option<Finding> {
    let Shape::Sweep { inner, .. } = shape else { return None };
    (inner >= view_radius).then(|| {
        let keys = [&["weapons", weapon, "inner"][..], &["session", "view_radius"]].map(Key::of);
        let rule = format!(
            "the inner of {weapon:?} ({inner}) must be under session.view_radius ({view_radius}), \
             or it hits nothing in view"
        );
        (keys.into(), rule)
    })
}

/// The first camp with no room for one of its kinds.
fn cramped_camp(land: &Land, rules: &Rules) -> Option<Finding> {
    land.camps.iter().enumerate().find_map(|(index, camp)| {
        let kinds = BTreeSet::from_iter(camp.kinds.iter().chain(&camp.extra_per_player));
        let kind = kinds
            .into_iter()
            .find(|&&kind| !land.has_camp_spot(camp.pos, rules.kind(kind).radius))?;
        let (kind, pos) = (rules.kind(*kind), show(camp.pos));
        let keys = vec![
            Key::of(&["lands", &land.map.name, "camps"]).item(index),
            Key::of(&["enemies", &kind.name, "radius"]),
        ];
        let (name, radius) = (&kind.name, kind.radius);
        Some((keys, format!("the camp at {pos} has no room for {name:?}, of radius {radius}")))
    })
}

/// Kinds are bought in order, so one that cannot appear holds up all the others.
fn nowhere_to_appear(land: &Land, terms: &Reinforcements, rules: &Rules) -> Option<Finding> {
    let (name, view_radius) = (&land.map.name, rules.session.view_radius);
    let mut keys =
        vec![Key::of(&["lands", name, "reinforcements"]), Key::of(&["session", "view_radius"])];
    let cause = if land.map.size.length() / 2.0 <= view_radius {
        "a player in the middle sees the whole land".into()
    } else {
        let sites =
            land.camps.iter().map(|camp| camp.pos).chain(land.nodes.iter().map(|it| it.pos));
        let standpoints: Vec<Vec2> =
            [land.map.spawn].into_iter().chain(sites).take(MAX_STANDPOINTS).collect();
        let has_spot = |kind: KindId| {
            standpoints
                .iter()
                .any(|&at| land.has_reinforcement_spot(at, rules.kind(kind).radius, rules))
        };
        let kind = BTreeSet::from_iter(&terms.kinds).into_iter().find(|&&kind| !has_spot(kind))?;
        let kind = &rules.kind(*kind).name;
        keys.push(Key::of(&["enemies", kind, "radius"]));
        format!("{kind:?} has no such place with a way to the spawn, a camp or a node")
    };
    let rule = format!(
        "the reinforcements of {name:?} have nowhere to appear: they come from beyond \
         session.view_radius ({view_radius}), and {cause}"
    );
    Some((keys, rule))
}
