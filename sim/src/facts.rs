//! Looking behind the view, for scenarios, tests and reports.

use tidehost_protocol::{
    EnemyId, EnemyStatus, LandId, PlayerId, PlayerStatus, StrikeIntent, Tick, Vec2, WeaponId,
};

use crate::World;

/// The truth about a player, who may be away.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs)]
pub struct PlayerFacts {
    pub present: bool,
    pub pos: Vec2,
    pub status: PlayerStatus,
    /// By [`MaterialId`](tidehost_protocol::MaterialId).
    pub materials: Vec<u32>,
    /// When an order last put the player somewhere.
    pub moved: Option<Tick>,
}

/// The truth about an enemy, with what clients are never told.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs)]
pub struct EnemyFacts {
    pub pos: Vec2,
    pub status: EnemyStatus,
    pub hp: u32,
    pub meter: f64,
    /// Whom it chases.
    pub target: Option<PlayerId>,
}

/// A swing that the host has taken, and has yet to resolve.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs)]
pub struct SwingFacts {
    pub player: PlayerId,
    pub intent: StrikeIntent,
    pub stamp: Tick,
    pub resolves: Tick,
    pub land: LandId,
    /// What it is timed by and will hit with.
    pub weapon: WeaponId,
}

impl World {
    /// This player after the last tick, if the world knows it.
    pub fn player(&self, id: PlayerId) -> Option<PlayerFacts> {
        self.state.players.get(id).map(|player| PlayerFacts {
            present: player.is_present(),
            pos: player.pos,
            status: player.status(&self.rules, self.view().tick),
            materials: player.materials.clone(),
            moved: player.moved,
        })
    }

    /// The swings that are under way after the last tick.
    pub fn swings(&self) -> impl Iterator<Item = SwingFacts> {
        self.state.players.iter().flat_map(|player| {
            player.swings.iter().map(|swing| SwingFacts {
                player: player.id,
                intent: swing.intent,
                stamp: swing.stamp,
                resolves: swing.resolves,
                land: swing.land,
                weapon: swing.weapon.unwrap_or(player.gear.weapon),
            })
        })
    }

    /// How many of the enemies that orders have spawned are still there, the newly dead included.
    pub fn spawned_enemies(&self) -> usize {
        self.state.enemies.all.iter().filter(|enemy| enemy.is_by_order).count()
    }

    /// How many enemies there are, counting those spawned since the last tick.
    pub fn enemy_count(&self) -> usize {
        self.state.enemies.all.len()
    }

    /// How many hazards have yet to fall.
    pub fn hazard_count(&self) -> usize {
        self.state.hazards.len()
    }

    /// Exactly where each enemy was as the last tick's hits fell.
    pub fn enemy_places(&self) -> impl Iterator<Item = (EnemyId, Vec2)> {
        self.state.enemies.all.iter().map(|enemy| (enemy.id, enemy.pos))
    }

    /// This enemy after the last tick, unless it has been removed.
    pub fn enemy(&self, id: EnemyId) -> Option<EnemyFacts> {
        self.state.enemies.get(id).map(|enemy| EnemyFacts {
            pos: enemy.pos,
            status: enemy.status(&self.rules, self.view().tick),
            hp: enemy.hp,
            meter: enemy.meter.value(),
            target: enemy.target(),
        })
    }
}
