//! Hits: whom a swing finds, and the damage and the knockback of any attack.
//!
//! Propose, then apply. Every attack that is due reads the same state before any changes it, so
//! two players can both land a killing hit, and a player and an enemy can fell each other.

use serde::{Deserialize, Serialize};
use tidehost_protocol::{EnemyId, NodeId, PlayerId, Target, Tick, Vec2, WeaponId};

use crate::player::{PendingSwing, Player};
use crate::world::{State, TickContext};
use crate::{Armor, Knockback, Weapon, enemy, harvest, hazard, player, shape};

/// What the attacks of one tick would do.
#[derive(Default)]
pub(crate) struct Hits {
    pub on_players: Vec<HitOnPlayer>,
    /// By player id, and for one swing nearest first.
    pub on_enemies: Vec<HitOnEnemy>,
    /// By player id.
    pub on_nodes: Vec<HitOnNode>,
}

pub(crate) struct HitOnPlayer {
    pub player: PlayerId,
    pub by: EnemyId,
    /// Before armor.
    pub damage: u32,
    pub pending_knockback: PendingKnockback,
}

pub(crate) struct HitOnEnemy {
    /// An index into the enemies, which nothing reorders between proposing and applying.
    pub enemy: usize,
    pub by: PlayerId,
    pub swing_id: u16,
    pub weapon: WeaponId,
    pub distance_squared: f64,
    pub pending_knockback: PendingKnockback,
}

pub(crate) struct HitOnNode {
    pub node: usize,
    pub by: PlayerId,
    pub swing_id: u16,
}

pub(crate) fn propose(state: &State, ctx: &TickContext, hits: &mut Hits) {
    hits.on_players.clear();
    hits.on_enemies.clear();
    hits.on_nodes.clear();
    enemy::propose_attacks(&state.enemies, &state.players, ctx, &mut hits.on_players);
    hazard::propose(state, ctx, &mut hits.on_players);
    propose_swings(state, ctx, hits);
}

pub(crate) fn apply(state: &mut State, hits: &Hits, ctx: &mut TickContext) {
    for hit in &hits.on_players {
        state.players[hit.player].take_hit(hit, ctx);
    }
    for hit in &hits.on_enemies {
        state.enemies.all[hit.enemy].take_hit(hit, ctx);
    }
    for hit in &hits.on_nodes {
        harvest::apply(state, hit, ctx);
    }
    enemy::settle(&mut state.enemies, ctx);
    player::settle(&mut state.players, ctx);
}

/// The owner need not be present: a swing outlives a disconnect.
fn propose_swings(state: &State, ctx: &TickContext, hits: &mut Hits) {
    for player in state.players.iter().filter(|player| !player.is_downed()) {
        for swing in player.swings.iter().filter(|swing| swing.resolves == ctx.tick) {
            if player.land != swing.land || !ctx.rules.land(swing.land).map.is_docked(ctx.tick) {
                continue;
            }
            match swing.intent.target {
                Target::Enemy => at_enemies(state, player, swing, ctx, &mut hits.on_enemies),
                Target::Node(node) => {
                    hits.on_nodes.extend(at_node(state, player, swing, node, ctx))
                }
            }
        }
    }
}

fn at_enemies(
    state: &State,
    player: &Player,
    swing: &PendingSwing,
    ctx: &TickContext,
    hits: &mut Vec<HitOnEnemy>,
) {
    let (intent, weapon_id) = (swing.intent, swing.weapon.unwrap_or(player.gear.weapon));
    let (weapon, aim) = (ctx.rules.weapon(weapon_id), intent.aim.unit());
    let (tolerance, terrain) =
        (ctx.rules.player.swing.tolerance, &ctx.rules.land(player.land).terrain);
    let first = hits.len();
    for (index, enemy) in state.enemies.all.iter().enumerate() {
        let offset = enemy.pos - player.pos;
        if (enemy.land == player.land && enemy.is_alive())
            && shape::covers(weapon.shape, tolerance, aim, offset)
            && terrain.has_sight(player.pos, enemy.pos)
        {
            hits.push(HitOnEnemy {
                enemy: index,
                by: player.id,
                swing_id: intent.swing_id,
                weapon: weapon_id,
                distance_squared: offset.length_squared(),
                pending_knockback: PendingKnockback::new(
                    player.id.0,
                    offset,
                    aim,
                    weapon.knockback,
                ),
            });
        }
    }
    let nearness = |hit: &HitOnEnemy| (shape::nearness(hit.distance_squared), hit.enemy);
    hits[first..].sort_unstable_by_key(nearness);
    hits.truncate(first + weapon.max_targets);
}

fn at_node(
    state: &State,
    player: &Player,
    swing: &PendingSwing,
    id: NodeId,
    ctx: &TickContext,
) -> Option<HitOnNode> {
    let node = state.nodes.0.get(id.index()).filter(|node| node.land == player.land)?;
    let (weapon, tolerance) = (
        ctx.rules.weapon(swing.weapon.unwrap_or(player.gear.weapon)),
        ctx.rules.player.swing.tolerance,
    );
    let is_found = shape::reaches_node(weapon.shape, tolerance, node.site.pos - player.pos)
        && ctx.rules.land(player.land).terrain.has_sight(player.pos, node.site.pos);
    is_found.then_some(HitOnNode {
        node: id.index(),
        by: player.id,
        swing_id: swing.intent.swing_id,
    })
}

impl Weapon {
    /// What one hit takes from an enemy.
    pub fn dealt(&self) -> u32 {
        self.damage_modifier.times(self.damage)
    }
}

impl Armor {
    /// What a hit of `incoming` takes from the wearer.
    pub fn taken(&self, incoming: u32) -> u32 {
        self.damage_reduction.complement().times(incoming)
    }
}

/// A knockback that a hit has earned. Knockbacks never add up: the longest wins.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct PendingKnockback {
    pub direction: Vec2,
    pub knockback: Knockback,
    attacker: u32,
}

impl PendingKnockback {
    /// Straight away from the attacker, whom `offset` starts at; along `aim` if they coincide.
    pub(crate) fn new(attacker: u32, offset: Vec2, aim: Vec2, knockback: Knockback) -> Self {
        Self { direction: offset.direction().unwrap_or(aim), knockback, attacker }
    }

    /// Takes the place of `held` if it is longer, or as long and from a lower id.
    pub(crate) fn compete(self, held: &mut Option<Self>) {
        let rank = |pending_knockback: Self| {
            (pending_knockback.knockback.distance, std::cmp::Reverse(pending_knockback.attacker))
        };
        if self.knockback.distance > 0.0 && held.is_none_or(|held| rank(self) > rank(held)) {
            *held = Some(self);
        }
    }
}

/// A knockback under way. As an iterator it yields one step for each tick.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Push {
    step: Vec2,
    ticks_left: Tick,
}

impl Push {
    /// Spreads `offset` over `ticks`, or over one if that is 0.
    pub fn new(offset: Vec2, ticks: Tick) -> Self {
        let ticks_left = ticks.max(1);
        Self { step: offset * (1.0 / ticks_left as f64), ticks_left }
    }

    /// Whether it has run its course.
    pub fn is_over(&self) -> bool {
        self.ticks_left == 0
    }
}

impl Iterator for Push {
    type Item = Vec2;

    fn next(&mut self) -> Option<Vec2> {
        self.ticks_left = self.ticks_left.checked_sub(1)?;
        Some(self.step)
    }
}
