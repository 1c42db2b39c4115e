//! `tidehost scenario` and `tidehost bot --script`.

use std::fs;
use std::path::Path;

use crate::process::{run, serve};

const PASSING: &str = "duration_ms = 0\nexpect = [{ at_ms = 0, who = 'ana', hp = 100 }]\n\
                       [[player]]\nname = 'ana'\n";

fn write(folder: &Path, name: &str, text: &str) -> String {
    fs::write(folder.join(name), text).unwrap();
    folder.join(name).to_str().unwrap().into()
}

#[test]
fn the_status_and_the_report_tell_passed_failed_and_bad_files_apart() {
    let folder = tempfile::tempdir().unwrap();
    let (path, report) = (folder.path().to_str().unwrap(), folder.path().join("out/junit.xml"));
    let run_all = || run(&["scenario", path, "--junit", report.to_str().unwrap()]);
    run_all().assert_failed(2, "no scenario ran");

    write(folder.path(), "good.TOML", &format!("\u{feff}{}", PASSING.replace('\n', "\r\n")));
    assert_eq!(run_all().last()["passed"], 1);
    run(&["scenario", path, "--rtt", "0ms"]).assert_failed(2, "any_link");

    write(folder.path(), "wrong.toml", &PASSING.replace("100", "99").replace("ana", "<a&b>"));
    let failed = run_all();
    failed.assert_failed(1, "1 of 2 runs failed");
    assert_eq!(failed.lines[1]["misses"][0]["found"], "hp = 100");

    write(folder.path(), "bad.toml", "duration_ms = 1\nexpect = [}");
    run_all().assert_failed(2, "bad.toml: line 2, column 11");
    let xml = fs::read_to_string(&report).unwrap();
    assert!(xml.contains("tests=\"3\" failures=\"1\" errors=\"1\""), "{xml}");
    assert!(xml.contains("&lt;a&amp;b&gt;") && !xml.contains("<a&"), "{xml}");
}

#[test]
fn a_link_runs_each_seed_and_skips_what_needs_exact_ticks() {
    let folder = tempfile::tempdir().unwrap();
    let exact = write(folder.path(), "exact.toml", PASSING);
    let any = write(folder.path(), "any.toml", &format!("any_link = true\n{PASSING}"));
    let done = run(&["scenario", &exact, &any, "--rtt", "140ms", "--seed", "7", "--seeds", "2"]);
    assert_eq!((&done.last()["passed"], &done.last()["skipped"]), (&2.into(), &1.into()));
    assert_eq!(done.lines[2]["seed"], 8);

    run(&["scenario", &any, "--loss", "100%"]).assert_failed(1, "1 of 1 runs failed");
    run(&["scenario", "--junit", &exact, &any]).assert_failed(2, "not of a scenario");
    assert_eq!(fs::read_to_string(exact).unwrap(), PASSING);
}

#[test]
fn a_script_plays_on_a_live_host_but_cannot_set_its_scene() {
    let folder = tempfile::tempdir().unwrap();
    let home = "[lands.home]\nsize = [20, 20]\nspawn = [10, 10]\n\
                nodes = [{ pos = [11, 10], material = 'tin', charges = 99 }]";
    let config = write(folder.path(), "home.toml", home);
    let (_host, invite) = serve(folder.path(), &["--config", &config]);
    let bot =
        |text: &str| run(&["bot", &invite, "--script", &write(folder.path(), "s.toml", text)]);

    // A loaded machine may cost a swing, so this counts on only one of three.
    let script = r#"
        about = "Ana harvests."
        expect = [
          { at_ms = 2000, who = "ana", seen_by = "bo", present = true, land = "home" },
          { at_ms = 2000, who = "ana", hp = 7 },
        ]
        [[player]]
        name = "ana"
        script = [
          { at_ms = 0, strike = [1, 0], node = [11, 10] },
          { at_ms = 600, strike = [1, 0], node = [11, 10] },
          { at_ms = 1200, strike = [1, 0], node = [11, 10] },
        ]
        [[player]]
        name = "bo"
    "#;
    let played = bot(script);
    played.assert_failed(1, "1 of 2 expectations failed");
    assert_eq!(played.lines[0]["about"], "Ana harvests.");
    assert_eq!(played.lines[0]["misses"][0]["found"], "hp = 100");
    let summary = played.lines.last().unwrap();
    assert!(summary["joined"] == 2 && summary["harvested"].as_u64() > Some(0), "{summary}");

    assert_eq!(bot(PASSING).last()["joined"], 1);
    bot(&format!("{PASSING}hp = 5")).assert_failed(2, "player[0].hp: a bot cannot set");
}
