//! Setting a scene, for scenarios, benchmarks and tests.
//!
//! These orders stand outside the rules, so no script, command or input can give one. They are
//! recorded like any other.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tidehost_protocol::{EnemyId, KindId, LandId, MaterialId, PlayerId, Tick, Vec2};

use crate::enemy::Enemy;
use crate::{Decimal, Gear, Meter, NodeSite, Order, Outcome, Rules, World};

/// What an [`Order::Stage`] does. [`Stage`] describes each.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs)]
pub enum Staging {
    AddPlayer(PlayerId, LandId, Vec2, Gear),
    PlayerHp(PlayerId, u32),
    Material(PlayerId, MaterialId, u32),
    Epoch(PlayerId, u32),
    AddEnemy(KindId, LandId, Vec2),
    Brain(EnemyId),
    EnemyHp(EnemyId, u32),
    Meter(EnemyId, Decimal),
    Attack(EnemyId, PlayerId),
    Walk(EnemyId, Vec2),
    AddNode(LandId, NodeSite),
    CountFrom(Tick, u32),
}

/// Gives scene-setting orders to a world, or to whatever holds one.
///
/// They panic on a player that was never added, and do nothing to an enemy that is gone.
pub struct Stage<'a>(Box<dyn FnMut(Staging) -> Outcome + 'a>);

impl World {
    /// Sets the scene for the next tick.
    pub fn stage(&mut self) -> Stage<'_> {
        Stage::new(|staging| self.apply::<Arc<Rules>>(&Order::Stage(staging)))
    }

    pub(crate) fn apply_staging(&mut self, staging: Staging) -> Outcome {
        let Self { state, rules, next_tick, .. } = self;
        let mut with_enemy = |id, change: &dyn Fn(&mut Enemy)| {
            state.enemies.get_mut(id).map(change);
        };
        match staging {
            Staging::Brain(id) => with_enemy(id, &|enemy| enemy.has_brain = true),
            Staging::EnemyHp(id, hp) => with_enemy(id, &|enemy| enemy.hp = hp),
            Staging::Meter(id, to) => with_enemy(id, &|enemy| enemy.meter = Meter::holding(to)),
            Staging::Attack(id, at) => with_enemy(id, &|enemy| enemy.orders.attack = Some(at)),
            Staging::Walk(id, to) => with_enemy(id, &|enemy| enemy.orders.walk_to = Some(to)),
            Staging::AddEnemy(kind, land, pos) => {
                return Outcome::Enemy(state.enemies.spawn(kind, land, pos, rules));
            }
            Staging::AddPlayer(id, land, pos, gear) => {
                let player = state.players.get_or_insert(id, rules);
                (player.land, player.pos, player.gear) = (land, pos, gear);
            }
            Staging::PlayerHp(id, hp) => state.players[id].set_hp(hp),
            Staging::Material(id, material, amount) => {
                state.players[id].materials[material.index()] = amount;
            }
            Staging::Epoch(id, epoch) => state.players[id].epoch = epoch,
            Staging::AddNode(land, site) => {
                state.nodes.add(land, site);
            }
            Staging::CountFrom(tick, id) => {
                let enemies = &mut state.enemies;
                (*next_tick, enemies.next_id.0, enemies.bolts.next_id.0) = (tick, id, id);
            }
        }
        Outcome::Done
    }
}

impl<'a> Stage<'a> {
    /// One whose orders go to `give`.
    pub fn new(give: impl FnMut(Staging) -> Outcome + 'a) -> Self {
        Self(Box::new(give))
    }

    /// Adds a player who has not joined yet, and will find itself here when it does.
    pub fn add_player(&mut self, id: PlayerId, land: LandId, pos: Vec2, gear: Gear) {
        self.0(Staging::AddPlayer(id, land, pos, gear));
    }

    /// Sets a player's HP, which must be above 0.
    pub fn set_player_hp(&mut self, id: PlayerId, hp: u32) {
        self.0(Staging::PlayerHp(id, hp));
    }

    /// Sets how much of a material a player carries.
    pub fn set_material(&mut self, id: PlayerId, material: MaterialId, amount: u32) {
        self.0(Staging::Material(id, material, amount));
    }

    /// Sets the number of the last epoch of a player who is away.
    pub fn set_epoch(&mut self, id: PlayerId, epoch: u32) {
        self.0(Staging::Epoch(id, epoch));
    }

    /// Adds an enemy that does only what it is ordered to, until it is given a brain. In a session
    /// that holds `MAX_ENEMIES` it is gone at once.
    pub fn add_enemy(&mut self, kind: KindId, land: LandId, pos: Vec2) -> EnemyId {
        match self.0(Staging::AddEnemy(kind, land, pos)) {
            Outcome::Enemy(id) => id,
            _ => unreachable!("adding an enemy gives its id"),
        }
    }

    /// Lets an enemy decide for itself whenever it has no orders.
    pub fn give_brain(&mut self, id: EnemyId) {
        self.0(Staging::Brain(id));
    }

    /// Sets an enemy's HP, which must be above 0.
    pub fn set_enemy_hp(&mut self, id: EnemyId, hp: u32) {
        self.0(Staging::EnemyHp(id, hp));
    }

    /// Sets an enemy's stagger meter, as if it had never been hit.
    pub fn set_meter(&mut self, id: EnemyId, value: Decimal) {
        self.0(Staging::Meter(id, value));
    }

    /// Starts a telegraph toward `target` on the next tick, whatever the enemy's senses, range and
    /// cooldown. The order lapses unless the enemy is idle then.
    pub fn order_attack(&mut self, id: EnemyId, target: PlayerId) {
        self.0(Staging::Attack(id, target));
    }

    /// Walks an enemy straight to `goal`, whenever it is idle.
    pub fn order_walk(&mut self, id: EnemyId, goal: Vec2) {
        self.0(Staging::Walk(id, goal));
    }

    /// Adds a node.
    pub fn add_node(&mut self, land: LandId, site: NodeSite) {
        self.0(Staging::AddNode(land, site));
    }

    /// Ages the session: sets the next tick, and the next id of an enemy and of a bolt. Call it
    /// before anyone has joined.
    pub fn count_from(&mut self, tick: Tick, id: u32) {
        self.0(Staging::CountFrom(tick, id));
    }
}
