//! How faults are reported.

use std::path::Path;

use tidehost_config::Config;

use crate::support::{FILE, accept, assert_fault, assert_same, faults, load};

#[test]
fn every_fault_comes_at_once_and_only_once() {
    let found = faults(load(
        "colour = 1
         dash = { sped = 3, duration_ms = 'long', cooldown_ms = 700 }
         swing.windup_ms = 10
         session.max_backdate_ms = 0
         stagger = 5
         weapons.axe = { damage = 0, stagger = 1, shape = 'cone', radius = 2 }
         lands.marsh.walls = [[1, 2], 'x']",
    ));
    let mut keys: Vec<_> = found.iter().map(|fault| fault.key.as_str()).collect();
    keys.sort();
    let expected = "colour dash.cooldown_ms dash.duration_ms dash.sped lands.marsh.walls[0] \
        lands.marsh.walls[1] stagger swing.windup_ms weapons.axe.damage weapons.axe.shape";
    assert_eq!(keys.join(" "), expected);
    let text = found.to_string();
    assert_eq!(text.lines().filter(|line| line.starts_with("game.toml: ")).count(), found.len());
}

#[test]
fn faults_serialize_as_file_key_and_rule() {
    let json = serde_json::to_value(faults(load("host.sessions = true"))).unwrap();
    let rule = "must be a number, not true";
    assert_eq!(json, serde_json::json!([{ "file": FILE, "key": "host.sessions", "rule": rule }]));
}

#[test]
fn a_rule_between_keys_is_laid_on_the_one_that_the_user_set() {
    for (text, key) in [
        ("lands.marsh.walls = [[4, 19, 6, 21]]", "lands.marsh.walls"),
        ("player.radius = 6", "player.radius"),
        ("swing = { windup_ms = 50 }", "swing.windup_ms"),
    ] {
        let found = faults(load(text));
        assert!(found.iter().all(|it| it.file == FILE && it.key == key), "{found}");
    }
}

#[test]
fn a_syntax_error_gives_its_line_and_column() {
    assert_fault(&faults(load("# a\rb = 1")), FILE, "line 1, column 4", "unexpected");
    assert_fault(
        &faults(load("[dash]\n\nspeed = = 3")),
        FILE,
        "line 3, column 9",
        "not valid TOML",
    );
    assert_fault(&faults(load("\u{feff}'é' = = 3")), FILE, "line 1, column 7", "not valid TOML");
    assert_fault(&faults(load("a =\u{a0}1")), FILE, "line 1, column 4", r"found '\u{a0}'");
    assert_fault(&faults(load("lands.home.map = ''")), FILE, "lands.home.map", "path");
}

#[test]
fn a_bom_and_crlf_change_nothing() {
    let text = "# mine\n[dash]\nspeed = 30\n\n[player]\nweapon = 'none'\n";
    assert_same(&accept(&format!("\u{feff}{}", text.replace('\n', "\r\n"))), &accept(text));
}

#[test]
fn a_users_text_cannot_drive_the_terminal() {
    let text = "\"a\\n\\u001b[2J\" = 1\nweapons.\"\\u009b\" = { damage = 1, stagger = 1 }";
    let found = faults(Config::from_toml(text, Path::new("a\rb")));
    assert_eq!(found.to_string().matches(char::is_control).collect::<String>(), "\n");
    assert!(found[0].rule.contains("control characters"));
}

#[test]
fn a_file_that_cannot_be_read_says_why() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(FILE);
    let refused = |words| {
        assert_fault(&faults(Config::load_with(Some(&path), [("", ""); 0])), FILE, "", words);
    };
    refused("cannot be read");
    std::fs::write(&path, b"\xff\xfea\0").unwrap();
    refused("not UTF-8");
    let too_long = tidehost_protocol::limits::MAX_FILE_BYTES + 1;
    std::fs::File::create(&path).unwrap().set_len(too_long).unwrap();
    refused("over 16 MiB");
}
