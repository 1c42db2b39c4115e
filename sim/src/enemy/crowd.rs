//! The bodies of the living, indexed by place, so that none walks into another.
//!
//! The grid wraps around and all lands share it. Its size follows the head count, not the land.

use serde::{Deserialize, Serialize};
use tidehost_protocol::{LandId, Rect, Tick, Vec2};

use crate::terrain::circle_entry;

const CELL: f64 = 1.5;
const MIN_SIDE_CELLS: usize = 16;
const CELLS_PER_BODY: usize = 4;
const END: DiscId = DiscId::MAX;

pub(super) type DiscId = u16;
const _: () = assert!(tidehost_protocol::limits::MAX_ENEMIES < END as usize);

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Disc {
    pub pos: Vec2,
    pub radius: f64,
    land: LandId,
    /// The next in its cell.
    next: DiscId,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Crowd {
    discs: Vec<Disc>,
    /// Each disc's latest step, and the tick of that. Scans seldom need it, so it is kept apart.
    steps: Vec<(Vec2, Tick)>,
    unused: Vec<DiscId>,
    /// The first disc in each cell.
    cells: Vec<DiscId>,
    /// A power of two.
    side_cells: usize,
    largest_radius: f64,
}

impl Crowd {
    pub(super) fn add(&mut self, land: LandId, pos: Vec2, radius: f64) -> DiscId {
        let disc = Disc { pos, radius, land, next: END };
        self.largest_radius = self.largest_radius.max(radius);
        let id = self.unused.pop().unwrap_or_else(|| self.grow(disc));
        self.discs[usize::from(id)] = disc;
        self.steps[usize::from(id)] = Default::default();
        self.link(id);
        id
    }

    /// The most bodies that it has held at once.
    pub(super) fn most_heads(&self) -> usize {
        self.discs.len()
    }

    pub(super) fn remove(&mut self, id: DiscId) {
        self.unlink(id);
        self.unused.push(id);
    }

    pub(super) fn shift(&mut self, id: DiscId, to: Vec2, tick: Tick) {
        let Disc { land, pos, .. } = self.discs[usize::from(id)];
        let changes_cell = self.cell(land, pos) != self.cell(land, to);
        if changes_cell {
            self.unlink(id);
        }
        self.discs[usize::from(id)].pos = to;
        self.steps[usize::from(id)] = (to - pos, tick);
        if changes_cell {
            self.link(id);
        }
    }

    /// The step that disc `id` is likely to take on each coming tick.
    pub(super) fn stride(&self, id: DiscId, tick: Tick) -> Vec2 {
        let (step, taken) = self.steps[usize::from(id)];
        step * f64::from(tick <= taken + 1)
    }

    /// Whether a body of `radius` at `pos` would touch none, `except` aside.
    pub(super) fn has_room(
        &self,
        land: LandId,
        pos: Vec2,
        radius: f64,
        except: Option<DiscId>,
    ) -> bool {
        let mut has_room = true;
        self.each(
            land,
            Rect::spanning(pos, pos).grown(radius),
            except.unwrap_or(END),
            |_, other| {
                has_room &= other.pos.distance(pos) >= radius + other.radius;
            },
        );
        has_room
    }

    /// The first body that a circle of `radius` meets on its way from disc `id`: the share of `way`
    /// that comes before it, and its place. Bodies that overlap already can part.
    pub(super) fn first_in_way(&self, id: DiscId, way: Vec2, radius: f64) -> Option<(f64, Vec2)> {
        let Disc { land, pos, .. } = self.discs[usize::from(id)];
        let mut first: Option<(f64, Vec2)> = None;
        self.each(land, Rect::spanning(pos, pos + way).grown(radius), id, |_, other| {
            if let Some(share) = circle_entry(pos - other.pos, way, radius + other.radius)
                && first.is_none_or(|first| share < first.0)
            {
                first = Some((share, other.pos));
            }
        });
        first
    }

    /// Shows `visit` each body that may touch `area`, but not disc `except`.
    #[inline]
    pub(super) fn each(
        &self,
        land: LandId,
        area: Rect,
        except: DiscId,
        mut visit: impl FnMut(DiscId, &Disc),
    ) {
        let Rect { min, max } = area.grown(self.largest_radius);
        let span = |min, max| whole(min)..(whole(max) + 1).min(whole(min) + self.side_cells);
        for row in span(min.y, max.y) {
            for column in span(min.x, max.x) {
                let mut id = self.cells[self.wrap(land, column, row)];
                while let Some(disc) = self.discs.get(usize::from(id)) {
                    if id != except && disc.land == land {
                        visit(id, disc);
                    }
                    id = disc.next;
                }
            }
        }
    }

    /// Makes room for one more disc. All the others are in use.
    fn grow(&mut self, disc: Disc) -> DiscId {
        let id = self.discs.len() as DiscId;
        if self.cells.len() <= self.discs.len() * CELLS_PER_BODY {
            self.side_cells = (self.side_cells * 2).max(MIN_SIDE_CELLS);
            self.cells = vec![END; self.side_cells * self.side_cells];
            (0..id).for_each(|id| self.link(id));
        }
        self.discs.push(disc);
        self.steps.push(Default::default());
        self.unused.reserve(self.discs.len());
        id
    }

    fn link(&mut self, id: DiscId) {
        let Disc { land, pos, .. } = self.discs[usize::from(id)];
        let cell = self.cell(land, pos);
        self.discs[usize::from(id)].next = std::mem::replace(&mut self.cells[cell], id);
    }

    fn unlink(&mut self, id: DiscId) {
        let Disc { land, pos, next, .. } = self.discs[usize::from(id)];
        let cell = self.cell(land, pos);
        let mut before = self.cells[cell];
        if before == id {
            self.cells[cell] = next;
            return;
        }
        while self.discs[usize::from(before)].next != id {
            before = self.discs[usize::from(before)].next;
        }
        self.discs[usize::from(before)].next = next;
    }

    fn cell(&self, land: LandId, pos: Vec2) -> usize {
        self.wrap(land, whole(pos.x), whole(pos.y))
    }

    /// Each land is offset, so that camps at like places on them share no cells.
    fn wrap(&self, land: LandId, column: usize, row: usize) -> usize {
        let mask = self.side_cells - 1;
        ((row + 7 * land.index()) & mask) * self.side_cells + (column & mask)
    }
}

fn whole(coordinate: f64) -> usize {
    (coordinate * (1.0 / CELL)) as u32 as usize
}
