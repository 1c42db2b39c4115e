//! Alerts. Damage or a report turns an enemy toward a place, and may then lead it there. An alert
//! gives no sight, no time to chase and no right to attack.

use serde::{Deserialize, Serialize};
use tidehost_protocol::{Tick, Vec2};

use super::Enemy;
use super::camps::Camps;
use super::errands::Errand;
use crate::world::Moment;

/// How far from a reporter an enemy that `cooperates`, but has no camp, hears it.
const EARSHOT: f64 = 20.0;
/// A turn is over this near to its end.
const FACING_DEG: f64 = 1.0;

/// What one of a camp saw or felt for itself.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Report {
    reporter: Vec2,
    place: Vec2,
    tick: Tick,
}

/// The turn toward an alert, for which the enemy stands still.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Glance {
    place: Vec2,
    until: Tick,
}

impl Enemy {
    /// Only sight and damage call this, so no report is ever passed on.
    pub(super) fn report(&self, place: Vec2, camps: &mut Camps, now: &Moment) {
        if let Some(post) = self.post {
            camps.tell(post, Report { reporter: self.pos, place, tick: now.tick });
        }
    }

    /// Uses up the reports made since it last listened. One that is busy elsewhere ignores them.
    pub(super) fn hear_reports(&mut self, camps: &Camps, now: &Moment) {
        // A report of this very tick waits, so that the order of ids does not decide who hears it.
        let unheard = std::mem::replace(&mut self.mind.heard_until, now.tick)..now.tick;
        if self.mind.chase.is_some() || matches!(self.mind.errand, Errand::Search { .. }) {
            return;
        }
        let is_new = |report: &Report| unheard.contains(&report.tick);
        let report = match self.post {
            Some(post) => camps.report(post).filter(is_new),
            None if self.traits(now).cooperates => {
                let mut reports = camps.reports(self.land).filter(is_new);
                reports.find(|report| report.reporter.distance(self.pos) <= EARSHOT)
            }
            None => None,
        };
        if let Some(report) = report {
            self.alert(report.place, now);
        }
    }

    /// A second alert moves the place, but does not make the turn longer.
    pub(super) fn alert(&mut self, place: Vec2, now: &Moment) {
        if self.sees_target() {
            return;
        }
        let senses = &self.traits(now).senses;
        let until = self.mind.glance.map_or(now.tick + senses.alert_ticks, |glance| glance.until);
        self.mind.glance = self.is_idle(now.tick).then_some(Glance { place, until });
        if self.mind.chase.is_none() {
            self.set_errand(Errand::Search { place, until: until + senses.pursuit_ticks }, now);
        }
        self.stride = Vec2::ZERO;
    }

    /// Goes on with the turn toward an alert, and returns whether that holds it still.
    pub(super) fn glance(&mut self, now: &Moment) -> bool {
        let is_due = |g: &Glance| now.tick < g.until && self.turn_to_deg(g.place) > FACING_DEG;
        self.mind.glance = self.mind.glance.filter(is_due);
        let Some(Glance { place, .. }) = self.mind.glance else { return false };
        self.halt();
        self.look_along(place - self.pos, true);
        true
    }
}
