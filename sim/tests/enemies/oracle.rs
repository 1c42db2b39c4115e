//! Whether a route exists, worked out on a fine grid that shares nothing with the roadmap.

use pathfinding::directed::astar::astar;
use tidehost_protocol::Vec2;
use tidehost_sim::{EnemyKind, Terrain};

const STEP: f64 = 0.25;
/// Gaps tighter than this are not promised to anyone.
const SPARE_RADIUS: f64 = 0.05;
const BESIDE: f64 = 2.0;

/// The length of some route that brings `kind` from `from` to beside `target`, within its reach.
pub fn route_length(terrain: &Terrain, kind: &EnemyKind, from: Vec2, target: Vec2) -> Option<f64> {
    let reach = (0.8 * kind.attacks.first()?.attack.range).min(BESIDE);
    let place = |&(x, y): &(i32, i32)| from + Vec2::new(x.into(), y.into()) * STEP;
    let steps = |&(x, y): &(i32, i32)| {
        let is_open = move |to: &(i32, i32)| {
            terrain.is_clear(place(&(x, y)), place(to), kind.radius + SPARE_RADIUS)
        };
        [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)]
            .into_iter()
            .filter(is_open)
            .map(|to| (to, 1))
    };
    let estimate = |at: &_| ((place(at).distance(target) - reach) / STEP) as u32;
    let is_there =
        |at: &_| place(at).distance(target) <= reach && terrain.has_sight(place(at), target);
    astar(&(0, 0), steps, estimate, is_there).map(|(_, steps)| f64::from(steps) * STEP)
}
