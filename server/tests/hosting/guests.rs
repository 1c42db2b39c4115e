//! The guest link.

use std::net::{TcpListener, TcpStream};
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use hex::FromHex;
use serde_json::Value;
use tempfile::tempdir;
use tidehost_client::quic::{Preflight, Udp};
use tidehost_host::admin::local;
use tidehost_protocol::{Invite, JoinSecret};

use crate::process::{Finished, run};
use crate::support::{
    address, block_on, certificate, field, get_securely, host, invite, profile, text,
};

fn guest_link(data_dir: &Path, flags: &[&str]) -> Finished {
    run(&[&["admin", "--data-dir", data_dir.to_str().unwrap(), "guest-link"], flags].concat())
}

fn gets_in(ready: &Value, link: &Value) -> bool {
    let secret = JoinSecret(FromHex::from_hex(field(link, "secret").unwrap()).unwrap());
    let invite = Invite { secret, ..invite(&ready["invite"]) };
    block_on(async {
        let preflight = Preflight::reach(std::sync::Arc::new(Udp), &invite).await.unwrap();
        preflight.knock(&profile().hello(&invite)).await.is_ok()
    })
}

#[test]
fn a_link_is_closed_until_asked_for_and_can_be_renewed_and_revoked() {
    let folder = tempdir().unwrap();
    let (process, ready) = host(folder.path(), &[]);
    let addr = text(&ready["addr"]);
    assert!(ready["guest_link"].is_null() && TcpStream::connect(addr).is_err());

    let first = guest_link(folder.path(), &[]).last()["link"].clone();
    assert!(text(&first).starts_with(&format!("https://{addr}/#")) && gets_in(&ready, &first));
    assert_eq!(field(&first, "player"), None);
    assert_ne!(field(&first, "secret").unwrap(), hex::encode(invite(&ready["invite"]).secret.0));
    assert_eq!(guest_link(folder.path(), &[]).last()["link"], first);

    let root = certificate(&invite(&ready["invite"]));
    let session = get_securely(addr, &root, "home.example:7420", "/session.json").unwrap();
    assert_eq!(session.json()["url"], "https://home.example:7420/");
    assert!(!format!("{session:?}").contains(field(&first, "secret").unwrap()));

    let second = guest_link(folder.path(), &["--renew"]).last()["link"].clone();
    assert!(gets_in(&ready, &second) && !gets_in(&ready, &first));
    assert!(guest_link(folder.path(), &["--revoke"]).last()["link"].is_null());
    assert!(!gets_in(&ready, &second) && TcpStream::connect(addr).is_err());
    assert_eq!(run(&["doctor", text(&ready["invite"])]).last()["verdict"], "ok");

    drop(process);
    let (_host, ready) = host(folder.path(), &["--guest-link"]);
    assert!(gets_in(&ready, &ready["guest_link"]));
    assert!(!gets_in(&ready, &first) && !gets_in(&ready, &second));
}

#[test]
fn a_ban_mentions_the_guest_link_only_while_one_is_open() {
    let folder = tempdir().unwrap();
    let _host = host(folder.path(), &[]);
    let ban = |name: &str| {
        let call = |line: String| local::call(folder.path(), &line.parse().unwrap()).unwrap();
        call(format!("admit {name} {name}"));
        call(format!("ban {name}")).to_string()
    };
    assert!(!ban("Mal").contains("guest"));
    guest_link(folder.path(), &[]).last();
    assert!(ban("Eve").contains("`guest-link --renew`"));
}

#[test]
fn a_taken_tcp_port_says_so() {
    let folder = tempdir().unwrap();
    let (_host, ready) = host(folder.path(), &[]);
    let _taken = TcpListener::bind(text(&ready["addr"])).unwrap();
    let refused = guest_link(folder.path(), &[]);
    assert!(refused.code != Some(0) && refused.stderr.contains("is taken"), "{refused:?}");
}

#[test]
fn a_supplied_certificate_is_shown_and_read_again() {
    let folder = tempdir().unwrap();
    let [chain, key] = ["chain.pem", "key.pem"].map(|name| folder.path().join(name));
    let save = |path: &Path, label: &str, der: &[u8]| {
        let body = STANDARD.encode(der);
        let pem = format!("\u{feff}-----BEGIN {label}-----\r\n{body}\r\n-----END {label}-----\r\n");
        std::fs::write(path, pem).unwrap();
    };
    let issue = || {
        let made = rcgen::generate_simple_self_signed(["tidehost".to_owned()]).unwrap();
        save(&chain, "CERTIFICATE", made.cert.der());
        save(&key, "PRIVATE KEY", &made.signing_key.serialize_der());
        made.cert.der().clone()
    };
    let first = issue();
    let files = ["--guest-cert", chain.to_str().unwrap(), "--guest-key", key.to_str().unwrap()];
    let (_host, ready) = host(folder.path(), &[&["--guest-link"], &files[..]].concat());
    let addr = address(&ready["guest_link"]);
    let shows = |root| get_securely(addr, root, addr, "/session.json").is_ok();
    assert!(shows(&first));

    let second = issue();
    assert_eq!(guest_link(folder.path(), &[]).last()["link"], ready["guest_link"]);
    assert!(shows(&second) && !shows(&first));

    save(&chain, "CERTIFICATE", &first);
    let refused = guest_link(folder.path(), &[]);
    assert!(refused.stderr.contains("cannot be used with") && shows(&second), "{refused:?}");
}
