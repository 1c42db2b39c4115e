//! The part of a frame that all clients on the same baselines share.

use super::coder::{Decoder, Encoder};
use super::table::{self, Ages};
use crate::codec::{self, DecodeError};
use crate::{Event, Tick, TimedEvent, View};

/// The two acknowledged views that a frame is coded against. Together they show how each body was
/// moving, so no velocity has to be sent.
#[derive(Clone, Copy)]
pub(super) struct Baselines<'a> {
    pub older: &'a View,
    pub base: &'a View,
}

impl Baselines<'_> {
    fn ages(self, now: Tick) -> Ages {
        Ages::new(now, self.base.tick, self.older.tick)
    }
}

pub(super) fn encode<'a>(
    baselines @ Baselines { older, base }: Baselines,
    view: &View,
    events: impl ExactSizeIterator<Item = &'a TimedEvent>,
    bytes: &mut Vec<u8>,
) {
    codec::append(&(view.tick - base.tick, base.tick - older.tick, events.len()), bytes);
    for timed in events {
        codec::append(&(view.tick - timed.tick, &timed.event), bytes);
    }
    let (mut encoder, ages) = (Encoder::new(bytes), baselines.ages(view.tick));
    table::encode(&mut encoder, ages, [older, base, view].map(|view| &view.players[..]));
    table::encode(&mut encoder, ages, [older, base, view].map(|view| &view.enemies[..]));
    table::encode(&mut encoder, ages, [older, base, view].map(|view| &view.bolts[..]));
    table::encode(&mut encoder, ages, [older, base, view].map(|view| &view.nodes[..]));
    table::encode(&mut encoder, ages, [older, base, view].map(|view| &view.stocks[..]));
    encoder.finish();
}

/// The byte-aligned front of a body.
pub(super) struct Front {
    pub older_tick: Tick,
    pub base_tick: Tick,
    pub events: Vec<TimedEvent>,
}

/// Reads up to the state, and leaves that in `bytes`.
pub(super) fn decode_front(tick: Tick, bytes: &mut &[u8]) -> Result<Front, DecodeError> {
    let before = |tick: Tick, age| tick.checked_sub(age).ok_or(DecodeError::Invalid("a bad age"));
    let (base_age, older_age, events): (Tick, Tick, Vec<(Tick, Event)>) = codec::take(bytes)?;
    let base_tick = before(tick, base_age)?;
    let timed = |(age, event)| Ok(TimedEvent { tick: before(tick, age)?, event });
    Ok(Front {
        older_tick: before(base_tick, older_age)?,
        base_tick,
        events: events.into_iter().map(timed).collect::<Result<_, _>>()?,
    })
}

pub(super) fn decode_state(
    baselines @ Baselines { older, base }: Baselines,
    tick: Tick,
    bytes: &[u8],
) -> Result<View, DecodeError> {
    let (mut decoder, ages) = (Decoder::new(bytes), baselines.ages(tick));
    let view = View {
        tick,
        players: table::decode(&mut decoder, ages, &older.players, &base.players),
        enemies: table::decode(&mut decoder, ages, &older.enemies, &base.enemies),
        bolts: table::decode(&mut decoder, ages, &older.bolts, &base.bolts),
        nodes: table::decode(&mut decoder, ages, &older.nodes, &base.nodes),
        stocks: table::decode(&mut decoder, ages, &older.stocks, &base.stocks),
    };
    decoder.finish().map(|()| view)
}
