//! The limits that this folder enforces. `scripts/limits.py` puts them in `docs/limits.md`.

use std::time::Duration;

use tidehost_protocol::limits::MAX_PLAYERS;

// What one client can cost the host

/// Input packets a second from one client, sustained. An honest one sends about 35.
pub const MAX_INPUTS_PER_S: u32 = 250;
/// Input packets at once from one client, as when a stalled link lets go.
pub const MAX_INPUT_BURST: u32 = 500;
/// What one session relays in a second, from all its players together. Half can go at once.
pub const RELAY_BYTES_PER_S: u32 = 8 << 10;
/// What each relayed message counts for beyond its payload: about a packet's headers.
pub const RELAY_OVERHEAD_BYTES: u32 = 64;
/// Changes of objects and properties that one client is sent, in bytes a second, and likewise of
/// tides. Past it, they are merged.
pub const STATE_BYTES_PER_S: u64 = 16 << 10;
/// Connections that have not said hello yet.
pub const MAX_PENDING_HANDSHAKES: usize = 256;
/// The same, with those that were sent away and that QUIC has yet to forget.
pub const MAX_STRANGERS: usize = 2048;
/// How long a connection can take to say hello.
pub const HELLO_TIMEOUT: Duration = Duration::from_secs(8);
/// How long a welcome can take to leave: enough for the largest at 400 kbit/s.
pub const WELCOME_TIMEOUT: Duration = Duration::from_secs(120);
/// How long the network loop spends on new handshakes before it turns to frames again.
pub const HANDSHAKE_BUDGET: Duration = Duration::from_millis(1);
/// How long a browser gets to take in why its session is being closed.
pub const CLOSE_TIMEOUT: Duration = Duration::from_secs(1);
/// How long a closed connection stays to repeat its close. Without this, the other end decides.
pub const CLOSED_LINGER: Duration = Duration::from_secs(5);
/// Control messages that can wait for a client that is slow to read them.
pub const CONTROL_QUEUE_DEPTH: usize = 2 * MAX_PLAYERS;
/// How long an online host can be without a relay before it says so.
pub const RELAY_TIMEOUT: Duration = Duration::from_secs(3);
