//! Congestion control for a sender with a small, steady rate on a link with random loss.
//!
//! Cubic takes every loss for a full link and shrinks its window until frames queue behind it.
//! A floor under the window prevents that. The floor gives way to the signs of a link that really
//! is full: a growing delay, or heavy loss.

use std::any::Any;
use std::sync::Arc;
use std::time::{Duration, Instant};

use quinn::congestion::{Controller, ControllerFactory, CubicConfig};
use quinn_proto::RttEstimator;

/// A round trip's worth of the largest fights, and most welcomes in one flight.
const FLOOR_BYTES: u64 = 64 << 10;
/// More than jitter adds to the least round trip.
const QUEUEING: Duration = Duration::from_millis(80);
/// The floor gives way when more than one byte in this many is lost.
const HEAVY_LOSS: u64 = 3;
/// The bytes over which loss is judged.
const LOSS_WINDOW_BYTES: u64 = 32 << 10;

pub(super) struct FlooredCubic;

impl ControllerFactory for FlooredCubic {
    fn build(self: Arc<Self>, now: Instant, mtu: u16) -> Box<dyn Controller> {
        let cubic = Arc::new(CubicConfig::default()).build(now, mtu);
        Box::new(Floored { cubic, floor: FLOOR_BYTES, lowered_at: now, acked: 0, lost: 0 })
    }
}

struct Floored {
    cubic: Box<dyn Controller>,
    floor: u64,
    lowered_at: Instant,
    acked: u64,
    lost: u64,
}

impl Floored {
    /// At most once a round trip, since packets sent earlier say nothing of the new floor.
    fn lower(&mut self, now: Instant, sent: Instant) {
        if sent > self.lowered_at {
            (self.floor, self.lowered_at) = (self.floor / 2, now);
        }
    }
}

impl Controller for Floored {
    fn on_ack(&mut self, now: Instant, sent: Instant, bytes: u64, idle: bool, rtt: &RttEstimator) {
        self.cubic.on_ack(now, sent, bytes, idle, rtt);
        self.acked += bytes;
        if self.acked + self.lost > LOSS_WINDOW_BYTES {
            (self.acked, self.lost) = (self.acked / 2, self.lost / 2);
        }
        if rtt.get() > rtt.min() + QUEUEING {
            self.lower(now, sent);
        } else {
            self.floor = (self.floor + bytes / 4).min(FLOOR_BYTES);
        }
    }

    fn on_congestion_event(&mut self, now: Instant, sent: Instant, persistent: bool, lost: u64) {
        self.cubic.on_congestion_event(now, sent, persistent, lost);
        self.lost += lost;
        if persistent || self.lost * HEAVY_LOSS > self.acked + self.lost {
            self.lower(now, sent);
        }
    }

    fn on_mtu_update(&mut self, mtu: u16) {
        self.cubic.on_mtu_update(mtu);
    }

    fn window(&self) -> u64 {
        self.cubic.window().max(self.floor)
    }

    fn initial_window(&self) -> u64 {
        FLOOR_BYTES
    }

    fn clone_box(&self) -> Box<dyn Controller> {
        Box::new(Self { cubic: self.cubic.clone_box(), ..*self })
    }

    fn into_any(self: Box<Self>) -> Box<dyn Any> {
        self
    }
}
