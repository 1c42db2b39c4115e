//! The limits that this crate enforces. `scripts/limits.py` puts them in `docs/limits.md`.

use std::time::Duration;

// Benchmarks and replays

/// The clients of one benchmark, in all its sessions. Each has a socket of its own.
pub const MAX_BENCH_BOTS: usize = 4096;
/// How long a benchmark can warm up, and how long it can measure. It keeps a note of every frame.
pub const MAX_BENCH_TIME: Duration = Duration::from_secs(600);
/// The furthest that `replay report --what-if-rewind` rewinds.
pub const MAX_WHAT_IF_REWIND: Duration = Duration::from_millis(200);
/// The falls and the turn-based rounds that `replay watch` knows of beyond the part that it shows.
pub const MAX_REPLAY_MARKS: usize = 16_384;
/// The memory that `replay verify` and `replay report` can take.
pub const MAX_RERUN_BYTES: usize = 1 << 30;
/// How long `replay` lets the ticks of one block take, which is five seconds of play at most.
pub const RERUN_TIMEOUT: Duration = Duration::from_secs(60);
