//! Getting friends in: WebTransport, the page, and `host`, `play` and `doctor`.

mod agones;
mod backend;
mod browser;
mod certificates;
mod doctor;
mod embedded;
mod events;
mod guests;
mod host;
mod mock_sidecar;
mod operating;
mod own_page;
mod owner;
mod page;
#[allow(dead_code, reason = "the tests of the other commands use the rest")]
#[path = "../cli/process.rs"]
mod process;
mod recorded;
mod support;
mod webtransport;
