//! Separation. An enemy picks a stride that will meet no other body, given where each is going.

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};
use tidehost_protocol::{Angle, Rect, Tick, Vec2};

use super::Enemy;
use super::body::degrees_between;
use super::brain::THINK_TICKS;
use super::crowd::Crowd;
use crate::TICK_S;
use crate::terrain::circle_entry;
use crate::world::TickContext;

/// cos and sin of 30°, 60°, 90° and 130°: the turns that it tries, to get round another body.
const SWERVES: [(f64, f64); 4] = [(0.866, 0.5), (0.5, 0.866), (0.0, 1.0), (-0.642, 0.766)];
/// The gap that it tries to leave.
const SEPARATION_GAP: f64 = 0.02;
/// Any more are left to the check on each tick, which alone keeps bodies apart.
const MAX_NEIGHBOURS: usize = 16;
/// Pressed against a wall, it stands still rather than creep less than this share of a step.
const LEAST_PROGRESS: f64 = 0.05;
/// Each change of stride or facing costs every client bytes, so changes below these are not made.
const STRIDE_TOLERANCE: f64 = 0.15;
const FACING_TOLERANCE_DEG: f64 = 12.0;

/// The side on which an enemy passes others, and so the way that it circles.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) enum PassingSide {
    Left,
    Right,
}

impl PassingSide {
    pub(super) fn other(self) -> Self {
        match self {
            Self::Left => Self::Right,
            Self::Right => Self::Left,
        }
    }

    /// A quarter turn from `ahead` to this side.
    pub(super) fn of(self, ahead: Vec2) -> Vec2 {
        match self {
            Self::Left => ahead.left(),
            Self::Right => -ahead.left(),
        }
    }
}

/// A straight walk.
#[derive(Clone, Copy)]
pub(super) struct Leg {
    pub way: Vec2,
    pub speed: f64,
    /// Whether it goes round an enemy that is in the way, rather than wait behind it.
    pub goes_round: bool,
}

impl Leg {
    pub(super) fn new(way: Vec2, speed: f64) -> Self {
        Self { way, speed, goes_round: true }
    }

    /// The part that is walked before the next thought.
    pub(super) fn step(self) -> Vec2 {
        self.way.at_most(self.longest_step())
    }

    fn longest_step(self) -> f64 {
        self.speed * TICK_S * THINK_TICKS as f64
    }
}

/// Another body, as seen from the one that steers.
struct Neighbour {
    offset: Vec2,
    stride: Vec2,
    least_distance: f64,
}

impl Enemy {
    /// Sets its stride until the next thought, which comes early if the leg ends sooner.
    pub(super) fn steer(&mut self, leg: Option<Leg>, crowd: &Crowd, ctx: &TickContext) {
        let old_stride = std::mem::take(&mut self.stride);
        self.brain.is_held_up = false;
        let Some(leg) = leg.filter(|leg| leg.step().direction().is_some()) else { return };
        let (terrain, radius) = (self.terrain(ctx), self.kind_rules(ctx).radius);

        let (wanted, longest) = (leg.step(), leg.longest_step());
        let ticks = ((wanted.length() / (leg.speed * TICK_S)) as Tick + 1).min(THINK_TICKS);
        let old_step = old_stride * THINK_TICKS as f64;
        let holds_course = leg.way.length() > 2.0 * longest
            && wanted.distance(old_step) < longest * STRIDE_TOLERANCE
            && old_step.length() <= longest * 1.001;
        let wanted = if holds_course { old_step } else { wanted };
        let step = terrain.slide(self.pos, wanted, radius) - self.pos;
        if step.length() < wanted.length() * LEAST_PROGRESS {
            return;
        }

        let neighbours = self.neighbours(longest, crowd, ctx);
        let is_free = |step: Vec2, ticks: Tick| {
            neighbours.iter().all(|other| {
                let relative = step - other.stride * ticks as f64;
                circle_entry(-other.offset, relative, other.least_distance).is_none()
            })
        };
        if is_free(step, ticks) {
            return self.walk(step, ticks, ctx);
        }
        self.brain.is_held_up = true;
        let Some(ahead) = wanted.direction().filter(|_| leg.goes_round) else { return };
        for passing_side in [self.brain.passing_side, self.brain.passing_side.other()] {
            let mut swerves = SWERVES
                .iter()
                .map(|&(cos, sin)| (ahead * cos + passing_side.of(ahead) * sin) * longest);
            let is_open = |&step: &Vec2| {
                is_free(step, THINK_TICKS) && terrain.is_clear(self.pos, self.pos + step, radius)
            };
            if let Some(step) = swerves.find(is_open) {
                self.brain.passing_side = passing_side;
                return self.walk(step, THINK_TICKS, ctx);
            }
        }
    }

    /// Turns toward `direction`, unless it need not be `exact` and faces nearly that way.
    pub(super) fn look_along(&mut self, direction: Vec2, exact: bool) {
        if direction != Vec2::ZERO {
            let wanted_facing = Angle::of(direction);
            if exact || degrees_between(self.wanted_facing, wanted_facing) > FACING_TOLERANCE_DEG {
                self.wanted_facing = wanted_facing;
            }
        }
    }

    fn walk(&mut self, step: Vec2, ticks: Tick, ctx: &TickContext) {
        self.stride = step * (1.0 / ticks as f64);
        let ends = ctx.tick + ticks;
        self.next_thought = self.next_thought.map(|next| next.min(ends));
    }

    /// Those whom a step of `length` could meet.
    fn neighbours(
        &self,
        length: f64,
        crowd: &Crowd,
        ctx: &TickContext,
    ) -> ArrayVec<Neighbour, MAX_NEIGHBOURS> {
        let (radius, mut neighbours) = (self.kind_rules(ctx).radius, ArrayVec::new());
        let area = Rect::spanning(self.pos, self.pos).grown(radius + 2.0 * length);
        crowd.each(self.land, area, self.disc, |id, other| {
            let (offset, least_distance) =
                (other.pos - self.pos, radius + other.radius + SEPARATION_GAP);
            let range = least_distance + 2.0 * length;
            if offset.length_squared() <= range * range && !neighbours.is_full() {
                neighbours.push(Neighbour {
                    offset,
                    stride: crowd.stride(id, ctx.tick),
                    least_distance,
                });
            }
        });
        neighbours
    }
}
