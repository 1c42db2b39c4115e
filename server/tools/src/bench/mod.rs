//! The instruments behind `tidehost bench`: an endless fight, measured at both ends.
//!
//! ```text
//! tidehost bench                         tidehost bench-host, its child
//!   arena -- config file ------------->    started as `serve` starts
//!   bots <-- QUIC on loopback -------->    sessions, each under a probe --> trace
//!   report <-- JSON Lines -------------    meter
//! ```

mod arena;
mod bots;
mod child;
mod conditions;
mod meter;
mod probe;
mod proof;
mod report;
mod trace;

use std::time::{SystemTime, UNIX_EPOCH};

use serde::Serialize;

pub use arena::Arena;
pub use bots::{Bots, Phase};
pub use child::{HostMessage, HostProcess};
pub use meter::{Meter, Stopwatch};
pub use probe::{Plan, attach_probes};
pub use report::BenchReport;
pub use trace::Trace;

/// How large a fight is. Clients and enemies are for each session.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Size {
    pub sessions: usize,
    pub clients: usize,
    pub enemies: usize,
    /// Enemies that stand far from every fight. With any, the clients fight in separate groups.
    pub enemies_elsewhere: usize,
}

impl Size {
    const CLIENTS_PER_GROUP: usize = 4;

    /// Whether each client is sent only the part of a large land that is near it.
    fn is_spread(self) -> bool {
        self.enemies_elsewhere > 0
    }

    /// How many fights there are, out of each other's sight.
    fn groups(self) -> usize {
        if self.is_spread() { self.clients.div_ceil(Self::CLIENTS_PER_GROUP) } else { 1 }
    }
}

/// The one clock that two processes share.
fn wall_clock_us() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_micros() as u64
}
