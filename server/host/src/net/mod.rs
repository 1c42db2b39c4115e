//! The network loop: one task that owns the socket and every connection.
//!
//! ```text
//!            event_loop    the only part with I/O and a clock
//! packets <-> endpoint     QUIC: handshakes, timers, and a connection for each client
//!   relay <-> iroh         the same through iroh, once the host is online
//!            ---------     the seam: a `Connection` is datagrams and one stream
//!             clients      hellos, admission, stream messages     --> requests, to the sim thread
//!             replicator   one session's inputs and frames        <-- each tick's output
//! ```

mod clients;
mod config;
mod connection;
mod endpoint;
mod event_loop;
mod interest;
#[cfg(feature = "online")]
mod iroh;
pub mod limits;
mod online;
mod replicator;
mod slow_state;
mod stream_queue;
pub mod webtransport;

use std::collections::BTreeMap;
use std::time::Duration;

use bytes::Bytes;
pub use config::tls_config;
pub(crate) use endpoint::Endpoint;
pub(crate) use event_loop::{EventLoop, NetHandle};
pub use online::{Online, OnlineError, RelayStatus};
pub use replicator::Replicator;
use tidehost_protocol::CloseReason;
use tidehost_quic::Route;

use crate::session::ConnectionId;

/// The way out to one client. No call may wait.
pub trait Transport {
    /// Whether an earlier frame has yet to leave. A new one would only grow old behind it.
    fn is_backed_up(&mut self) -> bool {
        false
    }
    /// Whether the stream's first message has yet to leave. Frames would starve it.
    fn is_sending_welcome(&self) -> bool {
        false
    }
    /// How many messages wait because the client has not read the earlier ones.
    fn unsent_messages(&self) -> usize {
        0
    }
    /// Sends a datagram, or loses it.
    fn send_datagram(&mut self, datagram: Vec<u8>);
    /// Queues a length-prefixed message on the stream.
    fn send_on_stream(&mut self, message: Bytes);
    /// Ends the connection. Its owner still sends the session a `Leave`.
    fn close(&mut self, reason: CloseReason);
}

/// Both directions of a connection of any kind.
pub(crate) trait Connection: Transport + Send {
    /// Where the other end is, for the log.
    fn remote(&self) -> String;
    /// Whether it only asks if its hello would get in.
    fn is_knock(&self) -> bool;
    /// How its packets travel now, and their round trip.
    fn path(&self) -> (Route, Duration);
    fn receive_datagram(&mut self) -> Option<Bytes>;
    /// Adds what has arrived on the stream to `buffer`, until that has `length` bytes. False if
    /// the stream has ended before that.
    fn read_stream(&mut self, buffer: &mut Vec<u8>, length: usize) -> bool;
    /// As [`Transport::close`], with `words` in place of the reason's own.
    fn close_saying(&mut self, reason: CloseReason, words: String);
    /// Ends the connection at once and gives no reason, so that the client tries again.
    fn abort(&mut self);
    /// Some once it has ended, with the reason that the client gave, if it gave one.
    fn ending(&self) -> Option<Option<CloseReason>>;
}

/// A host's connections, by id.
pub trait Transports {
    /// What each one is.
    type Transport: Transport + ?Sized;

    /// None for one that is gone. What is written to it leaves when the caller's turn is over.
    fn get(&mut self, id: ConnectionId) -> Option<&mut Self::Transport>;
}

impl<T: Transport> Transports for BTreeMap<ConnectionId, T> {
    type Transport = T;

    fn get(&mut self, id: ConnectionId) -> Option<&mut T> {
        self.get_mut(&id)
    }
}
