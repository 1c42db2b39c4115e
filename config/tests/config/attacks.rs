//! Lists of attacks, and a weapon's own timing.

use crate::support::{accept, assert_same, boundary, kind, refuse, weapon};

fn ogre(second: &str) -> String {
    format!(
        "enemies.ogre = {{ hp = 200, attacks = [{{ name = 'club', damage = 50 }}, \
         {{ name = 'rock', kind = 'throw', damage = 10, {second} }}] }}"
    )
}

#[test]
fn clients_are_told_each_attack_and_only_the_hp_that_a_kind_shows() {
    let rulebook = accept(&ogre("active_ms = 300")).rules.rulebook();
    let info = |name| rulebook.kinds.iter().find(|kind| kind.name == name).unwrap();
    let attacks =
        |name| Vec::from_iter(info(name).attacks.iter().map(|it| (&*it.name, it.active_ticks)));
    assert_eq!(attacks("ogre"), [("club", 10), ("rock", 30)]);
    assert_eq!((attacks("spacer"), attacks("dummy")), (vec![("attack", 30)], vec![]));
    assert_eq!((info("ogre").max_hp, info("tide_warden").max_hp), (None, Some(1400)));
}

#[test]
fn every_attack_of_a_list_meets_the_guards() {
    for (keys, key, words) in [
        ("telegraph_ms = 399", "telegraph_ms", "at least 400 ms"),
        ("range = 11", "range", "view_radius"),
        ("knockback = 21", "knockback", "at most 20"),
        ("min_range = 7.1", "min_range", "at least 1 under range"),
        ("min_hp_fraction = 0.6, max_hp_fraction = 0.5", "min_hp_fraction", "never used"),
        ("max_hp_fraction = 1.5", "max_hp_fraction", "from 0 to 1"),
    ] {
        refuse(&ogre(keys), &format!("enemies.ogre.attacks[1].{key}"), words);
    }
    refuse(&ogre("range = 8").replace("rock", "club"), "enemies.ogre.attacks[1].name", "twice");
    let nine = Vec::from_iter((0..9).map(|n| format!("{{ name = 'a{n}', damage = 1 }}"))).join(",");
    refuse(&format!("enemies.rusher.attacks = [{nine}]"), "enemies.rusher.attacks", "at most 8");
    let armed = "enemies.dummy.attacks = [{ name = 'poke', damage = 1 }]";
    refuse(armed, "enemies.dummy.attacks", "no enemy that attacks");
}

#[test]
fn one_form_replaces_the_other_and_a_file_cannot_have_both() {
    let config = accept("enemies.rusher.attacks = []\nenemies.tide_warden.attack.damage = 1");
    assert_eq!(["rusher", "tide_warden"].map(|name| kind(&config, name).attacks.len()), [0, 1]);
    assert_same(&accept(&config.to_toml()), &config);
    let both = "enemies.rusher = { attack.damage = 1, attacks = [] }";
    refuse(both, "enemies.rusher.attacks", "not both");
}

#[test]
fn the_balance_has_a_row_for_each_attack() {
    let text = accept(&ogre("range = 8")).balance().to_string();
    let row = |name| text.lines().find_map(|line| line.trim().strip_prefix(name)).unwrap();
    let counts = |name| Vec::from_iter(row(name).split_whitespace());
    assert_eq!(
        (counts("ogre: club"), counts("ogre: rock")),
        (vec!["2", "3", "3", "3"], vec!["10", "12", "13", "15"])
    );
}

#[test]
fn a_weapon_takes_what_it_leaves_out_from_the_swing() {
    let config = accept("swing.active_ms = 150\nweapons.sword.windup_ms = 400");
    let swing = weapon(&config, "sword").swing.unwrap();
    assert_eq!((swing.windup_ticks, swing.active_ticks, swing.recovery_ticks), (40, 15, 20));
    assert_eq!(weapon(&config, "none").swing, None);
}

#[test]
fn a_weapons_timing_meets_the_guards_of_the_swing() {
    boundary("weapons.sword.windup_ms", "80", "79", "at least 180, not 179");
    for phase in ["windup_ms", "active_ms", "recovery_ms"] {
        boundary(&format!("weapons.sword.{phase}"), "5000", "5001", "at most 5000");
    }
    let backdated = "session.max_backdate_ms = 120\nweapons.sword.windup_ms = 90";
    refuse(
        backdated,
        "session.max_backdate_ms",
        "weapons.sword.windup_ms + weapons.sword.active_ms",
    );
}
