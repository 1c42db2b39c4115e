//! The data folder across restarts, and the stored formats.

use std::fs;
use std::path::Path;

use serde_json::json;
use tempfile::TempDir;
use tidehost_host::storage::limits::MAX_SAVE_BYTES;
use tidehost_host::storage::save::Contents;

use crate::console::admin;
use crate::process::{run, serve};

const SAVE: &str = include_str!("../fixtures/save-1.json");
/// Made for these tests, and no real host's.
const KEYS: &str = include_str!("../fixtures/keys-1.json");

pub fn stored_folder() -> TempDir {
    let data = tempfile::tempdir().unwrap();
    fs::write(data.path().join("save.json"), SAVE).unwrap();
    fs::write(data.path().join("keys.json"), KEYS).unwrap();
    data
}

pub fn token(invite: &str) -> &str {
    invite.rsplit('/').next().unwrap()
}

fn upgraded(save: &str) -> String {
    save.replace('\r', "").replace(r#""version": 1"#, r#""version": 2"#)
}

fn saved(data: &Path) -> Contents {
    Contents::decode(&fs::read(data.join("save.json")).unwrap()).unwrap()
}

#[test]
fn version_1_of_the_save_is_written_as_it_is_read_but_for_its_version() {
    let from_notepad = format!("\u{feff}{}", SAVE.replace('\n', "\r\n"));
    let contents = Contents::decode(from_notepad.as_bytes()).unwrap();
    assert_eq!(String::from_utf8(contents.encode().unwrap()).unwrap(), upgraded(SAVE));
}

#[test]
fn a_version_1_folder_gives_the_same_invites_players_and_bans() {
    let data = stored_folder();
    let (_host, derived) = serve(data.path(), &["--sessions", "2"]);
    assert_eq!(
        token(&derived),
        "AQW76w4w79EULQLXSIV-6kCy98E9i6BBkwGJy2QlwpzpNPevpJGad28O803JXOf9hg"
    );
    let renewed = admin(data.path(), &["invite", "-s", "1"]);
    assert_eq!(
        token(renewed.last()["invite"].as_str().unwrap()),
        "AQW76w4w79EULQLXSIV-6kCy98E9i6BBkwGJy2QlwpzpfustRvaYN7YzciLhJzo8Hw"
    );

    run(&["bot", &derived, "--identity", "banned"]).assert_failed(1, "banned");
    let ana = admin(data.path(), &["materials", "Ana Lee"]);
    assert_eq!(ana.last()["materials"], json!({ "amber": 1, "driftwood": 12 }));
}

#[test]
fn a_version_1_folder_gives_the_same_parties_accounts_keys_and_parcels() {
    let (data, save) = (stored_folder(), include_str!("../fixtures/save-1-parties.json"));
    let data = data.path();
    fs::write(data.join("save.json"), save).unwrap();
    let _host = serve(data, &[]);
    let ana = admin(data, &["admit", "user-1", "Ana", "--party", "red"]);
    assert_eq!(
        token(ana.last()["invite"].as_str().unwrap()),
        "AQW76w4w79EULQLXSIV-6kCy98E9i6BBkwGJy2QlwpzpN_eWS2sArtpm-ALcuhb6bQ"
    );
    admin(data, &["grant", "Ana", "reed=1", "--once", "start"]).last();
    assert_eq!(admin(data, &["collect"]).last()["unsettled"], 1);
    assert_eq!(
        saved(data).encode().unwrap(),
        upgraded(save).replace("\"1\":", "\"4097\":").as_bytes()
    );
}

#[test]
fn a_new_invite_and_the_last_changes_outlast_a_stop() {
    let data = stored_folder();
    let data = data.path();
    let (_first, old) = serve(data, &[]);
    let new = admin(data, &["new-invite"]).last()["invite"].as_str().unwrap().to_owned();
    for words in [
        &["give", "Ana Lee", "cloth"][..],
        &["spend", "Ana Lee", "driftwood=5"],
        &["ban", "Ana Lee"],
        &["stop"],
    ] {
        admin(data, words).last();
    }
    let (_second, invite) = serve(data, &[]);
    assert!(token(&invite) == token(&new) && token(&new) != token(&old));
    assert_eq!(admin(data, &["materials", "Ana Lee"]).last()["materials"]["driftwood"], 7);
    assert_eq!((saved(data).bans.len(), saved(data).players()), (2, 2));
}

#[cfg(unix)]
#[test]
fn a_closed_terminal_saves_and_nohup_keeps_the_host_running() {
    use std::process::{Command, Stdio};

    use crate::process::Process;

    let data = stored_folder();
    let start = |wrapper: &[&str]| {
        let mut command = Command::new("env");
        command.args(wrapper).arg(env!("CARGO_BIN_EXE_tidehost")).stdin(Stdio::null());
        let mut host = Process::start(
            command.args(["serve", "--bind", "127.0.0.1:0", "--data-dir"]).arg(data.path()),
        );
        host.next("ready");
        host
    };
    let host = start(&["nohup"]);
    host.signal("HUP");
    for _ in 0..2 {
        admin(data.path(), &["grant", "Ana Lee", "reed=1"]).last();
    }
    admin(data.path(), &["stop"]).last();

    // Tests that are themselves run under `nohup` would pass that on.
    let host = start(if cfg!(target_os = "linux") { &["--default-signal=HUP"] } else { &[] });
    for _ in 0..2 {
        admin(data.path(), &["grant", "Ana Lee", "reed=1"]).last();
    }
    host.signal("HUP");
    assert_eq!(host.finish().code, Some(0));
    assert_eq!(saved(data.path()).sessions[&0].values().next().unwrap().materials["reed"], 4);
}

#[test]
fn a_save_that_cannot_be_read_stops_the_start_and_is_left_alone() {
    let data = tempfile::tempdir().unwrap();
    let file = data.path().join("save.json");
    for (text, cause) in [
        (SAVE[..SAVE.len() / 2].into(), "damaged"),
        (String::new(), "damaged"),
        (SAVE.replace("materials", "materiels"), "materiels"),
        (r#"{ "version": 3, "bans": 7 }"#.into(), "version 3"),
        (" ".repeat(MAX_SAVE_BYTES) + SAVE, "limit"),
    ] {
        fs::write(&file, &text).unwrap();
        run(&["serve", "--bind", "127.0.0.1:0", "--data-dir", data.path().to_str().unwrap()])
            .assert_failed(2, cause);
        assert!(fs::read_to_string(&file).unwrap() == text, "{cause}");
    }
}

#[test]
fn a_write_that_fails_is_reported_and_spares_the_old_save() {
    let data = stored_folder();
    let (host, _) = serve(data.path(), &[]);
    fs::create_dir(data.path().join("save.json.new")).unwrap();
    let grant = admin(data.path(), &["grant", "Ana Lee", "reed=1"]);
    grant.assert_failed(1, "the save cannot be written");
    assert_eq!(grant.lines[0]["reason"], "unsaved");
    admin(data.path(), &["stop"]).assert_failed(1, "not saved");
    assert!(!tidehost_host::storage::DataDir::is_in_use(data.path()).unwrap());
    host.finish().assert_failed(1, "not saved");
    assert_eq!(fs::read_to_string(data.path().join("save.json")).unwrap(), SAVE);
}

#[cfg(unix)]
#[test]
fn linked_files_stay_links_and_their_targets_get_the_changes() {
    use std::os::unix::fs::symlink;

    // The save is two relative links away, and the keys one absolute link.
    let (kept, root) = (stored_folder(), tempfile::tempdir().unwrap());
    let data = root.path().join("data");
    fs::create_dir(&data).unwrap();
    symlink(kept.path(), root.path().join("kept")).unwrap();
    symlink("kept/save.json", root.path().join("between")).unwrap();
    symlink("../between", data.join("save.json")).unwrap();
    symlink(kept.path().join("keys.json"), data.join("keys.json")).unwrap();

    let (host, _) = serve(&data, &[]);
    let new = admin(&data, &["new-invite"]).last()["invite"].as_str().unwrap().to_owned();
    admin(&data, &["grant", "Ana Lee", "reed=4"]).last();
    drop(host);
    assert!(data.join("save.json").is_symlink() && data.join("keys.json").is_symlink());
    let (host, invite) = serve(kept.path(), &[]);
    assert_eq!(token(&invite), token(&new));
    assert_eq!(admin(kept.path(), &["materials", "Ana Lee"]).last()["materials"]["reed"], 4);
    drop(host);

    for name in ["keys.json", "save.json"] {
        fs::remove_file(kept.path().join(name)).unwrap();
        run(&["serve", "--bind", "127.0.0.1:0", "--data-dir", data.to_str().unwrap()])
            .assert_failed(2, &format!("{name}: it is a link to"));
    }
}
