//! What a land holds: camps, nodes, doors, regions, objects and reinforcements.

use tidehost_protocol::limits::{MAX_DOORS, MAX_ENEMIES};
use tidehost_protocol::{Door, DoorId, KindId, LandId, LandMap, MaterialId, Object, Rect};
use tidehost_sim::limits::MAX_REGIONS;
use tidehost_sim::{Camp, Decimal, DoorSet, NodeSite, Region, Reinforcements};
use toml::Value;

use super::context::{LandContext, Purpose};
use super::ground::{Ground, check_on_map};
use crate::key::{HOME, Key};
use crate::limits::MAX_COUNT;
use crate::order::read_object;
use crate::section::{Section, check_name};
use crate::value::{Parsed, area, decimal, flag, number, one_of, point, text, ticks, whole};

pub(super) fn camp(section: &mut Section, ground: &Ground, context: &LandContext) -> Camp {
    let pos = section.required("pos", point);
    ground.check_place(section, "pos", "camp", pos, 0.0);
    let kinds = kinds(section, "kinds", &ground.map, context);
    let extra_per_player = self::kinds(section, "extra_per_player", &ground.map, context);
    let refill_ticks = section.optional("refill_ms", ticks(0));
    Camp { name: section.optional("name", name), pos, kinds, extra_per_player, refill_ticks }
}

fn kinds(
    section: &mut Section,
    name: &'static str,
    map: &LandMap,
    context: &LandContext,
) -> Vec<KindId> {
    if name == "kinds" && section.peek(name).is_none_or(|list| *list == Value::Array(Vec::new())) {
        section.reject(name, "must list at least one kind of enemy");
    }
    let ids = section.list(name, MAX_ENEMIES, one_of("kind of enemy", context.kind_names));
    let listed = context.kinds.iter().zip(0..).filter(|(_, id)| ids.contains(id));
    for (kind, _) in listed.filter(|(kind, _)| map.name == HOME && !kind.attacks.is_empty()) {
        let [one, many] = ["attack", "attacks"].map(|key| Key::of(&["enemies", &kind.name, key]));
        section.refuse(
            &[section.key(name), one, many],
            format!("home must hold no enemy that attacks, and {:?} does", kind.name),
        );
    }
    ids.into_iter().map(KindId).collect()
}

pub(super) fn node(
    section: &mut Section,
    ground: &Ground,
    materials: &mut Vec<String>,
    context: &LandContext,
) -> NodeSite {
    let pos = section.required("pos", point);
    ground.check_place(section, "pos", "node", pos, 0.0);
    let name = section.required("material", |value: &Value| match context.purpose {
        // Players' stocks are lists by material, so a running world cannot gain one.
        Purpose::Order => one_of("material", materials)(value).and_then(|_| text(value)),
        _ => name(value),
    });
    let index = materials.iter().position(|known| *known == name).unwrap_or_else(|| {
        materials.push(name);
        materials.len() - 1
    });
    NodeSite {
        pos,
        material: MaterialId(index as u8),
        charges: section.or("charges", 3, whole(1..=MAX_COUNT)),
        amount: section.or("yield", 1, whole(1..=MAX_COUNT)),
    }
}

/// The doors, and those of them that start shut.
pub(super) fn doors(land: &mut Section, map: &LandMap) -> (Vec<Door>, DoorSet) {
    let mut names = Vec::new();
    let doors = land.tables("doors", MAX_DOORS, |section| {
        let (name, area) = named_area(section, "door", map, &mut names);
        (Door { name, area }, section.or("open", false, flag))
    });
    let shut = (0..).zip(&doors).filter(|(_, (_, is_open))| !is_open).map(|(id, _)| DoorId(id));
    let shut = shut.collect();
    (doors.into_iter().map(|(door, _)| door).collect(), shut)
}

pub(super) fn regions(land: &mut Section, map: &LandMap) -> Vec<Region> {
    let mut names = Vec::new();
    land.tables("regions", MAX_REGIONS, |section| {
        let (name, area) = named_area(section, "region", map, &mut names);
        Region { name, area }
    })
}

fn named_area(
    section: &mut Section,
    what: &str,
    map: &LandMap,
    names: &mut Vec<String>,
) -> (String, Rect) {
    let (name, area) = (section.required("name", name), section.required("area", area));
    if names.contains(&name) {
        section.refuse(&[section.key("name")], format!("another {what} here is named {name:?}"));
    }
    names.push(name.clone());
    check_on_map(section, "area", what, area, map);
    (name, area)
}

pub(super) fn object(section: &mut Section, land: LandId, map: &LandMap) -> Object {
    let object = read_object(section, land);
    check_on_map(section, "pos", "object", Rect::spanning(object.pos, object.pos), map);
    object
}

fn name(value: &Value) -> Parsed<String> {
    let name = text(value)?;
    check_name(&name).map(|()| name)
}

pub(super) fn reinforcements(
    section: &mut Section,
    map: &LandMap,
    context: &LandContext,
) -> Reinforcements {
    Reinforcements {
        credits_per_s: section.required("credits_per_s", decimal(number(0.0..=Decimal::MAX))),
        interval_ticks: section.required("interval_ms", ticks(1)),
        max_enemies: section.required("max_enemies", whole(0..=MAX_ENEMIES as u32)) as usize,
        kinds: kinds(section, "kinds", map, context),
    }
}
