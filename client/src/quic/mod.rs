//! A [`Client`](crate::Client) over QUIC.

mod connection;
mod dial;
mod driver;
mod error;
mod knock;
#[cfg(feature = "online")]
mod online;
mod peer;
mod stream;
mod tls;
mod traffic;

pub use connection::{ClientGuard, Connection, Status};
pub use dial::{JoinOptions, Network, Udp, connect};
pub use error::ConnectionError;
pub use knock::Preflight;
pub use peer::{Peer, Reader, Writer};
pub use stream::{ReadError, read_message};
use tidehost_quic::{now, transport_config};
pub use tls::{pinned_config, pinned_config_for};
pub use traffic::Traffic;
