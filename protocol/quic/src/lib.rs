//! What both ends of a Tidehost connection share: QUIC's settings, congestion control, ciphers,
//! the socket, the clock, and the care of the files that hold their keys.

#![warn(unreachable_pub)]

mod congestion;
#[cfg(feature = "online")]
pub mod online;
pub mod secret_file;
#[cfg(target_os = "linux")]
mod sendmmsg;
pub mod socket;
mod tuning;

use std::sync::Arc;

use ring::digest::{SHA256, digest};
use rustls::crypto::CryptoProvider;
pub use socket::socket_toward;
use tidehost_protocol::KeyPin;
pub use tuning::{ack_delay, transport_config};

/// How a connection's packets travel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Route {
    /// From one machine to the other.
    Direct,
    /// Through a relay, since the routers between them allow nothing else.
    Relayed,
}

impl std::fmt::Display for Route {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(if *self == Self::Direct { "direct" } else { "relayed" })
    }
}

/// Tokio's time, which a test can pause.
pub fn now() -> std::time::Instant {
    tokio::time::Instant::now().into_std()
}

/// The ciphers of both ends.
#[expect(
    deprecated,
    reason = "only for lacking post-quantum key exchange, which needs a C library"
)]
pub fn crypto_provider() -> Arc<CryptoProvider> {
    Arc::new(rustls::crypto::ring::default_provider())
}

/// The pin of a public key, given as a DER `SubjectPublicKeyInfo`.
pub fn key_pin(public_key: &[u8]) -> KeyPin {
    KeyPin(digest(&SHA256, public_key).as_ref().try_into().expect("SHA-256 gives 32 bytes"))
}
