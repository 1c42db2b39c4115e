//! `[game]` and the `meta` tables.

use std::path::Path;

use serde_json::{Value, json};
use tidehost_config::Config;

use crate::support::{FILE, accept, assert_fault, assert_same, boundary, faults, load, refuse};

const OWN: &str = "player = { weapon = 'stick', armor = 'rags' }
    weapons.stick = { damage = 1, stagger = 1 }
    armor.rags = {}
    lands.home.size = [9, 9]";

fn from_recording(text: &str) -> Config {
    Config::from_recording(text, Path::new(FILE)).unwrap()
}

#[test]
fn meta_tables_reach_the_rulebook_as_json_and_survive_printing() {
    let config = accept(
        "game.meta = { 'a.b c' = { empty = {} }, list = [1, 2.5, { on = true }], day = 2026-01-02 }
         enemies.rusher.meta.model = 'rüsher\"'
         weapons.sword.meta.cost = 3
         armor.cloth.meta = {}
         lands.marsh.meta.music = 'reeds'",
    );
    let expected = json!({
        "game": { "a.b c": { "empty": {} }, "list": [1, 2.5, { "on": true }], "day": "2026-01-02" },
        "enemies": { "rusher": { "model": "rüsher\"" } },
        "weapons": { "sword": { "cost": 3 } },
        "armor": { "cloth": {} },
        "lands": { "marsh": { "music": "reeds" } },
    });
    assert_eq!(config.rules.rulebook().meta.parse::<Value>().unwrap(), expected);
    assert_same(&accept(&config.to_toml()), &config);
    assert_eq!(from_recording(&config.game_toml()).rules.meta, config.rules.meta);
    assert_eq!(accept(&format!("game.builtin = false\n{OWN}")).rules.meta, "");
}

#[test]
fn meta_is_bounded() {
    boundary("game.meta", "{}", "3", "must be a table");
    boundary("game.meta", "{ a = 1.5 }", "{ a = nan }", "finite");
    let nested = |depth| format!("{{ a = {}1{} }}", "[".repeat(depth), "]".repeat(depth));
    boundary("game.meta", &nested(15), &nested(16), "at most 16 deep");
    let text = |bytes| format!("{{ a = '{}' }}", "x".repeat(bytes));
    let both = format!("game.meta = {}\narmor.cloth.meta = {}", text(30_000), text(40_000));
    refuse(&both, "armor.cloth.meta", "can take 65536 bytes");
}

#[test]
fn a_game_has_a_name_and_a_version() {
    let game = accept("game = { name = 'Saltmarsh', version = '1.2' }").rules.rulebook().game;
    assert_eq!((&*game.name, &*game.version), ("Saltmarsh", "1.2"));
    boundary("game.version", "'1'", "1", "must be a string");
    boundary("game.name", "''", "\"a\\nb\"", "no control characters");
}

#[test]
fn materials_need_no_node() {
    let before = Config::builtin().rules.materials;
    let after = accept(&format!("game.materials = ['ingot', '{}']", before[0])).rules.materials;
    assert_eq!(after, [&before[..], &["ingot".into()]].concat());
    let many = Vec::from_iter((0..64).map(|n| format!("m{n}")));
    refuse(&format!("game.materials = {many:?}"), "game.materials", "there can be 64");
}

#[test]
fn a_game_can_have_nothing_of_the_built_in_one() {
    let config = accept(&format!("game.builtin = false\n{OWN}"));
    let rules = &config.rules;
    assert_eq!([rules.weapons.len(), rules.armor.len(), rules.lands.len()], [1; 3]);
    assert!(rules.kinds.is_empty() && rules.materials.is_empty());
    assert_same(&accept(&config.to_toml()), &config);

    let missing = faults(load("game.builtin = false"));
    assert_fault(&missing, FILE, "player.weapon", "is missing");
    assert_fault(&missing, FILE, "lands", "named home");
}

#[test]
fn a_recording_gains_nothing_from_the_defaults() {
    let text = accept(&format!("game.builtin = false\n{OWN}")).game_toml();
    let earlier = text.replace("builtin = false\n", "").replace("max_cancels = 2\n", "");
    let rules = from_recording(&earlier).rules;
    assert_eq!((rules.kinds.len(), rules.weapons.len(), rules.stagger.max_cancels), (0, 1, None));
}

#[test]
fn the_built_in_boss_makes_way_unless_a_land_or_a_key_names_it() {
    let near = "session.view_radius = 10\nenemies.elite_shooter.attack.range = 10\n";
    let home = "lands.home.size = [9, 9]\n";
    let most = tidehost_protocol::limits::MAX_NAMED_THINGS + 1 - accept("").rules.kinds.len();
    let crowd = String::from_iter((0..most).map(|n| format!("enemies.k{n}.hp = 1\n")));
    let has_boss = |text: &str| accept(text).rules.kinds.iter().any(|it| it.name == "tide_warden");
    assert!(has_boss(home) && !has_boss(&format!("{home}{near}")));
    assert!(!has_boss(&format!("{home}{crowd}")));
    for text in [near.into(), format!("{home}{near}enemies.tide_warden.hp = 9")] {
        refuse(&text, "session.view_radius", "\"tide_warden\" reaches 10.8");
    }
}
