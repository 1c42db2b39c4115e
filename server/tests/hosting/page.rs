//! The page on loopback, from `host` and from `play`.

use std::io::{ErrorKind, Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use ring::digest::{SHA256, digest};
use serde_json::json;
use tempfile::tempdir;
use tidehost_host::services::limits::{
    HTTP_HEAD_TIMEOUT, MAX_HTTP_CONNECTIONS, MAX_HTTP_HEAD_BYTES,
};
use tidehost_host::services::page::{Fragment, LocalPage};
use tidehost_protocol::{Invite, JoinSecret, KeyPin};
use tidehost_tools::remote_page::RemoteHost;

use crate::process::run;
use crate::support::{address, certificate, field, get, get_as, host, invite, start, text};

#[test]
fn host_and_play_tell_their_pages_the_same_session() {
    let (hosts, friends) = (tempdir().unwrap(), tempdir().unwrap());
    let (_host, ready) = host(hosts.path(), &[]);
    let (_play, played) = start(friends.path(), &["play", "--no-open", text(&ready["invite"])]);
    let (friend, owner) = (invite(&ready["invite"]), invite(&ready["owner_invite"]));
    let session = json!({
        "url": format!("https://{}/", friend.address),
        "certificateHashes": [hex::encode(digest(&SHA256, &certificate(&friend)))],
        "pin": hex::encode(friend.pin.0),
    });
    assert_ne!(friend.secret, owner.secret);
    for (page, secret) in [(&ready["page"], owner.secret), (&played["page"], friend.secret)] {
        assert_eq!(get(address(page), "/session.json").json(), session);
        assert_eq!(field(page, "secret").unwrap(), hex::encode(secret.0));
    }
}

#[test]
fn it_answers_only_to_its_own_name_and_serves_no_secret() {
    let folder = tempdir().unwrap();
    let (_host, ready) = host(folder.path(), &[]);
    let page = address(&ready["page"]);
    let port = page.rsplit(':').next().unwrap();
    assert_eq!(get_as(page, &format!("localhost:{port}"), "/session.json").status, 200);
    for name in ["example.com", "127.0.0.1.example.com", "ana@127.0.0.1"] {
        let refusal = get_as(page, &format!("{name}:{port}"), "/session.json");
        assert!(refusal.status == 421 && refusal.json()["error"].is_string(), "{refusal:?}");
    }

    let index = get(page, "/");
    assert!(index.head.contains("content-security-policy: default-src 'self';"), "{index:?}");
    let served = format!("{index:?} {:?}", get(page, "/session.json"));
    let friends = hex::encode(invite(&ready["invite"]).secret.0);
    let token = text(&ready["invite"]).rsplit('/').next().unwrap();
    let [owners, player] = ["secret", "player"].map(|name| field(&ready["page"], name).unwrap());
    assert!([&friends, token, owners, player].iter().all(|secret| !served.contains(secret)));
    let keys = folder.path().join("keys.json");
    for path in ["/keys.json", "/player.json", "/../Cargo.toml", keys.to_str().unwrap()] {
        assert_ne!(get(page, path).status, 200, "{path}");
    }
}

#[test]
fn a_person_is_the_same_player_in_every_run_and_a_damaged_file_is_kept() {
    let (hosts, friends) = (tempdir().unwrap(), tempdir().unwrap());
    let (_host, ready) = host(hosts.path(), &[]);
    let play = ["play", "--no-open", text(&ready["invite"]), "--name", "Zoë & <b>", "--watch"];
    let [first, second] = [(); 2].map(|()| start(friends.path(), &play).1["page"].clone());
    assert_eq!(field(&first, "player").unwrap().len(), 64);
    assert_eq!(field(&first, "player"), field(&second, "player"));
    assert_ne!(field(&first, "player"), field(&ready["page"], "player"));
    assert!(text(&first).ends_with("&name=Zo%C3%AB%20%26%20%3Cb%3E&watch=1"), "{first}");

    let file = friends.path().join("player.json");
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&file.metadata().unwrap()) & 0o077, 0);
    std::fs::write(&file, "{").unwrap();
    let folder = friends.path().to_str().unwrap();
    run(&[&play[..], &["--data-dir", folder]].concat()).assert_failed(2, "player.json");
    assert_eq!(std::fs::read(&file).unwrap(), b"{");
}

#[test]
fn play_trusts_no_certificate_of_another_key() {
    let (first, second, friends) = (tempdir().unwrap(), tempdir().unwrap(), tempdir().unwrap());
    let (real, ready) = host(first.path(), &[]);
    let play = ["play", "--no-open", text(&ready["invite"])];
    let (_play, played) = start(friends.path(), &play);
    drop(real);
    let _other = start(second.path(), &["serve", "--bind", text(&ready["addr"])]);

    let answer = get(address(&played["page"]), "/session.json");
    assert!(answer.status == 502 && text(&answer.json()["error"]).contains("key"), "{answer:?}");
    let folder = friends.path().to_str().unwrap();
    run(&[&play[..], &["--data-dir", folder]].concat()).assert_failed(1, "key is not the one");
}

#[test]
fn room_is_bounded_and_the_oldest_connection_gives_way() {
    let folder = tempdir().unwrap();
    let (_host, ready) = host(folder.path(), &[]);
    let page = address(&ready["page"]);
    let connect = || TcpStream::connect(page).unwrap();
    let is_unanswered = |mut stream: &TcpStream, path: &str| {
        let request = format!("GET {path} HTTP/1.1\r\nHost: {page}\r\nConnection: close\r\n\r\n");
        let mut answer = String::new();
        let _ = (stream.write_all(request.as_bytes()), stream.read_to_string(&mut answer));
        !answer.starts_with("HTTP/1.1 200")
    };
    assert!(is_unanswered(
        &connect(),
        &format!("/session.json?{}", "a".repeat(MAX_HTTP_HEAD_BYTES))
    ));

    let idle: Vec<_> = (0..MAX_HTTP_CONNECTIONS).map(|_| connect()).collect();
    assert_eq!(get(page, "/session.json").status, 200);
    assert!(is_unanswered(&idle[0], "/session.json"));
}

#[tokio::test(start_paused = true)]
async fn a_silent_connection_is_closed() {
    let (pin, secret) = (KeyPin([0; 32]), JoinSecret([0; 16]));
    let never_called = Invite { address: "127.0.0.1:1".into(), pin, secret, online: None };
    let page = LocalPage::serve(RemoteHost::new(never_called).unwrap()).unwrap();
    let link = json!(page.link(&Fragment::from(secret)));
    let mut stream = TcpStream::connect(address(&link)).unwrap();
    // Short steps keep the virtual clock from jumping before the connection is accepted.
    let pass = async |hundredths| {
        for _ in 0..hundredths {
            tokio::time::sleep(HTTP_HEAD_TIMEOUT / 100).await;
        }
    };
    pass(90).await;
    stream.set_nonblocking(true).unwrap();
    assert_eq!(stream.read(&mut [0]).unwrap_err().kind(), ErrorKind::WouldBlock);

    // A child that another test is starting holds every socket until its exec. So the close can
    // come late, and is awaited in real time, while the virtual clock stands still.
    pass(60).await;
    stream.set_nonblocking(false).unwrap();
    stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    stream.read_to_end(&mut Vec::new()).unwrap();
}
