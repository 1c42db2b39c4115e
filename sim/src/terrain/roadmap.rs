//! Where a body of one size can go on a land. It is built once, and every session shares it.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};
use tidehost_protocol::Vec2;

use super::Terrain;
use super::waypoints::{Link, Waypoints};

/// A waypoint's place, region and start, and a link for each eighth of the compass.
pub(super) const BYTES_PER_WAYPOINT: usize = size_of::<(Vec2, u32, u32, [Link; 8])>();

/// A graph of waypoints, each linked to the nearest that the body can walk straight to.
#[derive(Debug)]
pub(crate) struct Roadmap {
    pub(super) radius: f64,
    pub(super) waypoints: Waypoints,
    /// Where each waypoint's run of `links` starts, and then where the last ends.
    starts: Vec<u32>,
    links: Vec<Link>,
}

/// A list that grows by one roadmap for each size of body, and is read without a lock.
#[derive(Debug, Default)]
pub(super) struct Roadmaps(OnceLock<Box<(Roadmap, Roadmaps)>>);

/// Somewhere to get to: within `slack` of `pos`, and in sight of it.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Destination {
    pub pos: Vec2,
    pub slack: f64,
}

impl Terrain {
    /// The roadmap for bodies of `radius`, which the first call builds.
    pub(crate) fn roadmap(&self, radius: f64) -> &Roadmap {
        let mut list = &*self.roadmaps;
        loop {
            let build = || Box::new((Roadmap::new(self, radius), Roadmaps::default()));
            let (roadmap, rest) = &**list.0.get_or_init(build);
            if roadmap.radius == radius {
                return roadmap;
            }
            list = rest;
        }
    }

    /// Whether a body of `radius` gets to `destination` by walking straight at it.
    pub(crate) fn is_direct(&self, from: Vec2, destination: Destination, radius: f64) -> bool {
        let stop = destination.pos + (from - destination.pos).at_most(destination.slack);
        self.has_sight(stop, destination.pos) && self.is_clear(from, stop, radius)
    }
}

impl Roadmap {
    fn new(terrain: &Terrain, radius: f64) -> Self {
        let waypoints = Waypoints::new(terrain, radius);
        let (mut pairs, mut near) = (Vec::new(), Vec::new());
        for (from, &pos) in (0..).zip(&waypoints.places) {
            waypoints.link(pos, &mut near, |to| to != pos && terrain.is_clear(pos, to, radius));
            let both_ways = |&link: &Link| [(from, link), (link.to, Link { to: from, ..link })];
            pairs.extend(near.iter().flat_map(both_ways));
        }
        pairs.sort_unstable();
        pairs.dedup();

        let start = |from| pairs.partition_point(|pair| pair.0 < from) as u32;
        let starts = (0..=waypoints.places.len() as u32).map(start).collect();
        let links = pairs.iter().map(|pair| pair.1).collect();
        let mut roadmap = Self { radius, waypoints, starts, links };
        roadmap.waypoints.regions = roadmap.regions();
        roadmap
    }

    pub(crate) fn place(&self, waypoint: u32) -> Vec2 {
        self.waypoints.places[waypoint as usize]
    }

    pub(super) fn links(&self, from: u32) -> &[Link] {
        let from = from as usize;
        &self.links[self.starts[from] as usize..self.starts[from + 1] as usize]
    }

    /// Names each region after its first waypoint.
    fn regions(&self) -> Vec<u32> {
        let mut regions = vec![u32::MAX; self.waypoints.places.len()];
        let mut open = Vec::new();
        for first in 0..regions.len() as u32 {
            open.push(first);
            while let Some(at) = open.pop() {
                if regions[at as usize] == u32::MAX {
                    regions[at as usize] = first;
                    open.extend(self.links(at).iter().map(|link| link.to));
                }
            }
        }
        regions
    }
}
