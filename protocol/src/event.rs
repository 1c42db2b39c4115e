//! What the host confirms. A client gets each event that concerns it once. Events come in order,
//! except that those urgent for a player do not wait for earlier ones that the network has lost.

use serde::{Deserialize, Serialize};

use crate::{Angle, Area, DoorId, EnemyId, FinePoint, LandId, MaterialId, NodeId, PlayerId, Tick};

/// The stamps that a player's state and cooldown run from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Timeline {
    /// When the latest dash started.
    pub dash: Option<Tick>,
    /// When the latest swing started, unless a dash has come since.
    pub swing: Option<Tick>,
}

/// Why the host took over a player's position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum EpochCause {
    /// The player joined, came back, or took over from another connection.
    Joined,
    /// The host refused a pose.
    Correction,
    /// The player walked into a gate or a shore.
    Crossing,
    /// The land closed, and the tide put the player down at home.
    Deposit,
    /// The player died and is at home.
    Respawn,
    /// The player went down.
    Downed,
    /// The host stalled and let ticks go, so clocks must step back.
    Stall,
    /// The game put the player somewhere else.
    Moved,
}

/// Where the host has put a player. The owner takes all of it in place of its own prediction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Placement {
    /// Input stamped with any other epoch is ignored.
    pub epoch: u32,
    /// Why.
    pub cause: EpochCause,
    /// The land.
    pub land: LandId,
    /// The place on it.
    pub pos: FinePoint,
    /// Whether the player can only crawl.
    pub downed: bool,
    /// The actions that the host took before this epoch.
    pub timeline: Timeline,
}

/// Something that happened on the host.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each variant's line covers its fields")]
pub enum Event {
    /// An enemy announced an attack on `area`, aimed at `target`. It turns active `warning_ticks`
    /// after the event and resolves `active_ticks` after that. `attack` is its place in its kind's list.
    Telegraph {
        enemy: EnemyId,
        target: PlayerId,
        warning_ticks: Tick,
        active_ticks: Tick,
        area: Area,
        attack: u8,
    },
    /// A player's swing hit an enemy.
    EnemyHit { enemy: EnemyId, by: PlayerId, swing_id: u16, damage: u32 },
    /// An enemy's attack or a hazard hit a player.
    PlayerHit { player: PlayerId, by: EnemyId, damage: u32 },
    /// The owner must move its body `distance` thousandths of a unit over `ticks`.
    Knockback { player: PlayerId, direction: Angle, distance: u32, ticks: Tick },
    /// An enemy's stagger began.
    Staggered { enemy: EnemyId },
    /// An enemy died. Nobody gets credit.
    EnemyDied { enemy: EnemyId },
    /// A new epoch began for a player.
    Placed { player: PlayerId, placement: Placement },
    /// A player is down.
    Downed { player: PlayerId },
    /// An ally got a downed player up.
    Revived { player: PlayerId, by: PlayerId },
    /// A player died and washes up at home.
    Died { player: PlayerId },
    /// A player's connection ended.
    Left { player: PlayerId },
    /// A player's swing took one charge from a node.
    Harvested { player: PlayerId, swing_id: u16, node: NodeId, material: MaterialId, amount: u32 },
    /// An earlier hit on this player fell inside a dash that had not arrived yet. It stands.
    LateDashHit { player: PlayerId },
    /// A land docked.
    Docked { land: LandId },
    /// A land closes `in_ticks` after the event.
    Closing { land: LandId, in_ticks: Tick },
    /// A land closed.
    Closed { land: LandId },
    /// The game announced damage on `area`, which falls `warning_ticks` after the event.
    Hazard { id: EnemyId, land: LandId, area: Area, warning_ticks: Tick },
    /// A door shut or opened.
    Door { land: LandId, door: DoorId, is_shut: bool },
}

/// An event and the tick on which it happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs)]
pub struct TimedEvent {
    pub tick: Tick,
    pub event: Event,
}
