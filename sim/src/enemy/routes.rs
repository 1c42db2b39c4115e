//! Routes around walls and water. An enemy that cannot walk straight asks for one, and a single
//! search answers all of a kind that are going to one player or place.

use std::collections::VecDeque;
use std::task::Poll;

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};
use tidehost_protocol::{EnemyId, KindId, LandId, PlayerId, TICKS_PER_S, Tick, Vec2};

use super::Enemy;
use super::brain::THINK_TICKS;
use super::party::Party;
use super::roadmaps::RoadmapQueue;
use crate::terrain::{Destination, Ends, Search};
use crate::world::TickContext;

/// The terrain tests and waypoints that searches may spend on one tick, and for each enemy.
const EFFORT: u32 = 256;
const EFFORT_PER_ENEMY: u32 = 1;
/// It holds this much of a route, and asks for more before that runs out.
const MAX_STOPS: usize = 8;
/// A destination that has moved this far needs a new route, and at four times it voids the old.
const DRIFT: f64 = 2.0;
const RETRY_TICKS: Tick = TICKS_PER_S;
const AT_WAYPOINT: f64 = 1e-3;

pub(super) enum Way {
    Direct,
    Via(Vec2),
    /// The search has not finished.
    Unknown,
    /// The search found no route.
    Closed,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Route {
    /// The next is last.
    stops: ArrayVec<u32, MAX_STOPS>,
    /// Whether more waypoints follow `stops`.
    is_partial: bool,
    /// Where the destination was.
    end: Vec2,
    failed: Option<Tick>,
    is_asked: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct RouteRequest {
    enemy: EnemyId,
    land: LandId,
    kind: KindId,
    to: Destination,
    /// Whose place `to` was.
    player: Option<PlayerId>,
    tick: Tick,
}

impl RouteRequest {
    fn shares_search_with(&self, other: &Self) -> bool {
        (self.land, self.kind, self.player) == (other.land, other.kind, other.player)
            && (self.player.is_some() || self.to.pos == other.to.pos)
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Router {
    /// Oldest first.
    #[serde(rename = "asks")]
    requests: VecDeque<RouteRequest>,
    /// The requests that the search under way has still to answer.
    batch: Vec<RouteRequest>,
    /// Where that search leads; none if it has not started.
    end: Option<Vec2>,
    search: Search,
    /// Room for asking whether any route exists.
    pub ends: Ends,
    /// The first tick on which another enemy can be checked for being stranded.
    #[serde(rename = "next_inquest")]
    pub next_cut_off_check: Tick,
    pub roadmaps: RoadmapQueue,
}

impl Enemy {
    /// Which way to walk now. It goes on along an old route while it waits for a new one.
    pub(super) fn way_to(
        &mut self,
        to: Destination,
        player: Option<PlayerId>,
        router: &mut Router,
        ctx: &TickContext,
    ) -> Way {
        let (terrain, kind, pos) = (self.terrain(ctx), self.kind_rules(ctx), self.pos);
        let route = &mut self.brain.route;
        if kind.speed == 0.0 || terrain.is_direct(pos, to, kind.radius) {
            route.stops.clear();
            route.failed = None;
            return Way::Direct;
        }
        if !router.roadmaps.is_ready(self.land, kind.radius) {
            return Way::Unknown;
        }
        let drift = route.end.distance(to.pos);
        if drift > 4.0 * DRIFT || (player.is_none() && drift > 0.0) {
            route.stops.clear();
            route.failed = None;
        }

        let roadmap = terrain.roadmap(kind.radius);
        let is_open = |stop: u32| terrain.is_clear(pos, roadmap.place(stop), kind.radius);
        let is_reached = |stop: u32| roadmap.place(stop).distance(pos) < AT_WAYPOINT;
        while match route.stops[..] {
            [.., after, next] => is_reached(next) || is_open(after),
            [last] => is_reached(last),
            [] => false,
        } {
            route.stops.pop();
        }
        let next = route.stops.last().copied();
        let is_current = match route.failed {
            Some(tick) => ctx.tick < tick + RETRY_TICKS,
            None => next.is_some_and(is_open) && (route.stops.len() > 1 || !route.is_partial),
        };
        if (!is_current || drift > DRIFT) && !std::mem::replace(&mut route.is_asked, true) {
            let Self { id: enemy, land, kind, .. } = *self;
            router.requests.push_back(RouteRequest {
                enemy,
                land,
                kind,
                to,
                player,
                tick: ctx.tick,
            });
        }
        match (next, self.brain.route.failed) {
            (Some(stop), _) => Way::Via(roadmap.place(stop)),
            (None, Some(_)) => Way::Closed,
            (None, None) => Way::Unknown,
        }
    }
}

impl Router {
    /// Makes room for a request from each of this many enemies.
    pub(super) fn reserve(&mut self, enemies: usize) {
        self.requests.reserve_exact(enemies.saturating_sub(self.requests.len()));
        self.batch.reserve_exact(enemies.saturating_sub(self.batch.len()));
    }

    pub(super) fn forget(&mut self, enemy: EnemyId) {
        self.requests.retain(|request| request.enemy != enemy);
        self.batch.retain(|request| request.enemy != enemy);
    }

    /// Answers requests until this tick's effort is spent.
    pub(super) fn serve(&mut self, enemies: &mut [Enemy], party: &Party, ctx: &TickContext) {
        self.roadmaps.step(ctx.rules);
        let mut effort = EFFORT + EFFORT_PER_ENEMY * enemies.len() as u32;
        while effort > 0
            && let Some(request) = self.next_request(ctx.tick)
        {
            if let Some(at) = super::place(enemies, request.enemy)
                && self.answer(&mut enemies[at], request, party, &mut effort, ctx).is_pending()
            {
                return;
            }
            self.batch.pop();
        }
    }

    /// A request waits until every enemy has had a thought, and so the chance to join it.
    fn next_request(&mut self, tick: Tick) -> Option<RouteRequest> {
        if self.batch.is_empty() {
            let first =
                *self.requests.front().filter(|request| request.tick + THINK_TICKS - 1 <= tick)?;
            self.batch.extend(
                self.requests.iter().rev().filter(|request| request.shares_search_with(&first)),
            );
            self.requests.retain(|request| !request.shares_search_with(&first));
            self.end = None;
        }
        self.batch.last().copied()
    }

    fn answer(
        &mut self,
        enemy: &mut Enemy,
        request: RouteRequest,
        party: &Party,
        effort: &mut u32,
        ctx: &TickContext,
    ) -> Poll<()> {
        let terrain = enemy.terrain(ctx);
        let roadmap = terrain.roadmap(enemy.kind_rules(ctx).radius);
        let end = *self.end.get_or_insert_with(|| {
            let player = request.player.and_then(|id| party.standing(id, request.land));
            let pos = player.map_or(request.to.pos, |player| player.pos);
            self.search.start(
                terrain,
                roadmap,
                Destination { pos, ..request.to },
                enemy.pos,
                effort,
            );
            pos
        });
        self.search.lead(terrain, roadmap, enemy.pos, effort).map(|found| {
            let route = &mut enemy.brain.route;
            *route = Route { end, failed: found.is_none().then_some(ctx.tick), ..Route::default() };
            let mut stops = found.into_iter().flatten();
            route.stops.extend(stops.by_ref().take(MAX_STOPS));
            route.stops.reverse();
            route.is_partial = stops.next().is_some();
        })
    }
}
