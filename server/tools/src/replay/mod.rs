//! What can be done with a recording. It all runs offline: a live host keeps no history.
//!
//! [`export`] decodes every kind of entry but the snapshot and runs no rule, so it is the one to
//! hand hostile bytes to:
//!
//! ```
//! use tidehost::{recording::Reader, replay};
//!
//! let read = |bytes: &[u8]| replay::export(Reader::new(bytes)?, true, std::io::sink());
//! assert!(read(b"anything").is_err());
//! ```

mod attendant;
mod export;
mod heap;
mod picture;
mod reel;
mod report;
mod rerun;
mod words;

pub use attendant::{Attended, attend};
pub use export::export;
pub use heap::RationedHeap;
pub use reel::Reel;
pub use report::{Miss, PlayerReport, Reason, Report, WhatIf, report};
pub use rerun::{Difference, Observer, Outcome, Verdict, rerun, verify};
