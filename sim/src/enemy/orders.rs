//! What a scenario tells an enemy to do.

use serde::{Deserialize, Serialize};
use tidehost_protocol::{Angle, PlayerId, Vec2};

use super::{Commons, Enemy};
use crate::TICK_S;
use crate::player::Players;
use crate::world::Moment;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Orders {
    pub attack: Option<PlayerId>,
    pub walk_to: Option<Vec2>,
}

impl Enemy {
    #[inline]
    pub(super) fn follow_orders(
        &mut self,
        commons: &mut Commons,
        players: &Players,
        now: &mut Moment,
    ) {
        if self.orders.attack.is_none() && self.orders.walk_to.is_none() {
            return;
        }
        let target = self.orders.attack.take().and_then(|id| players.get(id));
        if !self.is_idle(now.tick) {
            return;
        }
        if let Some(target) = target {
            self.start_attack(target, commons, players, now);
        } else if let Some(goal) = self.orders.walk_to.filter(|_| self.push.is_over()) {
            let (way, stride) = (goal - self.pos, self.traits(now).speed * TICK_S);
            self.facing = way.direction().map_or(self.facing, Angle::of);
            self.halt();
            self.travel(way.at_most(stride), self.has_brain, &mut commons.crowd, now);
            self.orders.walk_to.take_if(|_| way.length() <= stride);
        }
    }
}
