//! What the console answers, as data.
#![expect(missing_docs, reason = "`docs/console.md` has each field")]

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tidehost_protocol::{Name, PlayerId};
use tidehost_quic::Route;

use crate::net::RelayStatus;
use crate::session::ScriptError;
use crate::storage::save::{Parcel, PlayerKey, Tag};

/// The answer to a command that was carried out. It displays as words for a person.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "reply", rename_all = "kebab-case")]
pub enum Reply {
    Status {
        addr: std::net::SocketAddr,
        sessions: Vec<SessionStatus>,
        save: SaveStatus,
        /// None for a host that is not online.
        #[serde(default)]
        online: Option<RelayStatus>,
    },
    Players {
        players: Vec<PlayerStatus>,
        #[serde(default)]
        watchers: Vec<WatcherStatus>,
    },
    Kicked {
        player: Person,
    },
    Banned {
        player: Person,
        /// The sessions whose guest link is open, and so is another way back in.
        guest_links: Vec<usize>,
    },
    Unbanned {
        player: Person,
    },
    Bans {
        bans: Vec<Person>,
    },
    Invite {
        session: usize,
        invite: String,
        is_new: bool,
    },
    Online {
        #[serde(flatten)]
        status: RelayStatus,
        /// None unless exactly one session is open.
        invite: Option<String>,
    },
    GuestLink {
        session: usize,
        /// None once it has been revoked.
        link: Option<String>,
    },
    /// What a player owns after the command.
    Belongings(Belongings),
    Admitted {
        #[serde(flatten)]
        belongings: Belongings,
        invite: String,
    },
    Parcels {
        /// The oldest, if there are many.
        parcels: Vec<Parcel>,
        unsettled: usize,
        /// For `settle`, how many of its ids were still there.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        settled: Option<usize>,
        /// The players whom `checkpoint` or `collect` left out, for want of room.
        #[serde(default)]
        skipped: usize,
    },
    Parties {
        parties: Vec<PartyStatus>,
        free: usize,
        unsettled: usize,
        is_draining: bool,
    },
    Forgotten {
        player: Person,
    },
    Ordered {
        session: usize,
        /// The id of what the order made, if it made anything.
        enemy: Option<u32>,
        object: Option<u32>,
    },
    Tide {
        session: usize,
        land: LandStatus,
    },
    Opened {
        session: usize,
        invite: String,
    },
    Ended {
        session: usize,
    },
    Reloaded,
    Stopping,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Person {
    pub id: PlayerKey,
    pub name: Name,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SessionStatus {
    pub session: usize,
    pub age_ms: u64,
    pub players: usize,
    pub max_players: usize,
    pub watchers: usize,
    pub enemies: usize,
    pub lands: Vec<LandStatus>,
    #[serde(default)]
    pub script_errors: Vec<ScriptError>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PartyStatus {
    pub party: Tag,
    pub session: usize,
    pub players: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LandStatus {
    pub name: String,
    pub is_docked: bool,
    /// Until it closes or docks; none if it has no tide.
    pub turns_in_ms: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SaveStatus {
    pub players: usize,
    pub bans: usize,
    pub is_full: bool,
    /// Why the last write failed.
    pub fault: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlayerStatus {
    #[serde(flatten)]
    pub player: Person,
    /// What clients and scripts know the player by. None until they join this session.
    #[serde(default)]
    pub player_id: Option<PlayerId>,
    pub account: Option<Tag>,
    pub session: usize,
    /// None for a player who is away.
    pub presence: Option<Presence>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct WatcherStatus {
    #[serde(flatten)]
    pub watcher: Person,
    pub session: usize,
    pub ping_ms: Option<u64>,
    #[serde(default)]
    pub route: Option<Route>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Presence {
    /// The round trip, as QUIC measures it.
    pub ping_ms: Option<u64>,
    #[serde(default)]
    pub route: Option<Route>,
    pub land: String,
    pub hp: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Belongings {
    pub player: Person,
    pub account: Option<Tag>,
    pub session: usize,
    pub weapon: String,
    pub armor: String,
    pub materials: BTreeMap<String, u32>,
}

/// Why a command was not carried out. Nothing has changed, unless it is [`Reason::Unsaved`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct Refusal {
    pub reason: Reason,
    pub message: String,
}

/// The kind of a [`Refusal`], for a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    /// No player, session, land, gear or material has that name.
    Unknown,
    /// Several have it.
    Ambiguous,
    /// The command or the config is wrong in itself.
    Invalid,
    /// The player has too little of a material.
    NotEnough,
    /// It cannot be done as things stand.
    Conflict,
    /// The host has stopped, or its disk failed.
    Unavailable,
    /// It was carried out, but the save cannot be written, so it may not outlast the host.
    Unsaved,
}

impl Reason {
    /// A refusal of this kind.
    pub fn because(self, message: impl ToString) -> Refusal {
        Refusal { reason: self, message: message.to_string() }
    }
}
