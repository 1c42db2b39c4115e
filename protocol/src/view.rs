//! What can be seen of one tick. Stagger meters are not in it, nor most enemies' HP.

use serde::{Deserialize, Serialize};

use crate::codec::{DecodeError, require};
use crate::frame::Row;
use crate::{
    Angle, ArmorId, BoltId, EnemyId, Heading, KindId, LandId, MaterialId, NodeId, PlayerId, Point,
    Span, Tick, WeaponId,
};

/// The visible state of a session after one tick, or the part of it that is in a client's
/// [`Interest`](crate::Interest). Each list is sorted by id.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct View {
    /// The tick.
    pub tick: Tick,
    /// The players who are connected.
    pub players: Vec<Body<PlayerId, PlayerStatus>>,
    /// The enemies, the newly dead included.
    pub enemies: Vec<Body<EnemyId, EnemyStatus>>,
    /// The bolts in flight.
    pub bolts: Vec<Body<BoltId, BoltStatus>>,
    /// The harvest nodes.
    pub nodes: Vec<Node>,
    /// The materials of the players who are connected.
    pub stocks: Vec<Stock>,
}

impl View {
    /// This player, if connected.
    pub fn player(&self, id: PlayerId) -> Option<&Body<PlayerId, PlayerStatus>> {
        self.players.binary_search_by_key(&id, |body| body.id).ok().map(|at| &self.players[at])
    }

    /// This enemy, unless it has been removed.
    pub fn enemy(&self, id: EnemyId) -> Option<&Body<EnemyId, EnemyStatus>> {
        self.enemies.binary_search_by_key(&id, |body| body.id).ok().map(|at| &self.enemies[at])
    }

    pub(crate) fn check(&self) -> Result<(), DecodeError> {
        fn check_rows<R: Row>(rows: &[R]) -> Result<(), DecodeError> {
            require(rows.len() <= R::MAX_ROWS, "too many rows")?;
            require(rows.is_sorted_by(|a, b| a.key() < b.key()), "rows out of order")
        }
        require(self.tick < 1 << 48, "the tick is out of range")?;
        check_rows(&self.players)?;
        check_rows(&self.enemies)?;
        check_rows(&self.bolts)?;
        check_rows(&self.nodes)?;
        check_rows(&self.stocks)
    }
}

/// Something that moves: a pose that changes often, and a status that changes seldom.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs)]
pub struct Body<Id, Status> {
    pub id: Id,
    pub pos: Point,
    pub facing: Heading,
    pub status: Status,
}

/// What a player is doing. Walking is possible in all but `Dashing`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs)]
pub enum PlayerState {
    #[default]
    Idle,
    Dashing,
    Windup,
    Active,
    Recovery,
    Reviving,
    Downed,
}

/// All that is seen of a player but the pose.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlayerStatus {
    /// What the player is doing.
    pub state: PlayerState,
    /// When that began and ends; none while idle. For the downed this is the timer.
    pub span: Option<Span>,
    /// The land.
    pub land: LandId,
    /// Health.
    pub hp: u32,
    /// The weapon in hand.
    pub weapon: WeaponId,
    /// The armor worn.
    pub armor: ArmorId,
    /// The ally who is being revived by this player.
    pub reviving: Option<PlayerId>,
    /// How many actions the host has refused or found stale, those of ended epochs aside.
    pub actions_lost: u32,
    /// The direction of the swing, during `Windup` and `Active`.
    pub aim: Option<Angle>,
}

/// What an enemy is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs)]
pub enum EnemyPhase {
    #[default]
    Idle,
    Telegraph,
    Active,
    Recovery,
    Staggered,
    Dead,
}

/// All that is seen of an enemy but the pose.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct EnemyStatus {
    /// What the enemy is doing.
    pub phase: EnemyPhase,
    /// When that began and ends; none while idle. The dead are removed at its end.
    pub span: Option<Span>,
    /// Where its attack will fall, during `Telegraph` and `Active`.
    pub area: Option<Area>,
    /// The land.
    pub land: LandId,
    /// The kind.
    pub kind: KindId,
    /// Which of its kind's attacks it is making, or made last.
    pub attack: u8,
    /// Its HP, if its kind shows it.
    pub hp: Option<u32>,
}

/// The ground that an attack threatens. It is fixed when the telegraph begins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Area {
    /// The sector's apex, the circle's centre or the lane's start.
    pub origin: Point,
    /// The direction of the attack.
    pub aim: Angle,
    /// The outline.
    pub shape: AreaShape,
}

/// The outline of an [`Area`]. Lengths are in the steps of a [`Point`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each variant's line covers its fields")]
pub enum AreaShape {
    /// Within `range` of the origin and `half_arc` of the aim.
    Sector { range: u16, half_arc: Angle },
    /// Within `radius` of the origin.
    Circle { radius: u16 },
    /// Within `radius` of the segment that runs `length` along the aim.
    Lane { length: u16, radius: u16 },
}

impl Default for AreaShape {
    fn default() -> Self {
        Self::Sector { range: 0, half_arc: Angle(0) }
    }
}

/// All that is seen of a bolt but the pose. It flies the way it faces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct BoltStatus {
    /// The land.
    pub land: LandId,
    /// The kind of enemy that fired it.
    pub kind: KindId,
}

/// Somewhere to harvest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs)]
pub struct Node {
    pub id: NodeId,
    pub land: LandId,
    pub pos: Point,
    pub material: MaterialId,
    /// How many more swings it yields to.
    pub charges: u32,
}

/// How much of one material one player carries.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs)]
pub struct Stock {
    pub player: PlayerId,
    pub material: MaterialId,
    pub amount: u32,
}
