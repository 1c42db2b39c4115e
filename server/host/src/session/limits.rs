//! The limits that this folder enforces. `scripts/limits.py` puts them in `docs/limits.md`.

use tidehost_protocol::{TICKS_PER_S, Tick};

// Sessions and the sim thread

/// Connections that only watch one session.
pub const MAX_WATCHERS: usize = 16;
/// How long a kicked player stays out: long enough for a client that missed the close to try again.
pub const KICK_TICKS: Tick = 20 * TICKS_PER_S;
/// Requests that can wait for the sim thread. Past it, connections are not read until there is room.
pub const REQUEST_QUEUE_DEPTH: usize = 8192;
/// Finished ticks that can wait for the network loop. Past it, a tick's news goes out with the next.
pub const REPORT_QUEUE_DEPTH: usize = 8;
/// Events of one session that can wait for the network loop. Past it, its clients have to rejoin.
pub const MAX_UNREPORTED_EVENTS: usize = 65_536;
/// Messages a second that a game can send to one player, and likewise to all at once.
pub const GAME_MESSAGES_PER_S: u64 = 20;
/// The same, at once.
pub const GAME_MESSAGE_BURST: u64 = 40;
/// The items of new maps that one session can have checked in a second, and likewise at once.
pub const MAP_ITEMS_PER_S: u64 = 576;
/// What each new map counts besides its items.
pub const MAP_OVERHEAD_ITEMS: u64 = 64;
/// Events that a host keeps for the readers of `/v1/events`. One that falls further behind is told
/// how many it missed.
pub const FEED_DEPTH: usize = 16_384;
/// How long after the last read of `/v1/events` a host goes on keeping events.
pub const FEED_LINGER: std::time::Duration = std::time::Duration::from_secs(60);
/// Orders a second that dock or close a land. Each has the rules sent and recorded again.
pub const TIDE_ORDERS_PER_S: u64 = 4;
/// The same, at once: enough to close and dock every land.
pub const TIDE_ORDER_BURST: u64 = 128;
