//! The limits that this folder enforces. `scripts/limits.py` puts them in `docs/limits.md`.

use std::time::Duration;

// The console

/// A console command, as a line of text or as `tidehost admin` sends it.
pub const MAX_COMMAND_BYTES: usize = 16 << 10;
/// Commands that can wait for the console. Past it, each caller waits for room.
pub const CONSOLE_QUEUE_DEPTH: usize = 32;
/// Calls of `tidehost admin` at once. Past it, the oldest is cut off.
pub const MAX_ADMIN_CONNECTIONS: usize = 128;
/// How long one call of `tidehost admin` can take.
pub const ADMIN_TIMEOUT: Duration = Duration::from_secs(30);
/// Bans on one host.
pub const MAX_BANS: usize = 10_000;
/// Parcels that are not settled. At it `collect` takes no more, and nothing is dropped.
pub const MAX_PARCELS: usize = 8192;
/// Parcels in one reply. Their ids fit one `settle`.
pub const MAX_LISTED_PARCELS: usize = 256;
/// How long a party's session lasts with no player in it, unless `--party-absence` is given.
pub const PARTY_ABSENCE: Duration = Duration::from_secs(300);
