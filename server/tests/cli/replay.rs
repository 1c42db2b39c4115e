//! `--record` and `tidehost replay`

use std::fs;

use serde_json::Value;
use tidehost_host::storage::recording::FORMAT_VERSION;

use crate::process::{run, serve};

#[test]
fn a_recording_in_each_format_opens() {
    (1..=FORMAT_VERSION).for_each(opens);
}

/// Each is from `tidehost demo --virtual-clock --count 2 --duration 7s --rtt 140ms --record FILE`.
/// Every release has to read them, whatever becomes of the rules.
fn opens(format: u16) {
    let fixture = &format!("{}/tests/fixtures/recording-{format}.tide", env!("CARGO_MANIFEST_DIR"));
    let export = run(&["replay", "export", fixture]);
    let (last, lines) = (export.last(), &export.lines);
    let all = |event: &'static str| lines.iter().filter(move |line| line["event"] == event);
    assert!(lines[0]["format"] == format && last["whole"] == true, "{last}");
    assert_eq!(all("view").count() as u64, last["ticks"].as_u64().unwrap().div_ceil(10));
    assert_eq!((all("named").count(), all("unreadable").count()), (2, 0));

    // Inputs and frames are stored apart, so they agree only if both are read as they were meant.
    let hits: Vec<_> = all("happened").filter_map(|line| line["what"].get("EnemyHit")).collect();
    let has_strike = |hit: &&Value| {
        let swing_id = |line: &Value| line.pointer("/input/Act/action/Strike/swing_id").cloned();
        all("input")
            .any(|l| l["player"] == hit["by"] && swing_id(l) == hit.get("swing_id").cloned())
    };
    assert!(!hits.is_empty() && hits.iter().all(has_strike));

    let verdict = &run(&["replay", "verify", fixture]).lines[0];
    // The first is from before any release, whose state no release can read.
    let expected = if format == 1 { ("unreadable", 0) } else { ("same", 9) };
    assert!(verdict["outcome"] == expected.0 && verdict["hashes"] == expected.1, "{verdict}");
}

#[test]
fn a_demo_verifies_and_reports() {
    let folder = tempfile::tempdir().unwrap();
    let [file, page] = ["a.tide", "a.html"].map(|name| folder.path().join(name));
    let (file, page) = (file.to_str().unwrap(), page.to_str().unwrap());
    let demo = ["demo", "--virtual-clock", "--count", "9", "--duration", "5s", "--record", file];
    run(&demo).last();
    run(&demo).assert_failed(2, "it exists");
    run(&["replay", "report", file, "--html", file]).assert_failed(2, "it is a recording");

    let verdict = run(&["replay", "verify", file]).last().clone();
    assert!(verdict["outcome"] == "same" && verdict["other_rule_code"] == false, "{verdict}");
    let report = run(&["replay", "report", file, "--what-if-rewind", "200ms", "--html", page]);
    assert_eq!(report.last()["players"].as_array().unwrap().len(), 9);
    assert_eq!(report.last()["what_if_rewind"]["limit_ms"], 200);
    assert!(fs::read_to_string(page).unwrap().contains("<svg"));

    run(&["replay", "report", file, "--what-if-rewind", "210ms"]).assert_failed(2, "200ms at most");
    run(&["replay", "verify", page]).assert_failed(2, "not a Tidehost recording");
}

#[test]
fn serve_records_by_default_and_not_when_told_not_to() {
    let folder = tempfile::tempdir().unwrap();
    let (data, recordings) = (folder.path().to_str().unwrap(), folder.path().join("recordings"));
    for (flags, is_recorded) in [(&["--no-record"][..], false), (&["--sessions", "3"], true)] {
        let (host, invite) = serve(folder.path(), flags);
        run(&["bot", &invite, "--duration", "200ms"]).last();
        run(&["admin", "--data-dir", data, "stop"]).last();
        assert_eq!((host.finish().code, recordings.exists()), (Some(0), is_recorded));
    }
    let files: Vec<_> =
        fs::read_dir(recordings).unwrap().map(|file| file.unwrap().path()).collect();
    let verdict = run(&["replay", "verify", files[0].to_str().unwrap()]).last().clone();
    assert!(files.len() == 1 && verdict["outcome"] == "same" && verdict["whole"] == true);
}
