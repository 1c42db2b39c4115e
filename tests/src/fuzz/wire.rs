//! Any bytes from a client to the host's decoders, and any from a host to a running client.

use std::fmt::Debug;
use std::hint::black_box;
use std::sync::LazyLock;
use std::time::Instant;

use serde_json::Value;
use tidehost_client::Client;
use tidehost_protocol::{
    Angle, ClientMessage, Control, DecodeError, Hello, InputPacket, Message, TICK, Welcome,
    prefixed_length,
};

use super::input::FuzzInput;

/// The kinds of record in a downstream input. Any other byte lets the player act.
const WELCOME: u8 = 0;
const CONTROL: u8 = 1;
const DATAGRAM: u8 = 2;
const KINDS: u8 = 4;

pub(super) fn goldens(section: &str) -> &'static [Value] {
    static GOLDENS: LazyLock<Value> = LazyLock::new(|| {
        serde_json::from_str(include_str!("../../../protocol/goldens.json")).expect("it is JSON")
    });
    GOLDENS[section].as_array().expect(section)
}

/// Lines of hex, each of which may end in a `#` note.
fn hex(lines: &Value) -> Vec<u8> {
    let lines = lines.as_array().into_iter().flatten().filter_map(Value::as_str);
    let pairs = lines.flat_map(|line| line.split_whitespace().take_while(|&word| word != "#"));
    pairs.map(|pair| u8::from_str_radix(pair, 16).expect("a byte in hex")).collect()
}

fn messages(section: &str) -> impl Iterator<Item = Vec<u8>> {
    goldens(section).iter().map(|case| hex(&case["bytes"]))
}

/// Whatever decodes must encode to something that decodes the same.
fn decode<M: Message + PartialEq + Debug>(bytes: &[u8]) -> Result<M, DecodeError> {
    if let Some(Ok(length)) = bytes.first_chunk().copied().map(prefixed_length::<M>) {
        assert!(length <= M::MAX_BYTES);
    }
    let message = M::decode(bytes)?;
    assert_eq!(M::decode(&message.encode()).as_ref(), Ok(&message));
    Ok(message)
}

pub(super) fn upstream(bytes: &[u8]) -> bool {
    decode::<Hello>(bytes).is_ok()
        | decode::<ClientMessage>(bytes).is_ok()
        | decode::<InputPacket>(bytes).is_ok()
}

pub(super) fn upstream_seeds() -> Vec<Vec<u8>> {
    ["hellos", "client_messages", "tactics_asks", "inputs"].into_iter().flat_map(messages).collect()
}

/// The client starts from the golden welcome, so frames have a baseline to be read against.
pub(super) fn downstream(bytes: &[u8]) -> bool {
    static FIRST: LazyLock<Welcome> = LazyLock::new(|| {
        decode(&messages("welcomes").next().expect("a welcome")).expect("it is valid")
    });
    let (mut input, mut now) = (FuzzInput(bytes), Instant::now());
    let mut client = Client::new(FIRST.clone(), now).expect("it is a player's");
    while !input.is_over() {
        let (choice, chunk) = (input.byte(), input.chunk());
        now += TICK * u32::from(choice / KINDS);
        let read = match choice % KINDS {
            WELCOME => decode(chunk).and_then(|welcome| client.rejoin(welcome, now)),
            CONTROL => decode::<Control>(chunk).and_then(|control| client.receive_control(control)),
            DATAGRAM => client.receive_datagram(chunk, now),
            _ => {
                act(&mut client, FuzzInput(chunk));
                Ok(())
            }
        };
        // A game goes on drawing until it notices that the connection has ended.
        client.update(now);
        draw(&mut client);
        if read.is_err() {
            return false;
        }
    }
    true
}

fn act(client: &mut Client, mut input: FuzzInput) {
    let direction = Angle(u16::from_le_bytes(input.bytes())).unit();
    client.walk(direction);
    match input.byte() % 3 {
        0 => client.dash(direction),
        1 => client.strike(direction).is_some(),
        _ => client.revive(client.id()),
    };
}

fn draw(client: &mut Client) {
    let others = client.allies().map(|ally| ally.pos).chain(client.enemies().map(|e| e.pos));
    for pos in others.chain(client.bolts().map(|bolt| bolt.pos)).chain([client.me().pos]) {
        assert!(pos.length().is_finite());
    }
    while black_box(client.poll_event()).is_some() {}
    while black_box(client.poll_relayed()).is_some() {}
    while black_box(client.poll_dispatch()).is_some() {}
    black_box(client.board());
    decode::<InputPacket>(&client.input().encode()).expect("the host can read the client's input");
}

pub(super) fn downstream_seeds() -> Vec<Vec<u8>> {
    let acts = (0..3).flat_map(|action| FuzzInput::record(30 * KINDS - 1, &[0, 64, action]));
    let welcomes = messages("welcomes").map(|bytes| FuzzInput::record(WELCOME, &bytes));
    let controls = messages("controls")
        .chain(messages("maps"))
        .chain(messages("tactics_dispatches"))
        .map(|bytes| FuzzInput::record(CONTROL, &bytes));
    // Each frame needs those before it.
    let frames = goldens("frames").iter().scan(Vec::new(), |so_far, frame| {
        let datagrams = frame["datagrams"].as_array()?.iter();
        so_far.extend(datagrams.flat_map(|lines| FuzzInput::record(DATAGRAM, &hex(lines))));
        Some(so_far.clone())
    });
    let seeds = welcomes.chain(controls).chain(frames);
    seeds.map(|seed| seed.into_iter().chain(acts.clone()).collect()).collect()
}
