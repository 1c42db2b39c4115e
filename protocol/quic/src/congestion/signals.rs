//! What the controller reads from acknowledgements and losses.

use std::time::{Duration, Instant};

/// A round judges the packets that were sent over this time, which is a few frames.
const ROUND_SPAN: Duration = Duration::from_millis(100);
/// A climb is this many rises of the round trip in a row. A new route makes two, one each way.
const CLIMB_STEPS: u32 = 4;
const CLIMB_STEP: Duration = Duration::from_millis(10);
/// Loss is heavy when more than one byte in this many is lost.
const HEAVY_LOSS: u64 = 5;
/// The bytes over which loss is judged. Over fewer, random loss would now and then look heavy.
const LOSS_WINDOW_BYTES: u64 = 64 << 10;

/// One acknowledgement, of any number of packets.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ack {
    pub at: Instant,
    /// When the newest of the packets was sent.
    pub sent: Instant,
    pub bytes: u64,
}

impl Ack {
    /// quinn's own round trip starts as a guess, and is smoothed.
    pub(super) fn rtt(self) -> Duration {
        self.at.saturating_duration_since(self.sent)
    }
}

/// The bytes acknowledged since some time. On a full link they give its speed.
#[derive(Clone, Copy, Debug)]
pub(super) struct Delivered {
    since: Instant,
    bytes: u64,
}

impl Delivered {
    pub(super) fn bytes_per_s(self, now: Instant) -> f64 {
        self.bytes as f64 / (now - self.since).as_secs_f64()
    }
}

/// The time from one decision until its effect has been measured.
#[derive(Clone, Copy, Debug)]
pub(super) struct Round {
    pub delivered: Delivered,
    /// Of the packets sent since it began. Jitter and short stalls hardly move the least.
    pub least_rtt: Duration,
    /// Whether the sender had more than it was allowed to send.
    pub was_limited: bool,
}

impl Round {
    pub(super) fn new(now: Instant) -> Self {
        let delivered = Delivered { since: now, bytes: 0 };
        Self { delivered, least_rtt: Duration::MAX, was_limited: false }
    }

    /// Says whether the round is over.
    pub(super) fn count(&mut self, ack: Ack, is_limited: bool) -> bool {
        self.delivered.bytes += ack.bytes;
        self.was_limited |= is_limited;
        if ack.sent >= self.delivered.since {
            self.least_rtt = self.least_rtt.min(ack.rtt());
        }
        ack.sent >= self.delivered.since + ROUND_SPAN
    }
}

/// A run of acknowledgements of which each took longer than the last. A link that is far too narrow
/// shows in this well before a round is over.
#[derive(Clone, Copy, Debug)]
pub(super) struct Climb {
    pub delivered: Delivered,
    rtt: Duration,
    steps: u32,
}

impl Climb {
    pub(super) fn new(now: Instant, rtt: Duration) -> Self {
        Self { delivered: Delivered { since: now, bytes: 0 }, rtt, steps: 0 }
    }

    /// Says whether the run is long enough to be no accident.
    pub(super) fn count(&mut self, ack: Ack) -> bool {
        if ack.rtt().saturating_sub(self.rtt) < CLIMB_STEP {
            *self = Self::new(ack.at, ack.rtt());
        } else {
            self.delivered.bytes += ack.bytes;
            (self.rtt, self.steps) = (ack.rtt(), self.steps + 1);
        }
        self.steps >= CLIMB_STEPS
    }
}

/// What became of the latest packets, of those sent since some time.
#[derive(Clone, Copy, Debug)]
pub(super) struct Loss {
    since: Instant,
    acked: u64,
    lost: u64,
}

impl Loss {
    /// It starts in credit, so that the first loss does not look heavy.
    pub(super) fn new(since: Instant) -> Self {
        Self { since, acked: LOSS_WINDOW_BYTES / 2, lost: 0 }
    }

    pub(super) fn count(&mut self, sent: Instant, acked: u64, lost: u64) {
        if sent >= self.since {
            (self.acked, self.lost) = (self.acked + acked, self.lost + lost);
        }
        if self.acked + self.lost > LOSS_WINDOW_BYTES {
            (self.acked, self.lost) = (self.acked / 2, self.lost / 2);
        }
    }

    pub(super) fn is_heavy(self) -> bool {
        self.lost * HEAVY_LOSS > self.acked + self.lost
    }
}
