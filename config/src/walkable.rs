//! Where a body can walk from a land's spawn.
//!
//! The land is cut into thin rows. In each, the stretches where the body's centre can be are worked
//! out exactly from the obstacles, and a flood passes between stretches that overlap. So the cost
//! follows the outline of the obstacles, not the area of the land.

use std::ops::Range;

use tidehost_protocol::{LandMap, Rect, Vec2};

/// The distance between rows. The body is taken to be this much narrower, so that a row runs
/// through every gap that it fits.
pub(crate) const ROW_STEP: f64 = 1.0 / 16.0;
/// How many places are tried along the radius of a circle, at most.
const SAMPLES_PER_RADIUS: f64 = 32.0;

#[derive(Clone, Copy)]
struct Stretch {
    from: f32,
    to: f32,
    is_reached: bool,
}

pub(crate) struct Walkable {
    /// Each row's stretches, from left to right.
    rows: Vec<Vec<Stretch>>,
}

impl Walkable {
    pub(crate) fn from_spawn(map: &LandMap, radius: f64) -> Self {
        let radius = (radius - ROW_STEP / 2.0).max(ROW_STEP / 2.0);
        let mut waiting = [&map.walls[..], &map.water].concat();
        waiting.sort_by(|a, b| b.min.y.total_cmp(&a.min.y));
        let mut near: Vec<Rect> = Vec::new();
        let row = |index: usize| {
            let y = index as f64 * ROW_STEP;
            while let Some(rect) = waiting.pop_if(|rect| rect.min.y - radius <= y) {
                near.insert(near.partition_point(|other| other.min.x < rect.min.x), rect);
            }
            near.retain(|rect| y <= rect.max.y + radius);
            match (radius..=map.size.y - radius).contains(&y) {
                true => stretches(y, &near, radius, map.size.x),
                false => Vec::new(),
            }
        };
        let mut walkable = Self { rows: (0..=row_at(map.size.y)).map(row).collect() };
        walkable.flood(map.spawn);
        walkable
    }

    fn flood(&mut self, start: Vec2) {
        let mut open = vec![(row_at(start.y), start.x as f32, start.x as f32)];
        while let Some((index, from, to)) = open.pop() {
            let Some(row) = self.rows.get_mut(index) else { continue };
            let touched = overlapping(row, from, to);
            for stretch in row[touched].iter_mut().filter(|stretch| !stretch.is_reached) {
                stretch.is_reached = true;
                let beside = [index.wrapping_sub(1), index + 1];
                open.extend(beside.map(|index| (index, stretch.from, stretch.to)));
            }
        }
    }

    /// Whether the body's centre can get into `area`.
    pub(crate) fn enters(&self, area: Rect) -> bool {
        (row_at(area.min.y)..=row_at(area.max.y))
            .any(|row| self.reached(row, area.min.x, area.max.x).next().is_some())
    }

    /// Whether the body can stand within `reach` of `pos`, at a place that passes `test`.
    pub(crate) fn comes_near(&self, pos: Vec2, reach: f64, test: impl Fn(Vec2) -> bool) -> bool {
        let step = (reach / SAMPLES_PER_RADIUS).max(ROW_STEP);
        (row_at(pos.y - reach)..=row_at(pos.y + reach)).any(|row| {
            let y = row as f64 * ROW_STEP;
            let half = half_chord(reach, y - pos.y);
            self.reached(row, pos.x - half, pos.x + half).any(|(from, to)| {
                let steps = ((to - from) / step).ceil() as u32;
                (0..=steps).any(|i| test(Vec2::new((from + f64::from(i) * step).min(to), y)))
            })
        })
    }

    /// The reached parts of a row between `from` and `to`.
    fn reached(&self, row: usize, from: f64, to: f64) -> impl Iterator<Item = (f64, f64)> {
        let row = self.rows.get(row).map_or(&[][..], Vec::as_slice);
        let parts = row[overlapping(row, from as f32, to as f32)].iter();
        let reached = parts.filter(|stretch| stretch.is_reached);
        reached.map(move |stretch| (from.max(stretch.from.into()), to.min(stretch.to.into())))
    }
}

fn row_at(y: f64) -> usize {
    (y / ROW_STEP).round() as usize
}

fn half_chord(radius: f64, off_centre: f64) -> f64 {
    (radius * radius - off_centre * off_centre).max(0.0).sqrt()
}

fn overlapping(row: &[Stretch], from: f32, to: f32) -> Range<usize> {
    row.partition_point(|stretch| stretch.to < from)
        ..row.partition_point(|stretch| stretch.from <= to)
}

/// Where along the line at `y` a centre is more than `radius` from the sides and all of `near`.
fn stretches(y: f64, near: &[Rect], radius: f64, width: f64) -> Vec<Stretch> {
    let shadow = |rect: &Rect| {
        let half = half_chord(radius, y - y.clamp(rect.min.y, rect.max.y));
        (rect.min.x - half, rect.max.x + half)
    };
    let mut blocked: Vec<_> = near.iter().map(shadow).collect();
    blocked.push((width - radius, f64::INFINITY));
    blocked.sort_by(|a, b| a.0.total_cmp(&b.0));

    let (mut free, mut from) = (Vec::new(), radius);
    for (start, end) in blocked {
        if from < start {
            free.push(Stretch { from: from as f32, to: start as f32, is_reached: false });
        }
        from = from.max(end);
    }
    free
}
