//! What can be done with a recording. It all runs offline: a live host keeps no history.
//!
//! [`export`] decodes every kind of entry but the snapshot and runs no rule, so it is the one to
//! hand hostile bytes to:
//!
//! ```
//! use tidehost_host::storage::recording::Reader;
//! use tidehost_tools::replay;
//!
//! let read = |bytes: &[u8]| replay::export(Reader::new(bytes)?, true, std::io::sink());
//! assert!(read(b"anything").is_err());
//! ```

mod export;
mod report;
mod rerun;
mod review;
mod viewer;
mod watchdog;

pub use export::export;
pub use report::{FairnessReport, Miss, PlayerReport, Reason, TurnBased, WhatIf, report};
pub use rerun::{Difference, Observer, Outcome, Verdict, rerun, verify};
pub use review::Review;
pub use viewer::Viewer;
pub use watchdog::{Heartbeat, LimitedAllocator, with_watchdog};
