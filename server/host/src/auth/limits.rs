//! The limits that this folder enforces. `scripts/limits.py` puts them in `docs/limits.md`.

use std::time::Duration;

// The owner of a listen host

/// How long the owner of a listen session can be gone before it ends.
pub const OWNER_ABSENCE: Duration = Duration::from_secs(60);
