//! Frames: what changed and what happened since the view that a client last acknowledged.
//!
//! A frame needs no earlier frame but those that the client has acknowledged, so a lost one is
//! never sent again: the next one covers it. The host keeps one [`Broadcast`] for a session and one
//! [`FrameSender`] for each client, which keeps one [`FrameReceiver`].
//!
//! ```text
//! datagram = tick, part number, a slice of the frame      parts.rs
//! frame    = receipt (this client's), body (shared)       sender.rs, receiver.rs
//! body     = baselines, events, state                     body.rs
//! state    = one delta for each table of the view         table.rs, rows.rs, coder.rs
//! ```

mod body;
mod coder;
mod parts;
mod receiver;
mod rows;
mod sender;
mod table;

use serde::{Deserialize, Serialize};

pub use receiver::{FrameReceiver, News};
pub use sender::{Broadcast, FrameSender, FrameTooLarge};
pub(crate) use table::Row;

use crate::Probe;

/// The part of a frame that is for one client alone: what the host has heard from it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Receipt {
    /// How many actions have arrived on this connection, modulo 256.
    pub actions: u8,
    /// The newest probe, moved on by the time from its arrival to this frame's tick.
    pub echo: Option<Probe>,
}
