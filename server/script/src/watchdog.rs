//! Times one call into a script, for what steps do not measure: comparing two huge strings, say.

use std::time::{Duration, Instant};

use cpu_time::ThreadTime;

/// Reading the processor clock is a system call, which shorter calls are spared.
const UNWATCHED: Duration = Duration::from_millis(1);

pub(crate) struct Watchdog {
    started: Instant,
    allowance: Duration,
    /// The processor clock, once the call has outlasted [`UNWATCHED`].
    processor_start: Option<Duration>,
}

impl Watchdog {
    pub(crate) fn start(allowance: Duration) -> Self {
        Self { started: Instant::now(), allowance, processor_start: None }
    }

    /// Leaves out time that the host's own work took, since that is paid for in steps.
    pub(crate) fn excuse(&mut self, time: Duration) {
        self.allowance += time;
    }

    /// Both clocks have to agree. A busy machine runs up the wall clock, and on Windows the
    /// processor clock jumps by 16 ms.
    pub(crate) fn is_overdue(&mut self) -> bool {
        let elapsed = self.started.elapsed();
        let processor_time = || ThreadTime::try_now().ok().map(|time| time.as_duration());
        let Some(start) = self.processor_start else {
            self.processor_start = (elapsed > UNWATCHED).then(processor_time).flatten();
            return false;
        };
        elapsed > self.allowance
            && processor_time().is_some_and(|now| now + UNWATCHED > start + self.allowance)
    }
}
