//! The limits that this folder enforces. `scripts/limits.py` puts them in `docs/limits.md`.

use std::time::Duration;

// Pages, routers and operators

/// How long invites can carry an address that the machine no longer has.
pub const ADDRESS_CHECK_INTERVAL: Duration = Duration::from_secs(5);
/// How long `--open-port` searches for a UPnP router, and waits at exit for the port to be closed.
pub const ROUTER_SEARCH_TIMEOUT: Duration = Duration::from_secs(3);
/// How long a router forwards the port of a host that was killed, if it takes leases.
pub const PORT_LEASE: Duration = Duration::from_secs(20 * 60);
/// Connections to one HTTP server. Past it, the oldest is closed.
pub const MAX_HTTP_CONNECTIONS: usize = 128;
/// An HTTP request's first line and headers.
pub const MAX_HTTP_HEAD_BYTES: usize = 32 << 10;
/// How long an HTTP connection can take over its TLS handshake, or over a request's headers.
pub const HTTP_HEAD_TIMEOUT: Duration = Duration::from_secs(8);
/// How long an HTTP connection can last, unless it reads `/v1/events`.
pub const HTTP_CONNECTION_TIMEOUT: Duration = Duration::from_secs(60);
/// The shortest token of the admin API.
pub const MIN_TOKEN_BYTES: usize = 32;
/// The longest token of the admin API.
pub const MAX_TOKEN_BYTES: usize = 1024;
/// How long `tidehost probe` waits for a host, and a host for Agones' sidecar.
pub const LOCAL_HTTP_TIMEOUT: Duration = Duration::from_secs(3);
/// How long the sim thread can go without a tick before the host counts as unhealthy.
pub const MAX_TICK_SILENCE: Duration = Duration::from_secs(2);
/// Readers of `/v1/events` at once. Past it, the oldest is cut off.
pub const MAX_EVENT_STREAMS: usize = 8;
/// Events a second that one reader of `/v1/events` goes through, before its filters.
pub const MAX_EVENTS_PER_S: usize = 20_000;
/// How often a reader of `/v1/events` gets a `following` line.
pub const EVENT_STREAM_HEARTBEAT: Duration = Duration::from_secs(5);
