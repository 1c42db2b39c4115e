//! What the writer and the reader agree on.
//!
//! ```text
//! file  = magic, version (u16), a block that is the header, blocks of entries
//! block = length (u32), one zstd frame with a checksum
//! entry = kind, length, that many bytes
//! ```
//!
//! An entry has its length, so what a spectator saw can be read when the rest cannot.

use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tidehost_protocol::{DecodeError, PlayerId, Tick, VERSION, stored};
use tidehost_sim::{Input, RULE_CODE, Rules, World};

use crate::storage::limits::MAX_RECORDED_INPUTS;

/// The version of the files that this build writes.
pub const FORMAT_VERSION: u16 = 1;
pub(super) const MAGIC: &[u8; 14] = b"tidehost tape\n";
pub(super) const EXTENSION: &str = "tide";

/// The first block, as JSON.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Header {
    /// The release that made it.
    pub tidehost: String,
    /// The protocol version of its frames.
    pub protocol: u16,
    /// A fingerprint of the rules' source, and one of what that made of the config.
    pub rule_code: String,
    /// The session's number on its host.
    pub session: usize,
    /// When it began, by the host's wall clock, in RFC 3339.
    pub began: String,
    /// Its first tick.
    pub first_tick: Tick,
    /// The rules and maps, as TOML.
    pub config: Arc<str>,
}

impl Header {
    /// The writer fills in the time.
    pub(super) fn of(world: &World, session: usize, config: Arc<str>) -> Self {
        Self {
            tidehost: env!("CARGO_PKG_VERSION").into(),
            protocol: VERSION,
            rule_code: rule_code(world.rules()),
            session,
            began: String::new(),
            first_tick: world.next_tick(),
            config,
        }
    }

    /// Whether the rules were compiled from other source than this build's.
    pub fn has_other_source(&self) -> bool {
        !self.rule_code.starts_with(&format!("{RULE_CODE:016x}"))
    }

    /// The same, or else this build reads the config into other `rules` than that one did.
    pub fn has_other_rule_code(&self, rules: &Rules) -> bool {
        self.rule_code != rule_code(rules)
    }
}

fn rule_code(rules: &Rules) -> String {
    format!("{RULE_CODE:016x}-{:016x}", stored::digest(rules))
}

/// What an entry holds. New kinds go last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    /// The world before the first tick.
    Snapshot,
    /// An order, which acts before the next tick.
    Order,
    /// A tick begins: each of its inputs, after its player's id.
    Inputs,
    /// The tick has run: 16 bits of a digest of its view and events.
    Pulse,
    /// A digest of the whole state after that tick.
    Digest,
    /// A spectator's welcome, after the first tick.
    Welcome,
    /// A name, new rules or news of an encounter, as a spectator is told them.
    Control,
    /// One datagram of a spectator's frame.
    Frame,
    /// The view of the frame before it, which later frames start from. It is first in its block.
    Keyframe,
    /// The host put a player out: the id, and the reason in words.
    PutOut,
    /// The events that no frame holds, at the very start and end, each after its tick.
    Events,
    /// The recording was closed.
    End,
}

/// Cheap enough for every tick, so that the very tick of a difference can be named.
pub fn pulse(world: &World) -> [u8; 2] {
    (stored::digest(&(world.view(), world.events())) as u16).to_le_bytes()
}

/// The one value that an entry holds.
pub fn whole<T: DeserializeOwned>(mut bytes: &[u8]) -> Result<T, DecodeError> {
    let value = stored::take(&mut bytes)?;
    if bytes.is_empty() { Ok(value) } else { Err(DecodeError::TrailingBytes) }
}

/// The inputs of one tick.
pub fn inputs(mut bytes: &[u8]) -> Result<Vec<(PlayerId, Input)>, DecodeError> {
    let mut inputs = Vec::new();
    while !bytes.is_empty() {
        if inputs.len() == MAX_RECORDED_INPUTS {
            return Err(DecodeError::Invalid("too many inputs in one tick"));
        }
        inputs.push(stored::take(&mut bytes)?);
    }
    Ok(inputs)
}
