//! See, chase, attack.

use tidehost_protocol::EnemyPhase;

use super::Enemy;
use crate::TICK_S;
use crate::player::Players;
use crate::world::Moment;

impl Enemy {
    pub(super) fn think(&mut self, players: &Players, now: &mut Moment) {
        let (kind, terrain) = (now.rules.kind(self.kind), &now.rules.land(self.land).terrain);
        let Some(attack) = kind.attack else { return };
        if self.phase(now.tick).0 != EnemyPhase::Idle || !self.push.is_over() {
            return;
        }
        let sight = kind.senses.sight.min(now.rules.session.view_radius);
        let seen = players
            .iter()
            .filter(|player| player.is_standing() && player.land == self.land)
            .map(|player| (player.pos.distance(self.pos), player))
            .filter(|(far, player)| *far <= sight && terrain.has_sight(self.pos, player.pos));
        let Some((distance, target)) = seen.min_by(|a, b| a.0.total_cmp(&b.0)) else { return };
        self.facing = (target.pos - self.pos).direction().unwrap_or(self.facing);
        if distance <= attack.range * 0.8 {
            self.start_attack(target, players, now);
        } else {
            self.slide(self.facing * (kind.speed * TICK_S), now.rules);
        }
    }
}
