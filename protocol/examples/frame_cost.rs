//! Measures the frame codec alone on a synthetic horde:
//! `cargo run --release -p tidehost-protocol --example frame_cost [ENEMIES]`

#[path = "../tests/wire/horde.rs"]
mod horde;

use std::time::{Duration, Instant};

use tidehost_protocol::Tick;
use tidehost_protocol::frame::{Broadcast, FrameReceiver, FrameSender, Receipt};

const FRAMES: usize = 1000;
const FRAME_TICKS: Tick = 3;

fn main() {
    let mut horde = horde::Horde::new(1, 0);
    if let Some(enemies) = std::env::args().nth(1) {
        horde.head_count = enemies.parse().expect("the argument is a count of enemies");
    }
    let (first, _) = horde.step();
    let mut broadcast = Broadcast::default();
    let (mut sender, mut receiver) = (FrameSender::new(first.clone()), FrameReceiver::new(first));
    let (mut bytes, mut encodes, mut decodes) = (0, Vec::new(), Vec::new());

    for _ in 0..FRAMES {
        for _ in 0..FRAME_TICKS {
            let (view, events) = horde.step();
            broadcast.advance(view, events);
        }
        sender.acknowledge(&receiver.acknowledgement());
        broadcast.forget_through(sender.acked_tick());

        let (mut datagrams, start) = (Vec::new(), Instant::now());
        sender
            .send_frame(&mut broadcast, Receipt::default(), |d| datagrams.push(d))
            .expect("it fits");
        encodes.push(start.elapsed());

        let start = Instant::now();
        for datagram in &datagrams {
            receiver.receive(datagram).expect("it is a datagram");
            while receiver.poll().expect("it decodes").is_some() {}
            bytes += datagram.len();
        }
        decodes.push(start.elapsed());
        assert_eq!(receiver.view(), broadcast.view());
    }
    let (bytes, encode, decode) = (bytes / FRAMES, median(encodes), median(decodes));
    println!("{bytes} bytes a frame, encoded in {encode:.1?} and decoded in {decode:.1?}");
}

fn median(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() / 2]
}
