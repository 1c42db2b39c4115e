//! Deciding. An enemy thinks ten times a second, and keeps its stride in between, which is also
//! what a frame predicts.

use serde::{Deserialize, Serialize};
use tidehost_protocol::{Tick, Vec2};

use super::alerts::Glance;
use super::errands::Errand;
use super::party::Member;
use super::pursuit::Chase;
use super::routes::Route;
use super::steering::Hand;
use super::stranded::Progress;
use super::{Commons, Enemy};
use crate::Attack;
use crate::player::Players;
use crate::world::Moment;

pub(super) const THINK_TICKS: Tick = 10;

#[derive(Serialize, Deserialize)]
pub(super) struct Mind {
    /// Where it walks back to.
    pub home: Vec2,
    pub chase: Option<Chase>,
    /// What it does when it chases nobody.
    pub errand: Errand,
    pub glance: Option<Glance>,
    /// Reports from before this tick are used up.
    pub heard_until: Tick,
    pub route: Route,
    pub hand: Hand,
    pub progress: Progress,
    /// Whether another enemy was in the way that it last wanted to go.
    pub is_held_up: bool,
    pub attack_ready: Tick,
    pub lunge_ready: Tick,
}

impl Mind {
    pub(super) fn new(home: Vec2) -> Self {
        Self {
            home,
            chase: None,
            errand: Errand::Rest,
            glance: None,
            heard_until: 0,
            route: Route::default(),
            hand: Hand::Right,
            progress: Progress::new(home, 0),
            is_held_up: false,
            attack_ready: 0,
            lunge_ready: 0,
        }
    }
}

impl Enemy {
    #[inline]
    pub(super) fn think(&mut self, commons: &mut Commons, players: &Players, now: &mut Moment) {
        if !self.has_brain || self.next_thought.is_some_and(|next| now.tick < next) {
            return;
        }
        // Those who arrive together soon think on different ticks.
        let wait = match self.next_thought {
            Some(_) => THINK_TICKS,
            None => 1 + Tick::from(self.id.0) % THINK_TICKS,
        };
        self.next_thought = Some(now.tick + wait);
        if let Some(attack) = &self.traits(now).attack {
            self.decide(attack, commons, players, now);
        }
    }

    fn decide(
        &mut self,
        attack: &Attack,
        commons: &mut Commons,
        players: &Players,
        now: &mut Moment,
    ) {
        let target = self.pursue(commons, now);
        self.hear_reports(&commons.camps, now);
        let is_free =
            self.is_idle(now.tick) && self.push.is_over() && self.orders.walk_to.is_none();
        self.watch_progress(attack, is_free, commons, now);
        if !is_free || !self.is_alive() || self.glance(now) {
            return;
        }
        match target {
            Some(target) => self.fight(attack, target, commons, players, now),
            None => self.run_errand(commons, now),
        }
    }

    fn fight(
        &mut self,
        attack: &Attack,
        target: Member,
        commons: &mut Commons,
        players: &Players,
        now: &mut Moment,
    ) {
        let is_ready = self.has_reacted(now)
            && now.tick >= self.mind.attack_ready
            && self.likes_range(attack, target.pos, now)
            && !commons.pressure.is_full(self.id, target.id, now.tick);
        let blocker = is_ready.then(|| self.blocker(attack, target.pos, &commons.crowd)).flatten();
        if (is_ready && blocker.is_none())
            && self.turn_to_deg(target.pos) <= attack.half_arc_deg()
            && commons.pressure.take_turn(self.id, target.id, now.tick)
            && commons.pressure.has_gap(target.id, self.blow_ticks(attack, target.pos, now), now)
        {
            return self.start_attack(&players[target.id], commons, players, now);
        }
        let leg = match self.sidestep(target.pos, blocker, now) {
            Some(leg) => Some(leg),
            None => self.keep_distance(attack, target, commons, now),
        };
        self.steer(leg, &commons.crowd, now);
        if self.sees_target() || self.stride == Vec2::ZERO {
            self.look_along(target.pos - self.pos, is_ready || self.stride == Vec2::ZERO);
        } else {
            self.look_along(self.stride, false);
        }
    }
}
