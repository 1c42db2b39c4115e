//! The protocol, through its public API alone.

mod arbitrary;
mod bad_frames;
mod channel;
mod fixtures;
mod goldens;
mod heap;
mod horde;
mod interest;
mod invites;
mod link;
mod maps;
mod quantities;
mod refusals;
mod round_trips;
mod tactics;

use serde::{Deserialize, Serialize};
use tidehost_protocol::{Event, Message};

/// An event outside any frame, in the encoding that it has inside one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct LoneEvent(Event);

impl Message for LoneEvent {
    const MAX_BYTES: usize = tidehost_protocol::limits::MAX_DATAGRAM_BYTES;
}
