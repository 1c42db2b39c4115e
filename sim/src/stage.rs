//! Setting a scene, for scenarios and tests.
//!
//! Only code that owns the [`World`] gets here: no [`Input`](crate::Input) leads to any of it.

use tidehost_protocol::{EnemyId, KindId, LandId, MaterialId, NodeId, PlayerId, Tick, Vec2};

use crate::enemy::Enemy;
use crate::player::Player;
use crate::{Decimal, Gear, Meter, NodeSite, World};

/// Changes a world between ticks, outside the rules.
///
/// Methods panic on a player that was never added, and do nothing to an enemy that is gone.
pub struct Stage<'a>(&'a mut World);

impl World {
    /// Sets the scene for the next tick.
    pub fn stage(&mut self) -> Stage<'_> {
        Stage(self)
    }
}

impl Stage<'_> {
    /// Adds a player who has not joined yet, and will find itself here when it does.
    pub fn add_player(&mut self, id: PlayerId, land: LandId, pos: Vec2, gear: Gear) {
        let player = self.0.state.players.get_or_insert(id, &self.0.rules);
        (player.land, player.pos, player.gear) = (land, pos, gear);
    }

    /// Sets a player's HP, which must be above 0.
    pub fn set_player_hp(&mut self, id: PlayerId, hp: u32) {
        self.player(id).set_hp(hp);
    }

    /// Sets how much of a material a player carries.
    pub fn set_material(&mut self, id: PlayerId, material: MaterialId, amount: u32) {
        self.player(id).materials[material.index()] = amount;
    }

    /// Adds an enemy that does only what it is ordered to, until it is given a brain. In a session
    /// that holds `MAX_ENEMIES` it is gone at once.
    pub fn add_enemy(&mut self, kind: KindId, land: LandId, pos: Vec2) -> EnemyId {
        self.0.state.enemies.spawn(kind, land, pos, &self.0.rules)
    }

    /// Lets an enemy decide for itself whenever it has no orders.
    pub fn give_brain(&mut self, id: EnemyId) {
        self.with_enemy(id, |enemy| enemy.has_brain = true);
    }

    /// Sets an enemy's HP, which must be above 0.
    pub fn set_enemy_hp(&mut self, id: EnemyId, hp: u32) {
        self.with_enemy(id, |enemy| enemy.hp = hp);
    }

    /// Sets an enemy's stagger meter, as if it had never been hit.
    pub fn set_meter(&mut self, id: EnemyId, value: Decimal) {
        self.with_enemy(id, |enemy| enemy.meter = Meter::holding(value));
    }

    /// Starts a telegraph toward `target` on the next tick, whatever the enemy's senses, range and
    /// cooldown. The order lapses unless the enemy is idle then.
    pub fn order_attack(&mut self, id: EnemyId, target: PlayerId) {
        self.with_enemy(id, |enemy| enemy.orders.attack = Some(target));
    }

    /// Walks an enemy straight to `goal`, whenever it is idle.
    pub fn order_walk(&mut self, id: EnemyId, goal: Vec2) {
        self.with_enemy(id, |enemy| enemy.orders.walk_to = Some(goal));
    }

    /// Adds a node.
    pub fn add_node(&mut self, land: LandId, site: NodeSite) -> NodeId {
        self.0.state.nodes.add(land, site)
    }

    /// Ages the session: sets the next tick, and the next id of an enemy and of a bolt. Call it
    /// before anyone has joined.
    pub fn count_from(&mut self, tick: Tick, id: u32) {
        let enemies = &mut self.0.state.enemies;
        (self.0.next_tick, enemies.next_id.0, enemies.bolts.next_id.0) = (tick, id, id);
    }

    /// Sets the number of the last epoch of a player who is away.
    pub fn set_epoch(&mut self, id: PlayerId, epoch: u32) {
        self.player(id).epoch = epoch;
    }

    fn player(&mut self, id: PlayerId) -> &mut Player {
        &mut self.0.state.players[id]
    }

    fn with_enemy(&mut self, id: EnemyId, change: impl FnOnce(&mut Enemy)) {
        self.0.state.enemies.get_mut(id).map(change);
    }
}
