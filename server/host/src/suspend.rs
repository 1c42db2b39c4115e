//! Notices a suspend that `Instant` does not show.
//!
//! On Linux and macOS that clock stops while the machine sleeps, but the clients' clocks run on.
//! The wall clock would tell too, but it also jumps when nothing has happened.

use std::time::Duration;

/// Follows how long the machine has slept.
pub(crate) struct SuspendWatch {
    seen: Duration,
    /// The sleep since the machine started. A reading may be too low, and is never too high.
    pub read: Box<dyn Fn() -> Duration + Send>,
}

impl Default for SuspendWatch {
    fn default() -> Self {
        Self { seen: hidden_sleep(), read: Box::new(hidden_sleep) }
    }
}

impl SuspendWatch {
    /// The sleep since the last call.
    pub(crate) fn take(&mut self) -> Duration {
        let slept = (self.read)().saturating_sub(self.seen);
        self.seen += slept;
        slept
    }
}

/// Waits for `time`, of which a suspend uses up no more than a second on any system.
pub(crate) async fn sleep_awake(time: Duration) {
    for _ in 0..time.as_secs() {
        tokio::time::sleep(Duration::from_secs(1)).await;
    }
}

#[cfg(any(target_os = "linux", target_os = "android", target_vendor = "apple"))]
#[expect(unsafe_code, reason = "the standard library has no clock that counts a suspend")]
fn hidden_sleep() -> Duration {
    #[cfg(not(target_vendor = "apple"))]
    use libc::{CLOCK_BOOTTIME as RUNS_ON, CLOCK_MONOTONIC as STOPS};
    #[cfg(target_vendor = "apple")]
    use libc::{CLOCK_MONOTONIC_RAW as RUNS_ON, CLOCK_UPTIME_RAW as STOPS};

    // In this order, a pause between the two readings can only make the result too low.
    let [whole, awake] = [RUNS_ON, STOPS].map(|clock| {
        // SAFETY: a timespec is plain integers, and the call writes only to it.
        let time = unsafe {
            let mut time: libc::timespec = std::mem::zeroed();
            libc::clock_gettime(clock, &raw mut time);
            time
        };
        Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
    });
    whole.saturating_sub(awake)
}

/// Windows' `Instant` counts a suspend, which then shows as a late tick.
#[cfg(not(any(target_os = "linux", target_os = "android", target_vendor = "apple")))]
fn hidden_sleep() -> Duration {
    Duration::ZERO
}
