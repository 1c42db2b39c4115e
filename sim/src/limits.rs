//! The limits that the rules enforce. `docs/limits.md` lists them.

use tidehost_protocol::Tick;

// The rules

/// Hooks of one fighter.
pub const MAX_HOOKS: usize = 4;
/// The least time between two boards of one land, unless a round resolves.
pub const BOARD_INTERVAL_TICKS: Tick = 10;
/// How long an encounter waits for a player who has dropped out of it, unless the turn ends sooner.
pub const TURN_HOLD_TICKS: Tick = 1000;
/// The latest rounds of a session's encounters, which a joiner is told of.
pub const MAX_RECENT_ROUNDS: usize = 16;
/// How long after a swap of weapons a swing may still be timed by the old one.
pub const SWAP_GRACE_TICKS: Tick = 100;
/// Poses and actions that can wait for their tick, for each player.
pub const MAX_WAITING_INPUTS: usize = 256;
/// Regions on one land.
pub const MAX_REGIONS: usize = 64;
/// How long after a door shuts it holds a player whose client has not acknowledged that.
pub const MAX_DOOR_GRACE_TICKS: Tick = 300;
/// The terrain tests that one tick spends on the routes that a new map or a new size of body needs.
pub const MAX_ROADMAP_EFFORT: u32 = 4096;
/// The most that a land's routes can need for one size of body, if orders are to bring it new sizes.
pub const MAX_LATE_ROADMAP_BYTES: usize = 1 << 20;
/// How long the gates to a land stay closed after it gets a new map, in case that has to be resent.
pub const MAP_DELIVERY_TICKS: Tick = 50;
