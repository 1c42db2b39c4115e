//! The host's end: which baselines each client has, and each body encoded once.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use super::body::{self, Baselines};
use super::{Receipt, parts};
use crate::limits::ACK_WINDOW_FRAMES;
use crate::{Tick, TimedEvent, View, codec};

/// Baselines closer together than this show more rounding than motion.
const MIN_BASELINE_GAP_TICKS: Tick = 3;

/// A frame would need more than [`MAX_FRAME_PARTS`](crate::limits::MAX_FRAME_PARTS) datagrams,
/// because its client has acknowledged nothing for too long.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the frame is too large to send")]
pub struct FrameTooLarge;

/// What one session has to tell all its clients: the newest view, and the events that some client
/// may still lack.
#[derive(Default)]
pub struct Broadcast {
    view: Arc<View>,
    events: VecDeque<TimedEvent>,
    /// The bodies of this tick by the ticks of their baselines, as ranges of `bytes`.
    bodies: Vec<((Tick, Tick), Range<usize>)>,
    bytes: Vec<u8>,
    receipt: Vec<u8>,
}

impl Broadcast {
    /// Moves on to a later `view`, with the `events` that led to it.
    pub fn advance(&mut self, view: Arc<View>, events: impl IntoIterator<Item = TimedEvent>) {
        self.view = view;
        self.events.extend(events);
        self.bodies.clear();
        self.bytes.clear();
    }

    /// The newest view.
    pub fn view(&self) -> &Arc<View> {
        &self.view
    }

    /// Lets go of the events up to `tick`, which every client has acknowledged.
    pub fn forget_through(&mut self, tick: Tick) {
        self.events.drain(..self.events_through(tick));
    }

    fn events_through(&self, tick: Tick) -> usize {
        self.events.partition_point(|timed| timed.tick <= tick)
    }

    fn body(&mut self, baselines: Baselines) -> Range<usize> {
        let key = (baselines.older.tick, baselines.base.tick);
        if let Some((_, range)) = self.bodies.iter().find(|(other, _)| *other == key) {
            return range.clone();
        }
        let start = self.bytes.len();
        let events = self.events.range(self.events_through(baselines.base.tick)..);
        body::encode(baselines, &self.view, events, &mut self.bytes);
        self.bodies.push((key, start..self.bytes.len()));
        start..self.bytes.len()
    }
}

/// What the host knows of the views that one client holds.
pub struct FrameSender {
    older: Arc<View>,
    base: Arc<View>,
    unacked: VecDeque<Arc<View>>,
}

impl FrameSender {
    /// For a client whose welcome holds `first_view`.
    pub fn new(first_view: Arc<View>) -> Self {
        Self { older: first_view.clone(), base: first_view, unacked: VecDeque::new() }
    }

    /// The tick of the newest view that the client is known to hold.
    pub fn acked_tick(&self) -> Tick {
        self.base.tick
    }

    /// The tick of the newest view that was sent.
    pub fn sent_tick(&self) -> Tick {
        self.unacked.back().unwrap_or(&self.base).tick
    }

    /// Notes that the client holds the view of `tick`. Any tick but a recent frame's is ignored.
    pub fn acknowledge(&mut self, tick: Tick) {
        let Ok(at) = self.unacked.binary_search_by_key(&tick, |view| view.tick) else { return };
        let acked = self.unacked.drain(..=at).next_back().expect("the range is not empty");
        let previous = std::mem::replace(&mut self.base, acked);
        if tick - previous.tick >= MIN_BASELINE_GAP_TICKS {
            self.older = previous;
        }
    }

    /// Hands `send` the datagrams that bring the client to the broadcast's view, which must be
    /// later than [`Self::sent_tick`].
    pub fn send(
        &mut self,
        broadcast: &mut Broadcast,
        receipt: Receipt,
        send: impl FnMut(Vec<u8>),
    ) -> Result<(), FrameTooLarge> {
        let body = broadcast.body(Baselines { older: &self.older, base: &self.base });
        broadcast.receipt.clear();
        codec::append(&receipt, &mut broadcast.receipt);
        parts::split(broadcast.view.tick, &broadcast.receipt, &broadcast.bytes[body], send)?;

        if self.unacked.len() == ACK_WINDOW_FRAMES {
            self.unacked.pop_front();
        }
        self.unacked.push_back(broadcast.view.clone());
        Ok(())
    }
}
