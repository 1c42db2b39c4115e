//! Congestion control for perishable datagrams on a link with random loss.
//!
//! Cubic takes every loss for a full link, and shrinks its window until frames queue behind it. On
//! a link that really is full, it fills the router's queue. This window instead gives way to the
//! signs of a full link: a growing delay, or heavy loss.

use std::any::Any;
use std::sync::Arc;
use std::time::{Duration, Instant};

use quinn::congestion::{Controller, ControllerFactory};
use quinn_proto::RttEstimator;

/// A round trip's worth of a large fight, and most welcomes in one flight. Only a sender that needs
/// more gets more, and then gives way to any loss.
const USUAL_WINDOW_BYTES: u64 = 64 << 10;
/// Two packets: with less, quinn sends none.
const LEAST_WINDOW_BYTES: u64 = 2400;
/// More than jitter adds to the smoothed round trip.
const QUEUEING: Duration = Duration::from_millis(80);
/// A route that has grown longer looks like a queue for up to twice this long.
const EPOCH: Duration = Duration::from_secs(5);
/// Loss is heavy when more than one byte in this many is lost.
const HEAVY_LOSS: u64 = 3;
/// The bytes over which loss is judged.
const LOSS_WINDOW_BYTES: u64 = 32 << 10;

pub(super) struct ShortQueues;

impl ControllerFactory for ShortQueues {
    fn build(self: Arc<Self>, now: Instant, _: u16) -> Box<dyn Controller> {
        Box::new(Window {
            bytes: USUAL_WINDOW_BYTES,
            halved_at: now,
            in_flight: 0,
            has_round_trip: false,
            base: BaseDelay { least: [Duration::MAX; 2], epoch_ends: now + EPOCH },
            // So that the first loss does not look heavy.
            acked: LOSS_WINDOW_BYTES / 2,
            lost: 0,
        })
    }
}

#[derive(Clone)]
struct Window {
    bytes: u64,
    halved_at: Instant,
    in_flight: u64,
    /// Until the first acknowledgement has been read, quinn's round trip is only a guess.
    has_round_trip: bool,
    base: BaseDelay,
    acked: u64,
    lost: u64,
}

impl Window {
    /// At most once a round trip, since packets sent earlier say nothing of the new window.
    fn halve(&mut self, used: u64, now: Instant, sent: Instant) {
        if sent > self.halved_at {
            (self.bytes, self.halved_at) =
                ((self.bytes.min(used) / 2).max(LEAST_WINDOW_BYTES), now);
        }
    }
}

impl Controller for Window {
    fn on_ack(&mut self, now: Instant, sent: Instant, bytes: u64, idle: bool, rtt: &RttEstimator) {
        self.acked += bytes;
        if self.acked + self.lost > LOSS_WINDOW_BYTES {
            (self.acked, self.lost) = (self.acked / 2, self.lost / 2);
        }
        if !self.has_round_trip {
            return;
        }
        let queueing = self.base.excess(rtt.get(), now);
        // A queue that so little cannot have filled is someone else's.
        if queueing > QUEUEING && self.in_flight > LEAST_WINDOW_BYTES {
            self.halve(self.in_flight, now, sent);
        } else if queueing <= QUEUEING && (self.bytes < USUAL_WINDOW_BYTES || !idle) {
            self.bytes += bytes / 4;
        }
    }

    fn on_end_acks(&mut self, _: Instant, in_flight: u64, _: bool, _: Option<u64>) {
        self.in_flight = in_flight;
        self.has_round_trip = true;
    }

    fn on_congestion_event(&mut self, now: Instant, sent: Instant, persistent: bool, lost: u64) {
        self.lost += lost;
        let is_heavy = self.lost * HEAVY_LOSS > self.acked + self.lost;
        if persistent || is_heavy || self.bytes >= 2 * USUAL_WINDOW_BYTES {
            self.halve(self.bytes, now, sent);
        }
    }

    fn on_mtu_update(&mut self, _: u16) {}

    fn window(&self) -> u64 {
        self.bytes
    }

    fn initial_window(&self) -> u64 {
        USUAL_WINDOW_BYTES
    }

    fn clone_box(&self) -> Box<dyn Controller> {
        Box::new(self.clone())
    }

    fn into_any(self: Box<Self>) -> Box<dyn Any> {
        self
    }
}

/// The least round trip of this epoch and the one before: that of an empty queue.
#[derive(Clone)]
struct BaseDelay {
    least: [Duration; 2],
    epoch_ends: Instant,
}

impl BaseDelay {
    /// Learns of a round trip, and says how much of it was spent in queues.
    fn excess(&mut self, round_trip: Duration, now: Instant) -> Duration {
        if now >= self.epoch_ends {
            (self.least, self.epoch_ends) = ([self.least[1], round_trip], now + EPOCH);
        }
        self.least[1] = self.least[1].min(round_trip);
        round_trip - self.least[0].min(self.least[1])
    }
}
