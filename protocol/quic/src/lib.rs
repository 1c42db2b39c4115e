//! What both ends of a Tidehost connection share: QUIC's settings, congestion control, ciphers,
//! the clock, and the care of the files that hold their keys.

#![warn(unreachable_pub)]

mod congestion;
pub mod secret_file;
mod tuning;

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::sync::Arc;

use ring::digest::{SHA256, digest};
use rustls::crypto::CryptoProvider;
use tidehost_protocol::KeyPin;
pub use tuning::transport_config;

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

/// A socket on a free port that can reach `host`, and no wider than that needs.
pub fn socket_toward(host: SocketAddr) -> io::Result<UdpSocket> {
    match host.ip() {
        ip if ip.is_loopback() => UdpSocket::bind((ip, 0)),
        ip if ip.is_ipv4() => UdpSocket::bind((Ipv4Addr::UNSPECIFIED, 0)),
        _ => UdpSocket::bind((Ipv6Addr::UNSPECIFIED, 0)),
    }
}
