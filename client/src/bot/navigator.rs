//! Getting a bot somewhere, around walls and water, without stepping into a gate by accident.

use pathfinding::prelude::astar;
use tidehost_protocol::{TICKS_PER_S, Tick, Vec2};

use crate::Client;

/// A search that has looked at this many cells heads for the goal from wherever it got to.
const MAX_CELLS: usize = 20_000;
const REPLAN_TICKS: Tick = TICKS_PER_S;

/// A square of one unit.
type Cell = (i32, i32);

#[derive(Default)]
pub(super) struct Navigator {
    /// The next waypoint is last.
    route: Vec<Vec2>,
    planned_at: Option<Tick>,
}

impl Navigator {
    /// The way to walk toward `goal`; none if no route leads there.
    pub(super) fn toward(&mut self, client: &Client, goal: Vec2) -> Option<Vec2> {
        let from = client.me().pos;
        let radius = client.rulebook().player.radius;
        let is_clear = |to| client.terrain().is_clear(from, to, radius * 0.9);
        if is_clear(goal) {
            return (goal - from).direction();
        }
        if self.planned_at.is_none_or(|tick| tick.abs_diff(client.tick()) >= REPLAN_TICKS) {
            (self.route, self.planned_at) = (plan(client, from, goal), Some(client.tick()));
        }
        while self.route.len() > 1 && is_clear(self.route[self.route.len() - 2]) {
            self.route.pop();
        }
        (*self.route.last()? - from).direction()
    }
}

/// Whether walking at `pos` would take the bot off the land.
pub(super) fn is_by_a_gate(client: &Client, pos: Vec2) -> bool {
    let gates = &client.rulebook().lands[client.me().land.index()].gates;
    gates.iter().any(|gate| gate.area.grown(0.3).contains(pos))
}

fn plan(client: &Client, from: Vec2, goal: Vec2) -> Vec<Vec2> {
    let centre = |(x, y): Cell| Vec2::new(f64::from(x) + 0.5, f64::from(y) + 0.5);
    let cost = |distance: f64| (distance * 100.0) as u32;
    let (terrain, radius) = (client.terrain(), client.rulebook().player.radius);
    let start = (from.x as i32, from.y as i32);

    let steps = |&cell @ (x, y): &Cell| {
        let here = if cell == start { from } else { centre(cell) };
        let around = (-1..=1).flat_map(move |dx| (-1..=1).map(move |dy| (x + dx, y + dy)));
        let open = around.filter(move |&next| terrain.is_clear(here, centre(next), radius));
        open.map(move |next| (next, cost(here.distance(centre(next)))))
    };
    let mut looked_at = 0;
    let is_done = |&cell: &Cell| {
        looked_at += 1;
        let is_there = centre(cell).distance(goal) < 1.2 && terrain.has_sight(centre(cell), goal);
        is_there || looked_at > MAX_CELLS
    };
    let found = astar(&start, steps, |&cell| cost(centre(cell).distance(goal)), is_done);
    found.map_or_else(Vec::new, |(cells, _)| cells.into_iter().rev().map(centre).collect())
}
