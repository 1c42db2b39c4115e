//! The console on standard input and through `tidehost admin`.

use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::path::Path;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::process::{Finished, Process, run, serve, tidehost};

pub fn admin(data: &Path, words: &[&str]) -> Finished {
    run(&[&["admin"], words, &["--data-dir", data.to_str().unwrap()]].concat())
}

/// A host whose standard input is a pipe.
pub fn serve_typed(data: &Path) -> (Process, impl Write + use<>) {
    let mut command = tidehost(&["serve", "--bind", "127.0.0.1:0", "--data-dir"]);
    let mut host = Process::start(command.arg(data).stdin(Stdio::piped()));
    host.next("ready");
    let input = host.child.stdin.take().unwrap();
    (host, input)
}

#[test]
fn each_line_gets_one_answer_and_the_end_of_input_does_not_stop_the_host() {
    let data = tempfile::tempdir().unwrap();
    let (mut host, mut input) = serve_typed(data.path());
    let long = "x".repeat(40_000);
    write!(input, "\u{feff}Help\r\n\r\n# a note\nkik Sam\nkick O'Brien\n{long}\n").unwrap();
    input.write_all(b"kick \xff\nkick \x1b[2J\nspend Sam iron\nstatus").unwrap();
    drop(input);

    assert!(host.next("help")["text"].as_str().unwrap().contains("new-invite"));
    for words in ["kick", "quote", "at most", "UTF-8", "control character", "iron=3"] {
        let error = host.next("error");
        assert!(error["message"].as_str().unwrap().contains(words), "{error}");
    }
    assert_eq!(host.next("reply")["sessions"][0]["players"], 0);
    assert_eq!(admin(data.path(), &["stop"]).last()["reply"], "stopping");
    assert_eq!(host.finish().code, Some(0));
}

#[test]
fn admin_has_an_exit_status_for_each_outcome() {
    let data = tempfile::tempdir().unwrap();
    let data = data.path();
    admin(data, &["status"]).assert_failed(1, "no host is running");
    let (host, _) = serve(data, &["--sessions", "2"]);
    assert_eq!(admin(data, &["status"]).last()["sessions"][1]["session"], 1);
    admin(data, &["dock", "home", "-s", "1"]).assert_failed(1, "always docked");
    admin(data, &["dance"]).assert_failed(2, "dance");
    let unknown = admin(data, &["kick", "\x1b[2J Sam"]);
    unknown.assert_failed(2, r#"no player "\u{1b}[2J Sam""#);
    assert_eq!(unknown.lines[0]["reason"], "unknown");

    drop(host);
    admin(data, &["status"]).assert_failed(1, "no host is running");
}

#[test]
fn the_admin_port_obeys_only_who_can_read_the_token() {
    let data = tempfile::tempdir().unwrap();
    let (_host, _) = serve(data.path(), &[]);
    let file = data.path().join("admin.json");
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&file.metadata().unwrap()) & 0o777, 0o600);
    let ticket: Value = serde_json::from_slice(&std::fs::read(file).unwrap()).unwrap();
    let answer = |token: &Value| {
        let port = ticket["port"].as_u64().unwrap() as u16;
        let (mut stream, mut answer) =
            (TcpStream::connect((Ipv4Addr::LOCALHOST, port)).unwrap(), String::new());
        writeln!(stream, "{}", json!({ "token": token, "command": { "command": "invite" } }))
            .unwrap();
        stream.read_to_string(&mut answer).unwrap();
        answer
    };
    assert_eq!(answer(&"wrong".into()), "");
    assert!(answer(&ticket["token"]).contains("tidehost://"));
}

#[test]
fn a_data_folder_in_use_says_so_and_is_free_once_stop_returns() {
    let data = tempfile::tempdir().unwrap();
    let (_first, _) = serve(data.path(), &[]);
    run(&["serve", "--bind", "127.0.0.1:0", "--data-dir", data.path().to_str().unwrap()])
        .assert_failed(2, "already in use");
    admin(data.path(), &["stop"]).last();
    assert!(!tidehost_host::storage::DataDir::is_in_use(data.path()).unwrap());
}
