//! The encoding of values that are kept and not sent, and digests of them. Recordings hold both, so
//! neither may change.

use bincode::enc::write::Writer;
use bincode::error::EncodeError;
use serde::Serialize;

use crate::codec;
pub use crate::codec::{append, take};

/// A digest of the source that the rules take from this crate, whatever its line ends.
pub const SOURCE_CODE: u64 = text_digest(include_bytes!("geometry.rs"))
    ^ text_digest(include_bytes!("limits.rs"))
    ^ text_digest(include_bytes!("rulebook.rs"))
    ^ text_digest(include_bytes!("time.rs"));

const fn text_digest(mut text: &[u8]) -> u64 {
    let mut digest = 0;
    while let [byte, rest @ ..] = text {
        if *byte != b'\r' {
            digest = mix(digest, *byte as u64);
        }
        text = rest;
    }
    digest
}

/// The same for the same value on every platform. It tells accidents apart, not forgeries.
pub fn digest(value: &impl Serialize) -> u64 {
    let mut hasher = Hasher::default();
    hasher.add_value(value);
    hasher.finish()
}

/// Makes a [`digest`] piece by piece.
#[derive(Default)]
pub struct Hasher(u64);

impl Hasher {
    /// Adds each number, length and variant in `value` as one word.
    pub fn add_value(&mut self, value: &impl Serialize) {
        codec::spell_out(value, self);
    }

    /// Adds each eight bytes as a word, and any that are left as one more.
    #[inline]
    pub fn add(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(8) {
            let mut word = [0; 8];
            word[..chunk.len()].copy_from_slice(chunk);
            // Which zero `min` and `max` give is up to the platform.
            let is_negative_zero = word == (-0.0_f64).to_le_bytes();
            self.0 = mix(self.0, if is_negative_zero { 0 } else { u64::from_le_bytes(word) });
        }
    }

    /// The digest.
    pub fn finish(self) -> u64 {
        mix(self.0, 0)
    }
}

impl Writer for Hasher {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> Result<(), EncodeError> {
        self.add(bytes);
        Ok(())
    }
}

/// Each step can be undone, so a change to any one word always shows.
#[inline]
const fn mix(state: u64, word: u64) -> u64 {
    (state ^ !word).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
}
