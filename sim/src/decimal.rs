//! Numbers that keep the digits a designer typed.

use serde::{Deserialize, Serialize};

/// A number with up to four decimal places, held exactly: 45 × (1 − 0.3) is 31.5, not 31.499….
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Decimal(i64);

impl Decimal {
    const SCALE: i64 = 10_000;
    /// The largest magnitude.
    pub const MAX: f64 = 1e6;
    /// 0.
    pub const ZERO: Self = Self(0);

    /// The decimal that was parsed into `value`; none if it has more than four places or is over
    /// [`Self::MAX`].
    pub fn from_typed(value: f64) -> Option<Self> {
        let decimal = Self((value * Self::SCALE as f64).round() as i64);
        (value.abs() <= Self::MAX && decimal.to_f64() == value).then_some(decimal)
    }

    /// The nearest binary float.
    pub(crate) fn to_f64(self) -> f64 {
        self.0 as f64 / Self::SCALE as f64
    }

    /// `amount` × this, with halves rounded away from zero. A negative factor gives 0.
    pub fn times(self, amount: u32) -> u32 {
        let scale = i128::from(Self::SCALE);
        let product = (i128::from(self.0) * i128::from(amount) + scale / 2) / scale;
        product.clamp(0, u32::MAX.into()) as u32
    }

    /// 1 − this.
    pub(crate) fn complement(self) -> Self {
        Self(Self::SCALE - self.0)
    }

    pub(crate) fn millionths(self) -> i64 {
        self.0 * (1_000_000 / Self::SCALE)
    }
}

impl From<u16> for Decimal {
    fn from(whole: u16) -> Self {
        Self(i64::from(whole) * Self::SCALE)
    }
}
