//! QUIC settings for small, perishable datagrams. quinn's defaults suit bulk transfer.

use std::sync::Arc;
use std::time::Duration;

use quinn::{AckFrequencyConfig, TransportConfig};
use tidehost_protocol::limits::IDLE_TIMEOUT;

use super::congestion::ShortQueues;

/// What both ends share. Each adds the streams and the buffers that it allows the other.
pub fn transport_config() -> TransportConfig {
    // Nothing waits for QUIC's acknowledgements, so they can ride on the next datagram.
    let mut acks = AckFrequencyConfig::default();
    acks.ack_eliciting_threshold(16_u32.into())
        .reordering_threshold(0_u32.into())
        .max_ack_delay(Some(Duration::from_millis(50)));

    let mut config = TransportConfig::default();
    config
        .max_concurrent_bidi_streams(0_u32.into())
        .max_concurrent_uni_streams(0_u32.into())
        .max_idle_timeout(Some(IDLE_TIMEOUT.try_into().expect("ten seconds fit a varint")))
        .keep_alive_interval(Some(Duration::from_secs(2)))
        // The default of 333 ms makes a lost handshake packet cost a whole second.
        .initial_rtt(Duration::from_millis(100))
        // Frames are split to fit the smallest path, so a larger one is never looked for.
        .mtu_discovery_config(None)
        // Jitter lets many packets overtake one, which is no sign that it was lost.
        .packet_threshold(64)
        .time_threshold(1.5)
        .ack_frequency_config(Some(acks))
        .congestion_controller_factory(Arc::new(ShortQueues));
    config
}
