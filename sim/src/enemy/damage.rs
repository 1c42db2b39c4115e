//! What a hit does to an enemy. While an attack runs, a stagger and a knockback wait, so the
//! announced area never moves.

use serde::{Deserialize, Serialize};
use tidehost_protocol::{Event, Span, TICKS_PER_S, Tick, Vec2};

use super::{Enemies, Enemy, Shared};
use crate::combat::{HitOnEnemy, PendingKnockback};
use crate::world::TickContext;
use crate::{Decimal, Push, StaggerRules};

/// Long enough for a client to show the death.
const CORPSE_TICKS: Tick = TICKS_PER_S;

impl Enemy {
    pub(crate) fn take_hit(&mut self, hit: &HitOnEnemy, ctx: &mut TickContext) {
        let (kind, weapon) = (self.kind_rules(ctx), ctx.rules.weapon(hit.weapon));
        let damage = weapon.dealt();
        self.hp = self.hp.saturating_sub(damage);
        self.meter.hit(ctx.tick, weapon.stagger, kind.stagger_threshold, &ctx.rules.stagger);
        if !kind.immovable {
            hit.pending_knockback.compete(&mut self.pending_knockback);
        }
        self.struck_from =
            Some(self.pos - hit.pending_knockback.direction * hit.distance_squared.sqrt());
        let HitOnEnemy { by, swing_id, .. } = *hit;
        ctx.events.push(Event::EnemyHit { enemy: self.id, by, swing_id, damage });
    }

    fn react_to_hit(&mut self, from: Vec2, shared: &mut Shared, ctx: &TickContext) {
        if let Some(telegraph) = &self.telegraph
            && telegraph.is_interruptible
            && ctx.tick + telegraph.attack.commit_ticks < telegraph.warning.end
        {
            shared.tokens.withdraw(self.id, ctx.tick);
            self.start_recovery(ctx);
        }
        self.report(from, &mut shared.camps, ctx);
        self.alert(from, ctx);
    }

    /// An attack is paid for once, however it ends.
    fn start_recovery(&mut self, ctx: &TickContext) {
        if let Some(telegraph) = self.telegraph.take() {
            self.recovery = Span::new(ctx.tick, telegraph.attack.recovery_ticks);
            let was_cancelled = ctx.tick < telegraph.active.end;
            self.cancels = if was_cancelled { self.cancels.saturating_add(1) } else { 0 };
        }
    }

    fn start_stagger_and_knockback(&mut self, ctx: &mut TickContext) {
        if let Some(stagger) = self.meter.fire(ctx.tick, &ctx.rules.stagger) {
            (self.stagger, self.brain.alert_turn) = (stagger, None);
            self.halt();
            ctx.events.push(Event::Staggered { enemy: self.id });
        }
        if let Some(PendingKnockback { direction, knockback, .. }) = self.pending_knockback.take() {
            self.push = Push::new(direction * knockback.distance, knockback.ticks);
            self.stride = Vec2::ZERO;
        }
    }

    fn die(&mut self, shared: &mut Shared, ctx: &mut TickContext) {
        if let Some(camp_slot) = self.camp_slot.take() {
            shared.camps.vacate_after_death(camp_slot, ctx);
        }
        self.leave_fight(CORPSE_TICKS, shared, ctx);
        ctx.events.push(Event::EnemyDied { enemy: self.id });
    }
}

/// What the hits of this tick lead to: an alert, a stagger, a knockback or a death.
pub(crate) fn settle(enemies: &mut Enemies, ctx: &mut TickContext) {
    let Enemies { all, shared, .. } = enemies;
    for enemy in all {
        let resolves = enemy.resolves_on(ctx.tick);
        match enemy.struck_from.take() {
            Some(from) => enemy.react_to_hit(from, shared, ctx),
            None if resolves => {}
            None => continue,
        }
        if enemy.hp == 0 {
            enemy.die(shared, ctx);
        } else if resolves || enemy.telegraph.is_none() {
            enemy.start_recovery(ctx);
            enemy.take_next_kind(shared, ctx);
            enemy.start_stagger_and_knockback(ctx);
        }
    }
}

/// An enemy's stagger meter. It changes only on a hit, and is exact for typed decimals.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Meter {
    millionths: i64,
    last_hit: Option<Tick>,
    /// The threshold was reached, and the stagger has not fired yet.
    full: bool,
    immune_until: Tick,
}

impl Meter {
    /// A meter that holds `value` and has never been hit.
    pub(crate) fn holding(value: Decimal) -> Self {
        Self { millionths: value.millionths(), ..Self::default() }
    }

    /// The value after the last hit.
    pub fn value(self) -> f64 {
        self.millionths as f64 / 1e6
    }

    /// Whether a stagger is earned and waiting to fire.
    pub fn is_full(self) -> bool {
        self.full
    }

    /// Counts a hit on `tick` by a weapon that has this `stagger`.
    pub fn hit(&mut self, tick: Tick, stagger: Decimal, threshold: Decimal, rules: &StaggerRules) {
        let since_last = self.last_hit.replace(tick).map(|last| tick - last);
        if self.full || tick < self.immune_until {
            return;
        }
        let decay_per_tick = rules.decay_per_s.millionths() / TICKS_PER_S as i64;
        let decay = decay_per_tick.saturating_mul(since_last.unwrap_or(0) as i64);
        let is_quick = since_last.is_some_and(|ticks| ticks < rules.diminish_window_ticks);
        let gain = stagger.millionths() / if is_quick { 2 } else { 1 };

        self.millionths = ((self.millionths - decay).max(0) + gain).min(threshold.millionths());
        self.full = self.millionths == threshold.millionths();
    }

    /// Starts the stagger on `tick` if one is earned, and returns its span.
    fn fire(&mut self, tick: Tick, rules: &StaggerRules) -> Option<Span> {
        self.full.then(|| {
            let stagger = Span::new(tick, rules.duration_ticks);
            let immune_until = stagger.end + rules.immunity_ticks;
            *self = Self { millionths: 0, full: false, immune_until, ..*self };
            stagger
        })
    }
}
