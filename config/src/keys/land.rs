//! `[lands.NAME]`.

use tidehost_protocol::limits::{
    MAX_ENEMIES, MAX_GATES, MAX_LANDS, MAX_NAMED_THINGS, MAX_NODES, MAX_OBSTACLES,
};
use tidehost_protocol::{Gate, LandId, LandMap, PlayerRules, Tide, Vec2};
use tidehost_sim::{EnemyKind, Land, SessionRules};
use toml::Value;

use super::ground::{Ground, show};
use super::site::{camp, node, reinforcements};
use super::{HOME, Purpose};
use crate::layers::map_path;
use crate::section::Section;
use crate::tactics::{Ruleset, battlefield};
use crate::value::{area, expected, millis, one_of, point, size, ticks, to_ticks};

const SCENARIO_SPAWN: Vec2 = Vec2::new(15.0, 15.0);

/// What the lands depend on.
pub(super) struct Cast<'a> {
    pub(super) kinds: &'a [EnemyKind],
    pub(super) kind_names: &'a [String],
    pub(super) tactics: &'a Ruleset,
    pub(super) player: PlayerRules,
    pub(super) session: SessionRules,
    pub(super) purpose: Purpose,
}

/// The lands, home first, and the names of the materials that their nodes give.
pub(super) fn world(root: &mut Section, cast: &Cast) -> (Vec<Land>, Vec<String>) {
    let mut names = root.names("lands", MAX_LANDS);
    names.sort_by_key(|name| name != HOME);
    if names.first().is_some_and(|first| first != HOME) {
        root.refuse(&[root.key("lands")], "must have a land named home");
    }
    let mut materials = Vec::new();
    let lands = root.named("lands", &names, |name, section| {
        let ground = ground(name, section, &names, cast);
        let camps = section.tables("camps", MAX_ENEMIES, |at| camp(at, &ground, cast));
        let nodes = section.tables("nodes", MAX_NODES, |at| node(at, &ground, &mut materials));
        let reinforcements =
            section.optional_table("reinforcements", |at| reinforcements(at, &ground, cast));
        let battlefield = battlefield(section, name == HOME, cast.tactics);
        Land { map: ground.map, terrain: ground.terrain, camps, nodes, reinforcements, battlefield }
    });

    let total = |count: &dyn Fn(&Land) -> usize| lands.iter().map(count).sum::<usize>();
    let obstacles = total(&|land| land.map.walls.len() + land.map.water.len());
    let enemies = total(&|land| most_enemies(land, cast.session.max_players));
    for (what, total, most) in [
        ("rectangles of wall and water", obstacles, MAX_OBSTACLES),
        ("nodes", total(&|land| land.nodes.len()), MAX_NODES),
        ("materials", materials.len(), MAX_NAMED_THINGS),
        ("enemies with session.max_players players", enemies, MAX_ENEMIES),
    ] {
        if total > most {
            let rule = format!("all lands together can have at most {most} {what}, not {total}");
            root.refuse(&[root.key("lands")], rule);
        }
    }
    (lands, materials)
}

fn most_enemies(land: &Land, players: usize) -> usize {
    let extras = players.saturating_sub(1);
    let heads =
        land.camps.iter().map(|camp| camp.kinds.len() + camp.extra_per_player.len() * extras);
    heads.sum::<usize>() + land.reinforcements.as_ref().map_or(0, |bought| bought.max_enemies)
}

fn ground(name: &str, section: &mut Section, land_names: &[String], cast: &Cast) -> Ground {
    // A map has become keys by now, and this leaves one that is not a path.
    section.optional("map", |value: &Value| match map_path(value) {
        Some(_) => Ok(()),
        None => Err(expected("the path of a Tiled map", value)),
    });
    let mut ground = Ground::new(LandMap {
        name: name.into(),
        size: section.required("size", size),
        walls: section.list("walls", MAX_OBSTACLES, area),
        water: section.list("water", MAX_OBSTACLES, area),
        ..LandMap::default()
    });
    if name == HOME {
        section.forbid("tide", "home is always docked, so it has no tide");
        section.forbid("shore", "home has gates, and only the other lands have a shore");
        ground.map.gates = section.tables("gates", MAX_GATES, |at| gate(at, &ground, land_names));
    } else {
        section.forbid("gates", "only home has gates; the way off another land is its shore");
        ground.map.gates = shores(section, &ground);
        ground.map.tide = section.optional_table("tide", tide);
    }
    ground.map.spawn = spawn(section, &ground, cast);
    ground
}

fn gate(section: &mut Section, ground: &Ground, land_names: &[String]) -> Gate {
    let to = LandId(section.required("to", one_of("land", land_names)));
    if to == LandId::HOME {
        section.reject("to", "a gate must lead to a land other than home");
    }
    let area = section.required("area", area);
    ground.check_area(section, "area", "gate", area);
    Gate { to, area }
}

/// One area, or a list of them.
fn shores(section: &mut Section, ground: &Ground) -> Vec<Gate> {
    let typed = section.peek("shore").and_then(Value::as_array);
    let areas = match typed.is_some_and(|items| items.iter().all(Value::is_array)) {
        true => section.list("shore", MAX_GATES, area),
        false => section.optional("shore", area).into_iter().collect(),
    };
    areas.iter().for_each(|&area| ground.check_area(section, "shore", "shore", area));
    areas.into_iter().map(|area| Gate { to: LandId::HOME, area }).collect()
}

fn spawn(section: &mut Section, ground: &Ground, cast: &Cast) -> Vec2 {
    let (middle, radius) = (ground.map.size * 0.5, cast.player.radius);
    if cast.purpose == Purpose::Scenario && section.peek("spawn").is_none() {
        let spot = ground.free_spot(SCENARIO_SPAWN, radius).unwrap_or(middle);
        return section.or("spawn", vec![spot.x, spot.y], point);
    }
    let spawn = section.or("spawn", vec![middle.x, middle.y], point);
    ground.check_place(section, "spawn", "spawn", spawn, radius);
    if ground.is_in_gate(spawn) {
        let (name, what) = match ground.map.name == HOME {
            true => ("gates", "a gate"),
            false => ("shore", "the shore"),
        };
        let rule = format!("the spawn at {} is inside {what}", show(spawn));
        section.refuse(&[section.key("spawn"), section.key(name)], rule);
    }
    spawn
}

fn tide(section: &mut Section) -> Tide {
    let window_ms = section.required("window_ms", millis(1));
    let period_ms = section.required("period_ms", millis(1));
    if window_ms > period_ms {
        section.refuse(
            &[section.key("window_ms"), section.key("period_ms")],
            format!("window_ms ({window_ms}) must be at most period_ms ({period_ms})"),
        );
    }
    Tide {
        dock_at: section.or("dock_at_ms", 0, ticks(0)),
        window_ticks: to_ticks(window_ms),
        period_ticks: to_ticks(period_ms),
    }
}
