//! Faults that only a real process can meet.

#![cfg(target_os = "linux")]

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use tempfile::tempdir;
use tidehost_client::Status;
use tidehost_client::quic::pinned_config;
use tidehost_protocol::{Hello, Invite, JoinSecret, Message, TICK};
use tokio::task::JoinSet;

use crate::console::admin;
use crate::process::{Process, serve, tidehost};
use crate::signals::{join, until};

const SERVE: [&str; 5] = ["serve", "--bind", "127.0.0.1:0", "--data-dir", "."];

/// The binary in `folder`, in a shell that has first run `setting`.
fn after(setting: &str, folder: &Path, args: &[&str]) -> Process {
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!(r#"{setting}; exec "$0" "$@""#), env!("CARGO_BIN_EXE_tidehost")]);
    Process::start(shell.args(args).env_clear().current_dir(folder))
}

fn peak_kib(process: &Process) -> u64 {
    let status = fs::read_to_string(format!("/proc/{}/status", process.child.id())).unwrap();
    status.split_once("VmHWM:").unwrap().1.split_whitespace().next().unwrap().parse().unwrap()
}

#[tokio::test]
async fn with_no_standard_input_the_host_runs_on_and_nothing_is_left_reading_it() {
    for setting in ["exec <&-", "exec </dev/null"] {
        let data = tempdir().unwrap();
        let mut host = after(setting, data.path(), &SERVE);
        let ana = join(host.next("ready")["invite"].as_str().unwrap()).await;
        until(|| ana.client().views_received() > 3).await;
        until(|| {
            let threads = fs::read_dir(format!("/proc/{}/task", host.child.id())).unwrap();
            let name = |thread: fs::DirEntry| fs::read_to_string(thread.path().join("comm")).ok();
            threads.flatten().filter_map(name).all(|name| name != "console\n")
        })
        .await;
        admin(data.path(), &["stop"]).last();
        assert_eq!(host.finish().code, Some(0));
    }
}

#[tokio::test]
async fn a_wall_clock_that_is_a_year_off_or_jumps_changes_nothing() {
    let found =
        Command::new("faketime").args(["-m", "-f", "+0", "printenv", "LD_PRELOAD"]).output();
    let found = found.expect("this test needs the faketime program");
    let data = tempdir().unwrap();
    let offset = data.path().join("offset");
    let off_clock = |args: &[&str]| {
        let mut command = tidehost(args);
        command.env("LD_PRELOAD", str::from_utf8(&found.stdout).unwrap().trim());
        command.envs([("FAKETIME_NO_CACHE", "1"), ("FAKETIME_DONT_FAKE_MONOTONIC", "1")]);
        Process::start(command.env("FAKETIME_TIMESTAMP_FILE", &offset).current_dir(&data))
    };
    fs::write(&offset, "+1y").unwrap();
    let (started, mut host) = (Instant::now(), off_clock(&SERVE));
    let invite = host.next("ready")["invite"].as_str().unwrap().to_owned();

    let ana = join(&invite).await;
    for jump in ["-1y", "+2y"] {
        fs::write(&offset, jump).unwrap();
        let joined_at = join(&invite).await.client().view().tick;
        until(|| ana.client().view().tick > joined_at + 10).await;
    }
    assert_eq!(ana.status(), Status::Playing);
    assert!(TICK * ana.client().view().tick as u32 <= started.elapsed());
    host.signal("TERM");
    let log = host.finish().stderr;
    let years = Vec::from_iter(log.lines().filter(|l| l.contains("joined")).map(|l| &l[..4]));
    assert!(years.iter().min() < years.iter().max(), "the clock was not moved: {log}");

    let other = tempdir().unwrap();
    let (_host, invite) = serve(other.path(), &[]);
    for off in ["-1y", "+1y"] {
        fs::write(&offset, off).unwrap();
        assert_eq!(
            off_clock(&["bot", &invite, "--duration", "100ms"]).finish().last()["joined"],
            1
        );
    }
}

#[test]
fn a_huge_file_of_any_kind_is_refused_in_little_memory_and_time() {
    let with_certificate = [&SERVE[..], &["--guest-link", "--guest-cert", "c", "--guest-key", "c"]];
    let cases: [(&str, &[&str]); 7] = [
        ("huge.toml", &["check", "huge.toml"]),
        ("huge.toml", &["scenario", "huge.toml"]),
        ("huge.tmx", &["check", "world.toml"]),
        ("save.json", &SERVE),
        ("keys.json", &SERVE),
        ("player.json", &[&["host", "--no-open"], &SERVE[1..]].concat()),
        ("c", &with_certificate.concat()),
    ];
    for (name, args) in cases {
        let folder = tempdir().unwrap();
        fs::write(folder.path().join("world.toml"), "lands.home.map = 'huge.tmx'").unwrap();
        // It is all a hole, so it takes no disk.
        File::create(folder.path().join(name)).unwrap().set_len(8 << 30).unwrap();
        let refused = after("ulimit -d 200000; ulimit -t 5", folder.path(), args).finish();
        refused.assert_failed(2, " MiB");
        refused.assert_failed(2, name);
    }
}

#[test]
fn a_data_file_as_windows_saves_it_reads_the_same_or_names_the_cause() {
    for name in ["keys", "save"] {
        let folder = tempdir().unwrap();
        let file = folder.path().join(name).with_extension("json");
        let text = fs::read_to_string(format!("tests/fixtures/{name}-1.json")).unwrap();
        let text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        fs::write(&file, &text).unwrap();
        serve(folder.path(), &[]);

        let refused = |bytes: Vec<u8>, words| {
            fs::write(&file, bytes).unwrap();
            after(":", folder.path(), &SERVE).finish().assert_failed(2, words);
        };
        refused(text.encode_utf16().flat_map(u16::to_le_bytes).collect(), "not UTF-8");
        refused(text.replacen(',', ",,", 1).into(), "line 2");
    }
}

#[tokio::test]
async fn a_thousand_strangers_take_bounded_memory() {
    for secret in [None, Some(JoinSecret([7; 16]))] {
        let data = tempdir().unwrap();
        let (host, text) = serve(data.path(), &[]);
        let (ana, invite) = (join(&text).await, text.parse::<Invite>().unwrap());
        let hello = tidehost_client::Profile::new("Eve".parse().unwrap()).hello(&invite);
        let hello = secret.map(|secret| Hello { secret, ..hello }.encode_prefixed());
        let endpoint = quinn::Endpoint::client("127.0.0.1:0".parse().unwrap()).unwrap();
        let (before, mut strangers) = (peak_kib(&host), JoinSet::new());

        for _ in 0..1000 {
            let (config, addr) = (pinned_config(invite.pin), invite.address.parse().unwrap());
            let connecting = endpoint.connect_with(config, addr, "tidehost").unwrap();
            let hello = hello.clone();
            strangers.spawn(async move {
                let connection = connecting.await.ok()?;
                if let Some(hello) = hello {
                    connection.open_bi().await.ok()?.0.write_all(&hello).await.ok()?;
                    connection.closed().await;
                }
                Some(connection)
            });
            tokio::time::sleep(Duration::ZERO).await;
        }
        let (_bo, came) = (join(&text).await, strangers.join_all().await);

        let (came, grown) = (came.iter().flatten().count(), peak_kib(&host) - before);
        println!("{came} strangers with the secret {secret:?}: {grown} KiB more at the peak");
        assert!(came > 256 && grown < 64 << 10);
        assert_eq!(ana.status(), Status::Playing);
    }
}
