//! The default world and the examples.

use std::collections::BTreeSet;
use std::path::Path;

use tidehost_config::Config;
use tidehost_protocol::{Shape, TICKS_PER_S};

use crate::support::{assert_same, attack, kind, land, weapon};

fn from_crate(path: &str) -> Config {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
    let config = Config::load_with(Some(&path), [("", ""); 0]).unwrap();
    assert_eq!(config.unreachable(), []);
    config
}

#[test]
fn the_default_world_is_reachable_and_is_the_same_from_disk() {
    assert_same(&from_crate("defaults/world.toml"), &Config::builtin());
}

#[test]
fn every_kind_appears() {
    let rules = Config::builtin().rules;
    let camps = rules.lands.iter().flat_map(|land| &land.camps);
    let placed: BTreeSet<_> = camps.flat_map(|camp| &camp.kinds).collect();
    assert_eq!((placed.len(), rules.kinds.len()), (8, 8));
}

#[test]
fn a_land_is_always_docked() {
    let rules = Config::builtin().rules;
    let is_served = |tick| rules.lands[1..].iter().any(|land| land.map.is_docked(tick));
    assert!((0..3600).all(|second| is_served(second * TICKS_PER_S)));
}

#[test]
fn the_first_fight_is_a_few_steps_away() {
    let config = Config::builtin();
    let (home, marsh) = (land(&config, "home"), land(&config, "marsh"));
    let mut gates = home.map.gates.iter();
    let gate = gates.find(|gate| config.rules.land(gate.to).map.is_docked(0)).unwrap();
    assert_eq!(config.rules.land(gate.to).map.name, "marsh");
    let (spawn, camp) = (marsh.map.spawn, marsh.camps[0].pos);
    let walk = gate.area.nearest(home.map.spawn).distance(home.map.spawn) + spawn.distance(camp);
    assert!(walk < 3.0 * config.rules.player.speed && marsh.terrain.is_clear(spawn, camp, 1.0));
    assert!(marsh.nodes.iter().any(|node| node.pos.distance(spawn) < 5.0));
}

#[test]
fn no_camp_sees_a_spawn_and_every_body_fits_its_camp() {
    let rules = Config::builtin().rules;
    for land in &rules.lands[1..] {
        for camp in &land.camps {
            for kind in camp.kinds.iter().chain(&camp.extra_per_player).map(|&id| rules.kind(id)) {
                assert!(camp.pos.distance(land.map.spawn) >= kind.senses.sight + 3.0, "{camp:?}");
                assert!(land.terrain.fits(camp.pos, kind.radius + 1.0), "{camp:?}");
            }
        }
    }
}

#[test]
fn the_crag_has_ways_too_narrow_for_the_elite() {
    let config = Config::builtin();
    let [west, east] = [24.0, 32.0].map(|x| tidehost_protocol::Vec2::new(x, 10.5));
    let passes = |radius| land(&config, "crag").terrain.is_clear(west, east, radius);
    assert!(passes(config.rules.player.radius) && !passes(kind(&config, "elite_shooter").radius));
}

#[test]
fn the_crawler_prepares_then_commits() {
    let bite = attack(&Config::builtin(), "crawler");
    assert_eq!((bite.telegraph_ticks - bite.commit_ticks, bite.commit_ticks), (35, 12));
}

#[test]
fn the_weapons_example_has_every_shape() {
    let config = from_crate("examples/weapons.toml");
    let shapes = ["spear", "maul", "glaive"].map(|name| weapon(&config, name).shape);
    assert!(matches!(shapes, [Shape::Capsule { .. }, Shape::Box { .. }, Shape::Sweep { .. }]));
}

#[test]
fn the_party_example_keeps_24_attackers_up() {
    let rules = from_crate("examples/party.toml").rules;
    let [_, field] = &rules.lands[..] else { panic!("not two lands") };
    let heads = field.camps.iter().flat_map(|camp| &camp.kinds);
    assert_eq!(heads.filter(|&&id| !rules.kind(id).attacks.is_empty()).count(), 24);
    assert!(field.map.tide.is_none());
    for camp in &field.camps {
        assert!(camp.extra_per_player.is_empty() && camp.refill_ticks.unwrap() <= 2 * TICKS_PER_S);
    }
}

#[test]
fn the_cove_example_finds_its_map() {
    assert_eq!(from_crate("examples/cove/cove.toml").rules.materials, ["amber"]);
}
