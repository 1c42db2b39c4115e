//! The one place that knows bincode.
//!
//! By itself bincode trusts lengths and accepts trailing bytes and NaN. Nothing outside this file
//! calls it, so nothing else can forget that.

use bincode::config::standard;
use bincode::serde::decode_from_slice;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::limits::{MAX_DATAGRAM_BYTES, MAX_STREAM_MESSAGE_BYTES};

/// bincode counts its limit in decoded bytes, of which one byte on the wire can make eight.
const MAX_GROWTH: usize = 8;

/// On the stream each message follows its length, a little-endian `u32`.
pub const LENGTH_PREFIX_BYTES: usize = 4;

/// Why some bytes are not a message.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DecodeError {
    /// The message is longer than its kind may be.
    #[error("a message of {length} bytes is over the limit of {limit}")]
    #[expect(missing_docs)]
    TooLong { length: usize, limit: usize },
    /// The bytes end early, or hold a value that the type does not have.
    #[error("malformed message: {0}")]
    Malformed(String),
    /// Bytes are left over after the message.
    #[error("bytes follow the end of the message")]
    TrailingBytes,
    /// The message is well formed but breaks the named rule.
    #[error("invalid message: {0}")]
    Invalid(&'static str),
    /// A hello of another protocol version, whose other fields cannot be read.
    #[error("protocol version {0}")]
    Version(u16),
}

/// Something that travels whole, in bincode's standard encoding.
pub trait Message: Serialize + DeserializeOwned {
    /// The longest that an encoding may be.
    const MAX_BYTES: usize;

    /// Refuses values that the type can hold but the protocol forbids.
    fn check(&self) -> Result<(), DecodeError> {
        Ok(())
    }

    /// The bytes of this message.
    fn encode(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        append(self, &mut bytes);
        bytes
    }

    /// The bytes of this message after their length, as they go on the stream.
    fn encode_prefixed(&self) -> Vec<u8> {
        let body = self.encode();
        [&(body.len() as u32).to_le_bytes(), body.as_slice()].concat()
    }

    /// Reads exactly one valid message. Time and memory are bounded whatever the bytes.
    fn decode(bytes: &[u8]) -> Result<Self, DecodeError> {
        decode_whole(bytes)
    }
}

/// The length that a stream message's prefix announces, if an `M` may be that long.
pub fn prefixed_length<M: Message>(
    prefix: [u8; LENGTH_PREFIX_BYTES],
) -> Result<usize, DecodeError> {
    within_limit::<M>(u32::from_le_bytes(prefix) as usize)
}

pub(crate) fn within_limit<M: Message>(length: usize) -> Result<usize, DecodeError> {
    if length > M::MAX_BYTES {
        return Err(DecodeError::TooLong { length, limit: M::MAX_BYTES });
    }
    Ok(length)
}

pub(crate) fn decode_whole<M: Message>(mut bytes: &[u8]) -> Result<M, DecodeError> {
    within_limit::<M>(bytes.len())?;
    let message: M = take(&mut bytes)?;
    if !bytes.is_empty() {
        return Err(DecodeError::TrailingBytes);
    }
    message.check()?;
    Ok(message)
}

/// Adds one value to the end of `bytes`. Recordings hold these bytes too, so they cannot change.
pub fn append(value: &(impl Serialize + ?Sized), bytes: &mut Vec<u8>) {
    bincode::serde::encode_into_std_write(value, bytes, standard())
        .expect("plain data always encodes into a Vec");
}

/// Hands `sink` each number in `value` at its full width.
pub(crate) fn spell_out(value: &impl Serialize, sink: impl bincode::enc::write::Writer) {
    bincode::serde::encode_into_writer(value, sink, standard().with_fixed_int_encoding())
        .expect("plain data always encodes");
}

/// Reads one value from the front of `bytes`, and leaves the rest.
pub fn take<T: DeserializeOwned>(bytes: &mut &[u8]) -> Result<T, DecodeError> {
    // bincode reserves a string's declared length before reading it, up to the limit. All that a
    // client can send is short, and so gets a small one.
    let decoded = if bytes.len() <= MAX_DATAGRAM_BYTES {
        decode_from_slice(bytes, standard().with_limit::<{ MAX_GROWTH * MAX_DATAGRAM_BYTES }>())
    } else {
        decode_from_slice(
            bytes,
            standard().with_limit::<{ MAX_GROWTH * MAX_STREAM_MESSAGE_BYTES }>(),
        )
    };
    let (value, used) = decoded.map_err(|error| DecodeError::Malformed(error.to_string()))?;
    *bytes = &bytes[used..];
    Ok(value)
}

pub(crate) fn require(holds: bool, otherwise: &'static str) -> Result<(), DecodeError> {
    if holds { Ok(()) } else { Err(DecodeError::Invalid(otherwise)) }
}
