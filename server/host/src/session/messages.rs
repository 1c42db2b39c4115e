//! What crosses between the network loop and the sim thread.

use std::sync::Arc;

use tidehost_protocol::tactics::Ask;
use tidehost_protocol::{
    CloseReason, Control, Fixtures, GameMessage, Identity, InputPacket, Name, PlayerId, Rulebook,
    TimedEvent, View, Welcome,
};

use crate::auth::Role;

/// One connection, among all that a host has had. A later one has a greater id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ConnectionId(pub u64);

/// From the network loop to a session.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "each variant's line covers its fields")]
pub enum Request {
    /// A hello with the right secret.
    Join(Join),
    /// An input packet, less the actions that came in earlier ones.
    Play { connection: ConnectionId, packet: InputPacket },
    /// A declaration or a question, in a turn-based encounter.
    Tactics { connection: ConnectionId, ask: Ask },
    /// A message for the game's script.
    Message { connection: ConnectionId, message: GameMessage },
    /// A copy of what the network loop relays, for a backend that follows along.
    Relayed { connection: ConnectionId, payload: Vec<u8> },
    /// The connection ended.
    Leave { connection: ConnectionId },
    /// The network loop panicked in this session's work, so the session is to end.
    Abort,
}

/// Requests that cross together, each with its session's number.
pub(crate) type Requests = Vec<(usize, Request)>;

/// Someone at the way in.
#[derive(Clone, Debug)]
#[expect(missing_docs)]
pub struct Join {
    pub connection: ConnectionId,
    pub identity: Identity,
    pub name: Name,
    pub role: Role,
    pub mode: JoinMode,
}

/// What a hello asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JoinMode {
    /// A body in the session.
    Play,
    /// To see the session without one.
    Watch,
    /// Only whether it would get in.
    Knock,
}

impl Join {
    /// That of a player who came by the invite.
    pub fn player(connection: ConnectionId, identity: Identity, name: Name) -> Self {
        Self { connection, identity, name, role: Role::Friend, mode: JoinMode::Play }
    }
}

/// A session's word on its connections.
#[derive(Debug)]
#[expect(missing_docs, reason = "each variant's line covers its fields")]
pub enum Notice {
    /// It is in, as this player or else as a watcher, and this is its first view.
    Admitted {
        connection: ConnectionId,
        name: Name,
        player: Option<PlayerId>,
        welcome: Box<Welcome>,
    },
    /// It is out.
    Dismissed { connection: ConnectionId, reason: CloseReason },
    /// A message for one connection, or else for all who are in.
    Told { connection: Option<ConnectionId>, control: Control },
}

/// From a session to the network loop.
#[derive(Debug)]
pub struct SessionOutput {
    /// The one view that all frames of this tick are made from.
    pub view: Arc<View>,
    /// The rules as they are now. Each client is brought up to them as its link allows.
    pub rulebook: Arc<Rulebook>,
    /// The same for objects and properties, as of the last frame or notice.
    pub fixtures: Fixtures,
    /// The events since the last report.
    pub events: Vec<TimedEvent>,
    /// Who came in or was put out since then.
    pub notices: Vec<Notice>,
    /// Those of the events that a connection cannot wait for.
    pub urgent: Vec<(ConnectionId, TimedEvent)>,
    /// Whether everyone gets a frame now, as on every third tick.
    pub is_frame: bool,
    /// How far around it a client is sent a large land, in units.
    pub interest_radius: f64,
}
