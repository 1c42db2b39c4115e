//! The distance that a player has earned: by time, by dashes and by knockbacks.

use serde::{Deserialize, Serialize};
use tidehost_protocol::{Span, TICKS_PER_S, Tick};

use crate::TICK_S;

/// The most time that one pose can be paid for.
const MAX_PAID_TICKS: Tick = 2 * TICKS_PER_S;
/// The most unspent time that carries over.
const MAX_SPARE_TICKS: Tick = TICKS_PER_S / 4;
/// How long the distance of a dash or a knockback can be spent.
const GRANT_TICKS: Tick = TICKS_PER_S;
const MAX_GRANTS: usize = 32;
/// Poses are rounded, so a player may go this far into debt. It is a loan, which cannot be farmed.
const ROUNDING: f64 = 0.01;
/// Rounding lengthens short steps the most. Below this speed walking could not repay the loan, so
/// time pays it off at `LOAN_REPAYMENT_SPEED`.
const SLOW_SPEED: f64 = 1.0;
const LOAN_REPAYMENT_SPEED: f64 = 0.1;

#[derive(Serialize, Deserialize)]
struct Grant {
    distance: f64,
    granted: Tick,
    /// None for a knockback that the client has not acknowledged yet.
    expires: Option<Tick>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Allowance {
    /// The stamp of the newest accepted pose, or the start of the epoch.
    paid_through: Tick,
    /// Unspent time, as the distance that it would have walked.
    spare: f64,
    /// Oldest first.
    grants: Vec<Grant>,
    /// The tests that route searches may still make, and when that was counted.
    effort: (u32, Tick),
}

impl Allowance {
    pub(super) fn new(speed: f64) -> Self {
        let (spare, grants) = (walk(speed, MAX_SPARE_TICKS), Vec::with_capacity(MAX_GRANTS));
        Self { paid_through: 0, spare, grants, effort: (Self::MAX_EFFORT, 0) }
    }

    pub(super) fn paid_through(&self) -> Tick {
        self.paid_through
    }

    /// A new epoch refills nothing, and takes nothing that was earned.
    pub(super) fn restart(&mut self, tick: Tick) {
        self.paid_through = tick;
        self.grants.retain(|grant| grant.is_open(tick));
    }

    pub(super) fn grant_dash(&mut self, dash: Span, distance: f64, speed: f64) {
        // A dash stamped in the past must not be paid for as walking too.
        let walked = walk(speed, dash.overlap(Span::new(0, self.paid_through)));
        let (distance, expires) = ((distance - walked).max(0.0), Some(dash.start + GRANT_TICKS));
        self.grant(Grant { distance, granted: dash.start, expires });
    }

    pub(super) fn grant_knockback(&mut self, tick: Tick, distance: f64) {
        self.grant(Grant { distance, granted: tick, expires: None });
    }

    /// Starts the clock of each knockback that the client has now heard of.
    pub(super) fn acknowledge(&mut self, through: Tick, tick: Tick) {
        for grant in self.grants.iter_mut().filter(|grant| grant.granted <= through) {
            grant.expires.get_or_insert(tick + GRANT_TICKS);
        }
    }

    /// What walking has earned by `stamp`, which `dash` was no part of.
    pub(super) fn walked(&self, stamp: Tick, dash: Option<Span>, speed: f64) -> f64 {
        let unpaid = Span { start: self.paid_through, end: stamp };
        let dashing = dash.map_or(0, |dash| dash.overlap(unpaid));
        let debt = if speed < SLOW_SPEED { (-self.spare).max(0.0) } else { 0.0 };
        let repaid = debt.min(walk(LOAN_REPAYMENT_SPEED, unpaid.ticks()));
        walk(speed, (unpaid.ticks() - dashing).min(MAX_PAID_TICKS)) + repaid
    }

    /// The longest route that can be paid for, on top of `walked`.
    pub(super) fn longest(&self, walked: f64, speed: f64) -> f64 {
        let granted: f64 = self.grants.iter().map(|grant| grant.distance).sum();
        walked + granted + self.spare.min(walk(speed, MAX_SPARE_TICKS)) + ROUNDING
    }

    /// Pays for a route, first with what would otherwise be lost soonest.
    pub(super) fn spend(&mut self, length: f64, walked: f64, stamp: Tick, speed: f64) {
        let mut owed = length - walked;
        for grant in &mut self.grants {
            let paid = owed.clamp(0.0, grant.distance);
            grant.distance -= paid;
            owed -= paid;
        }
        let most_spare = walk(speed, MAX_SPARE_TICKS);
        self.spare = (self.spare.min(most_spare) - owed).min(most_spare);
        self.paid_through = stamp;
        self.grants.retain(|grant| grant.distance > 0.0 && grant.is_open(stamp));
    }

    /// Enough for any honest pose after a stall.
    const MAX_EFFORT: u32 = 4096;
    const EFFORT_PER_TICK: u64 = 64;

    /// What searches may spend on `tick`. It comes back slowly, so no client can stall the host.
    pub(super) fn effort(&mut self, tick: Tick) -> &mut u32 {
        let (left, counted) = self.effort;
        let left = u64::from(left) + (tick - counted) * Self::EFFORT_PER_TICK;
        self.effort = (left.min(Self::MAX_EFFORT.into()) as u32, tick);
        &mut self.effort.0
    }

    fn grant(&mut self, grant: Grant) {
        if self.grants.len() == MAX_GRANTS {
            self.grants.remove(0);
        }
        if grant.is_open(self.paid_through) {
            self.grants.push(grant);
        }
    }
}

impl Grant {
    /// Whether movement from `stamp` on can still draw on it.
    fn is_open(&self, stamp: Tick) -> bool {
        self.expires.is_none_or(|expires| stamp < expires)
    }
}

fn walk(speed: f64, ticks: Tick) -> f64 {
    speed * ticks as f64 * TICK_S
}
