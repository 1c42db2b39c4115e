//! Getting a bot somewhere, around walls, doors and water, and into no gate by accident.

use std::collections::BTreeSet;

use pathfinding::prelude::astar;
use tidehost_protocol::{TICKS_PER_S, Tick, Vec2};
use tidehost_sim::{DoorSet, Terrain};

use crate::Client;

/// A search that has looked at this many cells heads for the goal from wherever it got to.
const MAX_CELLS: usize = 20_000;
const REPLAN_TICKS: Tick = TICKS_PER_S;
/// A door that moves calls for a new route this soon after the last.
const DOOR_REPLAN_TICKS: Tick = 10;

/// A square of one unit.
type Cell = (i32, i32);

#[derive(Default)]
pub(super) struct Navigator {
    /// The next waypoint is last.
    route: Vec<Vec2>,
    planned_at: Option<Tick>,
    /// The bot's epoch and the shut doors, as the route was planned.
    planned_for: (u32, DoorSet),
    /// All that the bot can walk to, once a search has found it shut in.
    enclosure: Option<BTreeSet<Cell>>,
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
        let has_door_moved = self.planned_for.1 != client.terrain().shut_doors();
        let interval = if has_door_moved { DOOR_REPLAN_TICKS } else { REPLAN_TICKS };
        if self.planned_at.is_none_or(|tick| tick.abs_diff(client.tick()) >= interval) {
            let is_same =
                std::mem::replace(&mut self.planned_for, situation(client)) == situation(client);
            self.enclosure.take_if(|_| !is_same);
            (self.route, self.planned_at) = (Vec::new(), Some(client.tick()));
            match plan(client, from, goal) {
                Ok(route) => self.route = route,
                Err(_) if self.planned_for.1 == DoorSet::NONE => {}
                Err(cells) => self.enclosure = Some(cells.into_iter().collect()),
            }
        }
        while self.route.len() > 1 && is_clear(self.route[self.route.len() - 2]) {
            self.route.pop();
        }
        (*self.route.last()? - from).direction()
    }

    /// False for a place that shut doors are known to keep the bot from.
    pub(super) fn may_reach(&self, client: &Client, pos: Vec2) -> bool {
        let enclosure = self.enclosure.as_ref().filter(|_| self.planned_for == situation(client));
        enclosure.is_none_or(|cells| {
            let mut near = neighbours((pos.x as i32, pos.y as i32));
            near.any(|cell| cells.contains(&cell) && is_at(client.terrain(), cell, pos))
        })
    }
}

fn situation(client: &Client) -> (u32, DoorSet) {
    (client.avatar.epoch, client.terrain().shut_doors())
}

fn centre((x, y): Cell) -> Vec2 {
    Vec2::new(f64::from(x) + 0.5, f64::from(y) + 0.5)
}

fn neighbours((x, y): Cell) -> impl Iterator<Item = Cell> {
    (-1..=1).flat_map(move |dx| (-1..=1).map(move |dy| (x + dx, y + dy)))
}

fn is_at(terrain: &Terrain, cell: Cell, goal: Vec2) -> bool {
    centre(cell).distance(goal) < 1.2 && terrain.has_sight(centre(cell), goal)
}

/// Whether walking at `pos` would take the bot off the land.
pub(super) fn is_by_a_gate(client: &Client, pos: Vec2) -> bool {
    let gates = &client.rulebook().lands[client.me().land.index()].gates;
    gates.iter().any(|gate| gate.area.grown(0.3).contains(pos))
}

/// A route, or else every cell that the bot can get to.
fn plan(client: &Client, from: Vec2, goal: Vec2) -> Result<Vec<Vec2>, Vec<Cell>> {
    let cost = |distance: f64| (distance * 100.0) as u32;
    let (terrain, radius) = (client.terrain(), client.rulebook().player.radius);
    let start = (from.x as i32, from.y as i32);

    let steps = |&cell: &Cell| {
        let here = if cell == start { from } else { centre(cell) };
        let open =
            neighbours(cell).filter(move |&next| terrain.is_clear(here, centre(next), radius));
        open.map(move |next| (next, cost(here.distance(centre(next)))))
    };
    let mut looked_at = Vec::new();
    let is_done = |&cell: &Cell| {
        looked_at.push(cell);
        is_at(terrain, cell, goal) || looked_at.len() > MAX_CELLS
    };
    let found = astar(&start, steps, |&cell| cost(centre(cell).distance(goal)), is_done);
    found.map(|(cells, _)| cells.into_iter().rev().map(centre).collect()).ok_or(looked_at)
}
