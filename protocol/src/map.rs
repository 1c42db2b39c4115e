//! A land's walls and water as they travel: about two bytes for a rectangle, where plain ones take 32.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::codec::require;
use crate::frame::coder::{Coder, Decoder, Encoder, Fields, Models};
use crate::limits::MAX_OBSTACLES;
use crate::{DecodeError, LandId, LandMap, Rect, Rulebook, Vec2};

/// The grids that are tried, in steps to a unit: those of tiles' pixels, and of decimals.
const GRIDS: [u16; 10] = [1, 2, 4, 8, 16, 32, 64, 10, 100, 1000];

/// The obstacles of one land, compressed without loss.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PackedMap {
    /// Whose they are.
    pub land: LandId,
    /// The rectangles that lie on no grid.
    loose: Vec<Rect>,
    bytes: Vec<u8>,
}

impl PackedMap {
    /// Packs the obstacles of `map`.
    pub fn new(land: LandId, map: &LandMap) -> Self {
        let (mut loose, mut bytes) = (Vec::new(), Vec::new());
        let mut encoder = Encoder::new(&mut bytes);
        let f = &mut Fields { coder: &mut encoder, models: &mut Models::default() };
        for rects in [&map.walls, &map.water] {
            f.number((0, 0), 0, rects.len() as u32);
            for &rect in rects.iter() {
                let on_grid = GRIDS.into_iter().map(|grid| GridRect::near(rect, grid));
                let exact = on_grid.into_iter().find(|on_grid| on_grid.rect() == rect);
                loose.extend(exact.is_none().then_some(rect));
                exact.unwrap_or_default().code(f);
            }
        }
        encoder.finish();
        Self { land, loose, bytes }
    }

    /// About how many bytes it takes on the stream.
    pub fn size(&self) -> usize {
        self.bytes.len() + size_of_val(&self.loose[..])
    }

    /// The range of its numbers is checked as it is unpacked.
    pub(crate) fn check(&self) -> Result<(), DecodeError> {
        let mut corners = self.loose.iter().flat_map(|rect| [rect.min, rect.max]);
        require(corners.all(|at| at.x.is_finite() && at.y.is_finite()), "a number is not finite")
    }

    /// The walls, and the water.
    fn unpack(&self) -> Result<[Arc<[Rect]>; 2], DecodeError> {
        let (mut decoder, mut loose) = (Decoder::new(&self.bytes), self.loose.iter().copied());
        let f = &mut Fields { coder: &mut decoder, models: &mut Models::default() };
        let lists = [(); 2].map(|()| {
            let count = f.number((0, 0), 0_u32, 0) as usize;
            let count = f.expect((count <= MAX_OBSTACLES).then_some(count)).unwrap_or(0);
            let read = |_| {
                let on_grid = GridRect::default().code(f);
                let rect = if on_grid.grid == 0 { loose.next() } else { Some(on_grid.rect()) };
                f.expect(rect).filter(|_| !f.coder.has_failed())
            };
            (0..count).map_while(read).collect()
        });
        decoder.finish().map(|()| lists)
    }
}

/// A rectangle in whole steps. A grid of 0 stands for the next loose one.
#[derive(Clone, Copy, Default)]
struct GridRect {
    grid: u16,
    min: [i32; 2],
    size: [i32; 2],
}

impl GridRect {
    fn near(Rect { min, max }: Rect, grid: u16) -> Self {
        let steps = |length: f64| (length * f64::from(grid)).round() as i32;
        let size = [(min.x, max.x), (min.y, max.y)].map(|(a, b)| steps(b).wrapping_sub(steps(a)));
        Self { grid, min: [min.x, min.y].map(steps), size }
    }

    fn rect(self) -> Rect {
        let units = |axis: usize, more: i32| {
            (f64::from(self.min[axis]) + f64::from(more)) / f64::from(self.grid)
        };
        let max = Vec2::new(units(0, self.size[0]), units(1, self.size[1]));
        Rect { min: Vec2::new(units(0, 0), units(1, 0)), max }
    }

    /// Tiles come row by row, so a corner is near the last one.
    fn code(self, f: &mut Fields<impl Coder>) -> Self {
        let grid = f.repeated((1, 0), self.grid);
        if grid == 0 {
            return Self::default();
        }
        let min = [0, 1].map(|axis| f.repeated((2, axis), self.min[axis]));
        Self { grid, min, size: [0, 1].map(|axis| f.number((3, axis), 1, self.size[axis])) }
    }
}

impl Rulebook {
    /// This book as it travels, with no walls or water.
    pub fn without_obstacles(&self) -> Self {
        let mut bare = self.clone();
        for land in &mut bare.lands {
            (land.walls, land.water) = Default::default();
        }
        bare
    }

    /// Gives a land its obstacles. After an error the book is as it was.
    pub fn add_map(&mut self, packed: &PackedMap) -> Result<(), DecodeError> {
        let at = packed.land.index();
        require(at < self.lands.len(), "a map is of a land that the rulebook lacks")?;
        let [walls, water] = packed.unpack()?;
        let new = LandMap { walls, water, ..self.lands[at].clone() };
        let old = std::mem::replace(&mut self.lands[at], new);
        self.check().inspect_err(|_| self.lands[at] = old)
    }
}
