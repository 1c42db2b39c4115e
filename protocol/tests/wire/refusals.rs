//! Bytes that no honest peer sends are refused by name, in little memory, and never with a panic.

use std::fmt::Debug;
use std::sync::LazyLock;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::Value;
use tidehost_protocol::limits::*;
use tidehost_protocol::*;

use crate::goldens::{self, bytes, cases, read};
use crate::{LoneEvent, arbitrary, heap};

/// serde reserves up to 1 MiB for each list that is open, and a welcome nests two.
pub const MAX_HEAP_BYTES: usize = 3 << 20;

type Decode = fn(&[u8]) -> Result<(), DecodeError>;

fn decode<M: Message>(bytes: &[u8]) -> Result<(), DecodeError> {
    let (result, peak) = heap::peak_bytes(|| M::decode(bytes).map(drop));
    assert!(peak <= MAX_HEAP_BYTES, "{} bytes took {peak} of memory", bytes.len());
    result
}

/// The bytes of every golden message, each with its decoder.
fn messages() -> Vec<(Vec<u8>, Decode)> {
    let kinds: [(_, Decode); _] = [
        ("hellos", decode::<Hello>),
        ("welcomes", decode::<Welcome>),
        ("client_messages", decode::<ClientMessage>),
        ("controls", decode::<Control>),
        ("inputs", decode::<InputPacket>),
        ("events", decode::<LoneEvent>),
    ];
    let of_kind =
        |(section, decode)| cases(section).iter().map(move |c| (bytes(&c["bytes"]), decode));
    kinds.into_iter().flat_map(of_kind).collect()
}

fn assert_invalid<T: Debug>(result: Result<T, DecodeError>, words: &str) {
    let error = result.expect_err(words).to_string();
    assert!(error.contains(words), "expected {words:?}, found {error:?}");
}

#[test]
fn a_message_cut_at_any_length_or_followed_by_a_byte() {
    for (bytes, decode) in messages() {
        for length in 0..bytes.len() {
            assert_invalid(decode(&bytes[..length]), "malformed");
        }
        assert_eq!(decode(&[&bytes[..], &[0]].concat()), Err(DecodeError::TrailingBytes));
    }
}

#[test]
fn a_huge_number_in_place_of_any_byte_reserves_little_memory() {
    let mut refused = 0;
    for (bytes, decode) in messages() {
        for at in 0..bytes.len() {
            for huge in
                [&[252, 0, 0, 0xff, 0x01][..], &[253, 255, 255, 255, 255, 255, 255, 255, 255]]
            {
                refused += decode(&[&bytes[..at], huge, &bytes[at + 1..]].concat()).is_err() as u32;
            }
        }
    }
    assert!(refused > 1000);
}

#[test]
fn a_length_over_the_limit_of_its_kind() {
    fn assert_limit<M: Message>(limit: usize) {
        let too_long = DecodeError::TooLong { length: limit + 1, limit };
        assert_eq!(prefixed_length::<M>((limit as u32).to_le_bytes()), Ok(limit));
        assert_eq!(prefixed_length::<M>((limit as u32 + 1).to_le_bytes()), Err(too_long.clone()));
        assert_eq!(decode::<M>(&vec![VERSION as u8; limit + 1]), Err(too_long));
    }
    assert_limit::<Hello>(MAX_HELLO_BYTES);
    assert_limit::<Welcome>(MAX_STREAM_MESSAGE_BYTES);
    assert_limit::<Control>(MAX_STREAM_MESSAGE_BYTES);
    assert_limit::<InputPacket>(MAX_DATAGRAM_BYTES);
}

#[test]
fn too_many_actions() {
    let action = StampedAction { pose: Pose::default(), action: Action::Dash };
    let input =
        InputPacket { actions: vec![action; MAX_UNACKED_ACTIONS + 1], ..Default::default() };
    assert_invalid(InputPacket::decode(&input.encode()), "too many actions");
}

#[test]
fn a_hello_of_another_version_whatever_follows_it() {
    assert_eq!(Hello::decode(&[0]), Err(DecodeError::Version(0)));
    assert_eq!(Hello::decode(b"\x01another layout"), Err(DecodeError::Version(1)));
    assert_eq!(Hello::decode(&[251, 0x34, 0x12, 255, 255]), Err(DecodeError::Version(0x1234)));
}

#[test]
fn an_invisible_name_is_refused_when_typed_and_reads_as_unnamed() {
    let names: serde_json::Value = include_str!("../names.json").parse().unwrap();
    let read = |name| serde_json::from_value::<Name>(name).unwrap();
    for name in names["invisible"].as_array().unwrap() {
        assert_eq!(name.as_str().unwrap().parse::<Name>(), Err(NameError::Blank), "{name:?}");
        assert_eq!(read(name.clone()).as_str(), "unnamed");
    }
    for name in names["visible"].as_array().unwrap() {
        assert_eq!(name.as_str().unwrap().parse(), Ok(read(name.clone())));
        assert_eq!(read(name.clone()).as_str(), name);
    }
}

#[test]
fn a_bad_name_typed_or_received() {
    let hello =
        |name: &[u8]| [&[VERSION as u8][..], &[0; 48], &[name.len() as u8], name, &[0, 0]].concat();
    let steering = ["a\nb", "a\0", "\u{1b}[2J", "a\u{85}", "a\u{2028}", "a\u{202e}b", "a\u{2066}b"];
    let too_long = ["x".repeat(MAX_NAME_BYTES + 1), "é".repeat(MAX_NAME_BYTES / 2 + 1)];
    for (names, error) in [
        (&["", "  ", "\u{3000}"][..], NameError::Blank),
        (&steering, NameError::ControlCharacter),
        (&too_long.each_ref().map(String::as_str), NameError::TooLong),
    ] {
        for name in names {
            assert_eq!(name.parse::<Name>(), Err(error), "{name:?}");
            assert_invalid(Hello::decode(&hello(name.as_bytes())), &error.to_string());
        }
    }
    assert_invalid(Hello::decode(&hello(b"\xff")), "malformed");
    assert!(Hello::decode(&hello("é".repeat(MAX_NAME_BYTES / 2).as_bytes())).is_ok());
}

/// The JSON pointer of every float under `value`.
fn floats(value: &Value, pointer: String) -> Vec<String> {
    let under = |key: &dyn std::fmt::Display, value| floats(value, format!("{pointer}/{key}"));
    match value {
        Value::Array(items) => items.iter().enumerate().flat_map(|(at, v)| under(&at, v)).collect(),
        Value::Object(fields) => fields.iter().flat_map(|(key, v)| under(key, v)).collect(),
        _ => Vec::from_iter(value.is_f64().then_some(pointer)),
    }
}

fn welcome_with(pointer: &str, value: impl Into<Value>) -> Vec<u8> {
    let mut welcome = cases("welcomes")[0]["value"].clone();
    *welcome.pointer_mut(pointer).expect(pointer) = value.into();
    read::<Welcome>(&welcome).encode()
}

#[test]
fn a_number_that_is_not_finite_in_any_float_of_a_welcome() {
    // JSON has no NaN, so a marker shows where each float lies in the bytes.
    const MARKER: f64 = 0.123_456_789;
    let pointers = floats(&serde_json::to_value(goldens::welcome()).unwrap(), String::new());
    assert!(pointers.len() > 40);
    for pointer in pointers {
        let mut bytes = welcome_with(&pointer, MARKER);
        let at = bytes.array_windows().position(|eight| *eight == MARKER.to_le_bytes()).unwrap();
        assert!(Welcome::decode(&bytes).is_ok(), "{pointer}");
        // A property can hold any finite number.
        let too_large = (!pointer.ends_with("/Number")).then_some(f64::MAX);
        for bad in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY].into_iter().chain(too_large) {
            bytes[at..at + 8].copy_from_slice(&bad.to_le_bytes());
            assert_invalid(Welcome::decode(&bytes).map(|_| &pointer), "not finite");
        }
    }
}

#[test]
fn a_welcome_that_a_client_could_not_index_or_compute_with() {
    for (pointer, value, words) in [
        ("/you/0", 99_u64, "joiner is not in the view"),
        ("/you/1/land", 2, "rulebook lacks"),
        ("/rulebook/player/dash/cooldown_ticks", u64::MAX, "duration is too long"),
        ("/rulebook/lands/0/gates/0/to", 2, "gate leads nowhere"),
        ("/rulebook/lands/1/tide/period_ticks", 0, "no period"),
        ("/rulebook/lands/1/tide/dock_at", u64::MAX, "duration is too long"),
        ("/view/tick", 1 << 48, "tick is out of range"),
        ("/view/enemies/0/id", 999, "rows out of order"),
        ("/view/players/0/status/land", 2, "rulebook lacks"),
        ("/view/players/0/status/weapon", 4, "rulebook lacks"),
        ("/view/players/0/status/armor", 2, "rulebook lacks"),
        ("/view/enemies/0/status/land", 2, "rulebook lacks"),
        ("/view/enemies/0/status/kind", 2, "rulebook lacks"),
        ("/view/bolts/0/status/land", 2, "rulebook lacks"),
        ("/view/bolts/0/status/kind", 2, "rulebook lacks"),
        ("/view/nodes/0/land", 2, "rulebook lacks"),
        ("/view/nodes/0/material", 2, "rulebook lacks"),
        ("/view/stocks/0/material", 2, "rulebook lacks"),
    ] {
        assert_invalid(Welcome::decode(&welcome_with(pointer, value)).map(|_| pointer), words);
    }
}

proptest! {
    #![proptest_config(arbitrary::seeded(1024))]

    #[test]
    fn random_or_mutated_messages_never_panic_or_take_much_memory(
        which: Index, noise in vec(any::<u8>(), 0..64), edits in arbitrary::edits(),
    ) {
        static MESSAGES: LazyLock<Vec<(Vec<u8>, Decode)>> = LazyLock::new(messages);
        let (bytes, decode) = which.get(&MESSAGES);
        let _ = (decode(&noise), decode(&arbitrary::edited(bytes, &edits)));
    }
}
