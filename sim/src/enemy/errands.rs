//! What an enemy does when it chases nobody: it looks into an alert, walks back, or rests.

use serde::{Deserialize, Serialize};
use tidehost_protocol::{TICKS_PER_S, Tick, Vec2};

use super::routes::Way;
use super::steering::Leg;
use super::stranded::Progress;
use super::{Commons, Enemy};
use crate::terrain::Destination;
use crate::world::Moment;

/// How near it goes to the place of an alert, on top of its own radius.
const SEARCH_SLACK: f64 = 1.0;
/// How near it goes to a home that another enemy stands on, on top of its own radius.
const TAKEN_HOME_SLACK: f64 = 2.5;
const ARRIVED: f64 = 1e-3;
/// How long it stands still before it tries again to get home.
const RETRY_TICKS: Tick = 5 * TICKS_PER_S;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) enum Errand {
    Rest,
    Search { place: Vec2, until: Tick },
    GoHome { from: Tick },
}

impl Enemy {
    pub(super) fn set_errand(&mut self, errand: Errand, now: &Moment) {
        let start = if let Errand::GoHome { from } = errand { from } else { now.tick };
        (self.mind.errand, self.mind.progress) = (errand, Progress::new(self.pos, start));
    }

    pub(super) fn run_errand(&mut self, commons: &mut Commons, now: &Moment) {
        let leg = match self.mind.errand {
            Errand::Rest => return,
            Errand::Search { place, until } => self.search(place, until, commons, now),
            Errand::GoHome { from } if from <= now.tick => self.go_home(commons, now),
            Errand::GoHome { .. } => None,
        };
        self.steer(leg, &commons.crowd, now);
        self.look_along(self.stride, false);
    }

    fn search(
        &mut self,
        pos: Vec2,
        until: Tick,
        commons: &mut Commons,
        now: &Moment,
    ) -> Option<Leg> {
        let slack = SEARCH_SLACK + self.traits(now).radius;
        let has_arrived =
            self.pos.distance(pos) <= slack && self.terrain(now).has_sight(self.pos, pos);
        let goes_on = !has_arrived && now.tick < until;
        let leg = goes_on.then(|| self.leg_to(Destination { pos, slack }, commons, now)).flatten();
        if leg.is_none() {
            self.look_along(pos - self.pos, true);
            self.set_errand(Errand::GoHome { from: now.tick + TICKS_PER_S }, now);
        }
        leg
    }

    /// Getting part of the way is not arriving: it waits there, and tries again.
    fn go_home(&mut self, commons: &mut Commons, now: &Moment) -> Option<Leg> {
        let (pos, radius) = (self.mind.home, self.traits(now).radius);
        let distance = self.pos.distance(pos);
        if distance <= ARRIVED {
            self.look_along(now.rules.land(self.land).map.spawn - pos, true);
            self.mind.errand = Errand::Rest;
            return None;
        }
        let is_taken = distance <= radius + TAKEN_HOME_SLACK
            && !commons.crowd.has_room(self.land, pos, radius, Some(self.disc));
        let home = Destination { pos, slack: 0.0 };
        let leg = (!is_taken).then(|| self.leg_to(home, commons, now)).flatten();
        if leg.is_none() {
            self.set_errand(Errand::GoHome { from: now.tick + RETRY_TICKS }, now);
        }
        leg
    }

    /// None if no route leads there, or if it is getting nowhere.
    fn leg_to(&mut self, to: Destination, commons: &mut Commons, now: &Moment) -> Option<Leg> {
        let speed = self.traits(now).speed;
        let way = match self.way_to(to, None, &mut commons.router, now) {
            Way::Direct => to.pos - self.pos,
            Way::Via(waypoint) => waypoint - self.pos,
            Way::Unknown => Vec2::ZERO,
            Way::Closed => return None,
        };
        (!self.mind.progress.is_stalled(now.tick)).then_some(Leg::new(way, speed))
    }
}
