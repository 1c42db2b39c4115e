//! Places, times and areas in an engine's terms: units, radians and seconds.

use tidehost_client::protocol::{Area, AreaShape, Point, Rect, Span, TICKS_PER_S, Tick, Vec2};

use crate::boundary::{Fault, TidehostResult};

/// A place or a direction.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct TidehostVec2 {
    /// To the right.
    x: f32,
    /// Up.
    y: f32,
}

/// A rectangle, edges included.
#[repr(C)]
pub struct TidehostRect {
    /// The lower left corner.
    min: TidehostVec2,
    /// The upper right corner.
    max: TidehostVec2,
}

/// A stretch of session time. Both ends are 0 where there is none.
#[repr(C)]
#[derive(Default)]
pub struct TidehostPeriod {
    /// When it begins.
    start: f64,
    /// When it is over.
    end: f64,
}

/// The outline of an area.
#[repr(C)]
#[derive(Default)]
pub enum TidehostAreaShape {
    /// There is no area.
    #[default]
    None,
    /// Within `radius` of the origin and `half_arc` of the aim.
    Sector,
    /// Within `radius` of the origin.
    Circle,
    /// Within `radius` of the segment that runs `length` along the aim.
    Lane,
}

/// The ground that an enemy's attack threatens. It is fixed when the telegraph begins.
#[repr(C)]
#[derive(Default)]
pub struct TidehostArea {
    /// The outline.
    shape: TidehostAreaShape,
    /// The sector's apex, the circle's centre or the lane's start.
    origin: TidehostVec2,
    /// The direction of the attack.
    aim: f32,
    /// Every shape has one.
    radius: f32,
    /// A sector's.
    half_arc: f32,
    /// A lane's.
    length: f32,
}

pub(crate) fn seconds(ticks: Tick) -> f64 {
    ticks as f64 / TICKS_PER_S as f64
}

impl TidehostVec2 {
    pub(crate) fn finite(self) -> Result<Vec2, Fault> {
        let vector = Vec2::new(self.x.into(), self.y.into());
        let invalid = || TidehostResult::Invalid.because("a vector is infinite or not a number");
        vector.length_squared().is_finite().then_some(vector).ok_or_else(invalid)
    }
}

impl From<Vec2> for TidehostVec2 {
    fn from(Vec2 { x, y }: Vec2) -> Self {
        Self { x: x as f32, y: y as f32 }
    }
}

impl From<Rect> for TidehostRect {
    fn from(Rect { min, max }: Rect) -> Self {
        Self { min: min.into(), max: max.into() }
    }
}

impl From<Option<Span>> for TidehostPeriod {
    fn from(span: Option<Span>) -> Self {
        let period = |span: Span| Self { start: seconds(span.start), end: seconds(span.end) };
        span.map(period).unwrap_or_default()
    }
}

impl From<Area> for TidehostArea {
    fn from(Area { origin, aim, shape }: Area) -> Self {
        let (shape, radius, half_arc, length) = match shape {
            AreaShape::Sector { range, half_arc } => {
                (TidehostAreaShape::Sector, range, half_arc.radians().abs() as f32, 0)
            }
            AreaShape::Circle { radius } => (TidehostAreaShape::Circle, radius, 0.0, 0),
            AreaShape::Lane { length, radius } => (TidehostAreaShape::Lane, radius, 0.0, length),
        };
        let [radius, length] = [radius, length].map(|steps| Point::units(steps.into()) as f32);
        let (origin, aim) = (origin.to_vec2().into(), aim.radians() as f32);
        Self { shape, origin, aim, radius, half_arc, length }
    }
}
