//! The migration from format 1. Nothing here may change with the wire or the sim.
//!
//! Format 1 has the entries of format 2, with two differences. It holds no schema, so
//! `schema.json` describes the types of the release that wrote it. And its frames are datagrams of
//! wire version 1, each coded against two earlier views, with a plain view as the keyframe.

mod view;

use tidehost_protocol::{DecodeError, Event, Tick, TimedEvent, View, stored};

use super::schema::{Adapter, Schema};

const BAD_FRAME: DecodeError = DecodeError::Invalid("a frame is cut short, or holds a bad value");

pub(super) fn schema() -> Schema {
    serde_json::from_str(include_str!("schema.json")).expect("the tests read it")
}

/// Reads the frames from one keyframe to the next. None was lost or reordered.
pub(super) struct Frames {
    /// The baselines that a later frame can use, oldest first. It is never empty.
    views: Vec<view::View>,
    /// The datagrams so far of a frame that has several, less their headers.
    partial: Vec<u8>,
}

impl Frames {
    /// `view` is the stored bytes of a keyframe, or of the view in a welcome.
    pub(super) fn new(mut view: &[u8]) -> Result<Self, DecodeError> {
        Ok(Self { views: vec![stored::take(&mut view)?], partial: Vec::new() })
    }

    /// A welcome ends with its view.
    pub(super) fn from_welcome(schema: &Schema, welcome: &[u8]) -> Result<Self, DecodeError> {
        Self::new(schema.welcome.field("view", welcome)?)
    }

    /// Takes one datagram, and gives its frame once that is whole.
    pub(super) fn receive(
        &mut self,
        datagram: &[u8],
        views: &Adapter<View>,
        events: &Adapter<Vec<(Tick, Event)>>,
    ) -> Result<Option<(View, Vec<TimedEvent>)>, DecodeError> {
        let (low_bits, is_last, slice) = match *datagram {
            [low, high, 1, ref slice @ ..] => ([low, high], true, slice),
            [low, high, count, index, ref slice @ ..] if index < count => {
                ([low, high], index + 1 == count, slice)
            }
            _ => return Err(BAD_FRAME),
        };
        self.partial.extend(slice);
        if !is_last {
            return if self.partial.len() < 1 << 20 { Ok(None) } else { Err(BAD_FRAME) };
        }
        let newest = self.views.last().map_or(0, |view| view.tick);
        let ahead = u16::from_le_bytes(low_bits).wrapping_sub(newest as u16);
        let tick = newest.checked_add(ahead.into()).ok_or(BAD_FRAME)?;
        let before = |tick: Tick, age| tick.checked_sub(age).ok_or(BAD_FRAME);

        // It begins with a receipt, which for a spectator is empty.
        let frame = std::mem::take(&mut self.partial);
        let mut bytes = frame.strip_prefix(&[0, 0]).ok_or(BAD_FRAME)?;
        let (base_age, older_age) = stored::take(&mut bytes)?;
        let timed = |(age, event)| Ok(TimedEvent { tick: before(tick, age)?, event });
        let events = events.take(&mut bytes)?.into_iter().map(timed).collect::<Result<_, _>>()?;

        let base_tick = before(tick, base_age)?;
        let older_tick = before(base_tick, older_age)?;
        let held = |tick| self.views.iter().find(|view| view.tick == tick).ok_or(BAD_FRAME);
        let view =
            view::decode(held(older_tick)?, held(base_tick)?, tick, bytes).ok_or(BAD_FRAME)?;
        let mut plain = Vec::new();
        stored::append(&view, &mut plain);
        // The next frame's older baseline is one of these two.
        self.views.retain(|view| view.tick == older_tick || view.tick == base_tick);
        self.views.dedup_by_key(|view| view.tick);
        self.views.push(view);
        Ok(Some((views.whole(&plain)?, events)))
    }
}
