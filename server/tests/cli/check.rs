//! `tidehost check`

use crate::process::run;

#[test]
fn the_printed_config_passes_with_the_same_balance() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, run(&["check", "--print"]).last()["toml"].as_str().unwrap()).unwrap();
    let (builtin, printed) = (run(&["check"]), run(&["check", file.path().to_str().unwrap()]));
    assert_eq!(builtin.last()["event"], "balance");
    assert_eq!(builtin.last(), printed.last());
}

#[test]
fn a_bad_config_is_refused_with_its_file_and_every_key() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "dash.sped = 30\nenemies.rusher.attack.telegraph_ms = 300").unwrap();
    let path = file.path().to_str().unwrap();
    for args in [&["check", path][..], &["demo", "--config", path]] {
        let refused = run(args);
        for words in [path, "dash.sped", "enemies.rusher.attack.telegraph_ms", "400"] {
            refused.assert_failed(2, words);
        }
    }
}

#[test]
fn a_flag_is_held_to_the_same_rules_as_a_file() {
    let folder = tempfile::tempdir().unwrap();
    let (data_dir, file) = (folder.path().to_str().unwrap(), folder.path().join("game.toml"));
    let path = file.to_str().unwrap();
    let horde =
        format!("lands.home.camps = [{{ pos = [15, 8], kinds = [{}] }}]", "'dummy',".repeat(4000));
    for (flag, key, value, words) in [
        ("--sessions", "sessions", "4096", "sessions of this world, not 4096"),
        ("--parties", "sessions", "4096", "sessions of this world, not 4096"),
        ("--public-addr", "public_addr", "'example.org'", "example.org"),
    ] {
        std::fs::write(&file, format!("{horde}\nhost.{key} = {value}")).unwrap();
        run(&["check", path]).assert_failed(2, words);
        std::fs::write(&file, &horde).unwrap();
        let serve = ["serve", "--bind", "127.0.0.1:0", "--data-dir", data_dir, "--config", path];
        run(&[&serve[..], &[flag, value.trim_matches('\'')]].concat()).assert_failed(2, words);
    }
}

#[test]
fn the_schemas_are_printed() {
    for (of, key) in [("config", "enemies"), ("scenario", "expect")] {
        assert!(run(&["schema", of]).last()["schema"]["properties"][key].is_object());
    }
}
