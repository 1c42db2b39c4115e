//! A [`Client`](crate::Client) over QUIC, and the transport settings that the host shares.

mod congestion;
mod connection;
mod dial;
mod driver;
mod error;
mod knock;
mod stream;
mod tls;
mod traffic;
mod tuning;

pub use connection::{ClientGuard, Connection, Status};
pub use dial::{Network, Udp};
pub use error::ConnectionError;
pub use knock::Doorstep;
pub use stream::{ReadError, read_message};
pub use tls::{crypto_provider, key_pin, pinned_config, pinned_config_for};
pub use traffic::Traffic;
pub use tuning::transport_config;

/// Closes `connection`, telling the other end why in a code and in words.
pub fn close(connection: &quinn::Connection, reason: tidehost_protocol::CloseReason) {
    connection.close(reason.code().into(), reason.to_string().as_bytes());
}

/// Tokio's time, which a test can pause.
pub fn now() -> std::time::Instant {
    tokio::time::Instant::now().into_std()
}
