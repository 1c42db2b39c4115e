//! The shortest way that a body could have taken between two poses.
//!
//! The answer must never be longer than the way an honest client took. So each rounded corner is
//! cut to the octagon inside it, and the search runs over the octagons' vertices.

use tidehost_protocol::{Rect, Vec2};

use super::Terrain;

/// cos and sin of 22.5°: the octagon's vertices, on the true outline.
const COS: f64 = 0.923_879_532_511_286_7;
const SIN: f64 = 0.382_683_432_365_089_8;
/// A body this share of its size just clears the octagon's sides.
const SLIMMED: f64 = 0.92;
/// Only the turning points with the least detour are tried.
const MAX_WAYPOINTS: usize = 128;
const USUAL_STOPS: usize = 16;

#[derive(Clone, Copy)]
struct Waypoint {
    pos: Vec2,
    /// The length of the shortest known route to here.
    reached: f64,
    previous: usize,
    settled: bool,
}

/// Room for a search, kept so that none allocates.
#[derive(Default)]
pub(crate) struct RouteSearch {
    /// The start, the goal, and then the turning points.
    waypoints: Vec<Waypoint>,
    route: Vec<Vec2>,
}

impl RouteSearch {
    /// A route no longer than `longest` from `from` to `to`, both included, and its length.
    ///
    /// The straight way is free. Beyond it each test spends one of `effort`, and the search gives
    /// up when there is none left.
    pub(crate) fn find(
        &mut self,
        terrain: &Terrain,
        [from, to]: [Vec2; 2],
        radius: f64,
        longest: f64,
        effort: &mut u32,
    ) -> Option<(&[Vec2], f64)> {
        let mut length = from.distance(to);
        if length > longest {
            return None;
        }
        self.route.clear();
        self.waypoints.clear();
        // The first pose makes the room, so that the first corner need not.
        self.route.reserve(USUAL_STOPS);
        self.waypoints.reserve(MAX_WAYPOINTS);
        if terrain.is_clear(from, to, radius * SLIMMED) {
            self.route.extend([from, to]);
        } else {
            self.gather(terrain, [from, to], radius, longest, effort)?;
            length = self.search(terrain, radius * SLIMMED, longest, effort)?;
        }
        Some((&self.route, length))
    }

    fn gather(
        &mut self,
        terrain: &Terrain,
        [from, to]: [Vec2; 2],
        radius: f64,
        longest: f64,
        effort: &mut u32,
    ) -> Option<()> {
        let waypoint = |pos, reached| Waypoint { pos, reached, previous: 0, settled: false };
        let detour = |pos: Vec2| from.distance(pos) + pos.distance(to);

        let middle = (from + to) * 0.5;
        let reach = Rect::spanning(middle, middle).grown(longest / 2.0 + radius);
        let mut add_turns = |rect| {
            let useful =
                |&pos: &Vec2| detour(pos) <= longest && terrain.fits(pos, radius * SLIMMED);
            let turns = turning_points(rect, radius).filter(useful);
            self.waypoints.extend(turns.map(|pos| waypoint(pos, f64::INFINITY)));
            spend(effort).is_none()
        };
        let exhausted =
            terrain.solid.any(reach, &mut add_turns) || terrain.shut_doors_in(reach).any(add_turns);

        // Positive floats sort as their bits do.
        self.waypoints
            .sort_unstable_by_key(|w| [detour(w.pos), w.pos.x, w.pos.y].map(f64::to_bits));
        self.waypoints.dedup_by_key(|waypoint| waypoint.pos);
        self.waypoints.truncate(MAX_WAYPOINTS);
        self.waypoints.splice(..0, [waypoint(from, 0.0), waypoint(to, f64::INFINITY)]);
        (!exhausted).then_some(())
    }

    /// A* from waypoint 0 to waypoint 1, which tests an edge only if it would be an improvement.
    fn search(
        &mut self,
        terrain: &Terrain,
        radius: f64,
        longest: f64,
        effort: &mut u32,
    ) -> Option<f64> {
        let goal = self.waypoints[1].pos;
        let estimate = |waypoint: &Waypoint| waypoint.reached + waypoint.pos.distance(goal);
        while !self.waypoints[1].settled {
            let open = self.waypoints.iter().enumerate();
            let open =
                open.filter(|(_, waypoint)| !waypoint.settled && waypoint.reached <= longest);
            let (index, &here) =
                open.min_by(|(_, a), (_, b)| estimate(a).total_cmp(&estimate(b)))?;
            self.waypoints[index].settled = true;

            let best = self.waypoints[1].reached.min(longest);
            for next in self.waypoints.iter_mut().filter(|next| !next.settled) {
                let reached = here.reached + here.pos.distance(next.pos);
                let via_here = Waypoint { reached, previous: index, ..*next };
                if reached < next.reached && estimate(&via_here) <= best {
                    spend(effort)?;
                    if terrain.is_clear(here.pos, next.pos, radius) {
                        *next = via_here;
                    }
                }
            }
        }

        let back =
            std::iter::successors(Some(1), |&at| (at != 0).then(|| self.waypoints[at].previous));
        self.route.extend(back.map(|at| self.waypoints[at].pos));
        self.route.reverse();
        Some(self.waypoints[1].reached)
    }
}

fn spend(effort: &mut u32) -> Option<()> {
    *effort = effort.checked_sub(1)?;
    Some(())
}

fn turning_points(rect: Rect, radius: f64) -> impl Iterator<Item = Vec2> {
    let sides = move |min, max| [(min, -radius), (max, radius)];
    sides(rect.min.x, rect.max.x).into_iter().flat_map(move |(x, out_x)| {
        sides(rect.min.y, rect.max.y).into_iter().flat_map(move |(y, out_y)| {
            [(COS, SIN), (SIN, COS)].map(|(a, b)| Vec2::new(x + out_x * a, y + out_y * b))
        })
    })
}
