//! Why a session cannot be joined, or was lost, in words for a player.

use quinn::TransportErrorCode;
use tidehost_protocol::{CloseReason, DecodeError};

use super::ReadError;
use super::tls::WRONG_KEY_ALERT;

/// Why a session cannot be joined, or was lost.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each variant's message says it")]
pub enum ConnectionError {
    #[error("cannot reach {address}: {cause}")]
    Unreachable { address: String, cause: String },
    #[error("the host does not answer; check that it is running and that its UDP port is open")]
    NoAnswer,
    #[error("the host's key is not the one in the invite; ask for a new invite")]
    WrongKey,
    #[error("the host has too many connections waiting; try again")]
    Busy,
    #[error(transparent)]
    Closed(#[from] CloseReason),
    /// [`CloseReason::WrongGame`], in the host's words, which name its game and version.
    #[error("{0}")]
    WrongGame(String),
    #[error("the host broke the protocol: {0}")]
    Protocol(#[from] DecodeError),
    /// The text is escaped, since the other end chose some of it.
    #[error("the connection failed: {}", .0.escape_debug())]
    Transport(String),
}

impl ConnectionError {
    /// Whether this was the link's doing, so that joining again may work.
    pub fn is_drop(&self) -> bool {
        match self {
            Self::Unreachable { .. } | Self::NoAnswer | Self::Busy | Self::Transport(_) => true,
            Self::Closed(reason) => {
                matches!(reason, CloseReason::NotReading | CloseReason::NoHello)
            }
            Self::WrongKey | Self::WrongGame(_) | Self::Protocol(_) => false,
        }
    }

    /// From the code and the words of the host's close, if this version knows the code.
    pub(super) fn from_close(code: u64, words: &[u8]) -> Option<Self> {
        let words = String::from_utf8_lossy(words).replace(char::is_control, " ");
        Some(match CloseReason::from_code(code)? {
            CloseReason::WrongGame if !words.is_empty() => Self::WrongGame(words),
            reason => Self::Closed(reason),
        })
    }
}

impl From<quinn::ConnectionError> for ConnectionError {
    fn from(error: quinn::ConnectionError) -> Self {
        use quinn::ConnectionError::{
            ApplicationClosed, ConnectionClosed, TimedOut, TransportError,
        };
        match &error {
            TimedOut => Some(Self::NoAnswer),
            ApplicationClosed(close) => Self::from_close(close.error_code.into(), &close.reason),
            ConnectionClosed(close) => {
                (close.error_code == TransportErrorCode::CONNECTION_REFUSED).then_some(Self::Busy)
            }
            TransportError(fault) => (fault.code
                == TransportErrorCode::crypto(WRONG_KEY_ALERT.into()))
            .then_some(Self::WrongKey),
            _ => None,
        }
        .unwrap_or_else(|| Self::Transport(error.to_string()))
    }
}

impl From<ReadError> for ConnectionError {
    fn from(error: ReadError) -> Self {
        match error {
            ReadError::Lost(lost) => lost,
            ReadError::Ended => DecodeError::Malformed(error.to_string()).into(),
            ReadError::Decode(decode) => decode.into(),
        }
    }
}
