//! What a fighter should be doing: the loop of going out, taking what it can, and coming home.

use fastrand::Rng;
use tidehost_protocol::{EnemyPhase, Gate, LandId, PlayerId, PlayerState, TICKS_PER_S, Vec2};

use crate::{Client, Me};

/// An enemy this near is dealt with before a node.
const TOO_NEAR_TO_HARVEST: f64 = 4.0;
/// An enemy this near is dealt with before a downed ally: one throw would undo the revive.
const TOO_NEAR_TO_REVIVE: f64 = 8.0;
/// A node is worth this much more of a walk than an enemy.
const NODE_APPEAL: f64 = 4.0;
/// The time in hand with which a bot starts for the shore.
const SPARE_S: f64 = 1.5;
/// A land about to close is not worth the crossing.
const SHORTEST_VISIT_S: f64 = 6.0;

pub(super) enum Goal {
    Rest,
    Travel(Vec2),
    Revive(PlayerId, Vec2),
    Harvest(Vec2),
    Fight(Vec2),
}

/// What sets one bot apart, so that a party does not walk as one.
#[derive(Clone, Copy)]
pub(super) struct Taste(pub u64);

impl Taste {
    /// The one of `places` that feels nearest. Each always feels one to two times as far as it is.
    fn pick(self, from: Vec2, places: impl Iterator<Item = (u32, Vec2)>) -> Option<Vec2> {
        let stretch = |id: u32| 1.0 + Rng::with_seed(self.0 ^ u64::from(id)).f64();
        let felt = places.map(|(id, pos)| (from.distance(pos) * stretch(id), pos));
        felt.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, pos)| pos)
    }
}

pub(super) fn choose(client: &Client, me: &Me, taste: Taste, shunned: &[LandId]) -> Goal {
    if let Some(gate) = gate_to_take(client, me, shunned) {
        return Goal::Travel(gate.area.grown(-0.5).nearest(me.pos));
    }
    let view = client.view();
    let living = view
        .enemies
        .iter()
        .filter(|e| e.status.land == me.land && e.status.phase != EnemyPhase::Dead);
    let living = living.map(|enemy| (enemy.id.0, enemy.pos.to_vec2()));
    let distances = living.clone().map(|(_, pos)| me.pos.distance(pos));
    let (enemy, enemy_distance) =
        (taste.pick(me.pos, living), distances.fold(f64::INFINITY, f64::min));

    let can_revive = me.state == PlayerState::Reviving || enemy_distance > TOO_NEAR_TO_REVIVE;
    if let Some((ally, pos)) = ally_to_revive(client, me).filter(|_| can_revive) {
        return Goal::Revive(ally, pos);
    }
    let nodes = view.nodes.iter().filter(|node| node.land == me.land && node.charges > 0);
    let node = taste.pick(me.pos, nodes.map(|node| (node.id.0, node.pos.to_vec2())));
    let node = node.filter(|&pos| {
        enemy_distance > TOO_NEAR_TO_HARVEST && me.pos.distance(pos) < enemy_distance + NODE_APPEAL
    });
    node.map(Goal::Harvest).or(enemy.map(Goal::Fight)).unwrap_or(Goal::Rest)
}

fn gate_to_take(client: &Client, me: &Me, shunned: &[LandId]) -> Option<Gate> {
    let (rulebook, tick) = (client.rulebook(), client.tick());
    let docked_for_s = |land: LandId| match rulebook.lands[land.index()]
        .tide
        .map(|tide| tide.window(tick))
    {
        None => f64::INFINITY,
        Some(window) if window.contains(tick) => (window.end - tick) as f64 / TICKS_PER_S as f64,
        Some(_) => 0.0,
    };
    let gates = rulebook.lands[me.land.index()].gates.iter().copied();
    let mut gates = gates.filter(|gate| !shunned.contains(&gate.to));
    if me.land == LandId::HOME {
        let is_rested = me.hp * 10 >= rulebook.player.max_hp * 9;
        return gates.find(|gate| is_rested && docked_for_s(gate.to) > SHORTEST_VISIT_S);
    }
    // The way round walls is longer than the straight one.
    let walk_s =
        |gate: &Gate| 1.3 * gate.area.nearest(me.pos).distance(me.pos) / rulebook.player.speed;
    gates.find(|gate| docked_for_s(me.land) < walk_s(gate) + SPARE_S)
}

/// A downed ally to whom this bot is the nearest standing player.
fn ally_to_revive(client: &Client, me: &Me) -> Option<(PlayerId, Vec2)> {
    let here = client.view().players.iter().filter(|player| player.status.land == me.land);
    let standing = here.clone().filter(|player| player.status.state != PlayerState::Downed);
    let downed = here.filter(|player| player.status.state == PlayerState::Downed);
    downed.map(|ally| (ally.id, ally.pos.to_vec2())).find(|&(ally, pos)| {
        let helper = standing.clone().min_by_key(|player| {
            (player.status.reviving != Some(ally), player.pos.to_vec2().distance(pos).to_bits())
        });
        helper.is_some_and(|helper| helper.id == client.id())
    })
}
