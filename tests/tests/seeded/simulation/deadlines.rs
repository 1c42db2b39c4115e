//! How late things may come on a clean link. A client that is right but slow fails here.

use std::time::Duration;

use tidehost_protocol::{TICK, Tick};
use tidehost_tests::{Verdict, demand};

/// A view is replaced after one frame interval, and the link's delay is rounded up to a tick.
const VIEW_MARGIN_TICKS: Tick = 4;
/// Beyond the two round trips of a join.
const JOIN_MARGIN_TICKS: Tick = 5;

/// Times are in the host's ticks.
pub struct Deadlines {
    /// The longest that the link has had.
    rtt: Duration,
    dialled: Option<Tick>,
}

impl Deadlines {
    pub fn new(rtt: Duration) -> Self {
        Self { rtt, dialled: None }
    }

    pub fn allow(&mut self, rtt: Duration) {
        self.rtt = self.rtt.max(rtt);
    }

    pub fn check_joining(&mut self, now: Tick) -> Verdict {
        let (rtt, waited) = (self.rtt, now - *self.dialled.get_or_insert(now));
        let is_in_time = waited <= ticks(2 * rtt) + JOIN_MARGIN_TICKS;
        demand!(is_in_time, "has no view {waited} ticks after dialling, at {rtt:?}");
        Ok(())
    }

    pub fn check_view(&self, seen: Tick, now: Tick) -> Verdict {
        let (rtt, age) = (self.rtt, now - seen);
        demand!(
            age <= ticks(rtt / 2) + VIEW_MARGIN_TICKS,
            "has a view {age} ticks old, at {rtt:?}"
        );
        Ok(())
    }
}

fn ticks(time: Duration) -> Tick {
    time.div_duration_f64(TICK) as Tick
}
