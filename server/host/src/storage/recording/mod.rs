//! Recordings: what went into each tick of a session, and what a spectator saw of it.
//!
//! ```text
//! sim thread: a Tap in each session --blocks, bounded queue--> one writer thread --> files
//! ```
//!
//! A [`Reader`] gives the entries back, and the replay tools work on those.
//! `docs/recordings.md` has the format.

mod folder;
mod format;
mod reader;
mod recorder;
mod tap;
mod tape;
#[cfg(test)]
mod tests;
mod writer;

pub use format::{FORMAT_VERSION, Header, Kind};
pub use format::{inputs, pulse, whole};
pub use reader::{ReadError, Reader};
pub use recorder::Recorder;
pub(crate) use tap::Tap;
