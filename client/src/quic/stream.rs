//! Reading one message from the reliable stream.

use std::time::Instant;

use tidehost_protocol::{DecodeError, LENGTH_PREFIX_BYTES, Message, prefixed_length};
use tokio::io::{AsyncRead, AsyncReadExt};

use super::ConnectionError;

/// Why no message came.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    /// The connection ended.
    #[error(transparent)]
    Lost(ConnectionError),
    /// The other end finished the stream, or reset it.
    #[error("the stream ended")]
    Ended,
    /// The other end broke the protocol.
    #[error(transparent)]
    Decode(#[from] DecodeError),
}

impl From<std::io::Error> for ReadError {
    fn from(error: std::io::Error) -> Self {
        super::peer::connection_error(&error).map_or(Self::Ended, Self::Lost)
    }
}

/// The next message. A length over the limit is refused before anything is set aside for it.
/// If this is cancelled, the stream is left in mid-message.
pub async fn read_message<M: Message>(
    stream: &mut (impl AsyncRead + Unpin),
) -> Result<M, ReadError> {
    Ok(read_timed_message(stream).await?.0)
}

/// The same, with the time at which its first bytes came.
pub(super) async fn read_timed_message<M: Message>(
    stream: &mut (impl AsyncRead + Unpin),
) -> Result<(M, Instant), ReadError> {
    let mut prefix = [0; LENGTH_PREFIX_BYTES];
    stream.read_exact(&mut prefix).await?;
    let began = super::now();
    let mut bytes = vec![0; prefixed_length::<M>(prefix)?];
    stream.read_exact(&mut bytes).await?;
    Ok((M::decode(&bytes)?, began))
}
