//! What only its own user's page may ask of `host` and `play`.

use std::fs;
use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};
use tempfile::tempdir;

use crate::process::run;
use crate::support::{address, field, get, host, start, text};

const ROUTES: [&str; 4] = ["/own/profile", "/own/item", "/own/console", "/own/guest-link"];

fn post(page: &Value, key: &str, path: &str, body: &Value) -> (u16, Value) {
    let (address, body) = (address(page), body.to_string());
    let mut stream = TcpStream::connect(address).unwrap();
    let request = format!(
        "POST {path} HTTP/1.1\r\nHost: {address}\r\nAuthorization: Bearer {key}\r\n\
         Content-Length: {}\r\nConnection: close\r\n\r\n{body}",
        body.len()
    );
    stream.write_all(request.as_bytes()).unwrap();
    let mut answer = String::new();
    stream.read_to_string(&mut answer).unwrap();
    (answer[9..12].parse().unwrap(), answer.split_once("\r\n\r\n").unwrap().1.parse().unwrap())
}

fn ask(page: &Value, path: &str, body: &Value) -> (u16, Value) {
    post(page, field(page, "key").unwrap(), path, body)
}

#[test]
fn only_the_owners_key_works_the_console() {
    let (hosts, friends) = (tempdir().unwrap(), tempdir().unwrap());
    let (_host, ready) = host(hosts.path(), &[]);
    let (_play, played) = start(friends.path(), &["play", "--no-open", text(&ready["invite"])]);
    let (owner, friend, command) = (&ready["page"], &played["page"], json!({"command": "invite"}));
    assert_eq!(ask(owner, "/own/console", &command).1["invite"], ready["invite"]);
    assert_eq!(ask(owner, "/own/console", &json!({"command": "sing"})).0, 400);
    assert_eq!(ask(friend, "/own/console", &command).0, 404);
    for path in ROUTES {
        let refusal = get(address(owner), path);
        assert!(refusal.status == 401 && !refusal.head.contains("access-control"), "{refusal:?}");
        for key in ["secret", "key"].map(|name| field(friend, name).unwrap()) {
            assert_eq!(post(owner, key, path, &command).0, 401, "{path}");
        }
    }
}

#[test]
fn items_last_from_run_to_run_and_a_damaged_file_is_named_and_left() {
    let folder = tempdir().unwrap();
    let (first, ready) = host(folder.path(), &[]);
    for (name, value) in [("a", json!("Zoë")), ("b", json!("1")), ("b", Value::Null)] {
        assert_eq!(ask(&ready["page"], "/own/item", &json!({"name": name, "value": value})).0, 200);
    }
    drop(first);
    let (second, ready) = host(folder.path(), &[]);
    assert_eq!(ask(&ready["page"], "/own/profile", &Value::Null).1["items"], json!({"a": "Zoë"}));
    drop(second);

    let (file, data) = (folder.path().join("page.json"), folder.path().to_str().unwrap());
    fs::write(&file, "{").unwrap();
    let refused = run(&["host", "--no-open", "--bind", "127.0.0.1:0", "--data-dir", data]);
    refused.assert_failed(2, "page.json: the file is damaged");
    assert_eq!(fs::read(file).unwrap(), b"{");
}

#[test]
fn the_guest_pages_certificate_is_kept_unless_it_is_damaged_or_of_another_key() {
    let (folder, other) = (tempdir().unwrap(), tempdir().unwrap());
    let certificate = |folder: &tempfile::TempDir| {
        drop(host(folder.path(), &["--guest-link"]));
        fs::read(folder.path().join("guest-page.der")).unwrap()
    };
    let first = certificate(&folder);
    assert_eq!(certificate(&folder), first);
    for unfit in [first[..100].to_vec(), certificate(&other)] {
        fs::write(folder.path().join("guest-page.der"), &unfit).unwrap();
        assert_ne!(certificate(&folder), unfit);
    }
}
