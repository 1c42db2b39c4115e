//! Deciding. An enemy thinks ten times a second, and keeps its stride in between, which is also
//! what a frame predicts.

use serde::{Deserialize, Serialize};
use tidehost_protocol::{Angle, PlayerId, Tick, Vec2};

use super::alerts::AlertTurn;
use super::idle::IdleTask;
use super::party::Member;
use super::pursuit::Chase;
use super::routes::Route;
use super::steering::PassingSide;
use super::stranded::Progress;
use super::{Enemy, Shared};
use crate::player::Players;
use crate::world::TickContext;
use crate::{Attack, TICK_S};

pub(super) const THINK_TICKS: Tick = 10;

#[derive(Serialize, Deserialize)]
pub(super) struct Brain {
    /// Where it walks back to.
    pub home: Vec2,
    pub chase: Option<Chase>,
    /// What it does when it chases nobody.
    #[serde(rename = "errand")]
    pub idle_task: IdleTask,
    #[serde(rename = "glance")]
    pub alert_turn: Option<AlertTurn>,
    /// Reports from before this tick are used up.
    pub heard_until: Tick,
    pub route: Route,
    #[serde(rename = "hand")]
    pub passing_side: PassingSide,
    pub progress: Progress,
    /// Whether another enemy was in the way that it last wanted to go.
    pub is_held_up: bool,
    /// When the cooldown of its first attack is over.
    pub attack_ready: Tick,
    /// The same for the rest of the list. Most kinds have one attack, and so allocate nothing.
    pub later_attacks_ready: Vec<Tick>,
    pub lunge_ready: Tick,
}

impl Brain {
    pub(super) fn new(home: Vec2) -> Self {
        Self {
            home,
            chase: None,
            idle_task: IdleTask::Rest,
            alert_turn: None,
            heard_until: 0,
            route: Route::default(),
            passing_side: PassingSide::Right,
            progress: Progress::new(home, 0),
            is_held_up: false,
            attack_ready: 0,
            later_attacks_ready: Vec::new(),
            lunge_ready: 0,
        }
    }
}

impl Enemy {
    #[inline]
    pub(super) fn think(&mut self, shared: &mut Shared, players: &Players, ctx: &mut TickContext) {
        if !self.has_brain || self.next_thought.is_some_and(|next| ctx.tick < next) {
            return;
        }
        // Those who arrive together soon think on different ticks.
        let wait = match self.next_thought {
            Some(_) => THINK_TICKS,
            None => 1 + Tick::from(self.id.0) % THINK_TICKS,
        };
        self.next_thought = Some(ctx.tick + wait);
        match self.longest_attack(ctx) {
            Some(longest) => self.decide(longest, shared, players, ctx),
            None => self.stride = Vec2::ZERO,
        }
    }

    fn decide(
        &mut self,
        longest: &Attack,
        shared: &mut Shared,
        players: &Players,
        ctx: &mut TickContext,
    ) {
        let target = self.pursue(shared, ctx);
        self.hear_reports(&shared.camps, ctx);
        let is_free =
            self.is_idle(ctx.tick) && self.push.is_over() && self.orders.walk_to.is_none();
        self.watch_progress(longest, is_free, shared, ctx);
        if !is_free || !self.is_alive() || self.turn_to_alert(ctx) {
            return;
        }
        match target {
            Some(target) => self.fight(target, shared, players, ctx),
            None => self.run_idle_task(shared, ctx),
        }
    }

    fn fight(
        &mut self,
        target: Member,
        shared: &mut Shared,
        players: &Players,
        ctx: &mut TickContext,
    ) {
        let Some(choice) = self.choose_attack(target.pos, ctx) else { return };
        let attack = choice.attack;
        let is_ready = self.has_reacted(ctx)
            && ctx.tick >= choice.ready
            && self.likes_range(choice, target.pos, ctx)
            && !shared.tokens.is_full(self.id, target.id, ctx.tick);
        let blocker = is_ready.then(|| self.blocker(attack, target.pos, &shared.crowd)).flatten();
        if (is_ready && blocker.is_none())
            && self.turn_to_deg(target.pos) <= attack.half_arc_deg()
            && shared.tokens.take_token(self.id, target.id, ctx.tick)
            && shared.tokens.has_gap(target.id, self.hit_ticks(attack, target.pos, ctx), ctx)
        {
            return self.start_attack(choice, &players[target.id], shared, players, ctx);
        }
        let leg = match self.sidestep(target.pos, blocker, ctx) {
            Some(leg) => Some(leg),
            None => self.keep_distance(choice, target, shared, ctx),
        };
        self.steer(leg, &shared.crowd, ctx);
        if self.sees_target() || self.stride == Vec2::ZERO {
            self.look_along(target.pos - self.pos, is_ready || self.stride == Vec2::ZERO);
        } else {
            self.look_along(self.stride, false);
        }
    }
}

/// What a scenario tells an enemy to do.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Orders {
    pub attack: Option<PlayerId>,
    pub walk_to: Option<Vec2>,
}

impl Enemy {
    #[inline]
    pub(super) fn follow_orders(
        &mut self,
        shared: &mut Shared,
        players: &Players,
        ctx: &mut TickContext,
    ) {
        if self.orders.attack.is_none() && self.orders.walk_to.is_none() {
            return;
        }
        let target = self.orders.attack.take().and_then(|id| players.get(id));
        if !self.is_idle(ctx.tick) {
            return;
        }
        if let Some(target) = target {
            if let Some(choice) = self.choose_attack(target.pos, ctx) {
                self.start_attack(choice, target, shared, players, ctx);
            }
        } else if let Some(goal) = self.orders.walk_to.filter(|_| self.push.is_over()) {
            let speed = self.kind_rules(ctx).speed * self.share_of_speed(ctx);
            let (way, stride) = (goal - self.pos, speed * TICK_S);
            self.facing = way.direction().map_or(self.facing, Angle::of);
            self.halt();
            self.travel(way.at_most(stride), self.has_brain, &mut shared.crowd, ctx);
            self.orders.walk_to.take_if(|_| way.length() <= stride);
        }
    }
}
