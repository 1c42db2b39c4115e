//! A fighter's hands: dodge first, and otherwise carry out the goal.

use fastrand::Rng;
use tidehost_protocol::{LandId, PlayerState, Tick, Vec2};
use tidehost_sim::shape;

use super::Tally;
use super::goal::{self, Goal, Taste};
use super::navigator::{Navigator, is_by_a_gate};
use super::threats::{Escape, Threats};
use crate::{Client, Me};

/// How long a revive request gets to show in a view before it is made again.
const ASK_AGAIN_TICKS: Tick = 50;
/// How far ahead a step is checked for danger.
const LOOK_AHEAD: f64 = 0.4;
/// The longest that a bot stands before it first sets out.
const MAX_DAWDLE_TICKS: Tick = 60;
/// How far a bot likes to be from an ally in a fight.
const ELBOW_ROOM: f64 = 2.0;
/// What a bot gains on an enemy during a windup. A node has to be in reach as the swing starts.
const WINDUP_STRIDE: f64 = 0.6;

pub(super) struct Fighter {
    /// None for a bot that never dodges.
    threats: Option<Threats>,
    navigator: Navigator,
    rng: Rng,
    taste: Taste,
    /// When it first sets out.
    wakes: Option<Tick>,
    /// The way that it circles an enemy: 1 or −1.
    side: f64,
    asked_to_revive: Tick,
}

impl Fighter {
    pub(super) fn new(dodges: bool, mut rng: Rng) -> Self {
        let threats = dodges.then(Threats::default);
        let (navigator, taste) = (Navigator::default(), Taste(rng.u64(..)));
        Self { threats, navigator, rng, taste, wakes: None, side: 1.0, asked_to_revive: 0 }
    }

    /// It takes no gate to a land that is `shunned`.
    pub(super) fn play(&mut self, client: &mut Client, shunned: &[LandId], tally: &mut Tally) {
        let me = client.me();
        let dawdle = || client.tick() + self.rng.u64(..MAX_DAWDLE_TICKS);
        if me.state == PlayerState::Downed || client.tick() < *self.wakes.get_or_insert_with(dawdle)
        {
            return client.walk(Vec2::ZERO);
        }
        if let Some(threats) = &mut self.threats {
            threats.look(client);
            match threats.escape(client, me.facing.unit()) {
                Some(Escape::Walk(way)) => return client.walk(way),
                Some(Escape::Dash(way)) => return tally.dash(client, way),
                None => {}
            }
        }

        let may_reach = |pos| self.navigator.may_reach(client, pos);
        let goal = goal::choose(client, &me, self.taste, shunned, may_reach);
        let way = match goal {
            Goal::Rest => None,
            Goal::Travel(gate) => self.approach(client, gate),
            Goal::Revive(ally, pos)
                if me.pos.distance(pos) < client.rulebook().player.revive_range * 0.7 =>
            {
                if self.asked_to_revive.abs_diff(client.tick()) > ASK_AGAIN_TICKS
                    && client.revive(ally)
                {
                    self.asked_to_revive = client.tick();
                }
                None
            }
            Goal::Revive(_, pos) => self.approach(client, pos),
            Goal::Harvest(node) => self
                .engage(client, &me, node, 0.0, tally)
                .filter(|way| way.dot(node - me.pos) > 0.1),
            Goal::Fight(enemy) => self
                .engage(client, &me, enemy, WINDUP_STRIDE, tally)
                .map(|way| apart_from_allies(client, &me, way)),
        };
        let is_wise = |way: &Vec2| {
            let ahead = me.pos + *way * LOOK_AHEAD;
            let strays = is_by_a_gate(client, ahead) && !is_by_a_gate(client, me.pos);
            self.threats.as_ref().is_none_or(|threats| threats.is_safe(client, ahead))
                && (!strays || matches!(goal, Goal::Travel(_)))
        };
        client.walk(way.filter(is_wise).unwrap_or_default());
    }

    fn approach(&mut self, client: &mut Client, goal: Vec2) -> Option<Vec2> {
        self.navigator.toward(client, goal).inspect(|&way| client.face(way))
    }

    /// Swings when `target` is within `lead` of its reach, and circles at the tip of the blade.
    fn engage(
        &mut self,
        client: &mut Client,
        me: &Me,
        target: Vec2,
        lead: f64,
        tally: &mut Tally,
    ) -> Option<Vec2> {
        let weapon = client.rulebook().weapons.get(client.confirmed_status().weapon.index())?;
        let (reach, offset) = (shape::range(weapon.shape), target - me.pos);
        if offset.length() > reach + lead || !client.terrain().has_sight(me.pos, target) {
            return self.approach(client, target);
        }
        if me.state == PlayerState::Idle {
            tally.strike(client, offset);
            self.side = if self.rng.u8(0..4) == 0 { -self.side } else { self.side };
        }
        let toward = offset.direction()?;
        let too_far = offset.length() - reach * 0.85;
        Some((toward * (too_far * 2.0) + toward.left() * (self.side * 0.3)).at_most(1.0))
    }
}

/// Bends `way` to the side that has fewer allies on it, and keeps its pace.
fn apart_from_allies(client: &Client, me: &Me, way: Vec2) -> Vec2 {
    let here = client.allies().filter(|ally| ally.status.land == me.land);
    let near = here.map(|ally| me.pos - ally.pos).filter(|away| away.length() < ELBOW_ROOM);
    let lean: f64 = near.map(|away| away.dot(way.left()).signum()).sum();
    let bent = (way + way.left() * (0.5 * lean.clamp(-1.0, 1.0))).direction();
    bent.map_or(way, |bent| bent * way.length())
}
