//! What a hit does to an enemy. While an attack runs, a stagger and a knockback wait, so the
//! announced area never moves.

use tidehost_protocol::{Event, Span, TICKS_PER_S, Tick};

use super::{Enemies, Enemy};
use crate::Push;
use crate::blows::BlowOnEnemy;
use crate::knockback::Shove;
use crate::world::Moment;

/// Long enough for a client to show the death.
const CORPSE_TICKS: Tick = TICKS_PER_S;

impl Enemy {
    /// Returns the damage dealt.
    pub(crate) fn take_blow(&mut self, blow: &BlowOnEnemy, now: &Moment) -> u32 {
        let (kind, weapon) = (now.rules.kind(self.kind), now.rules.weapon(blow.weapon));
        let damage = weapon.dealt();
        self.hp = self.hp.saturating_sub(damage);
        self.meter.hit(now.tick, weapon.stagger, kind.stagger_threshold, &now.rules.stagger);
        if !kind.immovable {
            blow.shove.compete(&mut self.shove);
        }
        let is_open =
            self.telegraph.is_some_and(|t| now.tick + t.attack.commit_ticks < t.warning.end);
        if kind.interruptible && is_open {
            self.start_recovery(now.tick);
        }
        damage
    }

    /// An attack is paid for once, however it ends.
    fn start_recovery(&mut self, tick: Tick) {
        if let Some(telegraph) = self.telegraph.take() {
            self.recovery = Span::new(tick, telegraph.attack.recovery_ticks);
        }
    }

    fn reel(&mut self, now: &mut Moment) {
        if let Some(stagger) = self.meter.fire(now.tick, &now.rules.stagger) {
            self.stagger = stagger;
            now.events.push(Event::Staggered { enemy: self.id });
        }
        if let Some(Shove { direction, knockback, .. }) = self.shove.take() {
            self.push = Push::new(direction * knockback.distance, knockback.ticks);
        }
    }

    fn die(&mut self, now: &mut Moment) {
        self.telegraph = None;
        self.corpse = Some(Span::new(now.tick, CORPSE_TICKS));
        now.events.push(Event::EnemyDied { enemy: self.id });
    }
}

/// What the blows of this tick lead to: a stagger, a knockback or a death.
pub(crate) fn settle(enemies: &mut Enemies, now: &mut Moment) {
    for enemy in enemies.all.iter_mut().filter(|enemy| enemy.is_alive()) {
        if enemy.hp == 0 {
            enemy.die(now);
        } else if enemy.telegraph.as_ref().is_none_or(|t| t.active.end == now.tick) {
            enemy.start_recovery(now.tick);
            enemy.reel(now);
        }
    }
}
