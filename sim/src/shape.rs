//! Whether a hit covers a point. Hits test centres only.

use std::f64::consts::TAU;

use serde::{Deserialize, Serialize};
use tidehost_protocol::{Angle, Area, AreaShape, Point, Shape, Tolerance, Vec2};

/// Edges count as inside, even where binary floats land a hair beyond a typed decimal.
pub(crate) const EDGE: f64 = 1e-7;

/// Whether `shape`, widened by `tolerance` and pointed along the unit vector `aim`, covers the
/// point at `offset` from its origin.
pub fn covers(shape: Shape, tolerance: Tolerance, aim: Vec2, offset: Vec2) -> bool {
    let local = seen_along(aim, offset);
    let widened = |length: f64| length + tolerance.range + EDGE;
    let in_band = |inner: f64, range: f64, from_deg: f64, to_deg: f64| {
        let distance = local.length();
        (inner - EDGE..=widened(range)).contains(&distance)
            && (distance <= EDGE
                || turn_off_middle(local, from_deg, to_deg)
                    <= half_arc(from_deg, to_deg, tolerance) + EDGE)
    };
    match shape {
        Shape::Arc { range, arc_deg } => in_band(0.0, range, -arc_deg / 2.0, arc_deg / 2.0),
        Shape::Sweep { inner, range, from_deg, to_deg } => in_band(inner, range, from_deg, to_deg),
        Shape::Capsule { range, radius } => {
            distance_to_segment(local, widened(range)) <= widened(radius)
        }
        Shape::Box { range, half_width } => {
            (-EDGE..=widened(range)).contains(&local.x) && local.y.abs() <= widened(half_width)
        }
    }
}

/// How far the point at `offset` is from all that [`covers`] covers; 0 if it is covered.
pub fn margin(shape: Shape, tolerance: Tolerance, aim: Vec2, offset: Vec2) -> f64 {
    let local = seen_along(aim, offset);
    let widened = |length: f64| length + tolerance.range;
    let to_band = |inner: f64, range: f64, from_deg: f64, to_deg: f64| {
        let turn = turn_off_middle(local, from_deg, to_deg) - half_arc(from_deg, to_deg, tolerance);
        // Seen along the nearest ray of the band, from where that ray begins.
        let point = Vec2::from_radians(turn.max(0.0)) * local.length();
        distance_to_segment(point - Vec2::new(inner, 0.0), widened(range) - inner)
    };
    match shape {
        _ if covers(shape, tolerance, aim, offset) => 0.0,
        Shape::Arc { range, arc_deg } => to_band(0.0, range, -arc_deg / 2.0, arc_deg / 2.0),
        Shape::Sweep { inner, range, from_deg, to_deg } => to_band(inner, range, from_deg, to_deg),
        Shape::Capsule { range, radius } => {
            distance_to_segment(local, widened(range)) - widened(radius)
        }
        Shape::Box { range, half_width } => {
            let beside = (local.y.abs() - widened(half_width)).max(0.0);
            distance_to_segment(Vec2::new(local.x, beside), widened(range))
        }
    }
}

/// The rank of a target among those of one swing. Distances that were typed as equal must tie,
/// whatever their last bits.
pub fn nearness(distance_squared: f64) -> u64 {
    (distance_squared * 1e6 + 0.5) as u64
}

/// How far `shape` reaches along its aim, before any tolerance.
pub fn range(shape: Shape) -> f64 {
    match shape {
        Shape::Capsule { range, radius } => range + radius,
        Shape::Arc { range, .. } | Shape::Box { range, .. } | Shape::Sweep { range, .. } => range,
    }
}

/// Whether a weapon reaches a node at `offset`. The swing names its node, so the aim does not count.
pub fn reaches_node(shape: Shape, tolerance: Tolerance, offset: Vec2) -> bool {
    offset.length() <= range(shape) + tolerance.range + EDGE
}

/// How far `pos` is outside an announced area; 0 inside it.
pub fn gap(area: Area, pos: Vec2) -> f64 {
    let (aim, offset) = (area.aim.unit(), pos - area.origin.to_vec2());
    let units = |steps: u16| Point::units(steps.into());
    // Every outline is symmetric about its aim.
    let local = Vec2::new(offset.dot(aim), offset.dot(aim.left()).abs());
    let gap = match area.shape {
        AreaShape::Circle { radius } => local.length() - units(radius),
        AreaShape::Lane { length, radius } => {
            distance_to_segment(local, units(length)) - units(radius)
        }
        AreaShape::Sector { range, half_arc } if local.radians() <= half_arc.radians() => {
            local.length() - units(range)
        }
        AreaShape::Sector { range, half_arc } => {
            let side = half_arc.unit();
            distance_to_segment(Vec2::new(local.dot(side), local.dot(side.left())), units(range))
        }
    };
    gap.max(0.0)
}

/// The outline of an enemy's attack, as the sim tests it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum Outline {
    Sector { range: f64, arc_deg: f64 },
    Circle { radius: f64 },
    Lane { length: f64, radius: f64 },
}

impl Outline {
    /// Enemies get no tolerance.
    pub(crate) fn covers(self, aim: Vec2, offset: Vec2) -> bool {
        let shape = match self {
            Self::Sector { range, arc_deg } => Shape::Arc { range, arc_deg },
            Self::Circle { radius } => Shape::Capsule { range: 0.0, radius },
            Self::Lane { length, radius } => Shape::Capsule { range: length, radius },
        };
        covers(shape, Tolerance::default(), aim, offset)
    }

    /// An outline that holds this sector wherever it stops, up to `distance` along its aim.
    pub(crate) fn swept(self, distance: f64) -> Self {
        match self {
            Self::Sector { range, arc_deg } if distance > 0.0 => {
                let corner = Vec2::from_radians((arc_deg / 2.0).min(90.0).to_radians()) * range;
                Self::Lane { length: distance + corner.x, radius: corner.y }
            }
            _ => self,
        }
    }

    /// The outline as clients are told it.
    pub(crate) fn announced(self) -> AreaShape {
        let steps = |length| Point::steps(length) as u16;
        match self {
            Self::Sector { range, arc_deg } => AreaShape::Sector {
                range: steps(range),
                half_arc: Angle::from_radians((arc_deg / 2.0).to_radians()),
            },
            Self::Circle { radius } => AreaShape::Circle { radius: steps(radius) },
            Self::Lane { length, radius } => {
                AreaShape::Lane { length: steps(length), radius: steps(radius) }
            }
        }
    }
}

/// `offset` with the unit vector `aim` as +x.
fn seen_along(aim: Vec2, offset: Vec2) -> Vec2 {
    Vec2::new(offset.dot(aim), offset.dot(aim.left()))
}

/// Half the width of a band with its tolerance, in radians.
fn half_arc(from_deg: f64, to_deg: f64, tolerance: Tolerance) -> f64 {
    ((to_deg - from_deg).abs() / 2.0 + tolerance.arc_deg).to_radians()
}

/// The smaller angle between `point` and the middle of a band, in radians.
fn turn_off_middle(point: Vec2, from_deg: f64, to_deg: f64) -> f64 {
    libm::remainder(point.radians() - ((from_deg + to_deg) / 2.0).to_radians(), TAU).abs()
}

/// The distance to the segment that runs `length` along +x from the origin.
fn distance_to_segment(point: Vec2, length: f64) -> f64 {
    point.distance(Vec2::new(point.x.min(length).max(0.0), 0.0))
}
