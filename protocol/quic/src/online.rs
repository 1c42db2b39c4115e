//! What both ends of a connection through iroh share.
//!
//! iroh knows a host by an Ed25519 key, but a player's identity is made for the invite's pin. So
//! the host first sends a credential, in which the pinned key vouches for the other. Without it,
//! an invite with one host's pin and another's endpoint would collect identities for the first.

use std::sync::Arc;
use std::time::Duration;

pub use iroh;
use iroh::dns::DnsResolver;
use iroh::endpoint::{
    AckFrequencyConfig, Builder, Connection, QuicTransportConfig, QuicTransportConfigBuilder,
    presets,
};
use iroh::tls::CaTlsConfig;
use iroh::{Endpoint, NetReportConfig, RelayMode, RelayUrl};
use ring::signature::{ECDSA_P256_SHA256_ASN1, UnparsedPublicKey};
use tidehost_protocol::limits::IDLE_TIMEOUT;
use tidehost_protocol::{InviteError, KeyPin, OnlineAddress};

use crate::congestion::ShortQueues;
use crate::tuning::{
    ACK_AFTER_PACKETS, ACK_DELAY, INITIAL_RTT, KEEP_ALIVE, LOST_AFTER_PACKETS,
    LOST_AFTER_ROUND_TRIPS,
};
use crate::{Route, key_pin};

/// A credential is a P-256 key as a DER `SubjectPublicKeyInfo`, and then its signature.
const PUBLIC_KEY_BYTES: usize = 91;
const CURVE_POINT_BYTES: usize = 65;
/// More than any credential has.
pub const MAX_CREDENTIAL_BYTES: usize = 256;
/// A dead path is given up in time for the connection to go on by the relay.
const PATH_TIMEOUT: Duration = Duration::from_secs(5);

/// What the pinned key signs.
pub fn credential_message(endpoint: [u8; 32]) -> Vec<u8> {
    [b"tidehost iroh endpoint ".as_slice(), &endpoint].concat()
}

/// Whether `credential` shows that the holder of the pinned key is at `endpoint`.
pub fn is_credential(credential: &[u8], pin: KeyPin, endpoint: [u8; 32]) -> bool {
    credential.split_at_checked(PUBLIC_KEY_BYTES).is_some_and(|(key, signature)| {
        let point = &key[PUBLIC_KEY_BYTES - CURVE_POINT_BYTES..];
        let point = UnparsedPublicKey::new(&ECDSA_P256_SHA256_ASN1, point);
        key_pin(key) == pin && point.verify(&credential_message(endpoint), signature).is_ok()
    })
}

/// The relays of `address`.
pub fn relays(address: &OnlineAddress) -> Result<Vec<RelayUrl>, InviteError> {
    let named: Result<Vec<_>, _> = address.relays().map(str::parse).collect();
    let named = named.or(Err(InviteError::Relays))?;
    Ok(if named.is_empty() { RelayMode::Default.relay_map().urls() } else { named })
}

/// An endpoint that contacts these relays and its peers, and publishes nothing anywhere.
pub fn endpoint(relays: Vec<RelayUrl>, transport: QuicTransportConfigBuilder) -> Builder {
    let mut reports = NetReportConfig::default();
    reports.captive_portal_check = false;
    // The system's roots are for a relay of one's own. A bare container has none.
    let roots =
        CaTlsConfig::embedded().with_extra_roots(rustls_native_certs::load_native_certs().certs);
    Endpoint::builder(presets::Minimal)
        .relay_mode(RelayMode::custom(relays))
        .ca_tls_config(roots)
        // By default it falls back on public name servers.
        .dns_resolver(DnsResolver::builder().with_system_defaults().disable_fallback().build())
        .net_report_config(reports)
        .transport_config(transport.build())
}

/// As [`transport_config`](crate::transport_config).
pub fn transport_config() -> QuicTransportConfigBuilder {
    let mut acks = AckFrequencyConfig::default();
    acks.ack_eliciting_threshold(ACK_AFTER_PACKETS.into())
        .reordering_threshold(0_u32.into())
        .max_ack_delay(Some(ACK_DELAY));
    QuicTransportConfig::builder()
        .max_concurrent_bidi_streams(0_u32.into())
        .max_concurrent_uni_streams(0_u32.into())
        .max_idle_timeout(Some(IDLE_TIMEOUT.try_into().expect("ten seconds fit a varint")))
        .keep_alive_interval(KEEP_ALIVE)
        .default_path_keep_alive_interval(KEEP_ALIVE)
        .default_path_max_idle_timeout(PATH_TIMEOUT)
        .initial_rtt(INITIAL_RTT)
        .mtu_discovery_config(None)
        .packet_threshold(LOST_AFTER_PACKETS)
        .time_threshold(LOST_AFTER_ROUND_TRIPS)
        .ack_frequency_config(Some(acks))
        .congestion_controller_factory(Arc::new(ShortQueues))
}

/// The route and the round trip of the path that is in use.
pub fn path(connection: &Connection) -> (Route, Duration) {
    let paths = connection.paths();
    let path = paths.iter().find(|path| path.is_selected()).or(paths.iter().next());
    let is_direct = path.as_ref().is_some_and(|path| path.is_ip());
    (
        if is_direct { Route::Direct } else { Route::Relayed },
        path.map_or(INITIAL_RTT, |path| path.rtt()),
    )
}

/// The congestion window of the path that is in use, in bytes, and its round trip.
pub fn window_and_round_trip(connection: &Connection) -> (u64, Duration) {
    let paths = connection.paths();
    let path = paths.iter().find(|path| path.is_selected()).or(paths.iter().next());
    path.map(|path| path.stats()).map_or((0, INITIAL_RTT), |stats| (stats.cwnd, stats.rtt))
}
