//! `tidehost init`, and the page that starts with it.

use std::fs::{self, File};
use std::io::Write;

use serde_json::json;

use crate::process::{Process, run, tidehost};

/// A block of TOML or Luau is added to the last file that the paragraph before it names. Each
/// command is run, but for the one that needs a person.
#[test]
fn the_first_game_can_be_followed_to_the_letter() {
    let page = include_str!("../../../docs/first-game.md");
    let (start, parts) = (tempfile::tempdir().unwrap(), Vec::from_iter(page.split("```")));
    let (mut folder, mut passed) = (start.path().to_owned(), 0);
    for pair in parts.chunks_exact(2) {
        let (language, code) = pair[1].split_once('\n').unwrap();
        if ["toml", "lua"].contains(&language) {
            let path = folder.join(pair[0].rsplit('`').nth(1).unwrap());
            let mut file = File::options().append(true).create(true).open(path).unwrap();
            file.write_all(code.as_bytes()).unwrap();
        }
        for line in code.lines().filter(|_| language == "sh") {
            match Vec::from_iter(line.split_whitespace())[..] {
                ["cd", name] => folder.push(name),
                ["tidehost", "host", ..] => {}
                ["tidehost", ref args @ ..] => {
                    let ran = Process::start(tidehost(args).current_dir(&folder)).finish();
                    assert_eq!(ran.code, Some(0), "{line}: {ran:?}");
                    passed += ran.lines.iter().filter(|line| line["result"] == "passed").count();
                }
                _ => panic!("the page has a command that is not tried: {line}"),
            }
        }
    }
    // One scenario, then two, then those with five seeds each.
    assert_eq!(passed, 1 + 2 + 10);
}

#[test]
fn it_never_replaces_a_file_or_mixes_its_game_with_another() {
    let folder = tempfile::tempdir().unwrap();
    let (path, init) = (|name| folder.path().join(name), ["init", folder.path().to_str().unwrap()]);
    fs::write(path("game.luau"), "mine").unwrap();
    run(&init).assert_failed(2, "game.luau");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);

    fs::write(path("game.toml"), "mine").unwrap();
    fs::write(path("tidehost.d.luau"), "mine").unwrap();
    assert_eq!(run(&init).last()["kept"], json!(["tidehost.d.luau"]));
    assert!(path("schemas/config.json").exists() && !path("scenarios").exists());
    assert_eq!(run(&init).last()["written"], json!([]));
    for name in ["game.luau", "game.toml", "tidehost.d.luau"] {
        assert_eq!(fs::read_to_string(path(name)).unwrap(), "mine");
    }
    run(&["init", path("game.toml").to_str().unwrap()]).assert_failed(2, "cannot write");
}
