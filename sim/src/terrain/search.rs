//! A search of a roadmap, backward from the destination, so that one search leads many bodies there.
//!
//! It is A* that can stop when its effort runs out and go on in a later tick. It keeps its room
//! between searches, and that room follows the ground searched, not the size of the land.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::task::Poll;

use serde::{Deserialize, Serialize};
use tidehost_protocol::Vec2;

use super::roadmap::Flood;
use super::waypoints::{Link, cost};
use super::{Destination, Roadmap, Terrain};

/// Waypoints whose marks are stored together. Neighbours in the list are neighbours on the land.
const PAGE: usize = 32;
/// The first search makes room for this many, so that a later and longer one seldom allocates.
const USUAL_WAYPOINTS: usize = 256;
/// This many steps between regions cost as much as one terrain test.
const PASSAGES_PER_TEST: u32 = 16;
const NONE: u32 = u32::MAX;

/// The links between the two ends of a route and the roadmap.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Ends {
    entries: Vec<Link>,
    exits: Vec<Link>,
    #[serde(skip)]
    flood: Flood,
}

impl Ends {
    /// Whether any route leads a body of `radius` from `from` to `to`. The roadmap knows its
    /// regions, so this answer is final and needs no search.
    pub(crate) fn connect(
        &mut self,
        terrain: &Terrain,
        from: Vec2,
        to: Destination,
        radius: f64,
    ) -> bool {
        terrain.is_direct(from, to, radius) || {
            let roadmap = terrain.roadmap(radius);
            self.link_exits(terrain, roadmap, to);
            self.link_entries(terrain, roadmap, from);
            !self.entries.is_empty()
        }
    }

    fn link_exits(&mut self, terrain: &Terrain, roadmap: &Roadmap, to: Destination) -> u32 {
        let is_open = |pos| terrain.is_direct(pos, to, roadmap.radius);
        roadmap.waypoints.link(to.pos, &mut self.exits, is_open)
    }

    /// Keeps only the entries that lead to some exit.
    fn link_entries(&mut self, terrain: &Terrain, roadmap: &Roadmap, from: Vec2) -> u32 {
        let is_open = |pos| terrain.is_clear(from, pos, roadmap.radius);
        let tests = roadmap.waypoints.link(from, &mut self.entries, is_open);
        let Self { entries, exits, flood } = self;
        tests + roadmap.retain_connected(entries, exits, terrain.shut, flood) / PASSAGES_PER_TEST
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Search {
    ends: Ends,
    /// The place that the search leans toward.
    focus: Vec2,
    /// An estimate of the whole route, the cost so far, and the waypoint.
    open: BinaryHeap<Reverse<(u32, u32, u32)>>,
    /// For each page of waypoints, where its `marks` start.
    pages: Vec<u32>,
    /// For a waypoint, the cost of its best known route and the next waypoint on it.
    marks: Vec<Link>,
}

impl Search {
    /// Starts afresh. Each terrain test, here and in [`Self::lead`], takes one from `effort`.
    pub(crate) fn start(
        &mut self,
        terrain: &Terrain,
        roadmap: &Roadmap,
        to: Destination,
        focus: Vec2,
        effort: &mut u32,
    ) {
        self.focus = focus;
        self.open.clear();
        self.marks.clear();
        self.open.reserve(USUAL_WAYPOINTS);
        self.marks.reserve(USUAL_WAYPOINTS);
        self.pages.clear();
        self.pages.resize(roadmap.waypoints.places.len().div_ceil(PAGE), NONE);
        *effort = effort.saturating_sub(1 + self.ends.link_exits(terrain, roadmap, to));
        for at in 0..self.ends.exits.len() {
            let exit = self.ends.exits[at];
            self.offer(roadmap, exit.to, Link { to: NONE, ..exit });
        }
    }

    /// Searches until it has the best route from `from`, and gives its waypoints in order, or none
    /// if there is no route. Each waypoint that it visits takes one from `effort`.
    pub(crate) fn lead(
        &mut self,
        terrain: &Terrain,
        roadmap: &Roadmap,
        from: Vec2,
        effort: &mut u32,
    ) -> Poll<Option<impl Iterator<Item = u32>>> {
        let tests = 1 + self.ends.link_entries(terrain, roadmap, from);
        // Estimates are for the focus, so they overshoot by this much at most.
        let lean = cost(from.distance(self.focus));
        let first = loop {
            let via =
                |entry: &Link| (self.mark(entry.to).cost.saturating_add(entry.cost), entry.to);
            let Some((best, first)) = self.ends.entries.iter().map(via).min() else { break None };
            match self.open.peek() {
                Some(Reverse((estimate, ..))) if *estimate < best.saturating_add(lean) => {}
                // A door that opened during the search can leave every entry unreached.
                _ => break (best != NONE).then_some(first),
            }
            let Some(left) = effort.checked_sub(1) else { return Poll::Pending };
            *effort = left;
            self.visit_next(terrain, roadmap);
        };
        *effort = effort.saturating_sub(tests);
        let next = |&at: &u32| Some(self.mark(at).to).filter(|&to| to != NONE);
        Poll::Ready(first.is_some().then(|| std::iter::successors(first, next)))
    }

    fn visit_next(&mut self, terrain: &Terrain, roadmap: &Roadmap) {
        let Some(Reverse((_, so_far, at))) = self.open.pop() else { return };
        if so_far == self.mark(at).cost {
            for link in roadmap.links(at, terrain.shut) {
                self.offer(roadmap, link.to, Link { cost: so_far + link.cost, to: at });
            }
        }
    }

    fn mark(&self, waypoint: u32) -> Link {
        match self.pages[waypoint as usize / PAGE] {
            NONE => UNREACHED,
            start => self.marks[start as usize + waypoint as usize % PAGE],
        }
    }

    fn offer(&mut self, roadmap: &Roadmap, waypoint: u32, mark: Link) {
        if mark.cost >= self.mark(waypoint).cost {
            return;
        }
        let page = &mut self.pages[waypoint as usize / PAGE];
        if *page == NONE {
            *page = self.marks.len() as u32;
            self.marks.extend([UNREACHED; PAGE]);
        }
        self.marks[*page as usize + waypoint as usize % PAGE] = mark;
        let estimate = mark.cost + cost(roadmap.place(waypoint).distance(self.focus));
        self.open.push(Reverse((estimate, mark.cost, waypoint)));
    }
}

const UNREACHED: Link = Link { cost: NONE, to: NONE };
