//! What an enemy does when it chases nobody: it looks into an alert, walks back, or rests.

use serde::{Deserialize, Serialize};
use tidehost_protocol::{TICKS_PER_S, Tick, Vec2};

use super::routes::Way;
use super::steering::Leg;
use super::stranded::Progress;
use super::{Enemy, Shared};
use crate::terrain::Destination;
use crate::world::TickContext;

/// How near it goes to the place of an alert, on top of its own radius.
const SEARCH_SLACK: f64 = 1.0;
/// How near it goes to a home that another enemy stands on, on top of its own radius.
const TAKEN_HOME_SLACK: f64 = 2.5;
const ARRIVED: f64 = 1e-3;
/// How long it stands still before it tries again to get home.
const RETRY_TICKS: Tick = 5 * TICKS_PER_S;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) enum IdleTask {
    Rest,
    Search { place: Vec2, until: Tick },
    GoHome { from: Tick },
}

impl Enemy {
    pub(super) fn set_idle_task(&mut self, idle_task: IdleTask, ctx: &TickContext) {
        let start = if let IdleTask::GoHome { from } = idle_task { from } else { ctx.tick };
        (self.brain.idle_task, self.brain.progress) = (idle_task, Progress::new(self.pos, start));
    }

    pub(super) fn run_idle_task(&mut self, shared: &mut Shared, ctx: &TickContext) {
        let leg = match self.brain.idle_task {
            IdleTask::Rest => return,
            IdleTask::Search { place, until } => self.search(place, until, shared, ctx),
            IdleTask::GoHome { from } if from <= ctx.tick => self.go_home(shared, ctx),
            IdleTask::GoHome { .. } => None,
        };
        self.steer(leg, &shared.crowd, ctx);
        self.look_along(self.stride, false);
    }

    fn search(
        &mut self,
        pos: Vec2,
        until: Tick,
        shared: &mut Shared,
        ctx: &TickContext,
    ) -> Option<Leg> {
        let slack = SEARCH_SLACK + self.kind_rules(ctx).radius;
        let has_arrived =
            self.pos.distance(pos) <= slack && self.terrain(ctx).has_sight(self.pos, pos);
        let goes_on = !has_arrived && ctx.tick < until;
        let leg = goes_on.then(|| self.leg_to(Destination { pos, slack }, shared, ctx)).flatten();
        if leg.is_none() {
            self.look_along(pos - self.pos, true);
            self.set_idle_task(IdleTask::GoHome { from: ctx.tick + TICKS_PER_S }, ctx);
        }
        leg
    }

    /// Getting part of the way is not arriving: it waits there, and tries again.
    fn go_home(&mut self, shared: &mut Shared, ctx: &TickContext) -> Option<Leg> {
        let (pos, radius) = (self.brain.home, self.kind_rules(ctx).radius);
        let distance = self.pos.distance(pos);
        if distance <= ARRIVED {
            self.look_along(ctx.rules.land(self.land).map.spawn - pos, true);
            self.brain.idle_task = IdleTask::Rest;
            return None;
        }
        let is_taken = distance <= radius + TAKEN_HOME_SLACK
            && !shared.crowd.has_room(self.land, pos, radius, Some(self.disc));
        let home = Destination { pos, slack: 0.0 };
        let leg = (!is_taken).then(|| self.leg_to(home, shared, ctx)).flatten();
        if leg.is_none() {
            self.set_idle_task(IdleTask::GoHome { from: ctx.tick + RETRY_TICKS }, ctx);
        }
        leg
    }

    /// None if no route leads there, or if it is getting nowhere.
    fn leg_to(&mut self, to: Destination, shared: &mut Shared, ctx: &TickContext) -> Option<Leg> {
        let speed = self.kind_rules(ctx).speed;
        let way = match self.way_to(to, None, &mut shared.router, ctx) {
            Way::Direct => to.pos - self.pos,
            Way::Via(waypoint) => waypoint - self.pos,
            Way::Unknown => Vec2::ZERO,
            Way::Closed => return None,
        };
        (!self.brain.progress.is_stalled(ctx.tick)).then_some(Leg::new(way, speed))
    }
}
