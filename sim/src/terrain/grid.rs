//! Finds the rectangles near a place without looking at the others.

use std::ops::RangeInclusive;
use std::sync::Arc;

use tidehost_protocol::{Rect, Vec2};

const SMALLEST_CELL: f64 = 4.0;
/// Cells grow until the index is no more than this many times the size of what it indexes.
const MAX_ENTRIES_PER_ITEM: usize = 16;

#[derive(Clone, Copy, Debug)]
struct Cells {
    per_unit: f64,
    columns: usize,
    rows: usize,
}

impl Cells {
    fn new(size: Vec2, side: f64) -> Self {
        let count = |length: f64| (length / side) as usize + 1;
        Self { per_unit: 1.0 / side, columns: count(size.x), rows: count(size.y) }
    }

    /// The smallest cells that keep the index of `rects` in proportion.
    fn fitted(size: Vec2, rects: &[Rect]) -> Self {
        let mut cells = Self::new(size, SMALLEST_CELL);
        while cells.entries(rects)
            > MAX_ENTRIES_PER_ITEM * (rects.len() + cells.columns * cells.rows)
        {
            cells = Self::new(size, 2.0 / cells.per_unit);
        }
        cells
    }

    fn entries(self, rects: &[Rect]) -> usize {
        let under = rects.iter().map(|&rect| self.under(rect));
        under.map(|(columns, rows)| columns.count() * rows.count()).sum()
    }

    /// The columns and rows that `area` touches. What is off the land counts as on its rim.
    fn under(self, area: Rect) -> (RangeInclusive<usize>, RangeInclusive<usize>) {
        let cell = |at: f64, count: usize| ((at * self.per_unit) as u32 as usize).min(count - 1);
        (
            cell(area.min.x, self.columns)..=cell(area.max.x, self.columns),
            cell(area.min.y, self.rows)..=cell(area.max.y, self.rows),
        )
    }
}

#[derive(Clone, Debug)]
pub(super) struct RectGrid {
    cells: Cells,
    /// Where each cell's run of `rects` starts, and then where the last ends.
    starts: Arc<[u32]>,
    rects: Arc<[Rect]>,
}

impl RectGrid {
    pub(super) fn new(size: Vec2, rects: Vec<Rect>) -> Self {
        let cells = Cells::fitted(size, &rects);
        let mut by_cell = vec![Vec::new(); cells.columns * cells.rows];
        for rect in rects {
            let (columns, rows) = cells.under(rect);
            for row in rows {
                columns.clone().for_each(|column| by_cell[row * cells.columns + column].push(rect));
            }
        }
        let mut starts = vec![0];
        by_cell.iter().for_each(|run| starts.push(starts[starts.len() - 1] + run.len() as u32));
        Self { cells, starts: starts.into(), rects: by_cell.concat().into() }
    }

    /// The memory that [`Self::new`] would keep.
    pub(super) fn bytes(size: Vec2, rects: &[Rect]) -> usize {
        let cells = Cells::fitted(size, rects);
        cells.entries(rects) * size_of::<Rect>() + cells.columns * cells.rows * size_of::<u32>()
    }

    /// Whether `test` holds for any rectangle that touches `area`. It may see one more than once.
    #[inline]
    pub(super) fn any(&self, area: Rect, mut test: impl FnMut(Rect) -> bool) -> bool {
        let (columns, mut rows) = self.cells.under(area);
        rows.any(|row| {
            let start = |column| self.starts[row * self.cells.columns + column] as usize;
            let run = &self.rects[start(*columns.start())..start(columns.end() + 1)];
            run.iter().any(|&rect| touches(rect, area) && test(rect))
        })
    }

    /// Shows `visit` each rectangle that touches `area`, perhaps more than once.
    #[inline]
    pub(super) fn each(&self, area: Rect, mut visit: impl FnMut(Rect)) {
        self.any(area, |rect| {
            visit(rect);
            false
        });
    }
}

#[inline]
pub(super) fn touches(a: Rect, b: Rect) -> bool {
    (a.min.x <= b.max.x && b.min.x <= a.max.x) && (a.min.y <= b.max.y && b.min.y <= a.max.y)
}
