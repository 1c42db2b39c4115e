//! What travels on the reliable stream after the handshake, in each direction.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::codec::{self, DecodeError, Message, require};
use crate::limits::{MAX_CLIENT_MESSAGE_BYTES, MAX_RELAY_BYTES, MAX_STREAM_MESSAGE_BYTES};
use crate::tactics::{Ask, Dispatch};
use crate::{Change, GameMessage, Name, PackedMap, PlayerId, Rulebook};

/// What a client writes to the stream after its hello. Each arrives once, and in order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ClientMessage {
    /// Bytes of the game's own, such as chat or an emote. The host reads nothing into them, and
    /// passes them to the whole session as a [`Control::Relayed`].
    Relay(Vec<u8>),
    /// A declaration or a question, in a turn-based encounter.
    Tactics(Ask),
    /// A message to the game's script.
    Game(GameMessage),
}

impl Message for ClientMessage {
    const MAX_BYTES: usize = MAX_CLIENT_MESSAGE_BYTES;

    fn check(&self) -> Result<(), DecodeError> {
        match self {
            Self::Relay(payload) => check_relay(payload),
            Self::Tactics(_) => Ok(()),
            Self::Game(message) => message.check(),
        }
    }
}

/// What the host writes to the stream after the welcome.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Control {
    /// Someone joined, or came back.
    #[expect(missing_docs)]
    Named { player: PlayerId, name: Name },
    /// The host changed its tuning or a tide. Every id keeps its meaning, and every land the
    /// obstacles that it has.
    Rules(Arc<Rulebook>),
    /// A player's [`Relay`](ClientMessage::Relay). The sender gets it too.
    #[expect(missing_docs)]
    Relayed { from: PlayerId, payload: Vec<u8> },
    /// News of a turn-based encounter. A world with none never sends it.
    Tactics(Dispatch),
    /// A land's obstacles.
    Map(PackedMap),
    /// What has become of objects and properties since the welcome or the last of these.
    Changes(Vec<Change>),
    /// A message from the game's script.
    Game(GameMessage),
    /// A message that a later host has and this version does not. A client passes over it.
    Unknown,
}

impl Message for Control {
    const MAX_BYTES: usize = MAX_STREAM_MESSAGE_BYTES;

    fn decode(bytes: &[u8]) -> Result<Self, DecodeError> {
        let variant = |mut bytes: &[u8]| codec::take::<u32>(&mut bytes);
        match variant(bytes)? < variant(&Self::Unknown.encode())? {
            true => codec::decode_whole(bytes),
            false => Ok(Self::Unknown),
        }
    }

    fn check(&self) -> Result<(), DecodeError> {
        match self {
            Self::Named { .. } | Self::Unknown => Ok(()),
            Self::Map(map) => map.check(),
            Self::Changes(changes) => changes.iter().try_for_each(Change::check),
            Self::Game(message) => message.check(),
            Self::Rules(rulebook) => rulebook.check(),
            Self::Relayed { payload, .. } => check_relay(payload),
            Self::Tactics(dispatch) => dispatch.check(),
        }
    }
}

fn check_relay(payload: &[u8]) -> Result<(), DecodeError> {
    require(payload.len() <= MAX_RELAY_BYTES, "too many bytes to relay")
}
