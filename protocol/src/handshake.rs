//! What travels on the reliable stream.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::client_message::check_relay;
use crate::codec::{self, DecodeError, Message, require};
use crate::limits::{MAX_HELLO_BYTES, MAX_NAME_BYTES, MAX_PLAYERS, MAX_STREAM_MESSAGE_BYTES};
use crate::tactics::Dispatch;
use crate::{Event, JoinSecret, Placement, PlayerId, Rulebook, View};

/// The TLS application protocol. It names no version, so that a mismatch can be told in words.
pub const ALPN: &[u8] = b"tidehost";
/// The same, for a client that asks only whether its hello would get in.
pub const KNOCK_ALPN: &[u8] = b"tidehost-knock";
/// The version of everything in this crate.
pub const VERSION: u16 = 1;

/// The secret by which one host knows one player. It never shows in `Debug` output.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Identity(pub [u8; 32]);

impl fmt::Debug for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Identity(..)")
    }
}

/// What others call a player: one short line that cannot steer a terminal or forge a log entry.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Name(String);

/// Why some text is not a [`Name`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs)]
pub enum NameError {
    #[error("a name cannot be blank")]
    Blank,
    #[error("a name has at most {MAX_NAME_BYTES} bytes")]
    TooLong,
    #[error("a name cannot hold line breaks, control characters or direction overrides")]
    ControlCharacter,
}

impl Name {
    /// The name as text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for Name {
    type Error = NameError;

    fn try_from(text: String) -> Result<Self, NameError> {
        let steers = |c: char| {
            c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        };
        if text.len() > MAX_NAME_BYTES {
            Err(NameError::TooLong)
        } else if text.chars().any(steers) {
            Err(NameError::ControlCharacter)
        } else if text.trim().is_empty() {
            Err(NameError::Blank)
        } else {
            Ok(Self(text))
        }
    }
}

impl FromStr for Name {
    type Err = NameError;

    fn from_str(text: &str) -> Result<Self, NameError> {
        text.to_owned().try_into()
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The first message that a client writes to the stream.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hello {
    /// [`VERSION`]. It is the first field in every version.
    pub version: u16,
    /// From the invite. It also picks the session.
    pub secret: JoinSecret,
    /// Who is joining.
    pub identity: Identity,
    /// What to call them.
    pub name: Name,
    /// To see the session without a body in it.
    pub watch: bool,
}

impl Message for Hello {
    const MAX_BYTES: usize = MAX_HELLO_BYTES;

    fn decode(bytes: &[u8]) -> Result<Self, DecodeError> {
        match codec::take(&mut &*bytes)? {
            VERSION => codec::decode_whole(bytes),
            other => Err(DecodeError::Version(other)),
        }
    }
}

/// The host's answer to a hello: the rules and the true present.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Welcome {
    /// The joiner, where it is and in which epoch; none for a watcher.
    pub you: Option<(PlayerId, Placement)>,
    /// The names of those present, the joiner included.
    pub names: Vec<(PlayerId, Name)>,
    /// The rules and maps.
    pub rulebook: Arc<Rulebook>,
    /// The first view, and the baseline of the first frames.
    pub view: Arc<View>,
}

impl Message for Welcome {
    const MAX_BYTES: usize = MAX_STREAM_MESSAGE_BYTES;

    fn check(&self) -> Result<(), DecodeError> {
        require(self.names.len() <= MAX_PLAYERS, "too many names")?;
        self.rulebook.check()?;
        if let Some((player, placement)) = self.you {
            require(self.view.player(player).is_some(), "the joiner is not in the view")?;
            self.rulebook.check_event(&Event::Placed { player, placement })?;
        }
        self.view.check()?;
        self.rulebook.check_view(&self.view)
    }
}

/// What the host writes to the stream after the welcome.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Control {
    /// Someone joined, or came back.
    #[expect(missing_docs)]
    Named { player: PlayerId, name: Name },
    /// The host changed its tuning or a tide. Every id keeps its meaning.
    Rules(Arc<Rulebook>),
    /// A player's [`Relay`](crate::ClientMessage::Relay). The sender gets it too.
    #[expect(missing_docs)]
    Relayed { from: PlayerId, payload: Vec<u8> },
    /// News of a turn-based encounter. A world with none never sends it.
    Tactics(Dispatch),
}

impl Message for Control {
    const MAX_BYTES: usize = MAX_STREAM_MESSAGE_BYTES;

    fn check(&self) -> Result<(), DecodeError> {
        match self {
            Self::Named { .. } => Ok(()),
            Self::Rules(rulebook) => rulebook.check(),
            Self::Relayed { payload, .. } => check_relay(payload),
            Self::Tactics(dispatch) => dispatch.check(),
        }
    }
}
