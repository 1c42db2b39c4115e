//! Whatever stops a recording's writes costs the game and the save nothing.

#![cfg(unix)]

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::process::{Process, run};

/// Starts `serve` on `data` after the shell has run `setup`, in which `$0` is the folder.
fn serve_after(wrapper: &[&str], setup: &str, data: &Path, flags: &[&str]) -> (Process, String) {
    let mut command = Command::new("env");
    command.args(wrapper).args(["sh", "-ec", &format!("{setup}; exec \"$@\"")]).arg(data);
    command.args([env!("CARGO_BIN_EXE_tidehost"), "serve", "--bind", "127.0.0.1:0", "--data-dir"]);
    let mut host = Process::start(command.arg(data).args(flags).stdin(Stdio::piped()));
    let invite = host.next("ready")["invite"].as_str().unwrap().to_owned();
    (host, invite)
}

/// Someone plays, and the host then has to save a change and stop cleanly.
fn assert_plays_and_saves((mut host, invite): (Process, String)) {
    let bots = run(&["bot", &invite, "--duration", "300ms"]);
    bots.last();
    let mut console = host.child.stdin.take().unwrap();
    console.write_all(b"grant bot-1 reed=1\nstop\n").unwrap();
    let end = host.finish();
    assert!(
        end.code == Some(0) && end.lines.iter().all(|line| line["event"] != "error"),
        "{end:?}"
    );
    assert!(end.lines.iter().any(|line| line["materials"]["reed"] == 1), "{end:?}");
}

#[test]
fn a_limit_on_file_size_stops_only_the_recording() {
    let elsewhere = tempfile::tempdir().unwrap();
    for flags in [&[][..], &["--record", elsewhere.path().join("a.tide").to_str().unwrap()]] {
        let data = tempfile::tempdir().unwrap();
        assert_plays_and_saves(serve_after(&[], "ulimit -f 8", data.path(), flags));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn recordings_leave_the_save_its_room_on_a_small_disk() {
    const OWN_MOUNTS: [&str; 2] = ["unshare", "-rm"];
    if !Command::new("env").args(OWN_MOUNTS).arg("true").status().unwrap().success() {
        // The test harness would hide `eprintln`.
        return writeln!(std::io::stderr(), "SKIPPED: a small disk needs `unshare -rm`").unwrap();
    }
    let old = "mkdir $0/recordings; old=$0/recordings/2020-01-01T00-00-00Z-session";
    let disks = [
        // The keys and `admin.json` leave two pages, which a recording would take.
        ("size=16k", "true".to_owned(), false),
        ("size=16k", "true".to_owned(), true),
        // Old recordings have filled it, or hold its last inodes, as they might a quota.
        ("size=64k", format!("{old}; head -c 64k /dev/zero > $old-0.tide"), false),
        ("nr_inodes=8", format!("{old}; for n in 0 1 2; do echo > $old-$n.tide; done"), false),
    ];
    for (limit, fill, is_to_file) in disks {
        let data = tempfile::tempdir().unwrap();
        let file = data.path().join("a.tide");
        let flags = if is_to_file { &["--record", file.to_str().unwrap()][..] } else { &[] };
        let setup = format!("mount -t tmpfs -o {limit} small $0; {fill}");
        assert_plays_and_saves(serve_after(&OWN_MOUNTS, &setup, data.path(), flags));
    }
}
