//! QUIC settings for small, perishable datagrams. The libraries' defaults suit bulk transfer.

use std::sync::Arc;
use std::time::Duration;

use quinn::{AckFrequencyConfig, TransportConfig};
use tidehost_protocol::limits::{IDLE_TIMEOUT, MAX_DATAGRAM_BYTES};

use super::congestion::ShortQueues;

/// Nothing waits for QUIC's acknowledgements, so they can ride on the next datagram.
pub(crate) const ACK_AFTER_PACKETS: u32 = 16;
pub(crate) const ACK_DELAY: Duration = Duration::from_millis(50);
pub(crate) const KEEP_ALIVE: Duration = Duration::from_secs(2);
/// The default of 333 ms makes a lost handshake packet cost a whole second.
pub(crate) const INITIAL_RTT: Duration = Duration::from_millis(100);
/// Jitter lets many packets overtake one, which is no sign that it was lost.
pub(crate) const LOST_AFTER_PACKETS: u32 = 64;
pub(crate) const LOST_AFTER_ROUND_TRIPS: f32 = 1.5;

/// How long the other end can hold back its acknowledgement of a flight of this many bytes.
pub fn ack_delay(bytes: u64) -> Duration {
    let is_prompt = bytes > u64::from(ACK_AFTER_PACKETS) * MAX_DATAGRAM_BYTES as u64;
    if is_prompt { Duration::ZERO } else { ACK_DELAY }
}

/// What both ends share. Each adds the streams and the buffers that it allows the other.
pub fn transport_config() -> TransportConfig {
    let mut acks = AckFrequencyConfig::default();
    acks.ack_eliciting_threshold(ACK_AFTER_PACKETS.into())
        .reordering_threshold(0_u32.into())
        .max_ack_delay(Some(ACK_DELAY));

    let mut config = TransportConfig::default();
    config
        .max_concurrent_bidi_streams(0_u32.into())
        .max_concurrent_uni_streams(0_u32.into())
        .max_idle_timeout(Some(IDLE_TIMEOUT.try_into().expect("ten seconds fit a varint")))
        .keep_alive_interval(Some(KEEP_ALIVE))
        .initial_rtt(INITIAL_RTT)
        // Frames are split to fit the smallest path, so a larger one is never looked for.
        .mtu_discovery_config(None)
        .packet_threshold(LOST_AFTER_PACKETS)
        .time_threshold(LOST_AFTER_ROUND_TRIPS)
        .ack_frequency_config(Some(acks))
        .congestion_controller_factory(Arc::new(ShortQueues));
    config
}
