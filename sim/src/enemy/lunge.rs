//! A lunge: a straight leap through `active`, and then a bite from wherever it ended.

use tidehost_protocol::{Tick, Vec2};

use super::Enemy;
use super::crowd::Crowd;
use crate::world::TickContext;
use crate::{Attack, AttackStyle};

/// It leaps to this share of its bite's range from the target.
const LANDING: f64 = 0.5;
/// How far short of a wall or water a leap ends.
const SKIN: f64 = 1e-3;

impl Enemy {
    /// How far it would leap at a target `distance` away, if a lunge is allowed.
    pub(super) fn lunge_distance(&self, attack: &Attack, distance: f64, tick: Tick) -> Option<f64> {
        let AttackStyle::Lunge { lunge_range, lunge_distance, .. } = attack.style else {
            return None;
        };
        let is_allowed = attack.range < distance && distance <= lunge_range;
        (is_allowed && tick >= self.brain.lunge_ready)
            .then(|| lunge_distance.min(distance - attack.range * LANDING))
    }

    /// Pays for a lunge if this attack is one, and returns how far the terrain lets it leap.
    pub(super) fn start_lunge(
        &mut self,
        attack: &Attack,
        place: Vec2,
        aim: Vec2,
        ctx: &TickContext,
    ) -> f64 {
        let AttackStyle::Lunge { lunge_range, lunge_cooldown_ticks, .. } = attack.style else {
            return 0.0;
        };
        // An order can name a target beyond its range. It then leaps as far as it can.
        let distance = self.pos.distance(place).min(lunge_range);
        let Some(leap) = self.lunge_distance(attack, distance, ctx.tick) else { return 0.0 };
        self.brain.lunge_ready = ctx.tick + lunge_cooldown_ticks;
        let (end, radius) = (self.pos + aim * leap, self.kind_rules(ctx).radius);
        match self.terrain(ctx).clear_share(self.pos, end, radius) {
            1.0 => leap,
            share => (leap * share - SKIN).max(0.0),
        }
    }

    /// One tick of the leap. It never steers, and the first enemy in its way ends it.
    pub(super) fn leap(&mut self, crowd: &mut Crowd, ctx: &TickContext) {
        let Some(telegraph) = &self.telegraph else { return };
        if telegraph.leap_stride > 0.0
            && telegraph.active.contains(ctx.tick)
            && !self.travel(telegraph.aim * telegraph.leap_stride, true, crowd, ctx)
            && let Some(telegraph) = &mut self.telegraph
        {
            telegraph.leap_stride = 0.0;
        }
    }
}
