//! `tidehost bench`, run as a user runs it. No test here depends on the machine's speed.

use std::process::Command;

use serde_json::Value;

fn lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The exit status, the lines of standard output, and standard error.
fn bench(args: &str, more: &[&str]) -> (i32, Vec<Value>, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tidehost"));
    let output =
        command.args(["bench", "--json"]).args(args.split(' ')).args(more).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), lines(&text(output.stdout)), text(output.stderr))
}

#[test]
fn a_fight_is_measured_proved_and_traced() {
    let folder = tempfile::tempdir().unwrap();
    let trace = folder.path().join("fight.jsonl");
    let args = "fleet --sessions 2 --clients 2 --enemies 9 --warm-up 0s --duration 3s --trace";
    let (status, said, errors) = bench(args, &[trace.to_str().unwrap()]);

    let events: Vec<_> = said.iter().map(|line| &line["event"]).collect();
    assert_eq!(events, ["ready", "playing", "measuring", "summary"], "{errors}");
    let summary = &said[3];
    assert_eq!(status, i32::from(!summary["unmet"].as_array().unwrap().is_empty()));
    assert_eq!((&summary["joined"], &summary["proof"]["views_wrong"]), (&4.into(), &0.into()));
    let figure = |path: &str| summary.pointer(path).unwrap().as_f64().unwrap();
    let counted = "/hits /down_bytes_per_s /up_packets_per_s /rss_mib /tick_us/p99 \
                   /lateness_us/p50 /frame_age_ms/p50 /proof/views_checked /moving_share";
    counted.split(' ').for_each(|path| assert!(figure(path) > 0.0, "{path} in {summary}"));
    assert!((0.001..0.02).contains(&figure("/proof/max_error_u")));
    assert!(figure("/sim_cpu_percent") < figure("/cpu_percent"));

    let trace = lines(&std::fs::read_to_string(trace).unwrap());
    assert_eq!((&trace[0]["version"], trace.len()), (&1.into(), 1 + 2 * 3 * 30));
    for (at, step) in trace[1..].iter().enumerate() {
        assert_eq!((&step["step"], &step["session"]), (&(at / 2).into(), &(at % 2).into()));
        assert_eq!(step["players"].as_array().unwrap().len(), 2);
    }
    assert!(trace[1..].iter().any(|step| step["events"][0]["EnemyHit"].is_object()));
}

#[test]
fn a_fight_that_is_not_a_real_one_fails() {
    let folder = tempfile::tempdir().unwrap();
    let config = folder.path().join("closet.toml");
    std::fs::write(&config, "lands.home = { size = [4, 4], spawn = [2, 2] }").unwrap();
    let args = "party --clients 1 --enemies 100 --warm-up 0s --duration 1s --no-proof --config";
    let (status, said, errors) = bench(args, &[config.to_str().unwrap()]);
    assert_eq!(status, 1);
    assert!(errors.contains("the share of enemies alive"), "{errors}");
    assert_eq!(said.last().unwrap()["proof"], Value::Null);
}

#[test]
fn a_games_own_enemies_are_fought_beside_its_other_lands() {
    let folder = tempfile::tempdir().unwrap();
    let [config, trace] = ["game.toml", "fight.jsonl"].map(|name| folder.path().join(name));
    let game = r#"
        enemies."mud crab" = { hp = 60, radius = 0.5, speed = 3, attack = { damage = 7, telegraph_ms = 870 } }
        lands.home = { size = [9, 9], spawn = [2, 2], camps = [{ pos = [5, 5], kinds = ["dummy"] }] }
        lands.fen = { size = [9, 9], spawn = [2, 2], camps = [{ pos = [5, 5], kinds = ["mud crab"] }] }
    "#;
    std::fs::write(&config, game).unwrap();
    let [config, trace] = [&config, &trace].map(|path| path.to_str().unwrap());
    let args = "party --game --enemies 9 --warm-up 0s --duration 3s --config";
    let (_, said, errors) = bench(args, &[config, "--trace", trace]);
    let summary = said.last().expect(&errors);
    assert!(
        summary["proof"]["views_checked"] != 0 && summary["proof"]["views_wrong"] == 0,
        "{summary}"
    );
    let steps = lines(&std::fs::read_to_string(trace).unwrap());
    let events = steps[1..].iter().flat_map(|step| step["events"].as_array().unwrap());
    let warnings =
        Vec::from_iter(events.filter_map(|event| event["Telegraph"]["warning_ticks"].as_u64()));
    assert!(!warnings.is_empty() && warnings.iter().all(|&ticks| ticks == 87), "{warnings:?}");
}

#[test]
fn a_games_script_runs_unless_it_is_turned_off() {
    let folder = tempfile::tempdir().unwrap();
    let config = folder.path().join("game.toml");
    std::fs::write(&config, "game.script = 'game.luau'").unwrap();
    let script = "\ngame.on('join', function() error('planted') end)";
    std::fs::write(folder.path().join("game.luau"), script).unwrap();
    for (flags, runs) in [("--game", true), ("--game --no-script", false), ("--no-proof", false)] {
        let args = format!("party {flags} --warm-up 0s --duration 1s --config");
        let (_, said, errors) = bench(&args, &[config.to_str().unwrap()]);
        let unmet = said.last().expect(&errors)["unmet"].to_string();
        assert_eq!(unmet.contains("game.luau:2: planted"), runs, "{flags}: {unmet}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_under_the_trace_is_named() {
    let (status, _, errors) = bench("party --warm-up 0s --duration 5s --trace /dev/full", &[]);
    assert!(status == 1 && errors.contains("cannot write the trace"), "{errors}");
}

#[test]
fn bad_usage_names_its_cause() {
    for (args, cause) in [
        ("party --duration 10ms", "from 1s to 10m"),
        ("party --clients 0", "--clients"),
        ("fleet --sessions 4000", "is over 4096 clients"),
        ("party --game --kinds rusher,moose", "no kind \"moose\""),
        ("party --no-script", "--game"),
        ("party --land moon", "no land \"moon\""),
        ("party --trace no/such/folder/t.jsonl", "cannot write the trace"),
    ] {
        let (status, _, errors) = bench(args, &[]);
        assert!(status == 2 && errors.contains(cause), "{args}: {errors}");
    }
}
