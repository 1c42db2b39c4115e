//! The things of a session, as they should be drawn.

use tidehost_client::Shown;
use tidehost_client::protocol::{
    BoltId, BoltStatus, EnemyId, EnemyPhase, EnemyStatus, Node, PlayerId, PlayerState,
    PlayerStatus, Rulebook, Stock,
};

use crate::geometry::{TidehostArea, TidehostPeriod, TidehostVec2, seconds};

/// In place of an id, where there is none.
pub const TIDEHOST_NONE: u32 = 0xffff_ffff;

/// What a player is doing.
#[repr(C)]
#[derive(Default)]
pub enum TidehostPlayerState {
    /// Free to act.
    #[default]
    Idle,
    /// In a dash.
    Dashing,
    /// Winding up a swing, which a dash still revokes.
    Windup,
    /// Swinging. It lands as this ends.
    Active,
    /// Recovering from a swing.
    Recovery,
    /// Getting an ally up.
    Reviving,
    /// Down, and only able to crawl.
    Downed,
}

/// A player.
#[repr(C)]
#[derive(Default)]
pub struct TidehostPlayer {
    /// The same after a rejoin.
    id: u32,
    /// An index into the rules' lands.
    land: u32,
    /// The place on that land.
    pos: TidehostVec2,
    /// The way it faces.
    facing: f32,
    /// What it is doing.
    state: TidehostPlayerState,
    /// When that began and ends.
    period: TidehostPeriod,
    /// Health.
    hp: u32,
    /// An index into the rules' weapons.
    weapon: u32,
    /// An index into the rules' armor.
    armor: u32,
    /// The ally that it is reviving, or none.
    reviving: u32,
    /// In units a second.
    velocity: TidehostVec2,
    /// The direction of its dash, or of its swing until that lands. At other times it is `facing`.
    aim: f32,
}

/// What an enemy is doing.
#[repr(C)]
pub enum TidehostEnemyPhase {
    /// Standing or moving.
    Idle,
    /// Warning of an attack.
    Telegraph,
    /// Attacking.
    Active,
    /// Recovering from an attack.
    Recovery,
    /// Staggered.
    Staggered,
    /// Dead, and removed when the period ends.
    Dead,
}

/// An enemy. Its place is interpolated; its phase and area are the newest.
#[repr(C)]
pub struct TidehostEnemy {
    /// Never used twice in a session.
    id: u32,
    /// An index into the rules' kinds.
    kind: u32,
    /// The place.
    pos: TidehostVec2,
    /// The way it faces.
    facing: f32,
    /// What it is doing.
    phase: TidehostEnemyPhase,
    /// When that began and ends.
    period: TidehostPeriod,
    /// When its attack resolves, during the telegraph and the attack.
    lands_at: f64,
    /// What the attack threatens meanwhile.
    area: TidehostArea,
    /// In units a second.
    velocity: TidehostVec2,
    /// The attack that it is making or made last: an index into its kind's attacks, if it has any.
    attack: u32,
    /// Its health if its kind shows that, or else none.
    hp: u32,
}

/// A bolt in flight.
#[repr(C)]
pub struct TidehostBolt {
    /// Never used twice in a session.
    id: u32,
    /// The kind of enemy that fired it.
    kind: u32,
    /// The place.
    pos: TidehostVec2,
    /// The way it flies.
    facing: f32,
    /// In units a second.
    velocity: TidehostVec2,
}

/// Somewhere to harvest.
#[repr(C)]
pub struct TidehostNode {
    /// Which.
    id: u32,
    /// An index into the rules' materials.
    material: u32,
    /// The place.
    pos: TidehostVec2,
    /// How many more swings it yields to.
    charges: u32,
}

/// How much of one material one player carries.
#[repr(C)]
pub struct TidehostStock {
    /// Who.
    player: u32,
    /// An index into the rules' materials.
    material: u32,
    /// How much.
    amount: u32,
}

impl From<Shown<PlayerId, PlayerStatus>> for TidehostPlayer {
    fn from(player: Shown<PlayerId, PlayerStatus>) -> Self {
        let Shown { id, pos, velocity, facing, status } = player;
        Self {
            id: id.0,
            land: status.land.0.into(),
            pos: pos.into(),
            facing: facing.radians() as f32,
            state: match status.state {
                PlayerState::Idle => TidehostPlayerState::Idle,
                PlayerState::Dashing => TidehostPlayerState::Dashing,
                PlayerState::Windup => TidehostPlayerState::Windup,
                PlayerState::Active => TidehostPlayerState::Active,
                PlayerState::Recovery => TidehostPlayerState::Recovery,
                PlayerState::Reviving => TidehostPlayerState::Reviving,
                PlayerState::Downed => TidehostPlayerState::Downed,
            },
            period: status.span.into(),
            hp: status.hp,
            weapon: status.weapon.0.into(),
            armor: status.armor.0.into(),
            reviving: status.reviving.map_or(TIDEHOST_NONE, |ally| ally.0),
            velocity: velocity.into(),
            aim: status.aim.unwrap_or(facing).radians() as f32,
        }
    }
}

impl TidehostEnemy {
    pub(crate) fn new(enemy: Shown<EnemyId, EnemyStatus>, rulebook: &Rulebook) -> Self {
        let Shown { id, pos, velocity, facing, status } = enemy;
        let ends = status.span.map_or(0.0, |span| seconds(span.end));
        let active = || seconds(rulebook.kinds[status.kind.index()].active_ticks_of(status.attack));
        let (phase, lands_at) = match status.phase {
            EnemyPhase::Idle => (TidehostEnemyPhase::Idle, 0.0),
            EnemyPhase::Telegraph => (TidehostEnemyPhase::Telegraph, ends + active()),
            EnemyPhase::Active => (TidehostEnemyPhase::Active, ends),
            EnemyPhase::Recovery => (TidehostEnemyPhase::Recovery, 0.0),
            EnemyPhase::Staggered => (TidehostEnemyPhase::Staggered, 0.0),
            EnemyPhase::Dead => (TidehostEnemyPhase::Dead, 0.0),
        };
        Self {
            id: id.0,
            kind: status.kind.0.into(),
            pos: pos.into(),
            facing: facing.radians() as f32,
            phase,
            period: status.span.into(),
            lands_at,
            area: status.area.map(Into::into).unwrap_or_default(),
            velocity: velocity.into(),
            attack: status.attack.into(),
            hp: status.hp.unwrap_or(TIDEHOST_NONE),
        }
    }
}

impl From<Shown<BoltId, BoltStatus>> for TidehostBolt {
    fn from(Shown { id, pos, velocity, facing, status }: Shown<BoltId, BoltStatus>) -> Self {
        let (kind, facing) = (status.kind.0.into(), facing.radians() as f32);
        Self { id: id.0, kind, pos: pos.into(), facing, velocity: velocity.into() }
    }
}

impl From<&Node> for TidehostNode {
    fn from(&Node { id, pos, material, charges, .. }: &Node) -> Self {
        Self { id: id.0, material: material.0.into(), pos: pos.to_vec2().into(), charges }
    }
}

impl From<&Stock> for TidehostStock {
    fn from(&Stock { player, material, amount }: &Stock) -> Self {
        Self { player: player.0, material: material.0.into(), amount }
    }
}
