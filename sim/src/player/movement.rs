//! Movement is checked, not simulated: a pose stands if some route to it was earned.

use tidehost_protocol::{EpochCause, Event, LandId, PlayerState, Pose, Span, Tick, Vec2};

use super::Player;
use crate::terrain::{RouteSearch, entry};
use crate::world::TickContext;
use crate::{Terrain, timeline};

/// How far rounding can put an honest pose inside a wall.
const WALL_SLACK: f64 = 0.002;
pub(super) const MAX_RECENT_HITS: usize = 16;

impl Player {
    /// Moves the body, corrects it, or takes it through a gate.
    pub(super) fn take_pose(
        &mut self,
        pose: Pose,
        search: &mut RouteSearch,
        ctx: &mut TickContext,
    ) {
        if pose.epoch != self.epoch || pose.stamp < self.allowance.paid_through() {
            return;
        }
        let (rules, terrain) = (&ctx.rules.player, &*self.known_terrain(ctx));
        let speed = if self.downed.is_some() { rules.crawl_speed } else { rules.speed };
        let dash = timeline::dash_span(self.timeline, &rules.dash);
        let walked = self.allowance.walked(pose.stamp, dash, speed);
        let longest = self.allowance.longest(walked, speed);

        let ends = [self.pos, pose.pos.to_vec2()];
        let route = search
            .find(terrain, ends, rules.radius, longest, self.allowance.effort(ctx.tick))
            .filter(|_| has_room(terrain, ends, rules.radius));
        let Some((route, length)) = route else {
            return self.start_epoch(EpochCause::Correction, ctx);
        };

        self.allowance.spend(length, walked, pose.stamp, speed);
        (self.pos, self.facing) = (ends[1], pose.facing);
        self.channel.take_if(|channel| channel.is_broken_by_standing_at(ends[1]));
        if self.inbox.is_empty() {
            self.unheard_doors.forget_heard();
        }
        self.enter_regions(route, ctx);
        if let Some(land) = self.first_open_gate(route, ctx) {
            self.arrive(land, EpochCause::Crossing, ctx);
        }
    }

    /// The whole route counts, so a dash cannot skip a gate.
    fn first_open_gate(&self, route: &[Vec2], ctx: &TickContext) -> Option<LandId> {
        let gates = ctx.rules.land(self.land).map.gates.iter();
        let open = gates.filter(|gate| ctx.rules.land(gate.to).map.is_docked(ctx.tick));
        let is_awaited = |land| self.awaited_maps.iter().any(|it| it.0 == land && ctx.tick < it.1);
        let open = open.filter(|gate| !is_awaited(gate.to));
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

impl Player {
    /// A dash earns its distance from its stamp, and protects from its arrival.
    ///
    /// Returns whether the timeline allows it. A stale one earns its distance and dodges nothing.
    pub(super) fn dash(&mut self, stamp: Tick, is_fresh: bool, ctx: &mut TickContext) -> bool {
        let rules = &ctx.rules.player;
        let judge = |rules: &_| {
            let state = timeline::state(self.timeline, rules, stamp).0;
            let cancelled = self.timeline.swing.filter(|_| state == PlayerState::Windup);
            Some((timeline::after_dash(self.timeline, rules, stamp)?, cancelled))
        };
        let Some(((timeline, cancelled), _)) = self.by_any_timing(ctx.rules, judge) else {
            return false;
        };
        (self.timeline, self.channel) = (timeline, None);

        let dash = Span::new(stamp, rules.dash.duration_ticks);
        self.allowance.grant_dash(dash, timeline::dash_distance(&rules.dash), rules.speed);
        if is_fresh {
            self.swings.retain(|swing| Some(swing.stamp) != cancelled);
            self.invulnerable_until = ctx.tick + rules.dash.duration_ticks;
        }
        self.count_late_dash_hits(stamp, ctx);
        true
    }

    /// Such hits stand. They are counted so that everyone can see how often latency cost HP.
    pub(super) fn count_late_dash_hits(&mut self, stamp: Tick, ctx: &mut TickContext) {
        let dash = Span::new(stamp, ctx.rules.player.dash.duration_ticks);
        let late = self.recent_hits.extract_if(.., |tick| dash.contains(*tick));
        ctx.events.extend(late.map(|_| Event::LateDashHit { player: self.id }));
    }

    pub(super) fn remember_hit(&mut self, tick: Tick) {
        if self.recent_hits.len() == MAX_RECENT_HITS {
            self.recent_hits.remove(0);
        }
        self.recent_hits.push(tick);
    }
}
