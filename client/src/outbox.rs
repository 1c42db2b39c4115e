//! Actions that the host has not acknowledged, and when the next input packet is due.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use tidehost_protocol::StampedAction;
use tidehost_protocol::limits::MAX_UNACKED_ACTIONS;

/// A little over that of the host's frames, so that input falls into step with them.
const INTERVAL: Duration = Duration::from_millis(33);
/// A lost dash costs HP, so a new action's second copy does not wait a whole interval.
const SECOND_COPY_AFTER: Duration = Duration::from_millis(10);

pub(crate) struct Outbox {
    unacked: VecDeque<StampedAction>,
    /// How many actions the host has acknowledged, modulo 256.
    acked: u8,
    has_unsent_action: bool,
    pub due: Instant,
}

impl Outbox {
    pub(crate) fn new(now: Instant) -> Self {
        Self { unacked: VecDeque::new(), acked: 0, has_unsent_action: false, due: now }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.unacked.is_empty()
    }

    pub(crate) fn is_full(&self) -> bool {
        self.unacked.len() == MAX_UNACKED_ACTIONS
    }

    pub(crate) fn push(&mut self, action: StampedAction, now: Instant) {
        self.unacked.push_back(action);
        (self.has_unsent_action, self.due) = (true, now);
    }

    pub(crate) fn acknowledge(&mut self, arrived: u8) {
        let newly = usize::from(arrived.wrapping_sub(self.acked));
        if newly <= self.unacked.len() {
            self.unacked.drain(..newly);
            self.acked = arrived;
        }
    }

    /// A packet that is nearly due goes as a frame comes. Each frame then shows one new pose, and
    /// QUIC's acknowledgement needs no packet of its own.
    pub(crate) fn answer_frame(&mut self, now: Instant) {
        if self.unacked.is_empty() && self.due < now + INTERVAL / 2 {
            self.due = now;
        }
    }

    /// The number of the first action of a packet that goes now, and its actions.
    pub(crate) fn send(&mut self, now: Instant) -> (u8, Vec<StampedAction>) {
        let is_first_copy = std::mem::take(&mut self.has_unsent_action);
        self.due = now + if is_first_copy { SECOND_COPY_AFTER } else { INTERVAL };
        (if self.is_empty() { 0 } else { self.acked }, self.unacked.iter().copied().collect())
    }
}
