//! What the example game's scenarios cannot see.

use std::collections::BTreeSet;
use std::path::Path;

use tidehost_config::Config;

use crate::support::Game;

#[test]
fn each_seed_digs_caves_of_its_own_that_the_host_accepts() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../config/examples/barrow/game.toml");
    let config = Config::load_with(Some(&path), [("", ""); 0]).unwrap();
    let dig = |seed| {
        let game = Game::empty(&config, seed).joined(0, "Ana");
        let caves = game.0.world().rules().lands.iter().find(|land| land.map.name == "caves");
        let caves = &caves.unwrap().map;
        assert!(
            game.errors().is_empty() && caves.is_docked(3) && !caves.walls.is_empty(),
            "{seed}"
        );
        format!("{:?}", caves.walls)
    };
    assert_eq!(BTreeSet::from_iter((0..20).chain([0]).map(dig)).len(), 20);
    assert!(config.script.iter().map(|file| file.text.lines().count()).sum::<usize>() < 300);
}
