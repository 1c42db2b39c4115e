//! The limits on configs, maps and scenarios. `docs/limits.md` lists them.

use tidehost_protocol::limits::MAX_FILE_BYTES;
use tidehost_protocol::{TICKS_PER_S, Tick};

// Checking a config

/// Enemies that one swing can hit.
pub const MAX_TARGETS: usize = 8;
/// A player's walking or crawling speed, in units a second.
pub const MAX_WALK_SPEED: f64 = 40.0;
/// A dash's speed, in units a second.
pub const MAX_DASH_SPEED: f64 = 80.0;
/// How far an enemy's attack can knock a player back, in units.
pub const MAX_KNOCKBACK_DISTANCE: f64 = 20.0;
/// How long that knockback can take.
pub const MAX_KNOCKBACK_TICKS: Tick = TICKS_PER_S;
/// Each of a swing's windup, active phase and recovery.
pub const MAX_SWING_PHASE_TICKS: Tick = 5 * TICKS_PER_S;
/// The least `session.stale_after_ms`: half of a 300 ms round trip, with room for jitter and loss.
pub const MIN_STALE_TICKS: Tick = TICKS_PER_S / 5;
/// The memory that one world's terrain and enemy routes can need. All its sessions share it.
pub const MAX_TERRAIN_BYTES: usize = 256 << 20;
/// The enemies and nodes that all the sessions of one process can have together.
pub const MAX_PROCESS_BODIES: usize = 1 << 20;
/// The gates of one land, and likewise its shores.
pub const MAX_GATES: usize = 256;
/// The smallest body or bolt, in units.
pub const MIN_RADIUS: f64 = 0.01;
/// A node's charges or yield, a kind's cost, or any other count in a config.
pub const MAX_COUNT: u32 = 1_000_000;
/// A fighter's `hit`, `eva`, `spd` or `resolve`, or the size of a pack's bias.
pub const MAX_RATING: u32 = 1000;
/// The most that `stagger.max_cancels` can be.
pub const MAX_CANCELS: u32 = 100;
/// How deep the tables and lists of a `meta` can nest.
pub const MAX_META_DEPTH: usize = 16;
/// The shortest round.
pub const MIN_TURN_MS: u32 = 100;
/// The most that `host.recordings_mib` can be: a tebibyte.
pub const MAX_RECORDINGS_MIB: usize = 1 << 20;
/// The items of a TOML file, or of all maps together. A comma is 1, a key or list 2, and a table 10.
pub const MAX_TOML_ITEMS: usize = 1 << 20;
/// The faults that one refusal lists.
pub const MAX_FAULTS: usize = 1000;

// A Tiled map

/// A Tiled map with its tilesets and templates, counting a template each time that it is used.
pub const MAX_MAP_BYTES: u64 = 4 * MAX_FILE_BYTES;
/// The cells of all the tile layers of one Tiled map.
pub const MAX_MAP_CELLS: u64 = 8 << 20;
/// The tiles of all the tilesets of one Tiled map.
pub const MAX_TILESET_TILES: u64 = 1 << 18;
/// How deep the XML of a Tiled file can nest.
pub const MAX_XML_DEPTH: usize = 32;
/// The attributes of one element of a Tiled file.
pub const MAX_XML_ATTRIBUTES: usize = 64;

// A map that an order gives

/// Its longer side, in units.
pub const MAX_NEW_MAP_SIDE: f64 = 128.0;
/// The entries of all its lists. A camp counts again for each enemy that a full party would meet,
/// and an area counts once for each 16 x 16 square that it takes to cover it.
pub const MAX_NEW_MAP_ITEMS: usize = 512;
/// The walls, water and doors that touch any one 16 x 16 square of it.
pub const MAX_NEW_MAP_DENSITY: usize = 64;

// A scenario

/// How long a scenario or a script can run: an hour.
pub const MAX_SCENARIO_TICKS: Tick = 3600 * TICKS_PER_S;
/// The steps of one script, or the expectations of one file.
pub const MAX_SCRIPT_ITEMS: usize = 65_536;

// Orders

/// Enemies that orders have spawned and that are still in one session.
pub const MAX_SPAWNED_ENEMIES: usize = 512;
/// The least time between two orders that place one player, so that the player keeps control.
pub const PLACE_INTERVAL_TICKS: u64 = 100;

// A script's source

/// The files of one script.
pub const MAX_SCRIPT_FILES: usize = 128;
/// All of them together.
pub const MAX_SCRIPT_BYTES: usize = 512 << 10;
