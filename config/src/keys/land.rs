//! `[lands.NAME]`.

use tidehost_protocol::limits::{
    MAX_ENEMIES, MAX_LANDS, MAX_NAMED_THINGS, MAX_NODES, MAX_OBSTACLES,
};
use tidehost_protocol::{Gate, LandId, LandMap, Tide, Vec2};
use tidehost_sim::{Land, Terrain};
use toml::Value;

use super::context::{LandContext, Purpose};
use super::ground::Ground;
use super::site::{camp, node, reinforcements};
use super::zones::battlefield;
use crate::key::HOME;
use crate::layers::map_path;
use crate::limits::{MAX_GATES, MAX_TERRAIN_BYTES};
use crate::section::Section;
use crate::value::{area, expected, millis, one_of, point, show, size, ticks, to_ticks};

const SCENARIO_SPAWN: Vec2 = Vec2::new(15.0, 15.0);

/// The lands, home first, and the names of the materials that their nodes give.
pub(super) fn world(root: &mut Section, context: &LandContext) -> (Vec<Land>, Vec<String>) {
    let mut names = root.names("lands", MAX_LANDS);
    names.sort_by_key(|name| name != HOME);
    if names.first().is_none_or(|first| first != HOME) {
        root.refuse(&[root.key("lands")], "must have a land named home");
    }
    let mut materials = Vec::new();
    let most_bytes =
        if context.purpose == Purpose::Replay { usize::MAX } else { MAX_TERRAIN_BYTES };
    let mut terrain_bytes = 0_usize;
    let lands = root.named("lands", &names, |name, section| {
        super::game::meta(section);
        let map = obstacles(name, section);
        terrain_bytes = terrain_bytes.saturating_add(Terrain::most_bytes(&map));
        // A world that is too large is refused below, and its terrain is never built.
        let blank = LandMap { size: map.size, ..LandMap::default() };
        let terrain = Terrain::new(if terrain_bytes <= most_bytes { &map } else { &blank });
        let ground = ways_in_and_out(Ground::new(map, terrain), section, &names, context);
        let camps = section.tables("camps", MAX_ENEMIES, |at| camp(at, &ground, context));
        let nodes = section.tables("nodes", MAX_NODES, |at| node(at, &ground, &mut materials));
        let reinforcements =
            section.optional_table("reinforcements", |at| reinforcements(at, &ground, context));
        let battlefield = battlefield(section, name == HOME, context.tactics);
        Land {
            map: ground.map,
            terrain: ground.terrain,
            camps,
            nodes,
            objects: Vec::new(),
            reinforcements,
            battlefield,
        }
    });

    let total = |count: &dyn Fn(&Land) -> usize| lands.iter().map(count).sum::<usize>();
    let obstacles = total(&|land| land.map.walls.len() + land.map.water.len());
    let enemies = total(&|land| land.most_enemies(context.session.max_players));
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
    let route_bytes = lands.iter().map(|land| land.most_route_bytes(context.kinds));
    let bytes = route_bytes.fold(terrain_bytes, usize::saturating_add);
    if bytes > most_bytes {
        let rule = format!(
            "the terrain and the enemies' routes could need {} MiB, and can have {} MiB; make \
             lands smaller or plainer, or give fewer different radii to the kinds on each",
            bytes.div_ceil(1 << 20),
            most_bytes >> 20
        );
        root.refuse(&[root.key("lands")], rule);
    }
    (lands, materials)
}

fn obstacles(name: &str, section: &mut Section) -> LandMap {
    // A map has become keys by now, and this leaves one that is not a path.
    section.optional("map", |value: &Value| match map_path(value) {
        Some(_) => Ok(()),
        None => Err(expected("the path of a Tiled map", value)),
    });
    LandMap {
        name: name.into(),
        size: section.required("size", size),
        walls: section.list("walls", MAX_OBSTACLES, area).into(),
        water: section.list("water", MAX_OBSTACLES, area).into(),
        ..LandMap::default()
    }
}

fn ways_in_and_out(
    mut ground: Ground,
    section: &mut Section,
    land_names: &[String],
    context: &LandContext,
) -> Ground {
    if ground.map.name == HOME {
        section.forbid("tide", "home is always docked, so it has no tide");
        section.forbid("shore", "home has gates, and only the other lands have a shore");
        ground.map.gates = section.tables("gates", MAX_GATES, |at| gate(at, &ground, land_names));
    } else {
        section.forbid("gates", "only home has gates; the way off another land is its shore");
        ground.map.gates = shores(section, &ground);
        ground.map.tide = section.optional_table("tide", tide);
    }
    ground.map.spawn = spawn(section, &ground, context);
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

fn spawn(section: &mut Section, ground: &Ground, context: &LandContext) -> Vec2 {
    let (middle, radius) = (ground.map.size * 0.5, context.player.radius);
    if context.purpose == Purpose::Scenario && section.peek("spawn").is_none() {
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
