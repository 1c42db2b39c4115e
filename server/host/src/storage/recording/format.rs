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

use serde::{Deserialize, Serialize};
use tidehost_protocol::tactics::Dispatch;
use tidehost_protocol::{
    Change, GameMessage, PlayerId, Rulebook, Tick, TimedEvent, VERSION, View, stored,
};
use tidehost_sim::{RULE_CODE, Rules, World};

use super::Schema;

/// The version of the files that this build writes.
pub const FORMAT_VERSION: u16 = 2;
pub(super) const MAGIC: &[u8; 14] = b"tidehost tape\n";

/// The first block, as JSON.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Header {
    /// The release that made it.
    pub tidehost: String,
    /// The protocol version that its players used. Reading does not depend on it.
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
    /// The types of its values. Format 1 has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub schema: Option<Arc<Schema>>,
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
            schema: Some(Schema::current().clone()),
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
    TickHash,
    /// A digest of the whole state after that tick.
    StateHash,
    /// A spectator's welcome, after the first tick.
    Welcome,
    /// What a spectator is told between frames, such as a name or new rules.
    Notice,
    /// A view and the events since the last one.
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

/// What a spectator needs before the first frame. Names are text, since the rules for one change.
#[derive(Serialize, Deserialize)]
pub(super) struct Welcome {
    pub names: Vec<(PlayerId, String)>,
    pub rulebook: Arc<Rulebook>,
    pub view: View,
}

/// What a spectator is told between frames.
#[derive(Serialize, Deserialize)]
pub(super) enum Notice {
    Named {
        player: PlayerId,
        name: String,
    },
    Rules(Arc<Rulebook>),
    Tactics(Dispatch),
    /// To the objects and properties, since the last of these or since there were none.
    Changes(Vec<Change>),
    /// The events that still hold at the welcome or keyframe that comes next, if there are any.
    Ongoing(Vec<TimedEvent>),
    /// From the game to one player, or to all.
    Message {
        to: Option<PlayerId>,
        message: GameMessage,
    },
}
