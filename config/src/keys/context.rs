//! What the keys of a land depend on.

use tidehost_protocol::PlayerRules;
use tidehost_sim::{EnemyKind, SessionRules};

/// What a config is read for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Play,
    /// A scenario places its own players, so a spawn that it leaves unset is never a fault. It may
    /// also try out values that are not playable.
    Scenario,
    /// A recording's config has been played already, perhaps by a release that accepted more.
    Replay,
    /// An order gives one land a new map, and a tick is waiting.
    Order,
}

pub(super) struct LandContext<'a> {
    pub(super) kinds: &'a [EnemyKind],
    pub(super) kind_names: &'a [String],
    pub(super) player: PlayerRules,
    pub(super) session: SessionRules,
    pub(super) purpose: Purpose,
}
