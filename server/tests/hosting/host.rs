//! `tidehost host`, as a process.

use std::net::UdpSocket;
use std::time::Duration;

use tempfile::tempdir;
use tidehost_client::{Connection, Status};
use tidehost_protocol::CloseReason;
use tokio::time::{sleep, timeout};

use crate::process::run;
use crate::support::{block_on, host, invite, profile, start, text};

async fn until(mut holds: impl FnMut() -> bool) {
    let wait = async {
        while !holds() {
            sleep(Duration::from_millis(10)).await;
        }
    };
    timeout(Duration::from_secs(60), wait).await.unwrap();
}

#[test]
fn bots_keep_company_and_friends_are_told_when_the_owner_quits() {
    let folder = tempdir().unwrap();
    let (process, ready) = host(folder.path(), &["--bots", "2"]);
    block_on(async {
        let friend = Connection::open(&invite(&ready["invite"]), profile()).await.unwrap();
        let owner = Connection::open(&invite(&ready["owner_invite"]), profile()).await.unwrap();
        until(|| friend.client().view().players.len() == 4).await;
        owner.leave().await;
        until(|| friend.status() != Status::Playing).await;
        assert_eq!(friend.status(), Status::Ended(CloseReason::HostStopped.into()));
    });
    assert_eq!(process.finish().last()["event"], "owner_left");
}

#[test]
fn it_works_over_ipv6() {
    UdpSocket::bind("[::1]:0").expect("this test needs IPv6 on the loopback interface");
    let folder = tempdir().unwrap();
    let (_host, ready) =
        start(folder.path(), &["host", "--no-open", "--bind", "[::1]:0", "--guest-link"]);
    assert!(text(&ready["guest_link"]).starts_with("https://[::1]:"), "{ready}");
    assert_eq!(run(&["doctor", text(&ready["invite"])]).last()["verdict"], "ok");
}

#[test]
fn bad_starts_name_their_cause() {
    let (folder, taken) = (tempdir().unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let (folder, taken) =
        (folder.path().to_str().unwrap(), taken.local_addr().unwrap().to_string());
    let host = |args: &[&str]| run(&[&["host", "--no-open", "--data-dir", folder], args].concat());
    host(&["--bind", &taken]).assert_failed(2, "is taken");
    host(&["--bind", "127.0.0.1:0", "--bots", "128"]).assert_failed(2, "leave you no place");
}

#[cfg(target_os = "linux")]
#[test]
fn the_browser_gets_its_link_in_a_private_file_and_not_on_a_command_line() {
    use std::fs;
    use std::os::unix::fs::PermissionsExt;

    use crate::process::{Process, tidehost};

    let home = tempdir().unwrap();
    let [launcher, opened] = ["xdg-open", "opened"].map(|name| home.path().join(name));
    fs::write(&launcher, "#!/bin/sh\necho \"$1\" > \"$HOME/opened\"\n").unwrap();
    fs::set_permissions(&launcher, fs::Permissions::from_mode(0o700)).unwrap();
    let mut command = tidehost(&["host", "--bind", "127.0.0.1:0", "--data-dir"]);
    command
        .arg(home.path())
        .env("PATH", home.path())
        .env("HOME", home.path())
        .env("DISPLAY", "none");
    let mut process = Process::start(&mut command);
    let link = text(&process.next("ready")["page"]).replace('&', "&amp;");

    let argument = || fs::read_to_string(&opened).unwrap_or_default();
    block_on(until(|| argument().ends_with('\n')));
    let file = std::path::PathBuf::from(argument().trim_end());
    assert!(fs::read_to_string(&file).unwrap().contains(&link));
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o077, 0);
    process.signal("INT");
    assert!(process.finish().code == Some(0) && !file.exists());
}

#[test]
fn a_full_session_still_has_its_owners_place() {
    let folder = tempdir().unwrap();
    let config = folder.path().join("two.toml");
    std::fs::write(&config, "session.max_players = 2").unwrap();
    let (_host, ready) = host(folder.path(), &["--config", config.to_str().unwrap()]);
    block_on(async {
        let join = async |field| Connection::open(&invite(&ready[field]), profile()).await;
        let _friend = join("invite").await.unwrap();
        assert_eq!(join("invite").await.err(), Some(CloseReason::Full.into()));
        assert!(join("owner_invite").await.is_ok());
    });
}
