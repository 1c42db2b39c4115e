//! Alerts. Damage or a report turns an enemy toward a place, and may then lead it there. An alert
//! gives no sight, no time to chase and no right to attack.

use serde::{Deserialize, Serialize};
use tidehost_protocol::{Tick, Vec2};

use super::Enemy;
use super::camps::Camps;
use super::idle::IdleTask;
use crate::world::TickContext;

/// How far from a reporter an enemy that `cooperates`, but has no camp, hears it.
const REPORT_RANGE: f64 = 20.0;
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
pub(super) struct AlertTurn {
    place: Vec2,
    until: Tick,
}

impl Enemy {
    /// Only sight and damage call this, so no report is ever passed on.
    pub(super) fn report(&self, place: Vec2, camps: &mut Camps, ctx: &TickContext) {
        if let Some(camp_slot) = self.camp_slot {
            camps.tell(camp_slot, Report { reporter: self.pos, place, tick: ctx.tick });
        }
    }

    /// Uses up the reports made since it last listened. One that is busy elsewhere ignores them.
    pub(super) fn hear_reports(&mut self, camps: &Camps, ctx: &TickContext) {
        // A report of this very tick waits, so that the order of ids does not decide who hears it.
        let unheard = std::mem::replace(&mut self.brain.heard_until, ctx.tick)..ctx.tick;
        if self.brain.chase.is_some() || matches!(self.brain.idle_task, IdleTask::Search { .. }) {
            return;
        }
        let is_new = |report: &Report| unheard.contains(&report.tick);
        let report = match self.camp_slot {
            Some(camp_slot) => camps.report(camp_slot).filter(is_new),
            None if self.kind_rules(ctx).cooperates => {
                let mut reports = camps.reports(self.land).filter(is_new);
                reports.find(|report| report.reporter.distance(self.pos) <= REPORT_RANGE)
            }
            None => None,
        };
        if let Some(report) = report {
            self.alert(report.place, ctx);
        }
    }

    /// A second alert moves the place, but does not make the turn longer.
    pub(super) fn alert(&mut self, place: Vec2, ctx: &TickContext) {
        if self.sees_target() {
            return;
        }
        let senses = &self.kind_rules(ctx).senses;
        let until = self
            .brain
            .alert_turn
            .map_or(ctx.tick + senses.alert_ticks, |alert_turn| alert_turn.until);
        self.brain.alert_turn = self.is_idle(ctx.tick).then_some(AlertTurn { place, until });
        if self.brain.chase.is_none() {
            self.set_idle_task(
                IdleTask::Search { place, until: until + senses.pursuit_ticks },
                ctx,
            );
        }
        self.stride = Vec2::ZERO;
    }

    /// Goes on with the turn toward an alert, and returns whether that holds it still.
    pub(super) fn turn_to_alert(&mut self, ctx: &TickContext) -> bool {
        let is_due = |g: &AlertTurn| ctx.tick < g.until && self.turn_to_deg(g.place) > FACING_DEG;
        self.brain.alert_turn = self.brain.alert_turn.filter(is_due);
        let Some(AlertTurn { place, .. }) = self.brain.alert_turn else { return false };
        self.halt();
        self.look_along(place - self.pos, true);
        true
    }
}
