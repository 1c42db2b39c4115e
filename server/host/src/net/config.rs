//! The host's QUIC settings, which bound what one connection can make it hold.

use std::sync::Arc;
use std::time::Duration;

use quinn_proto::crypto::rustls::QuicServerConfig;
use quinn_proto::{EndpointConfig, RandomConnectionIdGenerator, ServerConfig};
use ring::hmac;
use rustls::server::ResolvesServerCert;
use tidehost_protocol::limits::{MAX_DATAGRAM_BYTES, MAX_FRAME_PARTS};
use tidehost_protocol::{ALPN, KNOCK_ALPN};
use tidehost_quic::{crypto_provider, transport_config};

use super::webtransport;
use crate::auth::{Certificates, Keys};
use crate::net::limits::MAX_PENDING_HANDSHAKES;

/// Room for the largest frame. It never holds two: see `Transport::is_backed_up`.
pub(super) const SEND_BUFFER_BYTES: usize = 2 * MAX_FRAME_PARTS * MAX_DATAGRAM_BYTES;
/// A client's stream messages are short, and its datagrams are read as they come.
pub(super) const RECEIVE_BYTES: u32 = 16 << 10;
/// Control messages that a client leaves unread wait in a bounded queue, and not in QUIC.
pub(super) const SEND_WINDOW_BYTES: u64 = 256 << 10;
/// Every packet from a client carries one.
const CONNECTION_ID_BYTES: usize = 4;

/// After a crash, the next run answers each old connection with a reset that its client accepts.
/// That takes the same reset key, and ids that do not depend on the run.
pub(super) fn endpoint_config(keys: &Keys) -> EndpointConfig {
    let reset_key = hmac::Key::new(hmac::HMAC_SHA256, &keys.reset_key());
    let mut config = EndpointConfig::new(Arc::new(reset_key));
    config
        .cid_generator(|| Box::new(RandomConnectionIdGenerator::new(CONNECTION_ID_BYTES)))
        // A reset is smaller than the packet that it answers, so it amplifies nothing.
        .min_reset_interval(Duration::ZERO);
    config
}

/// TLS 1.3, for QUIC and for the guests' page.
pub fn tls_config(certificates: Arc<dyn ResolvesServerCert>) -> rustls::ServerConfig {
    rustls::ServerConfig::builder_with_provider(crypto_provider())
        .with_protocol_versions(&[&rustls::version::TLS13])
        .expect("ring has TLS 1.3")
        .with_no_client_auth()
        .with_cert_resolver(certificates)
}

pub(super) fn server_config(certificates: Arc<Certificates>) -> ServerConfig {
    let mut tls = tls_config(certificates);
    tls.alpn_protocols = [ALPN, KNOCK_ALPN, webtransport::ALPN].map(Vec::from).into();
    tls.send_tls13_tickets = 0;
    let tls = QuicServerConfig::try_from(tls).expect("ring has QUIC's initial cipher");

    let mut transport = transport_config();
    transport
        // A browser also needs HTTP/3's request and control streams. All share one window.
        .max_concurrent_bidi_streams(2_u32.into())
        .max_concurrent_uni_streams(4_u32.into())
        .stream_receive_window(RECEIVE_BYTES.into())
        .receive_window(RECEIVE_BYTES.into())
        .datagram_receive_buffer_size(Some(RECEIVE_BYTES as usize))
        .datagram_send_buffer_size(SEND_BUFFER_BYTES)
        .send_window(SEND_WINDOW_BYTES);

    let mut config = ServerConfig::with_crypto(Arc::new(tls));
    config
        .transport_config(Arc::new(transport))
        .max_incoming(4 * MAX_PENDING_HANDSHAKES)
        .incoming_buffer_size(RECEIVE_BYTES.into());
    config
}
