//! The host's time: whole ticks of 10 ms.

use std::time::Duration;

use serde::{Deserialize, Serialize};

/// An instant of session time, or a length of it. At 64 bits it never wraps: a frame
/// carries only the low bits, and its reader restores the rest.
pub type Tick = u64;

/// The fixed rate of the simulation.
pub const TICKS_PER_S: Tick = 100;
/// The length of a tick in milliseconds.
pub const TICK_MS: u64 = 1000 / TICKS_PER_S;
/// The length of a tick.
pub const TICK: Duration = Duration::from_millis(TICK_MS);

/// The ticks from `start` up to, but not including, `end`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    /// The first tick inside.
    pub start: Tick,
    /// The first tick outside.
    pub end: Tick,
}

impl Span {
    /// The span of `ticks` ticks from `start`.
    pub fn new(start: Tick, ticks: Tick) -> Self {
        Self { start, end: start.saturating_add(ticks) }
    }

    /// Whether `tick` is inside.
    pub fn contains(self, tick: Tick) -> bool {
        self.start <= tick && tick < self.end
    }

    /// The number of ticks inside.
    pub fn ticks(self) -> Tick {
        self.end.saturating_sub(self.start)
    }

    /// The number of ticks inside both.
    pub fn overlap(self, other: Self) -> Tick {
        self.end.min(other.end).saturating_sub(self.start.max(other.start))
    }
}
