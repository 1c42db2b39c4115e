//! Places and directions: exact ones for the rules, and the whole numbers that travel.

use std::f64::consts::TAU;
use std::ops::{Add, AddAssign, Mul, Neg, Sub};

use serde::{Deserialize, Serialize};

/// A place or an offset on a land, in units: x to the right, y up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs)]
pub struct Vec2 {
    pub x: f64,
    pub y: f64,
}

impl Vec2 {
    /// The origin.
    pub const ZERO: Self = Self::new(0.0, 0.0);

    /// The vector (`x`, `y`).
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    /// The unit vector at `radians` counter-clockwise from +x.
    pub fn from_radians(radians: f64) -> Self {
        let (y, x) = libm::sincos(radians);
        Self { x, y }
    }

    /// The direction counter-clockwise from +x, in [−π, π].
    pub fn radians(self) -> f64 {
        libm::atan2(self.y, self.x)
    }

    /// The dot product.
    pub fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    /// The same length, a quarter turn counter-clockwise.
    pub fn left(self) -> Self {
        Self::new(-self.y, self.x)
    }

    /// The squared length.
    pub fn length_squared(self) -> f64 {
        self.dot(self)
    }

    /// The length.
    pub fn length(self) -> f64 {
        self.length_squared().sqrt()
    }

    /// The distance to `other`.
    pub fn distance(self, other: Self) -> f64 {
        (self - other).length()
    }

    /// The unit vector in this direction, if there is a direction.
    pub fn direction(self) -> Option<Self> {
        let length = self.length();
        (length > 1e-12 && length.is_finite()).then(|| Self::new(self.x / length, self.y / length))
    }

    /// This vector, shortened to `max` if it is longer.
    pub fn at_most(self, max: f64) -> Self {
        let length = self.length();
        if length > max { self * (max / length) } else { self }
    }
}

impl Add for Vec2 {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl AddAssign for Vec2 {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Vec2 {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Vec2 {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

impl Neg for Vec2 {
    type Output = Self;
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y)
    }
}

/// An upright rectangle, edges included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rect {
    /// The lower left corner.
    pub min: Vec2,
    /// The upper right corner.
    pub max: Vec2,
}

impl Rect {
    /// The rectangle with these two opposite corners.
    pub fn spanning(a: Vec2, b: Vec2) -> Self {
        Self {
            min: Vec2::new(a.x.min(b.x), a.y.min(b.y)),
            max: Vec2::new(a.x.max(b.x), a.y.max(b.y)),
        }
    }

    /// Whether `point` is inside or on an edge.
    pub fn contains(self, point: Vec2) -> bool {
        self.nearest(point) == point
    }

    /// The point of the rectangle that is nearest to `point`.
    pub fn nearest(self, point: Vec2) -> Vec2 {
        Vec2::new(point.x.max(self.min.x).min(self.max.x), point.y.max(self.min.y).min(self.max.y))
    }

    /// The middle.
    pub fn centre(self) -> Vec2 {
        (self.min + self.max) * 0.5
    }

    /// This rectangle with each side moved out by `margin`.
    pub fn grown(self, margin: f64) -> Self {
        let margin = Vec2::new(margin, margin);
        Self { min: self.min - margin, max: self.max + margin }
    }
}

/// The nearest whole number. Unlike `f64::round` this is inlined on every target.
fn nearest_whole(value: f64) -> i64 {
    (value + 0.5_f64.copysign(value)) as i64
}

macro_rules! grid_point {
    ($(#[$doc:meta])* $name:ident, $steps:expr) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
        #[expect(missing_docs)]
        pub struct $name {
            pub x: i32,
            pub y: i32,
        }

        impl $name {
            /// Steps of the grid in one unit.
            pub const STEPS_PER_UNIT: f64 = $steps;

            /// `length` in whole steps.
            pub fn steps(length: f64) -> i32 {
                nearest_whole(length * Self::STEPS_PER_UNIT) as i32
            }

            /// `steps` in units.
            pub fn units(steps: i32) -> f64 {
                f64::from(steps) / Self::STEPS_PER_UNIT
            }

            /// The place in units.
            pub fn to_vec2(self) -> Vec2 {
                Vec2::new(Self::units(self.x), Self::units(self.y))
            }
        }

        impl From<Vec2> for $name {
            fn from(place: Vec2) -> Self {
                Self { x: Self::steps(place.x), y: Self::steps(place.y) }
            }
        }
    };
}

grid_point! {
    /// A place as a view shows it: in fortieths of a unit, so within 0.018 u of the truth.
    Point, 40.0
}

grid_point! {
    /// A place as its owner reports it: in thousandths of a unit.
    FinePoint, 1000.0
}

/// A direction in 65,536ths of a turn, counter-clockwise from +x.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Angle(pub u16);

impl Angle {
    const RADIANS_PER_STEP: f64 = TAU / 65_536.0;

    /// The nearest angle to `radians`.
    pub fn from_radians(radians: f64) -> Self {
        Self(nearest_whole(radians / Self::RADIANS_PER_STEP) as u16)
    }

    /// The direction of `offset`; +x if it has none.
    pub fn of(offset: Vec2) -> Self {
        Self::from_radians(offset.radians())
    }

    /// The angle in [0, 2π).
    pub fn radians(self) -> f64 {
        f64::from(self.0) * Self::RADIANS_PER_STEP
    }

    /// The unit vector in this direction.
    pub fn unit(self) -> Vec2 {
        Vec2::from_radians(self.radians())
    }
}

/// The way a body faces, in 256ths of a turn. It is for drawing: no hit depends on it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Heading(pub u8);

impl From<Angle> for Heading {
    fn from(angle: Angle) -> Self {
        Self((angle.0.wrapping_add(128) >> 8) as u8)
    }
}

impl From<Heading> for Angle {
    fn from(heading: Heading) -> Self {
        Self(u16::from(heading.0) << 8)
    }
}
