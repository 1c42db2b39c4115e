//! Joining: the hello and the welcome, with which the reliable stream begins.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::codec::{self, DecodeError, Message, require};
use crate::limits::{MAX_HELLO_BYTES, MAX_PLAYERS, MAX_STREAM_MESSAGE_BYTES};
use crate::{
    Change, Event, Game, JoinSecret, Name, PackedMap, Placement, PlayerId, Rulebook, TimedEvent,
    View,
};

/// The TLS application protocol. It names no version, so that a mismatch can be told in words.
pub const ALPN: &[u8] = b"tidehost";
/// The same, for a client that asks only whether its hello would get in.
pub const KNOCK_ALPN: &[u8] = b"tidehost-knock";
/// The version of everything in this crate.
pub const VERSION: u16 = 2;

/// The secret by which one host knows one player. It never shows in `Debug` output.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Identity(pub [u8; 32]);

impl fmt::Debug for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Identity(..)")
    }
}

/// The first message that a client writes to the stream.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hello {
    /// [`VERSION`]. It is the first field in every version.
    pub version: u16,
    /// From the invite. It also picks the session.
    pub secret: JoinSecret,
    /// Who is joining.
    pub identity: Identity,
    /// What to call them.
    pub name: Name,
    /// To see the session without a body in it.
    pub watch: bool,
    /// The game that the client is made for. With none, it joins any.
    pub game: Option<Game>,
}

impl Message for Hello {
    const MAX_BYTES: usize = MAX_HELLO_BYTES;

    fn decode(bytes: &[u8]) -> Result<Self, DecodeError> {
        match codec::take(&mut &*bytes)? {
            VERSION => codec::decode_whole(bytes),
            other => Err(DecodeError::Version(other)),
        }
    }
}

/// The host's answer to a hello: the rules and the true present.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Welcome {
    /// The joiner, where it is and in which epoch; none for a watcher.
    pub you: Option<(PlayerId, Placement)>,
    /// The names of those present, the joiner included.
    pub names: Vec<(PlayerId, Name)>,
    /// The rules and lands.
    pub rulebook: Arc<Rulebook>,
    /// Obstacles for the rulebook. In a large world the other lands' follow as
    /// [`Control::Map`](crate::Control::Map)s.
    pub maps: Vec<PackedMap>,
    /// The first view, against which the first frame is coded.
    pub view: Arc<View>,
    /// The earlier events that still hold: shut doors, and hazards that have yet to fall.
    pub ongoing: Vec<TimedEvent>,
    /// The objects and properties, as changes to none.
    pub changes: Vec<Change>,
}

impl Message for Welcome {
    const MAX_BYTES: usize = MAX_STREAM_MESSAGE_BYTES;

    fn check(&self) -> Result<(), DecodeError> {
        require(self.names.len() <= MAX_PLAYERS, "too many names")?;
        require(self.maps.len() <= self.rulebook.lands.len(), "too many maps")?;
        self.maps.iter().try_for_each(PackedMap::check)?;
        self.rulebook.check()?;
        if let Some((player, placement)) = self.you {
            require(self.view.player(player).is_some(), "the joiner is not in the view")?;
            self.rulebook.check_event(&Event::Placed { player, placement })?;
        }
        self.ongoing.iter().try_for_each(|timed| self.rulebook.check_event(&timed.event))?;
        self.changes.iter().try_for_each(Change::check)?;
        self.view.check()?;
        self.rulebook.check_view(&self.view)
    }
}
