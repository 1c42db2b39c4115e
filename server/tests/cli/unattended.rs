//! A host with nobody to look after it.

#![cfg(target_os = "linux")]

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use tempfile::tempdir;

use crate::console::admin;
use crate::process::{Process, run, tidehost};
use crate::signals::{join, until};

struct KillOnDrop(Child);

impl Drop for KillOnDrop {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

/// A stream that takes no more for as long as its other end is kept.
fn full_stream() -> (Stdio, UnixStream) {
    let (mut writer, reader) = UnixStream::pair().unwrap();
    writer.set_nonblocking(true).unwrap();
    let full = std::iter::repeat_with(|| writer.write(&[0; 64])).find_map(Result::err).unwrap();
    assert_eq!(full.kind(), ErrorKind::WouldBlock);
    writer.set_nonblocking(false).unwrap();
    (OwnedFd::from(writer).into(), reader)
}

/// Reading it waits as a hung disk does.
fn make_fifo(path: &Path) {
    assert!(Command::new("mkfifo").arg(path).status().unwrap().success());
}

#[tokio::test]
async fn a_host_whose_output_nobody_reads_serves_and_stops_cleanly() {
    for is_stdout_blocked in [true, false] {
        let data = tempdir().unwrap();
        let ((stdout, _reader), (stderr, _log_reader)) = (full_stream(), full_stream());
        let out = data.path().join("out");
        let file = File::create(&out).unwrap();
        let mut command = tidehost(&["serve", "--json", "--bind", "127.0.0.1:0", "--data-dir"]);
        command.arg(data.path()).stderr(stderr);
        command.stdout(if is_stdout_blocked { stdout } else { file.into() });
        let mut host = KillOnDrop(command.spawn().unwrap());
        until(|| data.path().join("admin.json").exists()).await;

        let _ana = join(admin(data.path(), &["invite"]).last()["invite"].as_str().unwrap()).await;

        let kill = format!("kill {}", host.0.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        until(|| host.0.try_wait().unwrap().is_some()).await;
        assert_eq!(host.0.wait().unwrap().code(), Some(0));
        assert!(fs::read_to_string(out).unwrap().lines().all(|line| line.starts_with('{')));
    }
}

#[tokio::test]
async fn a_signal_ends_a_host_that_is_stuck_on_its_disk() {
    let data = tempdir().unwrap();
    let save = data.path().join("save.json");
    make_fifo(&save);
    let mut command = tidehost(&["serve", "--bind", "127.0.0.1:0", "--data-dir"]);
    let mut host = Process::start(command.arg(data.path()));
    until(|| data.path().join("lock").exists()).await;
    host.signal("TERM");
    until(|| host.child.try_wait().unwrap().is_some()).await;
    host.finish().assert_failed(1, "still waiting for a disk");
}

#[test]
fn an_address_that_is_not_up_yet_is_no_bad_input() {
    let data = tempdir().unwrap();
    for addresses in
        [&["--bind", "192.0.2.7:0"][..], &["--bind", "127.0.0.1:0", "--metrics", "192.0.2.7:0"]]
    {
        let failed =
            run(&[&["serve", "--data-dir", data.path().to_str().unwrap()], addresses].concat());
        failed.assert_failed(1, "does not have the address 192.0.2.7");
        assert_eq!(failed.lines[0]["event"], "error");
    }
}

#[test]
fn the_unit_tries_again_after_every_failure() {
    let unit = include_str!("../../../docker/tidehost.service");
    assert!(unit.contains("\nRestart=on-failure") && unit.contains("\nStartLimitIntervalSec=0"));
    assert!(!unit.contains("RestartPreventExitStatus"));
}
