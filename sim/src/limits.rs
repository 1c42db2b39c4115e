//! The limits that the rules enforce. `docs/limits.md` lists them.

use tidehost_protocol::Tick;

// The rules

/// Hooks of one fighter.
pub const MAX_HOOKS: usize = 4;
/// The least time between two boards of one land, unless a round resolves.
pub const BOARD_INTERVAL_TICKS: Tick = 10;
/// Poses and actions that can wait for their tick, for each player.
pub const MAX_WAITING_INPUTS: usize = 256;
