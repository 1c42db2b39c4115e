//! Holds the code to `goldens.json`, the examples of `docs/protocol.md`, in both directions.
//! `UPDATE_VECTORS=1` makes all bytes, and what frames give, afresh from the values in the file.

use std::fmt::Debug;
use std::sync::{Arc, LazyLock};

use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tidehost_protocol::frame::{Broadcast, Receipt};
use tidehost_protocol::*;

use crate::LoneEvent;
use crate::link::Link;

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/goldens.json");

static GOLDENS: LazyLock<Value> = LazyLock::new(|| {
    let mut goldens = serde_json::from_str(&std::fs::read_to_string(PATH).unwrap()).unwrap();
    if std::env::var_os("UPDATE_VECTORS").is_some() {
        regenerate(&mut goldens);
        std::fs::write(PATH, pretty(&goldens, 0) + "\n").unwrap();
    }
    goldens
});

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
        close_case(reason)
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
fn maps() {
    for case in cases("maps") {
        assert_eq!(hex(&map_message(case).encode()), hex(&bytes(&case["bytes"])));
        let Ok(Control::Map(map)) = Control::decode(&bytes(&case["bytes"])) else { panic!() };
        let mut rulebook = welcome().rulebook.without_obstacles();
        rulebook.add_map(&map).unwrap();
        let LandMap { walls, water, .. } = &rulebook.lands[map.land.index()];
        assert_eq!((&json!(walls), &json!(water)), (&case["walls"], &case["water"]));
    }
}

fn map_message(case: &Value) -> Control {
    let (walls, water) = (read(&case["walls"]), read(&case["water"]));
    Control::Map(PackedMap::new(
        read(&case["land"]),
        &LandMap { walls, water, ..LandMap::default() },
    ))
}

#[test]
fn frames() {
    let made = play_frames(welcome().view, cases("frames"));
    for (case, (datagrams, gives)) in cases("frames").iter().zip(made) {
        assert_eq!((&datagrams, &gives), (&case["datagrams"], &case["gives"]), "{}", case["about"]);
    }
    let all = |pointer| {
        let lists = cases("frames").iter().map(|case| case.pointer(pointer).unwrap());
        let mut events = Vec::from_iter(lists.flat_map(read::<Vec<(Tick, Event)>>));
        events.sort_by_key(|&(tick, _)| tick);
        events
    };
    assert_eq!(all("/gives/events"), all("/events"));
}

/// Plays the cases as one connection. Returns the datagrams that arrive in each, and what they give.
fn play_frames(first: Arc<View>, cases: &[Value]) -> Vec<(Value, Value)> {
    let (mut link, mut broadcast) = (Link::new(first), Broadcast::default());
    let play = |case: &Value| {
        let (view, receipt): (Arc<View>, Receipt) = (read(&case["view"]), read(&case["receipt"]));
        for _ in 0..case["frames_lost_before"].as_u64().unwrap_or(0) {
            let last = View::clone(broadcast.view());
            broadcast.advance(Arc::new(View { tick: last.tick + 1, ..last }), []);
            link.frame(&mut broadcast, receipt);
        }
        let events = read::<Vec<_>>(&case["events"]).into_iter();
        let events = Vec::from_iter(events.map(|(tick, event)| TimedEvent { tick, event }));
        broadcast.advance(view, events.clone());
        let urgent = read::<Option<Vec<usize>>>(&case["urgent"]).unwrap_or_default();
        urgent.into_iter().for_each(|at| link.sender.mark_urgent(events[at]));

        let mut datagrams = match case["is_between_frames"] == true {
            true => link.receipt(&broadcast, receipt),
            false => link.frame(&mut broadcast, receipt),
        };
        datagrams.retain(|_| case["is_lost"] != true);
        let news = link.deliver(&datagrams).unwrap();
        assert!(news.view.is_none_or(|view| view == *broadcast.view()), "{}", case["about"]);
        if case["is_unacknowledged"] != true {
            link.acknowledge();
        }
        let InputPacket { ack, nack, rebuilt, .. } = link.input();
        let events = Vec::from_iter(news.events.iter().map(|timed| (timed.tick, timed.event)));
        let gives = json!({
            "tick": link.receiver.view().tick, "ack": ack,
            "receipt": news.receipt, "events": events, "nack": nack, "rebuilt": rebuilt,
        });
        (datagrams.iter().map(|datagram| Value::from_iter(lines(datagram))).collect(), gives)
    };
    cases.iter().map(play).collect()
}

fn regenerate(goldens: &mut Value) {
    fn section<M: Message>(goldens: &mut Value, name: &str) {
        for case in goldens[name].as_array_mut().unwrap() {
            let message = read::<M>(&case["value"]);
            case["bytes"] = with_notes(&message.encode(), &case["bytes"]);
            if let Some(prefix) = case.get_mut("prefix") {
                *prefix = json!([hex(&message.encode_prefixed()[..LENGTH_PREFIX_BYTES])]);
            }
        }
    }
    section::<Hello>(goldens, "hellos");
    section::<Welcome>(goldens, "welcomes");
    section::<ClientMessage>(goldens, "client_messages");
    section::<ClientMessage>(goldens, "tactics_asks");
    section::<Control>(goldens, "controls");
    section::<Control>(goldens, "tactics_dispatches");
    section::<InputPacket>(goldens, "inputs");
    section::<LoneEvent>(goldens, "events");
    for case in goldens["maps"].as_array_mut().unwrap() {
        case["bytes"] = lines(&map_message(case).encode()).collect();
    }
    goldens["version"] = VERSION.into();
    goldens["closes"] = CloseReason::ALL.iter().map(close_case).collect();

    let first = read(&goldens["welcomes"][0]["value"]["view"]);
    let frames = goldens["frames"].as_array_mut().unwrap();
    for (made, case) in play_frames(first, frames).into_iter().zip(frames) {
        (case["datagrams"], case["gives"]) = made;
    }
}

fn close_case(reason: &CloseReason) -> Value {
    json!({ "code": reason.code(), "name": format!("{reason:?}"), "phrase": reason.to_string() })
}

fn lines(bytes: &[u8]) -> impl Iterator<Item = Value> {
    bytes.chunks(32).map(|line| hex(line).into())
}

/// `made` as lines. Those at the start and the end of `old` that still hold keep their notes.
fn with_notes(mut made: &[u8], old: &Value) -> Value {
    let (mut old, mut front, mut back) = (read::<Vec<Value>>(old), Vec::new(), Vec::new());
    while let Some(rest) = old.first().and_then(|line| made.strip_prefix(&*bytes(&json!([line])))) {
        made = rest;
        front.push(old.remove(0));
    }
    while let Some(rest) = old.last().and_then(|line| made.strip_suffix(&*bytes(&json!([line])))) {
        made = rest;
        back.extend(old.pop());
    }
    front.into_iter().chain(lines(made)).chain(back.into_iter().rev()).collect()
}

/// What fits a line stays on one, but for lines of bytes.
fn pretty(value: &Value, depth: usize) -> String {
    let (flat, indent) = (value.to_string(), "  ".repeat(depth));
    let field = |(key, value): (&String, &Value)| format!("{key:?}: {}", pretty(value, depth + 1));
    let (items, [open, close]): (Vec<String>, _) = match value {
        _ if flat.len() <= 220 && !flat.contains(" # ") => return flat,
        Value::Array(items) => (items.iter().map(|v| pretty(v, depth + 1)).collect(), ['[', ']']),
        Value::Object(map) => (map.iter().map(field).collect(), ['{', '}']),
        _ => return flat,
    };
    format!("{open}\n{indent}  {}\n{indent}{close}", items.join(&format!(",\n{indent}  ")))
}
