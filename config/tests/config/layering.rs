//! Defaults, then the file, then variables.

use tidehost_config::{Config, Faults};
use tidehost_protocol::{LandId, Shape};
use tidehost_sim::{AttackStyle, Decimal};

use crate::support::{FILE, accept, assert_fault, assert_same, attack, faults, isle, land, weapon};

fn layered(text: &str, variables: &[(&str, &str)]) -> Result<Config, Faults> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(FILE);
    std::fs::write(&path, text).unwrap();
    Config::load_with(Some(&path), variables.iter().copied())
}

#[test]
fn a_variable_beats_the_file_and_the_file_beats_the_defaults() {
    let variables = [
        ("TIDEHOST_PLAYER__SPEED", "8.5"),
        ("TIDEHOST_PLAYER__WEAPON", "none"),
        ("TIDEHOST_HOST__BIND", "[::1]:9"),
        ("TIDEHOST_HOST__PUBLIC_ADDR", "play.example:7420"),
        ("TIDEHOST_ENEMIES__ELITE_SHOOTER__ATTACK__DAMAGE", "5"),
        ("TIDEHOST_LANDS__MARSH__SPAWN", "[6, 21]"),
    ];
    let config = layered("player = { speed = 7, max_hp = 50 }", &variables).unwrap();
    let player = config.rules.player;
    assert_eq!((player.speed, player.max_hp, player.radius), (8.5, 50, 0.4));
    assert_eq!(config.rules.weapon(config.rules.starting_gear.weapon).name, "none");
    assert_eq!(config.host.bind.to_string(), "[::1]:9");
    assert_eq!(config.host.public_addr.as_deref(), Some("play.example:7420"));
    assert_eq!(attack(&config, "elite_shooter").damage, 5);
    assert_eq!(land(&config, "marsh").map.spawn.x, 6.0);
}

#[test]
fn stray_variables_are_ignored() {
    let strays = [("TIDEHOST_SERVICE_HOST", "x"), ("TIDEHOST_", ""), ("OTHER_DASH__SPEED", "1")];
    let config = Config::load_with(None, strays).unwrap();
    assert_same(&config, &Config::builtin());
    assert_eq!((config.host.bind.to_string(), config.host.sessions), ("[::]:7420".into(), 1));
}

#[test]
fn a_fault_names_the_variable_that_caused_it() {
    let variables = [
        ("TIDEHOST_DASH__SPED", "1"),
        ("TIDEHOST_SWIGN__ACTIVE_MS", "1"),
        ("TIDEHOST_PLAYER__SPEED", "fast"),
    ];
    let found = faults(layered("player = { speed = 7, max_hp = 0 }", &variables));
    assert_fault(&found, "TIDEHOST_DASH__SPED", "dash.sped", "did you mean \"speed\"?");
    assert_fault(&found, "TIDEHOST_SWIGN__ACTIVE_MS", "swign", "did you mean \"swing\"?");
    assert_fault(&found, "TIDEHOST_PLAYER__SPEED", "player.speed", "must be a number");
    assert_fault(&found, FILE, "player.max_hp", "from 1");
    assert_eq!(found.len(), 4);
}

#[test]
fn no_stack_of_layers_can_lose_home() {
    let found = faults(layered("lands = 0", &[("TIDEHOST_LANDS__ISLE__SIZE", "[9, 9]")]));
    assert_fault(&found, "TIDEHOST_LANDS__ISLE__SIZE", "lands", "a land named home");
}

#[test]
fn durations_round_up_to_ticks() {
    let swing = accept("swing = { windup_ms = 91, active_ms = 100.5 }").rules.player.swing;
    assert_eq!((swing.windup_ticks, swing.active_ticks, swing.recovery_ticks), (10, 11, 20));
}

#[test]
fn a_new_shape_or_attack_inherits_nothing_of_the_old_one() {
    let config = accept("weapons.sword.shape = 'capsule'\nenemies.spacer.attack.kind = 'bolt'");
    assert_eq!(weapon(&config, "sword").shape, Shape::Capsule { range: 1.6, radius: 0.4 });
    let spacer = attack(&config, "spacer");
    assert!(matches!(spacer.style, AttackStyle::Bolt { radius: 0.15, arc_deg: 30.0, .. }));
    assert_eq!((spacer.damage, spacer.range), (20, 8.0));

    let restated = attack(&accept("enemies.bulwark.attack.kind = 'melee'"), "bulwark");
    assert!(matches!(restated.style, AttackStyle::Melee { arc_deg: 160.0 }));

    let variables =
        [("TIDEHOST_WEAPONS__SWORD__HALF_WIDTH", "2"), ("TIDEHOST_WEAPONS__SWORD__SHAPE", "box")];
    let config = layered("weapons.sword.arc_deg = 50", &variables).unwrap();
    assert_eq!(weapon(&config, "sword").shape, Shape::Box { range: 1.6, half_width: 2.0 });
}

#[test]
fn a_new_weapon_or_kind_needs_only_its_essentials() {
    let config = accept(
        "weapons.axe = { damage = 40, stagger = 12.5 }
         enemies.slug = { hp = 9, attack = { kind = 'throw', damage = 3 } }",
    );
    let axe = weapon(&config, "axe");
    assert_eq!((axe.dealt(), axe.max_targets), (40, 1));
    assert_eq!(Some(axe.stagger), Decimal::from_typed(12.5));
    assert_eq!(attack(&config, "slug").range, 8.0);
}

#[test]
fn drawing_home_replaces_the_world_and_drawing_a_land_replaces_that_land() {
    let config = accept(&isle("shore = [0, 0, 2, 30]").replace("isle", "atoll"));
    let [home, atoll] = &config.rules.lands[..] else { panic!("not two lands") };
    assert_eq!((&*home.map.name, home.camps.len()), ("home", 0));
    assert_eq!((home.map.gates[0].to, atoll.map.gates[0].to), (LandId(1), LandId::HOME));
    assert!(config.rules.materials.is_empty());

    let config = accept("lands.marsh.size = [9, 9]\nlands.ruins.camps = []");
    let (marsh, ruins) = (land(&config, "marsh"), land(&config, "ruins"));
    assert!(marsh.map.walls.is_empty() && marsh.map.tide.is_none());
    assert!(ruins.camps.is_empty() && !ruins.nodes.is_empty() && ruins.map.tide.is_some());
}

#[test]
fn a_printed_config_loads_back_to_the_same_rules() {
    let odd = "host.public_addr = 'a:1'\nweapons.'War \"axe\".é' = { damage = 1, stagger = 0.1 }
        weapons.sword.shape = 'sweep'\nenemies.crawler.attack.kind = 'bolt'\narmor.bare = {}";
    for config in [Config::builtin(), accept(odd), accept(&isle("walls = [[1.25, 1, 2, 2]]"))] {
        let again = accept(&config.to_toml());
        assert_same(&again, &config);
        assert_eq!(again.to_toml(), config.to_toml());
    }
}
