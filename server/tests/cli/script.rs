//! A game with a script, from the command line.

use std::fs;

use crate::process::{BAD_LINK, run};

const EXAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../config/examples/barrow");

#[test]
fn the_examples_scenarios_hold_with_no_link_and_on_a_bad_one() {
    let (config, folder) = (format!("{EXAMPLE}/game.toml"), format!("{EXAMPLE}/scenarios"));
    let files = fs::read_dir(&folder).unwrap().count();
    for link in [&[][..], &BAD_LINK] {
        let ran = run(&[&["scenario", "--config", &config, &folder], link].concat());
        let passed = ran.lines.iter().filter(|line| line["result"] == "passed").count();
        assert_eq!((ran.code, passed), (Some(0), files), "{ran:?}");
    }
}

#[test]
fn a_recording_of_the_example_verifies_with_the_script_deleted() {
    let (game, recording) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    for name in ["game.toml", "game.luau", "loot.luau", "caves.luau"] {
        fs::copy(format!("{EXAMPLE}/{name}"), game.path().join(name)).unwrap();
    }
    let paths = [game.path().join("game.toml"), recording.path().join("game.tide")];
    let [config, file] = paths.each_ref().map(|path| path.to_str().unwrap());
    run(&["demo", "--config", config, "--virtual-clock", "--duration", "30s", "--record", file])
        .last();
    game.close().unwrap();

    run(&["replay", "verify", file]).last();
    let lines = run(&["replay", "export", file]).lines;
    for order in ["SetMap", "Door", "Spawn", "AddObject", "Transform", "Set"] {
        assert!(lines.iter().any(|line| !line["order"][order].is_null()), "{order}");
    }
    assert!(lines.iter().any(|line| line["order"]["Set"]["key"] == "wins"));
}

#[test]
fn prints_and_errors_reach_the_log_as_single_lines_and_check_names_a_bad_line() {
    let folder = tempfile::tempdir().unwrap();
    let [config, script] = ["game.toml", "game.luau"].map(|name| folder.path().join(name));
    fs::write(&config, "game.script = 'game.luau'").unwrap();
    let config = config.to_str().unwrap();
    run(&["check", config]).assert_failed(2, "game.luau: cannot be read");
    fs::write(&script, "local a = 1\nif a then\n").unwrap();
    run(&["check", config]).assert_failed(2, "game.luau:3: Expected 'end'");

    let source = "print('a\\nb', 2)\ngame.every(10, function() error('no luck') end)
        game.after(10, function() for _ = 1, 100 do print('spam') end end)";
    fs::write(&script, source).unwrap();
    let ran = run(&["demo", "--config", config, "--virtual-clock", "--duration", "1s"]);
    let counts = ["script: a\\nb 2", "script error: game.luau:2: no luck", "spam"];
    assert_eq!(counts.map(|words| ran.stderr.matches(words).count()), [1, 1, 49], "{}", ran.stderr);
}
