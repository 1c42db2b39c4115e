//! What a hit does to an enemy. While an attack runs, a stagger and a knockback wait, so the
//! announced area never moves.

use tidehost_protocol::{Event, Span, TICKS_PER_S, Tick, Vec2};

use super::{Commons, Enemies, Enemy};
use crate::Push;
use crate::blows::BlowOnEnemy;
use crate::knockback::Shove;
use crate::world::Moment;

/// Long enough for a client to show the death.
const CORPSE_TICKS: Tick = TICKS_PER_S;

impl Enemy {
    pub(crate) fn take_blow(&mut self, blow: &BlowOnEnemy, now: &mut Moment) {
        let (kind, weapon) = (self.traits(now), now.rules.weapon(blow.weapon));
        let damage = weapon.dealt();
        self.hp = self.hp.saturating_sub(damage);
        self.meter.hit(now.tick, weapon.stagger, kind.stagger_threshold, &now.rules.stagger);
        if !kind.immovable {
            blow.shove.compete(&mut self.shove);
        }
        self.struck_from = Some(self.pos - blow.shove.direction * blow.distance_squared.sqrt());
        let BlowOnEnemy { by, swing_id, .. } = *blow;
        now.events.push(Event::EnemyHit { enemy: self.id, by, swing_id, damage });
    }

    fn feel_blow(&mut self, from: Vec2, commons: &mut Commons, now: &Moment) {
        let kind = self.traits(now);
        if let (Some(telegraph), Some(attack)) = (&self.telegraph, &kind.attack)
            && kind.interruptible
            && now.tick + attack.commit_ticks < telegraph.warning.end
        {
            commons.pressure.withdraw(self.id, now.tick);
            self.start_recovery(now);
        }
        self.report(from, &mut commons.camps, now);
        self.alert(from, now);
    }

    /// An attack is paid for once, however it ends.
    fn start_recovery(&mut self, now: &Moment) {
        if let (Some(_), Some(attack)) = (self.telegraph.take(), &self.traits(now).attack) {
            self.recovery = Span::new(now.tick, attack.recovery_ticks);
        }
    }

    fn reel(&mut self, now: &mut Moment) {
        if let Some(stagger) = self.meter.fire(now.tick, &now.rules.stagger) {
            (self.stagger, self.mind.glance) = (stagger, None);
            self.halt();
            now.events.push(Event::Staggered { enemy: self.id });
        }
        if let Some(Shove { direction, knockback, .. }) = self.shove.take() {
            self.push = Push::new(direction * knockback.distance, knockback.ticks);
            self.stride = Vec2::ZERO;
        }
    }

    fn die(&mut self, commons: &mut Commons, now: &mut Moment) {
        if let Some(post) = self.post.take() {
            commons.camps.mourn(post, now);
        }
        self.depart(CORPSE_TICKS, commons, now);
        now.events.push(Event::EnemyDied { enemy: self.id });
    }
}

/// What the blows of this tick lead to: an alert, a stagger, a knockback or a death.
pub(crate) fn settle(enemies: &mut Enemies, now: &mut Moment) {
    let Enemies { all, commons, .. } = enemies;
    for enemy in all {
        let resolves = enemy.resolves_on(now.tick);
        match enemy.struck_from.take() {
            Some(from) => enemy.feel_blow(from, commons, now),
            None if resolves => {}
            None => continue,
        }
        if enemy.hp == 0 {
            enemy.die(commons, now);
        } else if resolves || enemy.telegraph.is_none() {
            enemy.start_recovery(now);
            enemy.reel(now);
        }
    }
}
