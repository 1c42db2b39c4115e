//! Both ends of a session in one test: the real host and real clients, over real QUIC, on a
//! simulated link and a virtual clock. A sleep costs no time, and a run repeats.
//!
//! ```ignore
//! #[tokio::test(start_paused = true)]
//! async fn a_swing_lands() {
//!     let rig = Rig::new(arena(""));
//!     let ana = rig.join("Ana", STEADY).await;
//!     rig.add_enemy("dummy", SPAWN + EAST).await;
//!     ana.client().strike(EAST);
//!     ana.next(|event| matches!(event, Event::EnemyHit { .. })).await;
//! }
//! ```

mod auditor;
pub mod fuzz;
mod player;
mod rig;
mod sight;
pub mod tidal;

use std::path::Path;
use std::time::Duration;

use tidehost_config::Config;
use tidehost_protocol::Vec2;
use tidehost_sim::Rules;
use tidehost_tools::link::Link;

pub use auditor::{Auditor, Verdict};
pub use player::Player;
pub use rig::{LiveWorld, Rig};
pub use sight::is_sight_of;

/// No delay and no loss.
pub const PERFECT: Link = Link {
    rtt: ms(0),
    jitter: ms(0),
    loss: 0.0,
    duplication: 0.0,
    stall: None,
    mtu: None,
    bytes_per_s: None,
    queue: None,
};
/// A round trip of 140 ms.
pub const STEADY: Link = Link { rtt: ms(140), ..PERFECT };
/// The same with 20 ms of jitter and 5% loss.
pub const BAD: Link = Link { jitter: ms(20), loss: 0.05, ..STEADY };

/// The middle of each land of an [`arena`], where players arrive.
pub const SPAWN: Vec2 = Vec2::new(15.0, 15.0);
/// One unit along x.
pub const EAST: Vec2 = Vec2::new(1.0, 0.0);

/// That many milliseconds.
pub const fn ms(ms: u64) -> Duration {
    Duration::from_millis(ms)
}

/// Lets that many milliseconds pass.
pub async fn pass(time_ms: u64) {
    tokio::time::sleep(ms(time_ms)).await;
}

/// The default tuning on two open, empty 30 × 30 lands, `home` and `arena`, changed by `toml`.
pub fn arena(toml: &str) -> Rules {
    let overrides = toml.parse().expect("the test's config is TOML");
    Config::for_scenario(overrides, Path::new("test.toml")).expect("the config is valid").rules
}

/// The rules of `config/examples/party.toml`: 24 enemies that never let up.
pub fn party() -> Rules {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../config/examples/party.toml");
    Config::load_with(Some(&path), [("", ""); 0]).expect("the example is valid").rules
}
