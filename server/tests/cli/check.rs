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
