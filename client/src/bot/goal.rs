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

/// It passes over what it knows that it cannot reach.
pub(super) fn choose(
    client: &Client,
    me: &Me,
    taste: Taste,
    shunned: &[LandId],
    may_reach: impl Fn(Vec2) -> bool,
) -> Goal {
    let way_in = |gate: &Gate| gate.area.grown(-0.5).nearest(me.pos);
    let gates = client.rulebook().lands[me.land.index()].gates.iter();
    let gates = gates.filter(|gate| !shunned.contains(&gate.to) && may_reach(way_in(gate)));
    let mut onward = gates.clone().filter(|gate| {
        ![LandId::HOME, me.land].contains(&gate.to)
            && docked_for_s(client, gate.to) > SHORTEST_VISIT_S
    });
    let gate = match me.land {
        LandId::HOME => onward.clone().find(|_| me.hp * 10 >= client.rulebook().player.max_hp * 9),
        _ => {
            gates.clone().find(|gate| gate.to == LandId::HOME && is_time_to_leave(client, me, gate))
        }
    };
    if let Some(gate) = gate {
        return Goal::Travel(way_in(gate));
    }
    let view = client.view();
    let living = view
        .enemies
        .iter()
        .filter(|e| e.status.land == me.land && e.status.phase != EnemyPhase::Dead);
    let living = living.map(|enemy| (enemy.id.0, enemy.pos.to_vec2()));
    let living = living.filter(|&(_, pos)| may_reach(pos));
    let distances = living.clone().map(|(_, pos)| me.pos.distance(pos));
    let (enemy, enemy_distance) =
        (taste.pick(me.pos, living), distances.fold(f64::INFINITY, f64::min));

    let can_revive = me.state == PlayerState::Reviving || enemy_distance > TOO_NEAR_TO_REVIVE;
    if let Some((ally, pos)) = ally_to_revive(client, me).filter(|it| can_revive && may_reach(it.1))
    {
        return Goal::Revive(ally, pos);
    }
    let nodes = view.nodes.iter().filter(|node| node.land == me.land && node.charges > 0);
    let nodes = nodes.filter(|node| may_reach(node.pos.to_vec2()));
    let node = taste.pick(me.pos, nodes.map(|node| (node.id.0, node.pos.to_vec2())));
    let node = node.filter(|&pos| {
        enemy_distance > TOO_NEAR_TO_HARVEST && me.pos.distance(pos) < enemy_distance + NODE_APPEAL
    });
    let go_on = || onward.find(|_| me.land != LandId::HOME).map(|gate| Goal::Travel(way_in(gate)));
    node.map(Goal::Harvest).or(enemy.map(Goal::Fight)).or_else(go_on).unwrap_or(Goal::Rest)
}

fn docked_for_s(client: &Client, land: LandId) -> f64 {
    let tick = client.tick();
    match client.rulebook().lands[land.index()].tide.map(|tide| tide.window(tick)) {
        None => f64::INFINITY,
        Some(window) if window.contains(tick) => (window.end - tick) as f64 / TICKS_PER_S as f64,
        Some(_) => 0.0,
    }
}

fn is_time_to_leave(client: &Client, me: &Me, shore: &Gate) -> bool {
    // The way round walls is longer than the straight one.
    let walk_s = 1.3 * shore.area.nearest(me.pos).distance(me.pos) / client.rulebook().player.speed;
    docked_for_s(client, me.land) < walk_s + SPARE_S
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
