//! Building a roadmap in steps, each small enough for a tick: the first places the waypoints, the
//! next ones link them, and the last finds the regions.

use super::waypoints::{Link, Waypoints};
use super::{DoorSet, Roadmap, Terrain};
use crate::limits::MAX_ROADMAP_EFFORT;

/// What finding a waypoint's neighbours costs, in terrain tests.
const EFFORT_PER_WAYPOINT: u32 = 32;

pub(crate) struct RoadmapBuilder {
    open: Terrain,
    shut: Terrain,
    radius: f64,
    waypoints: Waypoints,
    /// How many waypoints have their links.
    linked: usize,
    pairs: Vec<(u32, Link)>,
    pub(super) steps: u32,
}

impl RoadmapBuilder {
    pub(super) fn new(terrain: &Terrain, radius: f64) -> Self {
        let [open, shut] =
            [DoorSet::NONE, DoorSet::ALL].map(|shut| terrain.with_shut_doors(shut).into_owned());
        let waypoints = Waypoints::new(&open, &shut, radius);
        Self { open, shut, radius, waypoints, linked: 0, pairs: Vec::new(), steps: 1 }
    }

    /// Takes steps until it has had this many, or only the last is left.
    pub(super) fn link_until(&mut self, steps: u32) {
        let (mut near, count) = (Vec::new(), self.waypoints.places.len());
        while self.steps < steps && self.linked < count {
            let mut spent = 0;
            while spent < MAX_ROADMAP_EFFORT && self.linked < count {
                spent += self.link_next(&mut near);
            }
            self.steps += 1;
        }
    }

    /// Takes all the steps that are left.
    pub(super) fn finish(mut self) -> Roadmap {
        self.link_until(u32::MAX);
        self.pairs.sort_unstable();
        self.pairs.dedup();
        let doors = match self.open.doors.is_empty() {
            true => Vec::new(),
            false => self.pairs.iter().map(|&(from, link)| self.doors_on(from, link)).collect(),
        };
        Roadmap::new(self.radius, self.waypoints, &self.pairs, doors, self.steps + 1)
    }

    /// Returns the effort that it took.
    fn link_next(&mut self, near: &mut Vec<Link>) -> u32 {
        let (from, pos) = (self.linked as u32, self.waypoints.places[self.linked]);
        let mut spent = 0;
        // A shut door hides the nearest waypoints, so others must stand in for them.
        for terrain in [&self.open, &self.shut] {
            let is_open = |to| to != pos && terrain.is_clear(pos, to, self.radius);
            spent += EFFORT_PER_WAYPOINT + self.waypoints.link(pos, near, is_open);
            let both_ways = |&link: &Link| [(from, link), (link.to, Link { to: from, ..link })];
            self.pairs.extend(near.iter().flat_map(both_ways));
            if near.iter().all(|&link| self.doors_on(from, link) == DoorSet::NONE) {
                break;
            }
        }
        self.linked += 1;
        spent
    }

    /// The same from either end, to the last bit.
    fn doors_on(&self, from: u32, link: Link) -> DoorSet {
        let ends = [from.min(link.to), from.max(link.to)];
        self.open.doors_across(ends.map(|end| self.waypoints.places[end as usize]), self.radius)
    }
}
