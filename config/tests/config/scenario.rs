//! The config of a scenario file.

use std::path::Path;

use tidehost_config::{Config, Faults};
use tidehost_protocol::Vec2;

use crate::support::{FILE, assert_fault, faults, land};

fn scenario(overrides: &str) -> Result<Config, Faults> {
    Config::for_scenario(overrides.parse().unwrap(), Path::new(FILE))
}

#[test]
fn the_world_is_two_open_lands() {
    let lands = scenario("").unwrap().rules.lands;
    assert_eq!(lands.iter().map(|land| &land.map.name).collect::<Vec<_>>(), ["home", "arena"]);
    for land in lands {
        assert_eq!((land.map.size, land.map.spawn), (Vec2::new(30.0, 30.0), Vec2::new(15.0, 15.0)));
        assert!(land.camps.is_empty() && land.map.gates.is_empty() && land.map.tide.is_none());
    }
}

#[test]
fn a_spawn_that_the_scenario_did_not_set_moves_to_a_free_spot() {
    for keys in ["size = [6, 6]", "walls = [[10, 10, 20, 20]]", "shore = [14, 0, 16, 30]"] {
        let config = scenario(&format!("lands.home.size = [9, 9]\nlands.arena.{keys}")).unwrap();
        let arena = land(&config, "arena");
        assert!(arena.terrain.fits(arena.map.spawn, 0.4), "{keys}");
        assert!(!arena.map.gates.iter().any(|gate| gate.area.contains(arena.map.spawn)));
    }
    scenario("lands.arena.water = [[0, 0, 30, 30]]").unwrap();
}

#[test]
fn faults_are_keyed_under_config() {
    let found = faults(scenario("dash.sped = 1\nlands.arena.spawn = [40, 4]"));
    assert_fault(&found, FILE, "config.dash.sped", "unknown key");
    assert_fault(&found, FILE, "config.lands.arena.spawn", "off the map");
}
