//! The meter that hits fill, and the stagger that a full one earns.

use serde::{Deserialize, Serialize};
use tidehost_protocol::{Span, TICKS_PER_S, Tick};

use crate::{Decimal, StaggerRules};

/// An enemy's stagger meter. It changes only on a hit, and is exact for typed decimals.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Meter {
    millionths: i64,
    last_hit: Option<Tick>,
    /// The threshold was reached, and the stagger has not fired yet.
    full: bool,
    immune_until: Tick,
}

impl Meter {
    /// A meter that holds `value` and has never been hit.
    pub(crate) fn holding(value: Decimal) -> Self {
        Self { millionths: value.millionths(), ..Self::default() }
    }

    /// The value after the last hit.
    pub fn value(self) -> f64 {
        self.millionths as f64 / 1e6
    }

    /// Whether a stagger is earned and waiting to fire.
    pub fn is_full(self) -> bool {
        self.full
    }

    /// Counts a hit on `tick` by a weapon that has this `stagger`.
    pub fn hit(&mut self, tick: Tick, stagger: Decimal, threshold: Decimal, rules: &StaggerRules) {
        let since_last = self.last_hit.replace(tick).map(|last| tick - last);
        if self.full || tick < self.immune_until {
            return;
        }
        let decay_per_tick = rules.decay_per_s.millionths() / TICKS_PER_S as i64;
        let decay = decay_per_tick.saturating_mul(since_last.unwrap_or(0) as i64);
        let is_quick = since_last.is_some_and(|ticks| ticks < rules.diminish_window_ticks);
        let gain = stagger.millionths() / if is_quick { 2 } else { 1 };

        self.millionths = ((self.millionths - decay).max(0) + gain).min(threshold.millionths());
        self.full = self.millionths == threshold.millionths();
    }

    /// Starts the stagger on `tick` if one is earned, and returns its span.
    pub(crate) fn fire(&mut self, tick: Tick, rules: &StaggerRules) -> Option<Span> {
        self.full.then(|| {
            let stagger = Span::new(tick, rules.duration_ticks);
            let immune_until = stagger.end + rules.immunity_ticks;
            *self = Self { millionths: 0, full: false, immune_until, ..*self };
            stagger
        })
    }
}
