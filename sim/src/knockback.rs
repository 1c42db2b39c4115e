//! Being thrown back by a blow. Knockbacks never add up: the longest wins.

use serde::{Deserialize, Serialize};
use tidehost_protocol::{Tick, Vec2};

use crate::Knockback;

/// A knockback that a blow has earned.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Shove {
    pub direction: Vec2,
    pub knockback: Knockback,
    attacker: u32,
}

impl Shove {
    /// Straight away from the attacker, whom `offset` starts at; along `aim` if they coincide.
    pub(crate) fn new(attacker: u32, offset: Vec2, aim: Vec2, knockback: Knockback) -> Self {
        Self { direction: offset.direction().unwrap_or(aim), knockback, attacker }
    }

    /// Takes the place of `held` if it is longer, or as long and from a lower id.
    pub(crate) fn compete(self, held: &mut Option<Self>) {
        let rank = |shove: Self| (shove.knockback.distance, std::cmp::Reverse(shove.attacker));
        if self.knockback.distance > 0.0 && held.is_none_or(|held| rank(self) > rank(held)) {
            *held = Some(self);
        }
    }
}

/// A knockback under way. As an iterator it yields one step for each tick.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Push {
    step: Vec2,
    ticks_left: Tick,
}

impl Push {
    /// Spreads `offset` over `ticks`, or over one if that is 0.
    pub fn new(offset: Vec2, ticks: Tick) -> Self {
        let ticks_left = ticks.max(1);
        Self { step: offset * (1.0 / ticks_left as f64), ticks_left }
    }

    /// Whether it has run its course.
    pub fn is_over(&self) -> bool {
        self.ticks_left == 0
    }
}

impl Iterator for Push {
    type Item = Vec2;

    fn next(&mut self) -> Option<Vec2> {
        self.ticks_left = self.ticks_left.checked_sub(1)?;
        Some(self.step)
    }
}
