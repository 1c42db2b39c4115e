//! What crosses between the edge and the sim thread.

use std::sync::Arc;

use tidehost_protocol::tactics::Ask;
use tidehost_protocol::{
    CloseReason, Control, Identity, InputPacket, Name, Rulebook, TimedEvent, View, Welcome,
};

/// One connection, among all that a host has had. A later one has a greater id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ConnectionId(pub u64);

/// From the edge to a session.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "each variant's line covers its fields")]
pub enum Request {
    /// A hello with the right secret.
    Join { connection: ConnectionId, identity: Identity, name: Name },
    /// A hello that asks only to watch.
    Watch { connection: ConnectionId, identity: Identity },
    /// A hello that asks only whether it would get in.
    Knock { connection: ConnectionId, identity: Identity },
    /// The hello that comes next from this identity has the owner's secret.
    Owner { identity: Identity },
    /// An input packet, less the actions that came in earlier ones.
    Play { connection: ConnectionId, packet: InputPacket },
    /// A declaration or a question, in a turn-based encounter.
    Tactics { connection: ConnectionId, ask: Ask },
    /// The connection ended.
    Leave { connection: ConnectionId },
}

/// A session's word on its connections.
#[derive(Debug)]
#[expect(missing_docs, reason = "each variant's line covers its fields")]
pub enum Notice {
    /// It is in, and this is its first view.
    Admitted { connection: ConnectionId, welcome: Box<Welcome> },
    /// It was refused, or is out.
    Dismissed { connection: ConnectionId, reason: CloseReason },
    /// The tuning or a tide has changed, for all who are in.
    Rules(Arc<Rulebook>),
    /// A message for one connection, or else for all who are in.
    Told { connection: Option<ConnectionId>, control: Control },
}

/// From a session to the edge.
#[derive(Debug)]
pub struct SessionOutput {
    /// The one view that all frames of this tick are made from.
    pub view: Arc<View>,
    /// The events since the last report.
    pub events: Vec<TimedEvent>,
    /// Who came in or was put out since then.
    pub notices: Vec<Notice>,
    /// Who gets a frame now.
    pub due: Vec<ConnectionId>,
    /// Whether that is everyone, as it is every third tick.
    pub is_regular: bool,
}
