//! Congestion control for perishable datagrams, and for the one download that comes before them.
//!
//! Cubic takes every loss for a full link, so random loss shrinks its window until frames wait
//! behind it. On a link that really is full, it fills the router's queue. This controller gives
//! way to the signs of a full link instead: a queue, or heavy loss.
//!
//! A longer route and someone else's download look like a queue too, and sending less cures
//! neither. So a sender that may be the cause tests it, by halving what it has in flight for one
//! round. If the delay falls, the queue was its own, and the window becomes what the link was seen
//! to carry. If not, the delay is the path's, and the window goes back to what it was.
//!
//! quinn paces at 1.25 windows a round trip, in bursts of ten packets or more. A window well above
//! a game's needs therefore also keeps the pacer from delaying its frames.

#[cfg(feature = "online")]
mod iroh;
mod signals;

use std::any::Any;
use std::sync::Arc;
use std::time::{Duration, Instant};

use quinn_proto::RttEstimator;
use quinn_proto::congestion::{Controller, ControllerFactory};

use signals::{Ack, Climb, Loss, Round};

/// A round trip's worth of a large fight, and most welcomes in one flight. Only a sender that fills
/// the window gets more.
const USUAL_WINDOW_BYTES: u64 = 64 << 10;
/// Two packets in flight, since quinn keeps room for one more.
const LEAST_WINDOW_BYTES: u64 = 3400;
/// A delay that counts as a queue: more than jitter and delayed acknowledgements add.
const QUEUEING: Duration = Duration::from_millis(80);
/// The queue that a sender on a full link aims for, so that the link never idles.
const TARGET_QUEUE: Duration = Duration::from_millis(40);
/// Under this delay the link has room to spare.
const EMPTY_QUEUE: Duration = Duration::from_millis(20);
/// A stream as small as a party's is not blamed for a rising delay, as long as it all gets through.
const HARMLESS_BYTES_PER_S: f64 = 8000.0;

pub(super) struct ShortQueues;

impl ControllerFactory for ShortQueues {
    fn build(self: Arc<Self>, now: Instant, _: u16) -> Box<dyn Controller> {
        Box::new(Window::new(now))
    }
}

#[derive(Clone, Debug)]
struct Window {
    bytes: u64,
    /// The round trip with no queue of our own.
    base_rtt: Duration,
    /// A round trip that was lately reached without our doing, and so needs no test.
    tolerated_rtt: Duration,
    was_queueing: bool,
    /// A shallow buffer overflows before it shows as delay, so growth is slow near where it did.
    cautious_below: u64,
    test: Option<Test>,
    round: Round,
    climb: Climb,
    loss: Loss,
    /// The one that quinn is telling of, a packet at a time.
    ack: Option<Ack>,
}

/// How things stood before the window was cut to see whose queue it is.
#[derive(Clone, Copy, Debug)]
struct Test {
    window: u64,
    rtt: Duration,
    bytes_per_s: f64,
}

impl Window {
    fn new(now: Instant) -> Self {
        Self {
            bytes: USUAL_WINDOW_BYTES,
            base_rtt: Duration::MAX,
            tolerated_rtt: Duration::ZERO,
            was_queueing: false,
            cautious_below: 0,
            test: None,
            round: Round::new(now),
            climb: Climb::new(now, Duration::MAX),
            loss: Loss::new(now),
            ack: None,
        }
    }

    fn count_acked(&mut self, at: Instant, sent: Instant, bytes: u64) {
        let ack = self.ack.get_or_insert(Ack { at, sent, bytes: 0 });
        (ack.sent, ack.bytes) = (ack.sent.max(sent), ack.bytes + bytes);
        self.loss.count(sent, bytes, 0);
    }

    /// The window doubles in a round trip while the link has room, and otherwise gains an eighth.
    fn grow(&mut self, acked: u64, rtt: Duration, is_limited: bool) {
        let queue = rtt.saturating_sub(self.base_rtt);
        let is_wanted = is_limited || self.bytes < USUAL_WINDOW_BYTES;
        if is_wanted && queue <= QUEUEING && self.test.is_none() {
            let has_room = queue < EMPTY_QUEUE && self.bytes >= self.cautious_below;
            self.bytes += if has_room { acked } else { acked / 8 };
        }
    }

    fn end_round(&mut self, last: Ack) {
        let Round { delivered, least_rtt: rtt, was_limited } =
            std::mem::replace(&mut self.round, Round::new(last.at));
        let (now, bytes_per_s) = (last.at, delivered.bytes_per_s(last.at));
        let is_queueing = rtt > self.base_rtt + QUEUEING;
        let was_queueing = std::mem::replace(&mut self.was_queueing, is_queueing);
        // A new route adds its delay at once. A link that is too narrow keeps adding to it.
        let is_rising = was_queueing
            && rtt > self.tolerated_rtt + TARGET_QUEUE
            && bytes_per_s > HARMLESS_BYTES_PER_S;

        if let Some(test) = self.test.take() {
            self.end_test(test, rtt, now);
        } else if is_queueing && (was_limited || is_rising || self.loss.is_heavy()) {
            self.start_test(rtt, bytes_per_s, now);
        } else if self.loss.is_heavy() {
            self.cut(bytes_per_s, rtt, now);
            self.cautious_below = 2 * self.bytes;
        } else if !is_queueing {
            self.tolerated_rtt -= self.tolerated_rtt / 32;
        } else if !was_queueing {
            // The least may be of a packet that went by the old route and came back by the new.
            self.tolerated_rtt = self.tolerated_rtt.max(last.rtt());
        }
    }

    fn start_test(&mut self, rtt: Duration, bytes_per_s: f64, now: Instant) {
        self.test = Some(Test { window: self.bytes, rtt, bytes_per_s });
        // On a long path, less than a half is enough to empty the queue.
        let kept = (rtt / 2).max(self.base_rtt.saturating_sub(TARGET_QUEUE));
        self.cut(bytes_per_s, kept, now);
    }

    fn end_test(&mut self, before: Test, rtt: Duration, now: Instant) {
        let is_own_queue = rtt + TARGET_QUEUE.min(before.rtt / 4) < before.rtt;
        self.bytes = before.window;
        if is_own_queue {
            self.tolerated_rtt = Duration::ZERO;
            // Another sender may have given way just then, so it goes no lower than the test did.
            let kept = (before.rtt / 2).max(self.base_rtt + TARGET_QUEUE);
            self.cut(before.bytes_per_s, kept, now);
        } else {
            (self.base_rtt, self.tolerated_rtt, self.was_queueing) = (rtt, rtt, false);
        }
    }

    /// Lowers the window to what the link carries in `time`, and starts to measure afresh.
    fn cut(&mut self, bytes_per_s: f64, time: Duration, now: Instant) {
        let carried = (bytes_per_s * time.as_secs_f64()) as u64;
        self.bytes = self.bytes.min(carried).max(LEAST_WINDOW_BYTES);
        (self.round, self.loss) = (Round::new(now), Loss::new(now));
    }
}

impl Controller for Window {
    fn on_ack(&mut self, at: Instant, sent: Instant, bytes: u64, _: bool, _: &RttEstimator) {
        self.count_acked(at, sent, bytes);
    }

    fn on_end_acks(&mut self, now: Instant, _: u64, app_limited: bool, _: Option<u64>) {
        let Some(ack) = self.ack.take() else { return };
        let rtt = ack.rtt();
        self.base_rtt = self.base_rtt.min(rtt);
        self.grow(ack.bytes, rtt, !app_limited);

        // Jitter alone can climb a little way.
        let is_high = rtt > (self.base_rtt + QUEUEING + TARGET_QUEUE).max(self.tolerated_rtt);
        let is_climbing = self.climb.count(ack) && is_high && self.test.is_none();
        let bytes_per_s = self.climb.delivered.bytes_per_s(now);
        if is_climbing && bytes_per_s > HARMLESS_BYTES_PER_S {
            self.start_test(rtt, bytes_per_s, now);
        } else if self.round.count(ack, !app_limited) {
            self.end_round(ack);
        }
    }

    fn on_congestion_event(&mut self, _: Instant, sent: Instant, _: bool, lost: u64) {
        self.loss.count(sent, 0, lost);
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
