//! The map of a `set_map` order. It is checked as a config's is, but a tick is waiting, so its size
//! is counted before anything is built.

use std::path::Path;

use tidehost_protocol::{LandId, Rect, Vec2};
use tidehost_sim::{Land, Layout, Rules, Terrain};
use toml::{Table, Value};

use super::context::{LandContext, Purpose};
use super::land::excesses;
use super::layout::layout;
use crate::key::{Key, nest};
use crate::layers::Layers;
use crate::limits::{MAX_NEW_MAP_DENSITY, MAX_NEW_MAP_ITEMS, MAX_NEW_MAP_SIDE};
use crate::order::Rejection;
use crate::section::Section;
use crate::validator::Validator;
use crate::value::{area, show, size};
use crate::{Faults, playable, reach};

/// The side of the squares by which areas are counted.
const SQUARE: f64 = 16.0;

/// The layout that `map` gives the land `id`. A wrong key or value is a mistake. A map that is
/// only unplayable is refused, since another seed may do better.
pub(crate) fn read(map: Table, id: LandId, rules: &Rules) -> Result<Layout, Rejection> {
    let (old, layers) = (rules.land(id), Layers::only(Table::new(), Path::new("")));
    let name = &old.map.name;
    let whole = |rule: String| layers.blame(&[Key::of(&["lands", name])], rule);
    check_size(&map, rules).map_err(|rule| Rejection::Refused(whole(rule).into()))?;

    let validator = Validator::new(&layers);
    let kind_names = Vec::from_iter(rules.kinds.iter().map(|kind| kind.name.clone()));
    let land_names = Vec::from_iter(rules.lands.iter().map(|land| land.map.name.clone()));
    let Rules { kinds, player, session, .. } = rules;
    let (player, session, purpose) = (*player, *session, Purpose::Order);
    let context = LandContext { kinds, kind_names: &kind_names, player, session, purpose };
    let read = |name: &str, section: &mut Section| {
        if old.battlefield.is_some() && section.peek("camps").is_some_and(|it| len(it) > 0) {
            section.reject("camps", "a tactics land has no camps; its foes stand in its zones");
        }
        layout(name, section, &context, (&land_names, &mut rules.materials.clone()), Terrain::new)
    };
    let mut lands = Section::read_root(&validator, &mut nest("lands", nest(name, map)), |root| {
        root.named("lands", std::slice::from_ref(name), read)
    });
    let rejection = if validator.has_bad_value() { Rejection::Mistake } else { Rejection::Refused };
    Faults::check(validator.into_faults()).map_err(rejection)?;

    let land = Land { reinforcements: old.reinforcements.clone(), ..lands.remove(0) };
    let world = rules.lands.iter().map(|it| if it.map.name == *name { &land } else { it });
    let excesses = excesses(world, rules.materials.len(), session.max_players).map(whole);
    let findings = playable::lack_of_room(&land, rules).chain(reach::cut_off(&land, rules, 1));
    let faults = excesses.chain(findings.map(|(keys, rule)| layers.blame(&keys, rule)));
    Faults::check(faults.collect()).map_err(Rejection::Refused)?;
    Ok(land.layout())
}

/// How much of [`MAX_NEW_MAP_ITEMS`] a map takes, sound or not.
pub fn count_items(map: &Table, rules: &Rules) -> usize {
    let squares = |value: &Value| {
        let along = |length: f64| ((length / SQUARE).ceil() as usize).max(1);
        area(value).map_or(1, |Rect { min, max }| along(max.x - min.x) * along(max.y - min.y))
    };
    let count = |entry: &Value| {
        let heads = |key| entry.get(key).map_or(0, len);
        let extras = heads("extra_per_player") * rules.session.max_players.saturating_sub(1);
        squares(entry.get("area").unwrap_or(entry)) + heads("kinds") + extras
    };
    let entries = map.values().filter_map(Value::as_array).flatten();
    let entries = entries.filter(|entry| entry.is_array() || entry.is_table());
    entries.take(MAX_NEW_MAP_ITEMS + 1).map(count).sum()
}

fn check_size(map: &Table, rules: &Rules) -> Result<(), String> {
    let size = map.get("size").and_then(|value| size(value).ok()).unwrap_or_default();
    if size.x.max(size.y) > MAX_NEW_MAP_SIDE {
        return Err(format!("each side can be at most {MAX_NEW_MAP_SIDE}, not {}", show(size)));
    }
    if count_items(map, rules) > MAX_NEW_MAP_ITEMS {
        return Err(format!(
            "can have at most {MAX_NEW_MAP_ITEMS} items, counting each enemy of a camp, and an \
             area once for each {SQUARE} x {SQUARE} square that it takes to cover it"
        ));
    }
    let lists = ["walls", "water", "doors"].into_iter().filter_map(|key| map.get(key)?.as_array());
    let entries = lists.flatten().take(MAX_NEW_MAP_ITEMS);
    let rects = Vec::from_iter(entries.filter_map(|it| area(it.get("area").unwrap_or(it)).ok()));
    crowded_square(size, &rects).map_or(Ok(()), |Rect { min, max }| {
        Err(format!(
            "more than {MAX_NEW_MAP_DENSITY} walls, water and doors touch the square from {} to \
             {}; merge those that adjoin or overlap",
            show(min),
            show(max)
        ))
    })
}

/// The squares overlap by half, so that no crowd can hide on the line between two.
fn crowded_square(size: Vec2, rects: &[Rect]) -> Option<Rect> {
    let starts = |length: f64| {
        (0..(2.0 * length / SQUARE).ceil() as u32).map(|nth| f64::from(nth) * SQUARE / 2.0)
    };
    // What is off the land is indexed as if it were on its rim.
    let bounds = Rect::spanning(Vec2::ZERO, size);
    let rects =
        rects.iter().map(|it| Rect { min: bounds.nearest(it.min), max: bounds.nearest(it.max) });
    starts(size.y).find_map(|y| {
        let band =
            Vec::from_iter(rects.clone().filter(|it| it.min.y <= y + SQUARE && y <= it.max.y));
        let count =
            |x: f64| band.iter().filter(|it| it.min.x <= x + SQUARE && x <= it.max.x).count();
        let min = Vec2::new(starts(size.x).find(|&x| count(x) > MAX_NEW_MAP_DENSITY)?, y);
        Some(Rect { min, max: min + Vec2::new(SQUARE, SQUARE) })
    })
}

fn len(list: &Value) -> usize {
    list.as_array().map_or(0, Vec::len)
}
