//! A rate with a burst, which both ends keep to.

use std::time::{Duration, Instant};

use crate::limits::{MAX_CLIENT_MESSAGE_BURST, MAX_CLIENT_MESSAGES_PER_S};

/// So many units a second, after a burst. It is handed the time.
#[derive(Clone, Copy, Debug)]
pub struct Pace {
    time_per_unit: Duration,
    burst: Duration,
    /// When all that was spent would have been over, had it come at the rate.
    paid_until: Option<Instant>,
}

impl Pace {
    /// With its whole burst to spend.
    pub fn new(per_s: u32, burst: u32) -> Self {
        let time_per_unit = Duration::from_secs(1) / per_s;
        Self { time_per_unit, burst: time_per_unit * burst, paid_until: None }
    }

    /// That of one client's [`ClientMessage`](crate::ClientMessage)s.
    pub fn of_client_messages() -> Self {
        Self::new(MAX_CLIENT_MESSAGES_PER_S, MAX_CLIENT_MESSAGE_BURST)
    }

    /// Spends `units` if they are there, or says how long it is until they are.
    pub fn spend(&mut self, units: u32, now: Instant) -> Result<(), Duration> {
        let paid_until = self.paid_until.unwrap_or(now).max(now) + self.time_per_unit * units;
        let wait = (paid_until - now).saturating_sub(self.burst);
        if !wait.is_zero() {
            return Err(wait);
        }
        self.paid_until = Some(paid_until);
        Ok(())
    }
}
