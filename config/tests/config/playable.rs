//! Configs that could not be played, or would exhaust a host's memory.

use std::path::Path;

use tidehost_config::Config;
use tidehost_config::limits::{MAX_FAULTS, MAX_TOML_ITEMS};
use tidehost_protocol::limits::{MAX_OBSTACLES, MAX_SESSIONS};

use crate::support::{
    FILE, accept, assert_fault, boundary, faults, isle, load, load_map, refuse, tmx,
};

const TERMS: &str = "reinforcements = \
    { credits_per_s = 1, interval_ms = 1000, max_enemies = 4, kinds = ['rusher', 'bulwark'] }";

fn repeated(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(text).collect()
}

#[test]
fn no_value_gets_honest_players_corrected() {
    boundary("player.speed", "40", "40.1", "correct honest players");
    boundary("player.crawl_speed", "40", "40.1", "at most 40");
    boundary("dash.speed", "80", "80.1", "at most 80");
    boundary("enemies.rusher.attack.knockback", "20", "20.1", "at most 20");
    boundary("enemies.rusher.attack.knockback_ms", "1000", "1001", "at most 1000");
}

#[test]
fn no_value_makes_hits_impossible() {
    boundary("session.stale_after_ms", "200", "190", "at least 200 ms");
    for phase in ["windup", "active", "recovery"] {
        boundary(&format!("swing.{phase}_ms"), "5000", "5001", "at most 5000");
    }
    refuse("player.speed = 0\ndash.speed = 0", "player.speed", "cannot both be 0");
    let ring = "weapons.sword = { shape = 'sweep', inner = 500, range = 501 }";
    refuse(ring, "weapons.sword.inner", "hits nothing in view");
    for shape in [
        "range = 0",
        "arc_deg = 0",
        "shape = 'box', half_width = 0",
        "shape = 'capsule', radius = 0",
        "shape = 'sweep', inner = 1.6",
        "shape = 'sweep', from_deg = 50",
    ] {
        let weapon = format!("weapons.sword = {{ {shape} }}");
        accept(&weapon);
        let exact = format!("{weapon}\nswing = {{ range_tolerance = 0, arc_tolerance_deg = 0 }}");
        assert!(faults(load(&exact)).to_string().contains("\"sword\" must cover"), "{shape}");
    }
}

#[test]
fn every_enemy_has_somewhere_to_appear() {
    let key = "lands.isle.reinforcements";
    accept(&isle(TERMS));
    for spawn in ["[6, 6]", "[1, 1]"] {
        let small = isle(&format!("spawn = {spawn}\n{TERMS}")).replace("[30, 30]", "[12, 12]");
        refuse(&small, key, "sees the whole land");
    }
    refuse(
        &isle(&format!("{TERMS}\nwater = [[10, 0, 11, 30], [0, 20, 11, 21], [0, 9, 11, 10]]")),
        key,
        "has no such place",
    );
    let gap = "water = [[10, 0, 11, 14.5], [10, 15.5, 11, 30], [0, 20, 11, 21], [0, 9, 11, 10]]";
    refuse(&isle(&format!("{TERMS}\n{gap}")), key, "\"bulwark\" has no");
    accept(&isle(&format!("{TERMS}\n{gap}\ncamps = [{{ pos = [13, 15], kinds = ['rusher'] }}]")));

    let camp = isle("camps = [{ pos = [15, 15], kinds = ['rusher'] }]");
    accept(&format!("enemies.rusher.radius = 15\n{camp}"));
    refuse(&format!("enemies.rusher.radius = 16\n{camp}"), "lands.isle.camps[0]", "no room");
}

#[test]
fn a_variable_is_held_to_the_same_rules_as_a_file() {
    for (key, value) in [
        ("host.public_addr", "'example.org'"),
        ("host.public_addr", "'a b:7420'"),
        ("host.public_addr", "'example.org:0'"),
        ("session.stale_after_ms", "0"),
    ] {
        let name = format!("TIDEHOST_{}", key.to_uppercase().replace('.', "__"));
        let in_file = faults(load(&format!("{key} = {value}")));
        assert_fault(
            &faults(Config::load_with(None, [(&name, value)])),
            &name,
            key,
            &in_file[0].rule,
        );
    }
}

#[test]
fn a_recording_keeps_a_config_that_is_no_longer_accepted() {
    let text =
        Config::builtin().game_toml().replace("stale_after_ms = 300", "stale_after_ms = 100");
    let config = Config::from_recording(&text, Path::new(FILE));
    assert_eq!(config.unwrap().rules.session.stale_after_ticks, 10);
}

#[test]
fn terrain_and_routes_have_a_budget() {
    let world = |count, keys: &str| {
        isle(&repeated(count, |n| format!("[lands.a{n}]\nsize = [1024, 1024]\n{keys}\n")))
    };
    let kinds = repeated(40, |n| format!("enemies.k{n} = {{ hp = 1, radius = 0.{} }}\n", n + 30));
    let camp =
        format!("camps = [{{ pos = [9, 9], kinds = [{}] }}]", repeated(40, |n| format!("'k{n}',")));
    accept(&(kinds.clone() + &world(3, &camp)));
    refuse(&(kinds + &world(30, &camp)), "lands", "can have 256 MiB");
    let heaped = format!("spawn = [1, 1]\nwalls = [{}]", "[9, 9, 1024, 1024],".repeat(15));
    refuse(&world(8, &heaped), "lands", "can have 256 MiB");
}

#[test]
fn sessions_and_their_enemies_have_a_budget() {
    accept(&format!("host.sessions = {MAX_SESSIONS}"));
    let horde =
        isle(&format!("camps = [{{ pos = [9, 9], kinds = [{}] }}]", "'dummy',".repeat(1024)));
    let config = accept(&format!("host.sessions = 1024\n{horde}"));
    let rule = config.check_sessions(1025).unwrap_err();
    assert!(rule.contains("can hold 1024 sessions"), "{rule}");
    refuse(&format!("host.sessions = 1025\n{horde}"), "host.sessions", &rule);
}

#[test]
fn tables_count_for_what_they_cost_however_they_are_written() {
    for table in ["k#.a = 1\n", "#.1 = 1\n", "k# = {}\n", "[k#]\n", " [',#'] # a, b\n", "[[k]]\n"] {
        let text = repeated(MAX_TOML_ITEMS / 10, |n| table.replacen('#', &n.to_string(), 1));
        refuse(&text, "", "keys and values");
    }
    let walls = "    [1.5, 1.5, 2.5, 2.5],\n".repeat(MAX_OBSTACLES + 1);
    refuse(&isle(&format!("walls = [\n{walls}]")), "lands.isle.walls", "at most 65536 items");
}

#[test]
fn a_refusal_is_bounded() {
    let found = faults(load(&repeated(2 * MAX_FAULTS, |n| format!("k{n} = 1\n"))));
    assert_eq!(found.len(), MAX_FAULTS);
    let found = faults(load(&format!("[armor.{}]\na = 1\nb = 1", "x".repeat(100_000))));
    assert!(found.to_string().len() < 2000);
}

#[test]
fn maps_share_one_budget() {
    let kinds = format!(
        r#"<properties><property name="kinds" value="{}"/></properties>"#,
        "a,".repeat(8000)
    );
    let template = format!(r#"<template><object type="camp">{kinds}</object></template>"#);
    let camps =
        format!("<objectgroup>{}</objectgroup>", r#"<object template="camp.tx"/>"#.repeat(70));
    let config = "lands.home.map = 'isle.tmx'\nlands.isle.map = 'isle.tmx'";
    let found =
        faults(load_map(&[("isle.tmx", &tmx(&camps)), ("camp.tx", &template), (FILE, config)]));
    assert_fault(&found, "isle.tmx", "map", "all maps together");
}
