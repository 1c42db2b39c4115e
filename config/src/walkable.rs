//! Where a body can walk from a land's spawn.
//!
//! The land is cut into thin rows. In each, the stretches where the body's centre can be are worked
//! out exactly from the obstacles, and stretches that overlap are one region. So the cost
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
    region: u32,
}

pub(crate) struct Walkable {
    /// Each row's reachable stretches, from left to right.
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
        let mut rows: Vec<_> = (0..=row_at(map.size.y)).map(row).collect();

        let mut regions = Regions::default();
        let mut below: &[Stretch] = &[];
        for row in &mut rows {
            regions.label(row, below);
            below = row;
        }
        let (row, x) = (&rows[row_at(map.spawn.y)], map.spawn.x as f32);
        let start = row[overlapping(row, x, x)].first().map(|at| regions.root(at.region));
        for row in &mut rows {
            row.retain(|stretch| Some(regions.root(stretch.region)) == start);
        }
        Self { rows }
    }

    /// Whether the body's centre can get into `area`.
    pub(crate) fn enters(&self, area: Rect) -> bool {
        (row_at(area.min.y)..=row_at(area.max.y))
            .any(|row| self.reached(row, area.min.x, area.max.x).next().is_some())
    }

    /// Whether the body can stand within `reach` of `pos`, at a place that passes `test`.
    pub(crate) fn comes_near(&self, pos: Vec2, reach: f64, test: impl Fn(Vec2) -> bool) -> bool {
        let step = (reach / SAMPLES_PER_RADIUS).max(ROW_STEP);
        // The middle row nearly always has such a place.
        let rows = row_at(pos.y - reach)..=row_at(pos.y + reach);
        std::iter::once(row_at(pos.y)).chain(rows).any(|row| {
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
        parts.map(move |stretch| (from.max(stretch.from.into()), to.min(stretch.to.into())))
    }
}

/// A union-find: each region's parent, or itself.
#[derive(Default)]
struct Regions(Vec<u32>);

impl Regions {
    /// Puts each stretch of `row` in one region with all those `below` that it overlaps.
    fn label(&mut self, row: &mut [Stretch], mut below: &[Stretch]) {
        for stretch in row {
            below = &below[below.iter().take_while(|other| other.to < stretch.from).count()..];
            let mut touched = below.iter().take_while(|other| other.from <= stretch.to);
            let region = match touched.next() {
                Some(first) => self.root(first.region),
                None => self.add(),
            };
            for other in touched {
                let root = self.root(other.region);
                self.0[root as usize] = region;
            }
            stretch.region = region;
        }
    }

    fn add(&mut self) -> u32 {
        let region = self.0.len() as u32;
        self.0.push(region);
        region
    }

    fn root(&mut self, mut region: u32) -> u32 {
        while self.0[region as usize] != region {
            let parent = self.0[region as usize];
            self.0[region as usize] = self.0[parent as usize];
            region = parent;
        }
        region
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
            free.push(Stretch { from: from as f32, to: start as f32, region: 0 });
        }
        from = from.max(end);
    }
    free
}
