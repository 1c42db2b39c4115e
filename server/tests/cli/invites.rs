//! An invite stays out of logs and of command lines.

use std::io::Write;
use std::process::{Command, Stdio};

use tempfile::tempdir;

use crate::console::admin;
use crate::process::{Process, run, serve, tidehost};

const UNIT: &str = include_str!("../../../docker/tidehost.service");
const IMAGE: &str = include_str!("../../../docker/Dockerfile");

fn lines_after(file: &'static str, prefix: &str) -> impl Iterator<Item = &'static str> {
    file.lines().filter_map(move |line| line.strip_prefix(prefix))
}

fn assert_logs_no_secret(mut command: Command) {
    let data = tempdir().unwrap();
    command.args(["--bind", "127.0.0.1:0", "--guest-link", "--log", "debug", "--data-dir"]);
    let mut host = Process::start(command.arg(data.path()).env("XDG_DATA_HOME", data.path()));
    let ready = host.next("ready");
    let shown =
        |word, field| admin(data.path(), &[word]).last()[field].as_str().unwrap().to_owned();
    let (invite, link): (String, String) = (shown("invite", "invite"), shown("guest-link", "link"));
    assert_eq!(run(&["bot", &invite, "--duration", "100ms"]).last()["joined"], 1);
    admin(data.path(), &["stop"]).last();
    let log = format!("{ready} {:?}", host.finish());
    for secret in [invite.rsplit('/').next(), link.rsplit('=').next()].map(Option::unwrap) {
        assert!(secret.len() >= 32 && !log.contains(secret), "{secret} is in {log}");
    }
}

#[test]
fn the_shipped_unit_logs_no_invite_or_guest_link() {
    let command = lines_after(UNIT, "ExecStart=").next().unwrap().split(' ').skip(1);
    assert_logs_no_secret(tidehost(&Vec::from_iter(command.take_while(|&w| w != "--data-dir"))));
}

#[test]
fn nor_does_the_image_with_a_command_of_the_users_own() {
    let variables = lines_after(IMAGE, "ENV TIDEHOST_").filter_map(|line| line.split_once('='));
    let mut command = tidehost(&["serve", "--metrics", "127.0.0.1:0"]);
    command.envs(variables.map(|(name, value)| (format!("TIDEHOST_{name}"), value)));
    assert_logs_no_secret(command);
}

#[test]
fn each_command_takes_a_wrapped_invite_from_an_input_that_stays_open() {
    let (data, player) = (tempdir().unwrap(), tempdir().unwrap());
    let (_host, invite) = serve(data.path(), &[]);
    let (front, back) = invite.split_at(50);
    for (args, event, field) in [
        (
            &["play", "--no-open", "--data-dir", player.path().to_str().unwrap()][..],
            "ready",
            "page",
        ),
        (&["bot", "--duration", "100ms"], "summary", "hits"),
        (&["doctor", "-"], "doctor", "rtt_ms"),
    ] {
        let mut process = Process::start(tidehost(args).stdin(Stdio::piped()));
        write!(process.child.stdin.as_ref().unwrap(), "Join me!\r\n\r\n**{front}\r\n{back}**.\r\n")
            .unwrap();
        assert!(!process.next(event)[field].is_null(), "{args:?}");
    }
}

#[test]
fn an_input_with_no_invite_is_named() {
    run(&["play"]).assert_failed(2, "standard input holds no invite");
}

#[test]
fn a_port_that_browsers_refuse_is_named() {
    let data = tempdir().unwrap();
    let (host, _) = serve(data.path(), &["--public-addr", "127.0.0.1:6666"]);
    admin(data.path(), &["stop"]).last();
    host.finish().assert_failed(0, "browsers refuse to connect to port 6666");
}
