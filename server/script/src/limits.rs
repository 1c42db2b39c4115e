//! The limits that this crate enforces. `scripts/limits.py` puts them in `docs/limits.md`.

use std::time::Duration;

// A running script

/// Steps that a script can take for one event or timer. A step is a call, a return or a round of a loop.
pub const MAX_STEPS: usize = 25_000;
/// Steps in one tick, by all the sessions of a host, after which the rest of their work waits for the next.
pub const STEPS_PER_TICK: usize = 25_000;
/// Orders that a script can give for one event or timer.
pub const MAX_ORDERS: usize = 256;
/// Time in a live host's tick for all its scripts, after which the rest of their work waits for the next.
pub const TIME_PER_TICK: Duration = Duration::from_millis(4);
/// A script's own processor time for one event or timer on a live host. It catches the slow operations that steps do not measure.
pub const WATCHDOG: Duration = Duration::from_millis(10);
/// The same in a scenario or a trial, where a slow machine must not change the result.
pub const OFFLINE_WATCHDOG: Duration = Duration::from_secs(2);
/// The memory that a script holds in one session. Past it, the script stops until `reload`.
pub const MAX_MEMORY_BYTES: usize = 4 << 20;
/// Timers that are set at once.
pub const MAX_TIMERS: usize = 1024;
/// Handlers of one event.
pub const MAX_HANDLERS: usize = 64;
/// Events that can wait for a script. It misses further ones, and that is an error.
pub const MAX_WAITING_EVENTS: usize = 16_384;
/// One player's messages and interactions that can wait for a script. Further ones are dropped.
pub const MAX_WAITING_REQUESTS: usize = 64;
/// Different errors that a session keeps, and that a host logs.
pub const MAX_ERRORS: usize = 16;
/// The characters of one printed line or error message. The rest is cut.
pub const MAX_LINE_CHARS: usize = 400;
/// Lines that a script can print in one second. Further ones are dropped.
pub const MAX_LINES_PER_S: usize = 50;
