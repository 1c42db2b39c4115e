//! Messages on the reliable stream: those that the game sends, and those relayed to it.

use std::collections::VecDeque;

use tidehost_protocol::limits::{
    MAX_CLIENT_MESSAGE_BURST, MAX_CLIENT_MESSAGES_PER_S, MAX_UNREAD_RELAYS,
};
use tidehost_protocol::{ClientMessage, DecodeError, GameMessage, Message, Pace, PlayerId};

use crate::Client;
use crate::recent::Recent;

/// What a player, perhaps this one, had the host pass to the whole session.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Relayed {
    /// The sender, whom the host vouches for.
    pub from: PlayerId,
    /// The sender's bytes, which nobody has checked.
    pub payload: Vec<u8>,
}

/// Why a message was not taken.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each variant's message says it")]
pub enum SendError {
    #[error(transparent)]
    Invalid(#[from] DecodeError),
    #[error("the host takes at most {MAX_CLIENT_MESSAGES_PER_S} messages a second; send it later")]
    TooFast,
}

pub(crate) struct Messages {
    pub has_posted: bool,
    pub from_game: Recent<GameMessage, MAX_UNREAD_RELAYS>,
    pace: Pace,
    unsent: VecDeque<Vec<u8>>,
    unread: Recent<Relayed, MAX_UNREAD_RELAYS>,
}

impl Messages {
    pub(crate) fn new() -> Self {
        let (has_posted, from_game, unsent, unread) = Default::default();
        Self { has_posted, from_game, pace: Pace::of_client_messages(), unsent, unread }
    }

    pub(crate) fn receive(&mut self, relayed: Relayed) {
        self.unread.push(relayed);
    }

    pub(crate) fn has_unsent(&self) -> bool {
        !self.unsent.is_empty()
    }
}

impl Client {
    /// Queues a message for the stream. One that is under way when the link drops may be lost.
    pub fn post(&mut self, message: &ClientMessage) -> Result<(), SendError> {
        // What the host would put this client out for never leaves it.
        message.check()?;
        ClientMessage::decode(&message.encode())?;
        let has_room = self.messages.unsent.len() < MAX_CLIENT_MESSAGE_BURST as usize;
        if !has_room || self.messages.pace.spend(1, self.clock.now()).is_err() {
            return Err(SendError::TooFast);
        }
        self.messages.unsent.push_back(message.encode_prefixed());
        self.messages.has_posted = true;
        Ok(())
    }

    /// Has the host pass `payload` to everyone in the session, this player included.
    pub fn relay(&mut self, payload: impl Into<Vec<u8>>) -> Result<(), SendError> {
        self.post(&ClientMessage::Relay(payload.into()))
    }

    /// The oldest relayed message that has not been read.
    pub fn poll_relayed(&mut self) -> Option<Relayed> {
        self.messages.unread.take_oldest()
    }

    /// The next bytes to write to the stream: one message, after its length.
    pub fn stream_output(&mut self) -> Option<Vec<u8>> {
        self.messages.unsent.pop_front()
    }
}
