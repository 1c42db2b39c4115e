//! The keys that draw a land, which a config, a Tiled map and the order `set_map` all give.

use tidehost_protocol::limits::{MAX_ENEMIES, MAX_NODES, MAX_OBJECTS, MAX_OBSTACLES};
use tidehost_protocol::{Gate, LandId, LandMap, Vec2};
use tidehost_sim::{Land, Terrain};
use toml::Value;

use super::context::{LandContext, Purpose};
use super::ground::Ground;
use super::site::{camp, doors, node, object, regions};
use crate::key::HOME;
use crate::limits::MAX_GATES;
use crate::section::Section;
use crate::value::{area, one_of, point, show, size};

const SCENARIO_SPAWN: Vec2 = Vec2::new(15.0, 15.0);

/// A land with no tide, reinforcements or battlefield. `index` makes the terrain of its obstacles.
pub(super) fn layout(
    name: &str,
    section: &mut Section,
    context: &LandContext,
    (land_names, materials): (&[String], &mut Vec<String>),
    index: impl FnOnce(&LandMap) -> Terrain,
) -> Land {
    let mut map = LandMap {
        name: name.into(),
        size: section.required("size", size),
        walls: section.list("walls", MAX_OBSTACLES, area).into(),
        water: section.list("water", MAX_OBSTACLES, area).into(),
        ..LandMap::default()
    };
    let shut_at_dock;
    (map.doors, shut_at_dock) = doors(section, &map);
    let terrain = index(&map);
    let mut ground = Ground::new(map, terrain);

    ground.map.gates = shores(section, &ground, context);
    let gates = section.tables("gates", MAX_GATES, |at| gate(at, &ground, land_names, context));
    ground.map.gates.extend(gates);
    ground.map.spawn = spawn(section, &ground, context);

    let camps = section.tables("camps", MAX_ENEMIES, |at| camp(at, &ground, context));
    let nodes = section.tables("nodes", MAX_NODES, |at| node(at, &ground, materials, context));
    let id = LandId(land_names.iter().position(|known| known == name).unwrap_or(0) as u8);
    let objects = section.tables("objects", MAX_OBJECTS, |at| object(at, id, &ground.map));
    let regions = regions(section, &ground.map);
    let Ground { map, mut terrain, .. } = ground;
    terrain.set_shut_doors(shut_at_dock);
    Land {
        map,
        terrain,
        shut_at_dock,
        camps,
        nodes,
        regions,
        objects,
        is_replaced: context.purpose == Purpose::Order,
        reinforcements: None,
        battlefield: None,
    }
}

fn gate(
    section: &mut Section,
    ground: &Ground,
    land_names: &[String],
    context: &LandContext,
) -> Gate {
    let to = LandId(section.required("to", one_of("land", land_names)));
    if to == LandId::HOME {
        section.reject("to", "a gate must lead to a land other than home; the way home is a shore");
    }
    let area = section.required("area", area);
    ground.check_area(section, "area", "gate", area, context.purpose);
    Gate { to, area }
}

/// One area, or a list of them.
fn shores(section: &mut Section, ground: &Ground, context: &LandContext) -> Vec<Gate> {
    if ground.map.name == HOME {
        section.forbid("shore", "home has gates, and only the other lands have a shore");
        return Vec::new();
    }
    let typed = section.peek("shore").and_then(Value::as_array);
    let areas = match typed.is_some_and(|items| items.iter().all(Value::is_array)) {
        true => section.list("shore", MAX_GATES, area),
        false => section.optional("shore", area).into_iter().collect(),
    };
    for &area in &areas {
        ground.check_area(section, "shore", "shore", area, context.purpose);
    }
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
    if let Some(gate) = ground.gate_at(spawn) {
        let (name, what) = match gate.to != LandId::HOME || ground.map.name == HOME {
            true => ("gates", "a gate"),
            false => ("shore", "the shore"),
        };
        let rule = format!("the spawn at {} is inside {what}", show(spawn));
        section.refuse(&[section.key("spawn"), section.key(name)], rule);
    }
    spawn
}
