//! The scenario runner itself: that it can fail, repeats, and refuses bad files.

use std::path::Path;

use tidehost_tests::BAD;
use tidehost_tools::scenario::{self, Scenario, Verdict};

const SCENE: &str = r#"
[[player]]
name = "ana"
pos = [10, 10]
materials = { tin = 1 }
script = [{ at_ms = 100, strike = [1, 0] }, { at_ms = 600, claim_pos = [25, 25] }]

[[player]]
name = "bo"
join_ms = 900

[[enemy]]
name = "d"
kind = "dummy"
pos = [11.5, 10]
"#;

fn read(head: &str) -> Result<Scenario, String> {
    let text = format!("duration_ms = 1000\n{head}\n{SCENE}");
    Scenario::from_toml(&text, Path::new("a.toml")).map_err(|faults| faults.to_string())
}

fn run(expectation: &str) -> Verdict {
    scenario::run(&read(&format!("expect = [{{ {expectation} }}]")).unwrap(), None, 1).unwrap()
}

#[test]
fn every_kind_of_expectation_can_fail_and_says_what_was_found() {
    for (wrong, found) in [
        ("who = 'ana', state = 'idle'", "state = \"recovery\""),
        ("who = 'ana', hp = [1, 99]", "hp = 100"),
        ("who = 'ana', land = 'home'", "land = \"arena\""),
        ("who = 'ana', pos = [10.06, 10]", "pos = [10.0, 10.0]"),
        ("who = 'ana', materials = {}", "materials = { tin = 1 }"),
        ("who = 'ana', phase_ends_ms = 510", "phase_ends_ms = 500"),
        ("who = 'bo', present = true", "present = false"),
        ("who = 'd', hp = 1000, meter = 35.1", "hp = 972, meter = 35"),
        ("who = 'd', seen_by = 'ana', state = 'dead'", "state = \"idle\""),
        ("who = 'bo', seen_by = 'ana', hp = 100", "no hp (present = false)"),
        (
            "who = 'd', seen_by = 'bo', state = 'idle'",
            "nothing, since bo was not in the session then",
        ),
    ] {
        assert_eq!(run(&format!("at_ms = 300, {wrong}")).misses[0].found, found);
    }
    assert_eq!(run("event = 'correction', who = 'ana', count = 0").misses[0].found, "count = 1");
    assert!(run("event = 'hit', who = 'd', seen_by = 'ana', count = 1").is_pass());
}

#[test]
fn a_miss_shows_what_led_up_to_it_and_nothing_later() {
    let events = &run("at_ms = 300, who = 'd', hp = 1").misses[0].events;
    assert_eq!(
        events,
        &["   100 ms  ana strikes along [1.0, 0.0]", "   300 ms  ana hits d for 28"]
    );
}

#[test]
fn a_seed_repeats_its_run_and_other_seeds_differ() {
    let scenario = read("expect = [{ event = 'hit', who = 'd', count = 9 }]").unwrap();
    let runs = || (1..=4).map(|seed| scenario::run(&scenario, Some(BAD.into()), seed).unwrap());
    let first: Vec<_> = runs().collect();
    assert_eq!(runs().collect::<Vec<_>>(), first);
    assert!(first.iter().any(|verdict| *verdict != first[0]));
}

#[test]
fn every_fault_of_a_file_is_named_at_once() {
    let faults = read(
        r#"
        any_lnk = true
        config.dash.sped = 3
        expect = [
          { at_ms = 1010, who = "anna", hp = 1 },
          { at_ms = 0, who = "ana", state = "staggered", meter = 1 },
          { at_ms = 0, who = "d" },
          { event = "hit", who = "d" },
        ]
        [[player]]
        name = "d"
        script = [{ at_ms = 0 }, { at_ms = 0, dash = [1, 0], rejoin = true }, { dash = [nan, 0] }]
        [[enemy]]
        kind = "dummy"
        script = [{ at_ms = 0, attack = "ana" }]
        "#,
    );
    let faults = faults.unwrap_err();
    for fault in [
        "any_lnk: unknown key; did you mean \"any_link\"?",
        "config.dash.sped: unknown key",
        "expect[0].at_ms: 1010 is past the end",
        "expect[0].who: unknown name \"anna\"; did you mean \"ana\"?",
        "expect[1].state: unknown state \"staggered\"",
        "expect[1].meter: only an enemy",
        "expect[2]: checks nothing",
        "expect[3].count: is missing",
        "enemy[1].name: the name \"d\" is used twice",
        "player[0].script[0]: a step needs an action",
        "player[0].script[1]: a step has one action",
        "player[0].script[2].at_ms: is missing",
        "player[0].script[2].dash: must be [x, y]",
        "enemy[0].pos: is missing",
        "enemy[0].script[0].attack: this kind of enemy has no attack",
    ] {
        assert!(faults.contains(&format!("a.toml: {fault}")), "no {fault} in:\n{faults}");
    }
}

#[test]
fn a_scene_that_cannot_be_or_checks_nothing_is_refused() {
    let sound = "expect = [{ at_ms = 0, who = 'ana', hp = 100 }]";
    for (head, fault) in [
        ("".into(), "expect: a scenario must expect something"),
        (sound.replace("'ana', hp", "'d', seen_by = 'ana', meter"), "meter: no client is told"),
        (format!("{sound}\nconfig.lands.arena.size = [9, 9]"), "is off the map"),
        (format!("{sound}\nconfig.lands.arena.water = [[9, 9, 11, 11]]"), "is in water"),
        (format!("{sound}\nconfig.lands = 1\nconfig.enemies = 2"), "config.lands: must be"),
    ] {
        let faults = read(&head).unwrap_err();
        assert!(faults.contains(fault), "no {fault} in:\n{faults}");
    }
}
