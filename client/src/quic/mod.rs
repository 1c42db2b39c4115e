//! A [`Client`](crate::Client) over QUIC.

mod connection;
mod dial;
mod driver;
mod error;
mod knock;
mod stream;
mod tls;
mod traffic;

pub use connection::{ClientGuard, Connection, Status};
pub use dial::{Network, Udp};
pub use error::ConnectionError;
pub use knock::Preflight;
pub use stream::{ReadError, read_message};
use tidehost_quic::{now, transport_config};
pub use tls::{pinned_config, pinned_config_for};
pub use traffic::Traffic;

/// Closes `connection`, telling the other end why in a code and in words.
pub fn close(connection: &quinn::Connection, reason: tidehost_protocol::CloseReason) {
    connection.close(reason.code().into(), reason.to_string().as_bytes());
}
