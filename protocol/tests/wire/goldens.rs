//! Holds the code to `goldens.json`, the examples of `docs/protocol.md`, in both directions.

use std::fmt::Debug;
use std::sync::{Arc, LazyLock};

use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tidehost_protocol::frame::Broadcast;
use tidehost_protocol::*;

use crate::LoneEvent;
use crate::link::Link;

static GOLDENS: LazyLock<Value> =
    LazyLock::new(|| serde_json::from_str(include_str!("../../goldens.json")).unwrap());

pub fn cases(section: &str) -> &'static [Value] {
    GOLDENS[section].as_array().filter(|cases| !cases.is_empty()).expect(section)
}

pub fn read<T: DeserializeOwned>(value: &Value) -> T {
    T::deserialize(value).unwrap()
}

/// Reads lines of hex, each of which may end in a `#` note.
pub fn bytes(lines: &Value) -> Vec<u8> {
    let lines: Vec<String> = read(lines);
    let pairs = lines.iter().flat_map(|line| line.split('#').next().unwrap().split_whitespace());
    pairs.map(|pair| u8::from_str_radix(pair, 16).unwrap()).collect()
}

pub fn datagrams(frame: &Value) -> Vec<Vec<u8>> {
    frame["datagrams"].as_array().unwrap().iter().map(bytes).collect()
}

pub fn welcome() -> Welcome {
    read(&cases("welcomes")[0]["value"])
}

fn hex(bytes: &[u8]) -> String {
    Vec::from_iter(bytes.iter().map(|byte| format!("{byte:02x}"))).join(" ")
}

pub fn assert_golden<M: Message + Debug + PartialEq>(section: &str) {
    for case in cases(section) {
        let (message, bytes) = (read::<M>(&case["value"]), bytes(&case["bytes"]));
        assert_eq!(hex(&message.encode()), hex(&bytes), "{}", case["about"]);
        assert_eq!(M::decode(&bytes), Ok(message), "{}", case["about"]);
    }
}

#[test]
fn messages() {
    assert_golden::<Hello>("hellos");
    assert_golden::<Welcome>("welcomes");
    assert_golden::<Control>("controls");
    assert_golden::<ClientMessage>("client_messages");
    assert_golden::<InputPacket>("inputs");
    assert_eq!(GOLDENS["version"], VERSION);
    assert_eq!(GOLDENS["alpn"].as_str().unwrap().as_bytes(), ALPN);
}

#[test]
fn a_stream_message_follows_its_length() {
    let case = &cases("hellos")[0];
    let on_the_stream = [bytes(&case["prefix"]), bytes(&case["bytes"])].concat();
    assert_eq!(read::<Hello>(&case["value"]).encode_prefixed(), on_the_stream);
}

#[test]
fn every_event() {
    assert_golden::<LoneEvent>("events");
    let tags = Vec::from_iter(cases("events").iter().map(|case| bytes(&case["bytes"])[0]));
    for tag in 0..=250 {
        let bytes = |length| [vec![tag], vec![0; length]].concat();
        let exists = (0..32).any(|length| LoneEvent::decode(&bytes(length)).is_ok());
        assert_eq!(tags.contains(&tag), exists, "event {tag}");
    }
}

#[test]
fn every_close_reason() {
    let case = |reason: &CloseReason| {
        assert_eq!(CloseReason::from_code(reason.code().into()), Some(*reason));
        json!({ "code": reason.code(), "name": format!("{reason:?}"), "phrase": reason.to_string() })
    };
    assert_eq!(Vec::from_iter(CloseReason::ALL.iter().map(case)), cases("closes"));
    for code in [0, CloseReason::ALL.len() as u64 + 1, (1 << 32) + 1] {
        assert_eq!(CloseReason::from_code(code), None);
    }
}

#[test]
fn invites() {
    for case in cases("invites") {
        let invite = Invite {
            address: read(&case["address"]),
            pin: KeyPin(bytes(&case["pin"]).try_into().unwrap()),
            secret: JoinSecret(bytes(&case["secret"]).try_into().unwrap()),
            online: None,
        };
        assert_eq!(invite.to_string(), case["text"]);
        assert_eq!(read::<String>(&case["text"]).parse(), Ok(invite));
    }
}

#[test]
fn frames() {
    let (mut link, mut broadcast) = (Link::new(welcome().view), Broadcast::default());
    for case in cases("frames") {
        let (view, receipt): (Arc<View>, _) = (read(&case["view"]), read(&case["receipt"]));
        let events = read::<Vec<_>>(&case["events"]).into_iter();
        let events = Vec::from_iter(events.map(|(tick, event)| TimedEvent { tick, event }));
        link.sender.acknowledge(read(&case["ack"]));
        broadcast.advance(view.clone(), events.clone());

        let (sent, golden) = (link.frame(&mut broadcast, receipt), datagrams(case));
        let [sent_hex, golden_hex] =
            [&sent, &golden].map(|d| Vec::from_iter(d.iter().map(|d| hex(d))));
        assert_eq!(sent_hex, golden_hex, "{}", case["about"]);

        let news = link.deliver(&golden).unwrap();
        let expected = (Some((view.tick, receipt)), events, Some(view));
        assert_eq!((news.receipt, news.events, news.view), expected, "{}", case["about"]);
    }
}
