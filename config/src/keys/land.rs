//! `[lands.NAME]`.

use tidehost_protocol::limits::{
    MAX_ENEMIES, MAX_LANDS, MAX_NAMED_THINGS, MAX_NODES, MAX_OBJECTS, MAX_OBSTACLES,
};
use tidehost_protocol::{LandMap, Tide};
use tidehost_sim::{Land, Terrain};
use toml::Value;

use super::context::{LandContext, Purpose};
use super::layout::layout;
use super::site::reinforcements;
use super::tactics::Ruleset;
use super::zones::battlefield;
use crate::key::HOME;
use crate::layers::map_path;
use crate::limits::MAX_TERRAIN_BYTES;
use crate::section::Section;
use crate::value::{expected, millis, ticks, to_ticks};

/// The lands, home first, and the names of the materials that their nodes give.
pub(super) fn world(
    root: &mut Section,
    context: &LandContext,
    tactics: &Ruleset,
) -> (Vec<Land>, Vec<String>) {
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
        // A map has become keys by now, and this leaves one that is not a path.
        section.optional("map", |value: &Value| match map_path(value) {
            Some(_) => Ok(()),
            None => Err(expected("the path of a Tiled map", value)),
        });
        let mut land = layout(name, section, context, (&names, &mut materials), |map| {
            terrain_bytes = terrain_bytes.saturating_add(Terrain::most_bytes(map));
            // A world that is too large is refused below, and its terrain is never built.
            let blank = LandMap { size: map.size, ..LandMap::default() };
            Terrain::new(if terrain_bytes <= most_bytes { map } else { &blank })
        });
        match name == HOME {
            true => section.forbid("tide", "home is always docked, so it has no tide"),
            false => land.map.tide = section.optional_table("tide", tide),
        }
        land.reinforcements =
            section.optional_table("reinforcements", |at| reinforcements(at, &land.map, context));
        land.battlefield = battlefield(section, name == HOME, tactics);
        land
    });

    for rule in excesses(lands.iter(), materials.len(), context.session.max_players) {
        root.refuse(&[root.key("lands")], rule);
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

/// The limits that these lands break together.
pub(super) fn excesses<'a>(
    lands: impl Iterator<Item = &'a Land> + Clone,
    materials: usize,
    max_players: usize,
) -> impl Iterator<Item = String> {
    let total = |count: &dyn Fn(&Land) -> usize| lands.clone().map(count).sum::<usize>();
    let obstacles = total(&|land| land.map.walls.len() + land.map.water.len());
    let enemies = total(&|land| land.most_enemies(max_players));
    let totals = [
        ("rectangles of wall and water", obstacles, MAX_OBSTACLES),
        ("nodes", total(&|land| land.nodes.len()), MAX_NODES),
        ("objects", total(&|land| land.objects.len()), MAX_OBJECTS),
        ("materials", materials, MAX_NAMED_THINGS),
        ("enemies with session.max_players players", enemies, MAX_ENEMIES),
    ];
    totals.into_iter().filter(|(_, total, most)| total > most).map(|(what, total, most)| {
        format!("all lands together can have at most {most} {what}, not {total}")
    })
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
