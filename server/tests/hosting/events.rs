//! A backend that follows a host's events.

use std::io::{BufRead, BufReader};
use std::time::Duration;

use serde_json::{Value, json};
use tidehost_client::Connection;

use crate::backend::{Backend, TOKEN, serve_command};
use crate::process::Process;
use crate::support::{block_on, get, invite, profile, text};

/// The status, and the lines as they come.
fn follow(ready: &Value, query: &str) -> (u16, impl Iterator<Item = Value> + use<>) {
    let url = format!("http://{}/v1/events?{query}", text(&ready["admin"]));
    let request = attohttpc::get(url).proxy_settings(attohttpc::ProxySettings::builder().build());
    let answer = request.bearer_auth(TOKEN).timeout(Duration::from_secs(60)).send().unwrap();
    let status = answer.status().as_u16();
    (status, BufReader::new(answer).lines().map(|line| line.unwrap().parse().unwrap()))
}

fn next(lines: &mut impl Iterator<Item = Value>, event: &str) -> Value {
    lines.find(|line| line["event"] == event).unwrap()
}

#[test]
fn a_backend_hears_its_party_matches_its_players_and_goes_on_where_it_left_off() {
    let data = tempfile::tempdir().unwrap();
    let mut host = Process::start(&mut serve_command(data.path(), &["--parties", "2"]));
    let ready = host.next("ready");
    let (backend, (_, mut lines)) = (Backend::of(&ready), follow(&ready, "party=red"));
    assert_eq!(lines.next().unwrap()["event"], "following");
    backend.start_party("blue");
    let ana = backend.start_party("red");
    assert_eq!(next(&mut lines, "opened")["party"], "red");

    block_on(async {
        let connection = Connection::open(&invite(&ana["invite"]), profile()).await.unwrap();
        connection.client().relay(b"hi".to_vec()).unwrap();
        connection.client().send("skin", Some(tidehost_protocol::Value::Number(3.0))).unwrap();
        // The connection runs on this thread, and the reader must not hold it up.
        let reading = tokio::task::spawn_blocking(move || {
            ["joined", "relay", "message"].map(|event| next(&mut lines, event))
        });
        let [joined, relay, message] = reading.await.unwrap();
        let listed = backend.call(json!({ "command": "players", "party": "red" }));
        let player_id = &listed["players"][0]["player_id"];
        assert_eq!(*player_id, connection.client().id().0);
        assert_eq!([&joined["id"], &joined["account"]], [&ana["player"]["id"], &json!("user-1")]);
        assert_eq!([&relay["player_id"], &relay["text"]], [player_id, &json!("hi")]);
        assert_eq!([&message["name"], &message["value"]], [&json!("skin"), &json!(3)]);

        backend.call(json!({ "command": "end", "party": "red" }));
        let query = format!("events=message,ended&after={}", text(&relay["cursor"]));
        let (_, lines) = follow(&ready, &query);
        let events = lines.map(|line| line["event"].clone()).filter(|event| event != "following");
        assert_eq!(events.take(2).collect::<Vec<_>>(), ["message", "ended"]);
    });
}

#[test]
fn properties_and_messages_are_told_and_so_is_a_gap() {
    let data = tempfile::tempdir().unwrap();
    let mut host = Process::start(&mut serve_command(data.path(), &[]));
    let ready = host.next("ready");
    assert_eq!(get(text(&ready["admin"]), "/v1/events").status, 401);
    for wrong in ["sesion=0", "session=a", "events=relay,chat", "after=3"] {
        assert_eq!(follow(&ready, wrong).0, 400, "{wrong}");
    }

    let (backend, (_, mut lines)) = (Backend::of(&ready), follow(&ready, "after=ab-3"));
    assert_eq!(next(&mut lines, "missed")["count"], Value::Null);
    backend.call(json!({ "command": "order", "order": "set", "key": "score", "value": 2.5, "private": true }));
    backend.call(json!({ "command": "order", "order": "send", "name": "tell" }));
    let property = next(&mut lines, "property");
    assert!(property["value"] == 2.5 && property["private"] == true, "{property}");
    assert_eq!(next(&mut lines, "sent")["name"], "tell");
}
