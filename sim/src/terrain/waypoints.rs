//! The places where a body's route can turn, and how to find those near a point.

use serde::{Deserialize, Serialize};
use tidehost_protocol::{Rect, Vec2};

use super::Terrain;

/// The longest straight stretch between a place and a waypoint that it is linked to.
const LINK_RANGE: f64 = 12.0;
/// Open ground and long sides get a waypoint this often, which keeps diagonals within range.
const SPACING: f64 = 8.0;
/// The room that a waypoint leaves between the body and its obstacle.
const MARGIN: f64 = 0.01;
/// tan 22.5°: where the octagon around a rounded corner leaves the straight side.
const BEVEL: f64 = 0.414_213_562_373_095;

/// A straight way to a waypoint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Link {
    pub cost: u32,
    pub to: u32,
}

/// Lengths are whole numbers, so that they add up and compare exactly.
pub(super) fn cost(length: f64) -> u32 {
    (length * 64.0) as u32 + 1
}

#[derive(Debug)]
pub(super) struct Waypoints {
    /// By band, then from left to right.
    pub places: Vec<Vec2>,
    /// Two waypoints have a route between them whatever the doors do if their regions are equal.
    pub regions: Vec<u32>,
}

impl Waypoints {
    /// From one terrain with every door open, and with every door `shut`.
    pub(super) fn new(terrain: &Terrain, shut: &Terrain, radius: f64) -> Self {
        let bits = |pos: Vec2| [pos.x.to_bits(), pos.y.to_bits()];
        let (mut obstacles, mut by_doors) = (Vec::new(), Vec::new());
        terrain.solid.each(terrain.bounds, |rect| obstacles.push(rect));
        // A shut door can take away the room to go squarely round a corner beside it.
        for door in &*terrain.doors {
            shut.each_solid(door.grown(3.0 * (radius + MARGIN)), |rect| by_doors.push(rect));
        }

        let size = terrain.bounds.max;
        let open_ground = |x| between(0.0, size.y).map(move |y| Vec2::new(x, y));
        let mut places: Vec<_> = between(0.0, size.x).flat_map(open_ground).collect();
        places.retain(|&pos| terrain.fits(pos, radius));
        for (terrain, mut rects) in [(terrain, obstacles), (shut, by_doors)] {
            rects.sort_unstable_by_key(|rect| [bits(rect.min), bits(rect.max)]);
            rects.dedup();
            let mut found = Vec::new();
            rects.into_iter().for_each(|rect| around(terrain, rect, radius, &mut found));
            places.extend(found.into_iter().filter(|&pos| terrain.fits(pos, radius)));
        }
        // Positive floats sort as their bits do.
        places.sort_unstable_by_key(|&pos| (band(pos.y), bits(pos)));
        places.dedup();
        places.shrink_to_fit();
        Self { regions: vec![0; places.len()], places }
    }

    /// Fills `links` with the nearest waypoint that `is_open` accepts in each eighth of the compass
    /// and each region. Returns how many it tested.
    pub(super) fn link(
        &self,
        from: Vec2,
        links: &mut Vec<Link>,
        is_open: impl Fn(Vec2) -> bool,
    ) -> u32 {
        self.in_range(from, links);
        links.sort_unstable();
        let way = |link: &Link| {
            let Vec2 { x, y } = self.places[link.to as usize] - from;
            (x < 0.0, y < 0.0, x.abs() < y.abs(), self.regions[link.to as usize])
        };
        let (mut kept, mut tests) = (0, 0);
        for at in 0..links.len() {
            let (link, its_way) = (links[at], way(&links[at]));
            if links[..kept].iter().all(|nearer| way(nearer) != its_way) {
                tests += 1;
                if is_open(self.places[link.to as usize]) {
                    links[kept] = link;
                    kept += 1;
                }
            }
        }
        links.truncate(kept);
        tests
    }

    fn in_range(&self, from: Vec2, links: &mut Vec<Link>) {
        links.clear();
        for row in band(from.y - LINK_RANGE)..=band(from.y + LINK_RANGE) {
            let before = |x| self.places.partition_point(|pos| (band(pos.y), pos.x) < (row, x));
            for at in before(from.x - LINK_RANGE)..before(from.x + LINK_RANGE) {
                let length = self.places[at].distance(from);
                if length <= LINK_RANGE {
                    links.push(Link { cost: cost(length), to: at as u32 });
                }
            }
        }
    }
}

/// The most waypoints that a land of `size` can have among `obstacles`.
pub(super) fn most(size: Vec2, obstacles: &[Rect]) -> usize {
    let along = |length: f64| (length / SPACING) as usize + 1;
    let sides = |length: f64| if length > SPACING / 2.0 { 2 * along(length) } else { 0 };
    let around = |Rect { min, max }: &Rect| 8 + sides(max.x - min.x) + sides(max.y - min.y);
    along(size.x) * along(size.y) + obstacles.iter().map(around).sum::<usize>()
}

fn band(y: f64) -> u32 {
    (y / LINK_RANGE) as u32
}

/// Evenly spaced values between two ends: at least one, and no more than `SPACING` apart.
fn between(min: f64, max: f64) -> impl Iterator<Item = f64> {
    let count = ((max - min) / SPACING) as u32 + 1;
    (0..count).map(move |nth| min + (max - min) * (f64::from(nth) + 0.5) / f64::from(count))
}

/// Adds the waypoints along the long sides of `rect`, and those at its corners: one where there is
/// room to go round squarely, or else two that cut closer.
fn around(terrain: &Terrain, rect: Rect, radius: f64, places: &mut Vec<Vec2>) {
    let (Rect { min, max }, out) = (rect, radius + MARGIN);
    let along = |min, max| between(min, max).filter(move |_| max - min > SPACING / 2.0);
    for (x, out_x) in [(min.x, -out), (max.x, out)] {
        places.extend(along(min.y, max.y).map(|y| Vec2::new(x + out_x, y)));
        for (y, out_y) in [(min.y, -out), (max.y, out)] {
            let at = |share_x, share_y| Vec2::new(x + out_x * share_x, y + out_y * share_y);
            let (square, bevel) = (at(1.0, 1.0), [at(1.0, BEVEL), at(BEVEL, 1.0)]);
            let has_room = terrain.fits(square, radius)
                && bevel.iter().all(|&end| terrain.is_clear(square, end, radius));
            if has_room { places.push(square) } else { places.extend(bevel) }
        }
    }
    for y in [min.y - out, max.y + out] {
        places.extend(along(min.x, max.x).map(|x| Vec2::new(x, y)));
    }
}
