//! When roadmaps are built. Those that a config calls for are built before play. Those that orders
//! call for are built a step in each tick, and until one is done, bodies of its size walk straight.

use std::collections::{BTreeSet, VecDeque};

use serde::{Deserialize, Serialize};
use tidehost_protocol::LandId;

use crate::limits::MAX_LATE_ROADMAP_BYTES;
use crate::terrain::{RoadmapBuilder, most_roadmap_bytes};
use crate::{EnemyKind, Land, Rules};

/// A land, and the radius of a body.
type Job = (LandId, f64);

#[derive(Default, Serialize, Deserialize)]
pub(super) struct RoadmapQueue {
    done: Vec<Job>,
    /// The first is under way.
    waiting: VecDeque<Job>,
    /// The steps that it has had. A replay finishes on the same tick, whatever is built already.
    steps: u32,
    #[serde(skip)]
    builder: Option<Box<RoadmapBuilder>>,
}

impl RoadmapQueue {
    pub(super) fn is_ready(&self, land: LandId, radius: f64) -> bool {
        !self.waiting.contains(&(land, radius))
    }

    /// Whether orders have called for any roadmap of this land.
    pub(super) fn has_any(&self, land: LandId) -> bool {
        self.done.iter().chain(&self.waiting).any(|job| job.0 == land)
    }

    /// Queues a roadmap, unless it is there or on its way.
    pub(super) fn request(&mut self, id: LandId, radius: f64, rules: &Rules) {
        let is_known = self.done.iter().chain(&self.waiting).any(|&job| job == (id, radius));
        if !is_known && !rules.land(id).has_body_of(radius, &rules.kinds) {
            self.waiting.push_back((id, radius));
        }
    }

    /// Starts afresh on a land that has a new map.
    pub(super) fn restart(&mut self, id: LandId, rules: &Rules) {
        if self.waiting.front().is_some_and(|job| job.0 == id) {
            (self.steps, self.builder) = (0, None);
        }
        self.done.retain(|job| job.0 != id);
        self.waiting.retain(|job| job.0 != id);
        self.waiting.extend(rules.land(id).body_radii(&rules.kinds).map(|radius| (id, radius)));
    }

    pub(super) fn step(&mut self, rules: &Rules) {
        let Some(&(land, radius)) = self.waiting.front() else { return };
        self.steps += 1;
        if rules.land(land).terrain.build_roadmap(radius, self.steps, &mut self.builder) {
            self.done.extend(self.waiting.pop_front());
            (self.steps, self.builder) = (0, None);
        }
    }
}

/// Builds the roadmaps that play will need, so that no tick has to.
pub(super) fn build(rules: &Rules) {
    for land in &rules.lands {
        for radius in land.body_radii(&rules.kinds) {
            land.terrain.roadmap(radius);
        }
    }
}

impl Land {
    /// The memory that the routes of its enemies can need.
    pub fn most_route_bytes(&self, kinds: &[EnemyKind]) -> usize {
        self.body_radii(kinds).count().saturating_mul(most_roadmap_bytes(&self.map))
    }

    /// Whether an order can bring a body of `radius` here. On a large land, even one step of a new
    /// roadmap would hold up a tick.
    pub fn can_route(&self, radius: f64, kinds: &[EnemyKind]) -> bool {
        // Each obstacle takes more than this, so the largest lands need no closer look.
        let least = 512 * (self.map.walls.len() + self.map.water.len());
        (least <= MAX_LATE_ROADMAP_BYTES && most_roadmap_bytes(&self.map) <= MAX_LATE_ROADMAP_BYTES)
            || self.has_body_of(radius, kinds)
    }

    fn has_body_of(&self, radius: f64, kinds: &[EnemyKind]) -> bool {
        self.body_radii(kinds).any(|own| own == radius)
    }

    /// Each size of enemy that can appear here, once.
    fn body_radii(&self, kinds: &[EnemyKind]) -> impl Iterator<Item = f64> {
        let camped = self.camps.iter().flat_map(|c| c.kinds.iter().chain(&c.extra_per_player));
        let ids = camped.chain(self.reinforcements.iter().flat_map(|bought| &bought.kinds));
        let radii = ids.filter_map(|id| Some(kinds.get(id.index())?.radius.to_bits()));
        BTreeSet::from_iter(radii).into_iter().map(f64::from_bits)
    }
}
