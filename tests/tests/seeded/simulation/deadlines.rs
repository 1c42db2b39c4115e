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
    latest_rtt: Duration,
    /// How often the route has grown longer.
    rises: u32,
    dialled: Option<Tick>,
}

impl Deadlines {
    pub fn new(rtt: Duration) -> Self {
        Self { rtt, latest_rtt: rtt, rises: 0, dialled: None }
    }

    pub fn allow(&mut self, rtt: Duration) {
        self.rises += u32::from(rtt > self.latest_rtt);
        (self.rtt, self.latest_rtt) = (self.rtt.max(rtt), rtt);
    }

    pub fn check_joining(&mut self, now: Tick) -> Verdict {
        let (rtt, waited) = (self.rtt, now - *self.dialled.get_or_insert(now));
        let is_in_time = waited <= ticks(2 * rtt) + JOIN_MARGIN_TICKS;
        demand!(is_in_time, "has no view {waited} ticks after dialling, at {rtt:?}");
        Ok(())
    }

    pub fn check_view(&self, seen: Tick, now: Tick) -> Verdict {
        let (rtt, age) = (self.rtt, now - seen);
        // A second rise looks like a growing queue, and the sender holds back for a round to see.
        let test = if self.rises > 1 { rtt } else { Duration::ZERO };
        demand!(
            age <= ticks(rtt / 2 + test) + VIEW_MARGIN_TICKS,
            "has a view {age} ticks old, at {rtt:?}"
        );
        Ok(())
    }
}

fn ticks(time: Duration) -> Tick {
    time.div_duration_f64(TICK) as Tick
}
