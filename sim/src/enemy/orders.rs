//! What a scenario tells an enemy to do.

use tidehost_protocol::{EnemyPhase, PlayerId, Vec2};

use super::Enemy;
use crate::TICK_S;
use crate::player::Players;
use crate::world::Moment;

#[derive(Default)]
pub(crate) struct Orders {
    pub attack: Option<PlayerId>,
    pub walk_to: Option<Vec2>,
}

impl Enemy {
    pub(super) fn follow_orders(&mut self, players: &Players, now: &mut Moment) {
        let target = self.orders.attack.take().and_then(|id| players.get(id));
        if self.phase(now.tick).0 != EnemyPhase::Idle {
            return;
        }
        if let Some(target) = target.filter(|target| target.land == self.land) {
            self.start_attack(target, players, now);
        } else if let Some(goal) = self.orders.walk_to.filter(|_| self.push.is_over()) {
            let (way, stride) = (goal - self.pos, now.rules.kind(self.kind).speed * TICK_S);
            self.facing = way.direction().unwrap_or(self.facing);
            self.slide(way.at_most(stride), now.rules);
            self.orders.walk_to.take_if(|_| way.length() <= stride);
        }
    }
}
