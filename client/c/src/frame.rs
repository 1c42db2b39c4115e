//! What one poll gives.

use std::ffi::c_char;

use crate::answer::{TidehostAnswer, TidehostForecast};
use crate::beat::TidehostBeat;
use crate::bodies::{TidehostBolt, TidehostEnemy, TidehostNode, TidehostPlayer, TidehostStock};
use crate::encounter::TidehostEncounter;
use crate::event::TidehostEvent;
use crate::game::{
    TidehostDoor, TidehostGameMessage, TidehostHazard, TidehostPropertyChange, TidehostWorldObject,
};
use crate::presence::TidehostBody;
use crate::rules::TidehostRules;

/// How a client stands.
#[repr(C)]
#[derive(Default)]
pub enum TidehostState {
    /// On its way in. The frame is empty.
    #[default]
    Connecting,
    /// In the session.
    Playing,
    /// The link dropped, and the library is joining again as the same player.
    Rejoining,
    /// Out for good, for the frame's `reason`.
    Ended,
}

/// Whether a land can be reached.
#[repr(C)]
pub struct TidehostTide {
    /// When it next closes or docks; infinite for a land with no tide.
    pub(crate) turns_at: f64,
    /// Whether the gates to it are open.
    pub(crate) is_docked: bool,
}

/// What a player had the host pass on.
#[repr(C)]
pub struct TidehostRelayed {
    /// The sender's bytes, which nobody has checked.
    pub(crate) bytes: *const u8,
    pub(crate) length: u32,
    /// The sender, whom the host vouches for.
    pub(crate) sender: u32,
}

/// The session at one moment.
#[repr(C)]
#[derive(Default)]
pub struct TidehostFrame {
    pub(crate) state: TidehostState,
    /// Once it has ended, the host's close code from docs/protocol.md, or else 0.
    pub(crate) close_code: u32,
    /// Once it has ended, why, in words for the player. Until then it is empty.
    pub(crate) reason: *const c_char,
    /// The host's clock, as near as can be told.
    pub(crate) now: f64,
    /// The ping, in seconds.
    pub(crate) round_trip: f64,
    /// When the dash's cooldown is over.
    pub(crate) dash_ready_at: f64,
    /// This player, whose moves and actions show at once. For a watcher, `id` is none, and `land`
    /// and `pos` are what it looks at.
    pub(crate) me: TidehostPlayer,
    /// How many of its actions the host has refused.
    pub(crate) actions_lost: u32,
    /// Rises each time that the rules come, from 0 when there are none.
    pub(crate) rules_version: u32,
    /// Null until the client has joined.
    pub(crate) rules: *const TidehostRules,
    /// The other players, on every land.
    pub(crate) allies: *const TidehostPlayer,
    /// Those on this player's land, by rising id.
    pub(crate) enemies: *const TidehostEnemy,
    /// Those on this player's land.
    pub(crate) bolts: *const TidehostBolt,
    /// Those on this player's land.
    pub(crate) nodes: *const TidehostNode,
    /// What every player carries.
    pub(crate) stocks: *const TidehostStock,
    /// One for each of the rules' lands.
    pub(crate) tides: *const TidehostTide,
    /// Those since the last poll, oldest first.
    pub(crate) events: *const TidehostEvent,
    /// Those since the last poll, oldest first.
    pub(crate) relayed: *const TidehostRelayed,
    pub(crate) ally_count: u32,
    pub(crate) enemy_count: u32,
    pub(crate) bolt_count: u32,
    pub(crate) node_count: u32,
    pub(crate) stock_count: u32,
    pub(crate) tide_count: u32,
    pub(crate) event_count: u32,
    pub(crate) relayed_count: u32,
    /// The bodies that have left this land's lists since the last poll. Remove them first, since
    /// an enemy that changes its kind goes and appears with the same id.
    pub(crate) gone: *const TidehostBody,
    /// The bodies that have come into them, this player included.
    pub(crate) appeared: *const TidehostBody,
    /// Those on this player's land.
    pub(crate) objects: *const TidehostWorldObject,
    /// Those of every land.
    pub(crate) doors: *const TidehostDoor,
    /// Those on this player's land that have yet to fall.
    pub(crate) hazards: *const TidehostHazard,
    /// Those since the last poll. The first frame has every property.
    pub(crate) property_changes: *const TidehostPropertyChange,
    /// Those since the last poll, oldest first.
    pub(crate) messages: *const TidehostGameMessage,
    /// Those of every docked land.
    pub(crate) encounters: *const TidehostEncounter,
    /// The one on this player's land, or null.
    pub(crate) encounter: *const TidehostEncounter,
    /// What happened in the rounds that have resolved since the last poll, on any land, in order.
    pub(crate) beats: *const TidehostBeat,
    /// Those to this player's declarations, since the last poll.
    pub(crate) answers: *const TidehostAnswer,
    /// Those that have come since the last poll.
    pub(crate) forecasts: *const TidehostForecast,
    pub(crate) gone_count: u32,
    pub(crate) appeared_count: u32,
    pub(crate) object_count: u32,
    pub(crate) door_count: u32,
    pub(crate) hazard_count: u32,
    pub(crate) property_change_count: u32,
    pub(crate) message_count: u32,
    pub(crate) encounter_count: u32,
    pub(crate) beat_count: u32,
    pub(crate) answer_count: u32,
    pub(crate) forecast_count: u32,
    /// Rises whenever the objects, the doors or the encounters may have changed.
    pub(crate) scene_version: u32,
    /// The closest object that this player is near enough to use, or none.
    pub(crate) nearest_usable: u32,
}
