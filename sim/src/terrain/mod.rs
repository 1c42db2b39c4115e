//! Walls, doors, water and the edge of a land: what stops a body, and what stops sight.

mod builder;
mod doors;
mod grid;
mod roadmap;
mod route;
mod search;
mod sweep;
mod waypoints;

use std::sync::Arc;

use tidehost_protocol::{LandMap, Rect, Vec2};

pub(crate) use builder::RoadmapBuilder;
pub(crate) use doors::DOOR_OVERLAP;
pub use doors::DoorSet;
use grid::RectGrid;
use roadmap::Roadmaps;
pub(crate) use roadmap::{Destination, Roadmap};
pub(crate) use route::RouteSearch;
pub(crate) use search::{Ends, Search};
use sweep::{Contact, sweep_circle};
pub(crate) use sweep::{circle_entry, entry};

/// How far short of a surface a slide stops, so that rounding never leaves a body inside it.
const SKIN: f64 = 1e-7;
/// Two surfaces make a corner; the third try is the move along neither.
const MAX_DEFLECTIONS: usize = 3;

/// The obstacles of one land, indexed by place. The host and the client move bodies with the same
/// code, so what a client predicts is what the host accepts. A clone shares the index and the routes,
/// and has its own doors shut.
#[derive(Clone, Debug)]
pub struct Terrain {
    bounds: Rect,
    /// Walls, water, and a frame around the land.
    solid: RectGrid,
    walls: RectGrid,
    doors: Arc<[Rect]>,
    shut: DoorSet,
    roadmaps: Arc<Roadmaps>,
}

impl Terrain {
    /// Indexes the obstacles of `map`. Its doors are open.
    pub fn new(map: &LandMap) -> Self {
        Self {
            bounds: Rect::spanning(Vec2::ZERO, map.size),
            solid: RectGrid::new(map.size, solids(map)),
            walls: RectGrid::new(map.size, map.walls.to_vec()),
            doors: map.doors.iter().map(|door| door.area).collect(),
            shut: DoorSet::NONE,
            roadmaps: Arc::default(),
        }
    }

    /// The memory that [`Self::new`] would keep for `map`, found without building anything.
    pub fn most_bytes(map: &LandMap) -> usize {
        RectGrid::bytes(map.size, &solids(map)) + RectGrid::bytes(map.size, &map.walls)
    }

    /// Where a body of `radius` at `from` ends when it tries to move by `step`. It slides along
    /// what it meets, never tunnels, and never goes farther than the length of `step`.
    pub fn slide(&self, from: Vec2, step: Vec2, radius: f64) -> Vec2 {
        let (mut pos, mut rest) = (from, step);
        for _ in 0..MAX_DEFLECTIONS {
            let Some(Contact { at, normal }) = self.first_contact(pos, rest, radius) else {
                return pos + rest;
            };
            pos += rest * (at - SKIN / rest.length()).max(0.0);
            rest = (rest - normal * rest.dot(normal)) * (1.0 - at);
            if rest.dot(step) <= 0.0 {
                break;
            }
        }
        pos
    }

    /// Whether a body of `radius` can go straight from `from` to `to`.
    pub fn is_clear(&self, from: Vec2, to: Vec2, radius: f64) -> bool {
        let reach = Rect::spanning(from, to).grown(radius);
        let stops = |rect| sweep_circle(from, to - from, radius, rect).is_some();
        !self.solid.any(reach, stops) && !self.doors_against(reach, from, radius).any(stops)
    }

    /// The share of the straight way from `from` to `to` that a body of `radius` can go.
    pub(crate) fn clear_share(&self, from: Vec2, to: Vec2, radius: f64) -> f64 {
        self.first_contact(from, to - from, radius).map_or(1.0, |contact| contact.at)
    }

    /// Whether no wall or shut door lies between two points. A door hides nobody who is in it.
    pub fn has_sight(&self, from: Vec2, to: Vec2) -> bool {
        let (span, hides) =
            (Rect::spanning(from, to), |rect| entry(from, to - from, rect).is_some());
        let is_between = |door: &Rect| !door.contains(from) && !door.contains(to);
        !self.walls.any(span, hides) && !self.shut_doors_in(span).filter(is_between).any(hides)
    }

    /// The share of the straight way from `from` to `to` that comes before any wall or shut door.
    pub(crate) fn sight_share(&self, from: Vec2, to: Vec2) -> f64 {
        let mut share = self.door_share(from, to);
        self.walls.each(Rect::spanning(from, to), |wall| {
            share = entry(from, to - from, wall).map_or(share, |at| share.min(at));
        });
        share
    }

    /// The distance from `pos` to the nearest wall, shut door, water or edge, or `most` if that is
    /// less. It is 0 inside them and off the land.
    pub fn clearance(&self, pos: Vec2, most: f64) -> f64 {
        let mut squared = if self.bounds.contains(pos) { most * most } else { 0.0 };
        self.each_solid(Rect::spanning(pos, pos).grown(most), |rect| {
            squared = squared.min((rect.nearest(pos) - pos).length_squared());
        });
        squared.sqrt()
    }

    /// Whether a body of `radius` can stand at `pos`.
    pub fn fits(&self, pos: Vec2, radius: f64) -> bool {
        self.clearance(pos, radius) > (radius - 1e-6).max(0.0)
    }

    /// Shows `visit` all that stops a body in `area`, some of it more than once.
    #[inline]
    fn each_solid(&self, area: Rect, mut visit: impl FnMut(Rect)) {
        self.solid.each(area, &mut visit);
        self.shut_doors_in(area).for_each(visit);
    }

    fn first_contact(&self, from: Vec2, step: Vec2, radius: f64) -> Option<Contact> {
        let mut first: Option<Contact> = None;
        let mut meet = |rect| {
            if let Some(contact) = sweep_circle(from, step, radius, rect)
                && first.is_none_or(|first| contact.at < first.at)
            {
                first = Some(contact);
            }
        };
        let reach = Rect::spanning(from, from + step).grown(radius);
        self.solid.each(reach, &mut meet);
        self.doors_against(reach, from, radius).for_each(meet);
        first
    }
}

/// The memory that the roadmap of `map` for one size of body can need.
pub(crate) fn most_roadmap_bytes(map: &LandMap) -> usize {
    let mut obstacles = solids(map);
    obstacles.extend(map.doors.iter().map(|door| door.area));
    let for_doors = if map.doors.is_empty() { 0 } else { roadmap::DOOR_BYTES_PER_WAYPOINT };
    (roadmap::BYTES_PER_WAYPOINT + for_doors) * waypoints::most(map.size, &obstacles)
}

/// The walls, the water, and a frame around the land.
fn solids(map: &LandMap) -> Vec<Rect> {
    let outer = Rect::spanning(Vec2::ZERO, map.size).grown(1.0);
    let frame = [
        Rect { max: Vec2::new(0.0, outer.max.y), ..outer },
        Rect { max: Vec2::new(outer.max.x, 0.0), ..outer },
        Rect { min: Vec2::new(map.size.x, outer.min.y), ..outer },
        Rect { min: Vec2::new(outer.min.x, map.size.y), ..outer },
    ];
    [&map.walls[..], &map.water, &frame].concat()
}
