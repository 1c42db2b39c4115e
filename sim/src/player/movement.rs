//! Movement is checked, not simulated: a pose stands if some route to it was earned.

use tidehost_protocol::{EpochCause, LandId, Pose, Vec2};

use super::Player;
use crate::terrain::{RouteSearch, entry};
use crate::world::Moment;
use crate::{Terrain, timeline};

/// How far rounding can put an honest pose inside a wall.
const WALL_SLACK: f64 = 0.002;

impl Player {
    /// Moves the body, corrects it, or takes it through a gate.
    pub(super) fn take_pose(&mut self, pose: Pose, search: &mut RouteSearch, now: &mut Moment) {
        if pose.epoch != self.epoch || pose.stamp < self.allowance.paid_through() {
            return;
        }
        let (rules, terrain) = (&now.rules.player, &now.rules.land(self.land).terrain);
        let speed = if self.downed.is_some() { rules.crawl_speed } else { rules.speed };
        let dash = timeline::dash_span(self.timeline, &rules.dash);
        let walked = self.allowance.walked(pose.stamp, dash, speed);
        let longest = self.allowance.longest(walked, speed);

        let ends = [self.pos, pose.pos.to_vec2()];
        let route = search
            .find(terrain, ends, rules.radius, longest, self.allowance.effort(now.tick))
            .filter(|_| has_room(terrain, ends, rules.radius));
        let Some((route, length)) = route else {
            return self.start_epoch(EpochCause::Correction, now);
        };

        self.allowance.spend(length, walked, pose.stamp, speed);
        (self.pos, self.facing) = (ends[1], pose.facing);
        self.channel.take_if(|channel| channel.is_broken_by_standing_at(ends[1]));
        if let Some(land) = self.first_open_gate(route, now) {
            self.arrive(land, EpochCause::Crossing, now);
        }
    }

    /// The whole route counts, so a dash cannot skip a gate.
    fn first_open_gate(&self, route: &[Vec2], now: &Moment) -> Option<LandId> {
        let gates = now.rules.land(self.land).map.gates.iter();
        let open = gates.filter(|gate| now.rules.land(gate.to).map.is_docked(now.tick));
        route.array_windows().find_map(|&[from, to]| {
            let met = open.clone().filter_map(|g| Some((entry(from, to - from, g.area)?, g.to)));
            met.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, land)| land)
        })
    }
}

/// A spawn can be nearer to a wall than a body's radius. Such a body may stay that near.
fn has_room(terrain: &Terrain, [from, to]: [Vec2; 2], radius: f64) -> bool {
    let clearance = terrain.clearance(to, radius);
    let had = || terrain.clearance(from, radius);
    clearance >= radius - WALL_SLACK
        || (had() < radius - WALL_SLACK && clearance >= had() - WALL_SLACK)
}
