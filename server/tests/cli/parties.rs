//! Parties and ordinary sessions on one data folder share nothing.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::console::admin;
use crate::process::{Process, run, serve, tidehost};
use crate::save::{stored_folder, token};

#[track_caller]
pub fn line(data: &Path, line: &str) -> Value {
    admin(data, &Vec::from_iter(line.split(' '))).last().clone()
}

fn secret(reply: &Value) -> String {
    token(reply["invite"].as_str().unwrap()).into()
}

#[test]
fn a_party_that_was_left_open_is_apart_from_the_sessions_of_a_later_host() {
    let folder = tempfile::tempdir().unwrap();
    let data = folder.path();
    let (_first, invite) = serve(data, &[]);
    line(data, "stop");

    let mut command = tidehost(&["serve", "--bind", "127.0.0.1:0", "--parties", "5", "--data-dir"]);
    let mut second = Process::start(command.arg(data));
    second.next("ready");
    let red = line(data, "open --party red");
    line(data, "admit user-1 Bo --give none");
    line(data, "stop");

    let (_third, again) = serve(data, &[]);
    assert_eq!(token(&again), token(&invite));
    assert_eq!(secret(&line(data, "invite --party red")), secret(&red));
    assert_eq!(line(data, "players --all -s 0")["players"], json!([]));
    line(data, "admit user-2 Ana --give reinforced -s 0");
    line(data, "end --party red");
    assert_eq!(line(data, "materials Ana")["armor"], "reinforced");
}

#[test]
fn a_party_leaves_a_closed_session_its_number_and_its_invite() {
    let folder = tempfile::tempdir().unwrap();
    let data = folder.path();
    let (_host, invite) = serve(data, &[]);
    line(data, "end");
    let red = line(data, "open --party red");
    run(&["bot", &invite, "--duration", "0s"]).assert_failed(1, "ended");
    assert_eq!(line(data, "open -s 0")["invite"], invite);
    line(data, "end --party red");
    admin(data, &["open", "-s", &red["session"].to_string()]).assert_failed(2, "numbers end at");
    run(&["bot", &invite, "--duration", "0s"]).last();
}

#[test]
fn a_party_of_version_1_takes_its_invite_to_a_number_of_its_own_even_if_that_is_cut_short() {
    let folder = stored_folder();
    let data = folder.path();
    let (host, _) = serve(data, &["--sessions", "2"]);
    let released = secret(&line(data, "invite -s 1"));
    drop(host);

    // The second round finds the keys migrated and the save not, as a crash can leave them.
    let rounds = [(); 2].map(|()| {
        fs::write(data.join("save.json"), include_str!("../fixtures/save-1-parties.json")).unwrap();
        let _host = serve(data, &["--sessions", "2"]);
        assert_eq!(secret(&line(data, "invite --party red")), released);
        assert_eq!(line(data, "players --all --party red")["players"][0]["account"], "user-1");
        assert_eq!(line(data, "players --all -s 1")["players"], json!([]));
        secret(&line(data, "invite -s 1"))
    });
    assert!(rounds[0] == rounds[1] && rounds[0] != released);
}
