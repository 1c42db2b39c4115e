//! What a client writes to the stream after its hello.

use serde::{Deserialize, Serialize};

use crate::codec::{DecodeError, Message, require};
use crate::limits::{MAX_CLIENT_MESSAGE_BYTES, MAX_RELAY_BYTES};
use crate::tactics::Ask;

/// What a client writes to the stream after its hello. Each arrives once, and in order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ClientMessage {
    /// Bytes of the game's own, such as chat or an emote. The host reads nothing into them, and
    /// passes them to the whole session as a [`Control::Relayed`](crate::Control::Relayed).
    Relay(Vec<u8>),
    /// A declaration or a question, in a turn-based encounter.
    Tactics(Ask),
}

impl Message for ClientMessage {
    const MAX_BYTES: usize = MAX_CLIENT_MESSAGE_BYTES;

    fn check(&self) -> Result<(), DecodeError> {
        match self {
            Self::Relay(payload) => check_relay(payload),
            Self::Tactics(_) => Ok(()),
        }
    }
}

pub(crate) fn check_relay(payload: &[u8]) -> Result<(), DecodeError> {
    require(payload.len() <= MAX_RELAY_BYTES, "too many bytes to relay")
}
