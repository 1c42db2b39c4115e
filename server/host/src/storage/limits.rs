//! The limits that this folder enforces. `scripts/limits.py` puts them in `docs/limits.md`.

use std::time::Duration;

use tidehost_protocol::{TICKS_PER_S, Tick};

// The save and recordings

/// Players in the save, over all sessions. At it, new players are refused, and nobody is dropped.
pub const MAX_SAVED_PLAYERS: usize = 32_768;
/// The save. From half of it on, new players are refused, so that those in it have room to grow.
pub const MAX_SAVE_BYTES: usize = 32 << 20;
/// The least time between two writes of the save, unless a command waits for one.
pub const SAVE_INTERVAL: Duration = Duration::from_secs(3);
/// What a backend calls a party, an account or a request.
pub const MAX_TAG_BYTES: usize = 128;
/// The newest `--once` keys of one player, which are known again when they are repeated.
pub const MAX_ONCE_KEYS: usize = 32;
/// The size at which a session in the data folder goes on in a new file.
pub const MAX_RECORDING_PART_BYTES: u64 = 64 << 20;
/// How long a session in the data folder is recorded after its last player has gone.
pub const RECORDING_IDLE_TICKS: Tick = 30 * TICKS_PER_S;
/// How long after a full or slow disk a session in the data folder tries a new file.
pub const RECORDING_RETRY_TICKS: Tick = 60 * TICKS_PER_S;
/// The size at which a session hands a block to the writer, if no keyframe has come first.
pub const RECORDING_BLOCK_BYTES: usize = 15 << 10;
/// Blocks that can wait for the disk, over all sessions. Past it, recordings stop.
pub const MAX_RECORDING_QUEUE_BYTES: usize = 32 << 20;
/// What recordings leave free on their disk, besides twice the size of the save.
pub const RECORDING_RESERVE_BYTES: u64 = 1 << 20;
/// How long a stopping host waits for the disk to take the last blocks.
pub const RECORDING_FLUSH_TIMEOUT: Duration = Duration::from_secs(5);
/// One block, unpacked. The largest hold a config or a snapshot.
pub const MAX_RECORDING_BLOCK_BYTES: usize = 32 << 20;
/// How many times its own size a recording can unpack to, two of the largest blocks aside.
pub const MAX_RECORDING_GROWTH: u64 = 100;
/// The inputs of one tick, which is over twice what a full queue of full packets holds.
pub const MAX_RECORDED_INPUTS: usize = 1 << 19;
