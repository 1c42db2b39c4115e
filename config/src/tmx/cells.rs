//! Merges tiles of wall and water into few rectangles.

use tidehost_protocol::{Rect, Vec2};

use super::role::Role;

/// A map's cells in Tiled's order: row by row from the top.
pub(super) struct Cells {
    columns: usize,
    roles: Vec<Option<Role>>,
}

impl Cells {
    pub(super) fn new(columns: usize, rows: usize) -> Self {
        Self { columns, roles: vec![None; columns * rows] }
    }

    /// A wall does all that water does, so it wins whichever layer is on top.
    pub(super) fn paint(&mut self, column: usize, row: usize, role: Role) {
        let cell = &mut self.roles[row * self.columns + column];
        if *cell != Some(Role::Wall) {
            *cell = Some(role);
        }
    }

    /// Clears the cells of `role`, and gives rectangles that cover them, with y up.
    pub(super) fn take_rects(&mut self, role: Role) -> impl Iterator<Item = Rect> {
        (0..self.roles.len()).filter_map(move |start| self.take_rect(start, role))
    }

    /// The rectangle from `start` that goes as far right, and then as far down, as it can.
    fn take_rect(&mut self, start: usize, role: Role) -> Option<Rect> {
        let (left, top) = (start % self.columns, start / self.columns);
        let matches = |cell: &Option<Role>| *cell == Some(role);
        let rest_of_row = &self.roles[start..(top + 1) * self.columns];
        let width = rest_of_row.iter().take_while(|cell| matches(cell)).count();
        if width == 0 {
            return None;
        }
        let rows_below = self.roles[top * self.columns..].chunks_mut(self.columns);
        let y_top = rows_below.len();
        let mut y_bottom = y_top;
        for run in rows_below.map(|row| &mut row[left..left + width]) {
            if !run.iter().all(matches) {
                break;
            }
            run.fill(None);
            y_bottom -= 1;
        }
        let corner = |x: usize, y: usize| Vec2::new(x as f64, y as f64);
        Some(Rect::spanning(corner(left, y_bottom), corner(left + width, y_top)))
    }
}
