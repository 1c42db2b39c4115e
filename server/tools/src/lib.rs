//! What tests, measures and replays a host. A running host needs none of it.

#![expect(missing_docs, reason = "only the `tidehost` command and the tests call it")]

pub mod bench;
pub mod bots;
mod bridge;
pub mod limits;
pub mod link;
pub mod remote_page;
pub mod replay;
pub mod scenario;
