//! Recordings: what went into each tick of a session, and what a spectator saw of it.
//!
//! ```text
//! sim thread: SessionRecorder -> Encoder --blocks, bounded queue--> one Writer thread --> files
//! a tool:     file -> Reader --entries--> Decoder -> values of this build's types
//! ```
//!
//! Nothing here uses the wire's messages or its frames, so they can change freely.
//! `docs/storage.md` has the format.

mod arithmetic;
mod decoder;
mod encoder;
mod folder;
mod format;
mod frames;
mod reader;
mod recorder;
mod schema;
mod session;
#[cfg(test)]
mod tests;
mod v1;
mod writer;

pub use decoder::{Decoder, Seen};
pub(crate) use folder::with_room;
pub use format::{FORMAT_VERSION, Header, Kind};
pub use reader::{ReadError, Reader};
pub use recorder::Recorder;
pub use schema::Schema;
pub(crate) use session::SessionRecorder;
