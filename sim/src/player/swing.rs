//! A swing is scheduled as its intent arrives. It resolves once, as its `active` ends, against the
//! positions of that tick.

use serde::{Deserialize, Serialize};
use tidehost_protocol::{LandId, NodeId, StrikeIntent, Target, Tick};

use super::Player;
use crate::blows::{BlowOnEnemy, BlowOnNode, Blows};
use crate::knockback::Shove;
use crate::world::{Moment, State};
use crate::{shape, timeline};

#[derive(Serialize, Deserialize)]
pub(crate) struct PendingSwing {
    pub intent: StrikeIntent,
    pub stamp: Tick,
    pub resolves: Tick,
    pub land: LandId,
}

impl Player {
    /// Returns whether the timeline allows it. A stale one takes its time and hits nothing.
    pub(super) fn strike(
        &mut self,
        intent: StrikeIntent,
        stamp: Tick,
        is_fresh: bool,
        now: &Moment,
    ) -> bool {
        let rules = &now.rules.player;
        let is_new = |last: u16| intent.swing_id.wrapping_sub(last) as i16 > 0;
        let Some(timeline) = timeline::after_strike(self.timeline, rules, stamp)
            .filter(|_| self.last_swing_id.is_none_or(is_new))
        else {
            return false;
        };
        (self.timeline, self.last_swing_id, self.channel) = (timeline, Some(intent.swing_id), None);

        if is_fresh {
            // The delay is spent inside the swing, as far as the backdating limit allows.
            let start = stamp.max(now.tick.saturating_sub(now.rules.session.max_backdate_ticks));
            let resolves = start + timeline::swing_delay(rules);
            self.swings.push(PendingSwing { intent, stamp, resolves, land: self.land });
        }
        true
    }
}

/// The owner need not be present: a swing outlives a disconnect.
pub(crate) fn propose_swings(state: &State, now: &Moment, blows: &mut Blows) {
    for player in state.players.iter().filter(|player| player.downed.is_none()) {
        for swing in player.swings.iter().filter(|swing| swing.resolves == now.tick) {
            if player.land != swing.land || !now.rules.land(swing.land).map.is_docked(now.tick) {
                continue;
            }
            match swing.intent.target {
                Target::Enemy => {
                    at_enemies(state, player, swing.intent, now, &mut blows.on_enemies)
                }
                Target::Node(node) => {
                    blows.on_nodes.extend(at_node(state, player, swing, node, now))
                }
            }
        }
    }
}

fn at_enemies(
    state: &State,
    player: &Player,
    intent: StrikeIntent,
    now: &Moment,
    blows: &mut Vec<BlowOnEnemy>,
) {
    let (weapon, aim) = (now.rules.weapon(player.gear.weapon), intent.aim.unit());
    let (tolerance, terrain) =
        (now.rules.player.swing.tolerance, &now.rules.land(player.land).terrain);
    let first = blows.len();
    for (index, enemy) in state.enemies.all.iter().enumerate() {
        let offset = enemy.pos - player.pos;
        if (enemy.land == player.land && enemy.is_alive())
            && shape::covers(weapon.shape, tolerance, aim, offset)
            && terrain.has_sight(player.pos, enemy.pos)
        {
            blows.push(BlowOnEnemy {
                enemy: index,
                by: player.id,
                swing_id: intent.swing_id,
                weapon: player.gear.weapon,
                distance_squared: offset.length_squared(),
                shove: Shove::new(player.id.0, offset, aim, weapon.knockback),
            });
        }
    }
    let nearness = |blow: &BlowOnEnemy| (shape::nearness(blow.distance_squared), blow.enemy);
    blows[first..].sort_unstable_by_key(nearness);
    blows.truncate(first + weapon.max_targets);
}

fn at_node(
    state: &State,
    player: &Player,
    swing: &PendingSwing,
    id: NodeId,
    now: &Moment,
) -> Option<BlowOnNode> {
    let node = state.nodes.0.get(id.index()).filter(|node| node.land == player.land)?;
    let (weapon, tolerance) =
        (now.rules.weapon(player.gear.weapon), now.rules.player.swing.tolerance);
    let is_found = shape::reaches_node(weapon.shape, tolerance, node.site.pos - player.pos)
        && now.rules.land(player.land).terrain.has_sight(player.pos, node.site.pos);
    is_found.then_some(BlowOnNode {
        node: id.index(),
        by: player.id,
        swing_id: swing.intent.swing_id,
    })
}
