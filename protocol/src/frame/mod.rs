//! Frames: what changed and what happened since the frame before.
//!
//! Each frame is coded against the one before it, whether or not that has been acknowledged. Its
//! size therefore does not depend on the round trip, and every client with the same [`Interest`]
//! shares one encoding. In return a client must read every frame, so loss is repaired: by parity
//! on a link that has been losing, by sending a part again, and by a keyframe after a long gap.
//! What is urgent for a player also travels in their receipts, which wait for no repair.
//!
//! The host keeps one [`Broadcast`] for a session and one [`FrameSender`] for each client, which
//! keeps one [`FrameReceiver`].
//!
//! ```text
//! who is sent what      broadcast.rs, sender.rs, receiver.rs
//! datagrams             datagram.rs: a part of a frame, parity, or a receipt
//! repair                send_window.rs, receive_window.rs
//! a frame's bytes       delta.rs: table.rs and rows.rs, then events.rs, all through coder.rs
//! ```
//!
//! [`Interest`]: crate::Interest

mod broadcast;
pub(crate) mod coder;
mod datagram;
mod delta;
mod events;
mod receive_window;
mod receiver;
mod rows;
mod send_window;
mod sender;
mod table;

use serde::{Deserialize, Serialize};

pub use broadcast::Broadcast;
pub use receiver::{FrameReceiver, News};
pub use sender::FrameSender;
pub(crate) use table::Row;

use crate::Probe;

/// What the host has heard from one client.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Receipt {
    /// How many actions have arrived on this connection, modulo 256.
    pub actions: u8,
    /// The newest probe, moved on by the time from its arrival to the receipt's tick.
    pub echo: Option<Probe>,
}

/// A client has acknowledged nothing for so long that what it lacks is past a limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the client is too far behind")]
pub struct TooFarBehind;
