//! Propose, then apply. Every attack that is due reads the same state before any changes it, so
//! two players can both land a killing blow, and a player and an enemy can fell each other.

use tidehost_protocol::{EnemyId, PlayerId, WeaponId};

use crate::knockback::Shove;
use crate::world::{Moment, State};
use crate::{enemy, harvest, player};

/// What the attacks of one tick would do.
#[derive(Default)]
pub(crate) struct Blows {
    pub on_players: Vec<BlowOnPlayer>,
    /// By player id, and for one swing nearest first.
    pub on_enemies: Vec<BlowOnEnemy>,
    /// By player id.
    pub on_nodes: Vec<BlowOnNode>,
}

pub(crate) struct BlowOnPlayer {
    pub player: PlayerId,
    pub by: EnemyId,
    /// Before armor.
    pub damage: u32,
    pub shove: Shove,
}

pub(crate) struct BlowOnEnemy {
    /// An index into the enemies, which nothing reorders between proposing and applying.
    pub enemy: usize,
    pub by: PlayerId,
    pub swing_id: u16,
    pub weapon: WeaponId,
    pub distance_squared: f64,
    pub shove: Shove,
}

pub(crate) struct BlowOnNode {
    pub node: usize,
    pub by: PlayerId,
    pub swing_id: u16,
}

pub(crate) fn propose(state: &State, now: &Moment, blows: &mut Blows) {
    blows.on_players.clear();
    blows.on_enemies.clear();
    blows.on_nodes.clear();
    enemy::propose_attacks(&state.enemies, &state.players, now, &mut blows.on_players);
    player::propose_swings(state, now, blows);
}

pub(crate) fn apply(state: &mut State, blows: &Blows, now: &mut Moment) {
    for blow in &blows.on_players {
        state.players[blow.player].take_blow(blow, now);
    }
    for blow in &blows.on_enemies {
        state.enemies.all[blow.enemy].take_blow(blow, now);
    }
    for blow in &blows.on_nodes {
        harvest::apply(state, blow, now);
    }
    enemy::settle(&mut state.enemies, now);
    player::settle(&mut state.players, now);
}
