//! Where a body of one size can go on a land. It is built once, and every session shares it.
//!
//! One roadmap serves every state of the doors: each link knows which doors it passes.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};
use tidehost_protocol::Vec2;

use super::waypoints::{Link, Waypoints};
use super::{DoorSet, RoadmapBuilder, Terrain};

/// A waypoint's place, region and start, and a link for each eighth of the compass.
pub(super) const BYTES_PER_WAYPOINT: usize = size_of::<(Vec2, u32, u32, [Link; 8])>();
/// What it keeps besides on a land with doors.
pub(super) const DOOR_BYTES_PER_WAYPOINT: usize = size_of::<[DoorSet; 8]>();

/// A graph of waypoints, each linked to the nearest that the body can walk straight to.
#[derive(Debug)]
pub(crate) struct Roadmap {
    pub(super) radius: f64,
    pub(super) waypoints: Waypoints,
    /// Where each waypoint's run of `links` starts, and then where the last ends.
    starts: Vec<u32>,
    links: Vec<Link>,
    /// The doors that each link passes. It is empty on a land with no doors.
    doors: Vec<DoorSet>,
    /// In order: a region, another that it leads to, and the doors that must be open for that.
    passages: Vec<(u32, u32, DoorSet)>,
    region_count: usize,
    /// The steps that building it takes.
    steps: u32,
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
        self.roadmaps.get_or_add(radius, || RoadmapBuilder::new(self, radius).finish())
    }

    /// Brings the building of that roadmap up to this many `steps`, and says whether they complete
    /// it. The answer is the same if another session has built it.
    pub(crate) fn build_roadmap(
        &self,
        radius: f64,
        steps: u32,
        builder: &mut Option<Box<RoadmapBuilder>>,
    ) -> bool {
        if let Some(roadmap) = self.roadmaps.get(radius) {
            return steps >= roadmap.steps;
        }
        builder.get_or_insert_with(|| RoadmapBuilder::new(self, radius).into()).link_until(steps);
        let Some(linked) = builder.take_if(|builder| builder.steps < steps) else { return false };
        self.roadmaps.get_or_add(radius, || linked.finish());
        true
    }

    /// Whether a body of `radius` gets to `destination` by walking straight at it.
    pub(crate) fn is_direct(&self, from: Vec2, destination: Destination, radius: f64) -> bool {
        let stop = destination.pos + (from - destination.pos).at_most(destination.slack);
        self.has_sight(stop, destination.pos) && self.is_clear(from, stop, radius)
    }
}

impl Roadmaps {
    fn get(&self, radius: f64) -> Option<&Roadmap> {
        let (roadmap, rest) = &**self.0.get()?;
        if roadmap.radius == radius { Some(roadmap) } else { rest.get(radius) }
    }

    fn get_or_add(&self, radius: f64, build: impl FnOnce() -> Roadmap) -> &Roadmap {
        let (mut list, mut build) = (self, Some(build));
        loop {
            let (roadmap, rest) = &**list.0.get_or_init(|| {
                let build = build.take().expect("the search ends at what it built");
                Box::new((build(), Self::default()))
            });
            if roadmap.radius == radius {
                return roadmap;
            }
            list = rest;
        }
    }
}

impl Roadmap {
    /// From links in order, each after the waypoint that it leaves, and the `doors` of each.
    pub(super) fn new(
        radius: f64,
        waypoints: Waypoints,
        pairs: &[(u32, Link)],
        doors: Vec<DoorSet>,
        steps: u32,
    ) -> Self {
        let start = |from| pairs.partition_point(|pair| pair.0 < from) as u32;
        let starts = (0..=waypoints.places.len() as u32).map(start).collect();
        let links = pairs.iter().map(|pair| pair.1).collect();
        let (passages, region_count) = Default::default();
        let mut roadmap =
            Self { radius, waypoints, starts, links, doors, passages, region_count, steps };
        roadmap.find_regions();

        let region = |waypoint: u32| roadmap.waypoints.regions[waypoint as usize];
        let crossings = pairs.iter().zip(&roadmap.doors);
        let passages = crossings.map(|(&(a, link), &doors)| (region(a), region(link.to), doors));
        roadmap.passages = passages.filter(|(from, to, _)| from != to).collect();
        roadmap.passages.sort_unstable();
        roadmap.passages.dedup();
        roadmap
    }

    pub(crate) fn place(&self, waypoint: u32) -> Vec2 {
        self.waypoints.places[waypoint as usize]
    }

    /// The links from a waypoint that pass no door that is `shut`.
    pub(super) fn links(&self, from: u32, shut: DoorSet) -> impl Iterator<Item = Link> {
        let run = self.starts[from as usize] as usize..self.starts[from as usize + 1] as usize;
        let is_open = move |&at: &usize| self.doors.get(at).is_none_or(|doors| !doors.meets(shut));
        run.filter(is_open).map(|at| self.links[at])
    }

    /// Keeps the `entries` from which some route leads to one of the `exits`. Returns how many
    /// passages it tried.
    pub(super) fn retain_connected(
        &self,
        entries: &mut Vec<Link>,
        exits: &[Link],
        shut: DoorSet,
        Flood { open, is_reached }: &mut Flood,
    ) -> u32 {
        let region = |link: &Link| self.waypoints.regions[link.to as usize];
        if self.passages.is_empty() {
            entries.retain(|entry| exits.iter().any(|exit| region(exit) == region(entry)));
            return 0;
        }
        is_reached.clear();
        is_reached.resize(self.region_count, false);
        open.extend(exits.iter().map(region));
        let mut tried = 0;
        while let Some(at) = open.pop() {
            if !std::mem::replace(&mut is_reached[at as usize], true) {
                let onward = &self.passages[self.passages.partition_point(|way| way.0 < at)..];
                let onward = onward.iter().take_while(|way| way.0 == at).inspect(|_| tried += 1);
                open.extend(onward.filter(|way| !way.2.meets(shut)).map(|way| way.1));
            }
        }
        entries.retain(|entry| is_reached[region(entry) as usize]);
        tried
    }

    /// Numbers the parts that the land falls into with every door shut.
    fn find_regions(&mut self) {
        let mut regions = vec![u32::MAX; self.waypoints.places.len()];
        let mut open = Vec::new();
        for first in 0..regions.len() {
            if regions[first] != u32::MAX {
                continue;
            }
            open.push(first as u32);
            while let Some(at) = open.pop() {
                if regions[at as usize] == u32::MAX {
                    regions[at as usize] = self.region_count as u32;
                    open.extend(self.links(at, DoorSet::ALL).map(|link| link.to));
                }
            }
            self.region_count += 1;
        }
        self.waypoints.regions = regions;
    }
}

/// Room for finding the regions that open doors join.
#[derive(Default)]
pub(super) struct Flood {
    open: Vec<u32>,
    is_reached: Vec<bool>,
}
