//! What the host confirms, as one flat struct, since unions marshal badly.

use tidehost_client::Confirmed;
use tidehost_client::protocol::{EpochCause, Event, FinePoint};

use crate::bodies::TIDEHOST_NONE;
use crate::geometry::{TidehostArea, TidehostVec2, seconds};

/// What happened. Each names the fields of the event that it sets.
#[repr(C)]
#[derive(Default)]
pub enum TidehostEventKind {
    /// `enemy` warns of its `attack` on `area`, aimed at `player`, which resolves when `due`.
    #[default]
    Telegraph,
    /// `player`'s `swing` hit `enemy` for `amount`.
    EnemyHit,
    /// `enemy`, or the hazard with that id, hit `player` for `amount`.
    PlayerHit,
    /// `player` is pushed by `vector` until `due`. The library moves its own player.
    Knockback,
    /// `enemy`'s stagger began.
    Staggered,
    /// `enemy` died.
    EnemyDied,
    /// The host put `player` at `vector` on `land`, for `cause`. The library has obeyed.
    Placed,
    /// `player` is down.
    Downed,
    /// `ally` got `player` up.
    Revived,
    /// `player` died, and washes up at home.
    Died,
    /// `player`'s connection ended.
    Left,
    /// `player`'s `swing` took `amount` of `material` from `node`.
    Harvested,
    /// An earlier hit on `player` fell inside a dash that came late. It stands.
    LateDashHit,
    /// `land` docked.
    Docked,
    /// `land` closes when `due`.
    Closing,
    /// `land` closed.
    Closed,
    /// The game warns of damage on `area` of `land`, which falls when `due`. `enemy` is its id.
    Hazard,
    /// `door` of `land` opened.
    DoorOpened,
    /// `door` of `land` shut.
    DoorShut,
}

/// Why the host placed a player.
#[repr(C)]
#[derive(Default)]
pub enum TidehostCause {
    /// The event is not a placement.
    #[default]
    None,
    /// The player joined or came back.
    Joined,
    /// The host refused a move.
    Correction,
    /// The player walked into a gate or a shore.
    Crossing,
    /// The land closed, and the player is down at home.
    Deposit,
    /// The player died and is at home.
    Respawn,
    /// The player went down.
    Downed,
    /// The host stalled, and the clock steps back.
    Stall,
    /// The game put the player somewhere else.
    Moved,
}

/// Something that the host says happened. Only these may show damage. An id that its kind does
/// not set is none, and any other such field is 0.
#[repr(C)]
#[derive(Default)]
pub struct TidehostEvent {
    /// When it happened.
    time: f64,
    /// When what it announces comes or ends.
    due: f64,
    /// What happened.
    kind: TidehostEventKind,
    /// The player that it is about.
    player: u32,
    /// The one who revived.
    ally: u32,
    /// The enemy that it is about.
    enemy: u32,
    /// The id of the player's swing.
    swing: u32,
    /// Damage, or what was harvested.
    amount: u32,
    /// The node that was harvested.
    node: u32,
    /// An index into the rules' materials.
    material: u32,
    /// An index into the rules' lands.
    land: u32,
    /// A placement's.
    cause: TidehostCause,
    /// A placement's place, or the whole of a knockback.
    vector: TidehostVec2,
    /// A telegraph's or a hazard's.
    area: TidehostArea,
    /// The id of one of the land's doors.
    door: u32,
    /// A telegraph's: an index into the attacks of the enemy's kind.
    attack: u32,
}

impl From<Confirmed> for TidehostEvent {
    fn from(Confirmed { event, tick, .. }: Confirmed) -> Self {
        use TidehostEventKind as Kind;
        let time = seconds(tick);
        let [player, ally, enemy, swing, node, material, land, door, attack] = [TIDEHOST_NONE; _];
        let mut e = Self {
            time,
            player,
            ally,
            enemy,
            swing,
            node,
            material,
            land,
            door,
            attack,
            ..Self::default()
        };
        match event {
            Event::Telegraph { enemy, target, warning_ticks, active_ticks, area, attack } => {
                e.attack = attack.into();
                (e.kind, e.enemy, e.player) = (Kind::Telegraph, enemy.0, target.0);
                (e.area, e.due) =
                    (area.into(), time + seconds(warning_ticks) + seconds(active_ticks));
            }
            Event::EnemyHit { enemy, by, swing_id, damage } => {
                (e.kind, e.enemy, e.player) = (Kind::EnemyHit, enemy.0, by.0);
                (e.swing, e.amount) = (swing_id.into(), damage);
            }
            Event::PlayerHit { player, by, damage } => {
                (e.kind, e.player, e.enemy, e.amount) = (Kind::PlayerHit, player.0, by.0, damage);
            }
            Event::Knockback { player, direction, distance, ticks } => {
                let push = direction.unit() * (f64::from(distance) / FinePoint::STEPS_PER_UNIT);
                (e.kind, e.player) = (Kind::Knockback, player.0);
                (e.vector, e.due) = (push.into(), time + seconds(ticks));
            }
            Event::Staggered { enemy } => (e.kind, e.enemy) = (Kind::Staggered, enemy.0),
            Event::EnemyDied { enemy } => (e.kind, e.enemy) = (Kind::EnemyDied, enemy.0),
            Event::Placed { player, placement } => {
                (e.kind, e.player, e.land) = (Kind::Placed, player.0, placement.land.0.into());
                (e.cause, e.vector) = (placement.cause.into(), placement.pos.to_vec2().into());
            }
            Event::Downed { player } => (e.kind, e.player) = (Kind::Downed, player.0),
            Event::Revived { player, by } => {
                (e.kind, e.player, e.ally) = (Kind::Revived, player.0, by.0);
            }
            Event::Died { player } => (e.kind, e.player) = (Kind::Died, player.0),
            Event::Left { player } => (e.kind, e.player) = (Kind::Left, player.0),
            Event::Harvested { player, swing_id, node, material, amount } => {
                (e.kind, e.player, e.swing) = (Kind::Harvested, player.0, swing_id.into());
                (e.node, e.material, e.amount) = (node.0, material.0.into(), amount);
            }
            Event::LateDashHit { player } => (e.kind, e.player) = (Kind::LateDashHit, player.0),
            Event::Docked { land } => (e.kind, e.land) = (Kind::Docked, land.0.into()),
            Event::Closing { land, in_ticks } => {
                (e.kind, e.land, e.due) = (Kind::Closing, land.0.into(), time + seconds(in_ticks));
            }
            Event::Closed { land } => (e.kind, e.land) = (Kind::Closed, land.0.into()),
            Event::Hazard { id, land, area, warning_ticks } => {
                (e.kind, e.enemy, e.land) = (Kind::Hazard, id.0, land.0.into());
                (e.area, e.due) = (area.into(), time + seconds(warning_ticks));
            }
            Event::Door { land, door, is_shut } => {
                e.kind = if is_shut { Kind::DoorShut } else { Kind::DoorOpened };
                (e.land, e.door) = (land.0.into(), door.0.into());
            }
        }
        e
    }
}

impl From<EpochCause> for TidehostCause {
    fn from(cause: EpochCause) -> Self {
        match cause {
            EpochCause::Joined => Self::Joined,
            EpochCause::Correction => Self::Correction,
            EpochCause::Crossing => Self::Crossing,
            EpochCause::Deposit => Self::Deposit,
            EpochCause::Respawn => Self::Respawn,
            EpochCause::Downed => Self::Downed,
            EpochCause::Stall => Self::Stall,
            EpochCause::Moved => Self::Moved,
        }
    }
}
