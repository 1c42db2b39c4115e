//! Whether a fight is a real one: how many enemies live, and how many of them move.

use std::sync::Arc;

use tidehost_protocol::{EnemyPhase, Tick, View};
use tidehost_sim::TICK_S;

pub(super) const LEAST_SPEED: f64 = 2.0;
/// Speed is the straight way between views this far apart, so that rounding adds next to none.
const APART_TICKS: Tick = 10;

/// Counts summed over samples, from the views of one client.
#[derive(Default)]
pub(super) struct Census {
    earlier: Option<Arc<View>>,
    pub samples: u64,
    pub living: u64,
    pub moving: u64,
}

impl Census {
    pub(super) fn look(&mut self, view: &Arc<View>) {
        let earlier = self.earlier.get_or_insert_with(|| view.clone());
        if view.tick < earlier.tick + APART_TICKS {
            return;
        }
        let least_way = LEAST_SPEED * (view.tick - earlier.tick) as f64 * TICK_S;
        for enemy in view.enemies.iter().filter(|enemy| enemy.status.phase != EnemyPhase::Dead) {
            let way =
                earlier.enemy(enemy.id).map(|e| e.pos.to_vec2().distance(enemy.pos.to_vec2()));
            self.living += 1;
            self.moving += u64::from(way.is_some_and(|way| way >= least_way));
        }
        self.samples += 1;
        *earlier = view.clone();
    }
}

#[cfg(test)]
mod tests {
    use tidehost_protocol::{Body, EnemyId, EnemyStatus, Vec2};

    use super::*;

    #[test]
    fn only_the_living_count_and_only_the_quick_move() {
        let speeds = [(0.0, EnemyPhase::Idle), (1.5, EnemyPhase::Idle), (2.5, EnemyPhase::Idle)];
        let mut census = Census::default();
        for tick in (0..=120).step_by(3) {
            let all = (0..).zip(speeds.into_iter().chain([(9.0, EnemyPhase::Dead)]));
            let enemies = all.map(|(id, (speed, phase))| Body {
                id: EnemyId(id),
                pos: Vec2::new(speed * tick as f64 * TICK_S, 0.0).into(),
                status: EnemyStatus { phase, ..EnemyStatus::default() },
                ..Body::default()
            });
            census.look(&Arc::new(View { tick, enemies: enemies.collect(), ..View::default() }));
        }
        assert_eq!((census.samples, census.living, census.moving), (10, 30, 10));
    }
}
