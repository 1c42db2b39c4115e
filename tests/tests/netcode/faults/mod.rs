//! Faults that hosts of other games have met. `docs/reliability.md` says what each should come to.

mod bad_clients;
mod bad_links;
mod counters;
mod log;
mod names;
mod panics;
pub mod raw;
mod strangers;
mod suspend;
