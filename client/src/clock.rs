//! The client's reckoning of the host's tick.

use std::time::{Duration, Instant};

use tidehost_protocol::{Probe, TICK, Tick};

use crate::recent::Recent;

const TICK_MICROS: i64 = TICK.as_micros() as i64;
/// With 20 ms of jitter, this many samples hold the clock to about 2 ms.
const SAMPLES: usize = 64;
/// Once there are enough samples, probes need only follow drift.
const SETTLED_PROBE_INTERVAL: Duration = Duration::from_millis(120);
/// A clock this far ahead slows by a half. Nearer, by a tenth, which a player cannot feel.
const FAR_AHEAD_MICROS: i64 = 5 * TICK_MICROS;

#[derive(Clone, Copy)]
struct Sample {
    round_trip: Duration,
    /// The host's time less the local time, were the delay the same each way.
    offset_micros: i64,
}

/// It may slow down or jump forward, and steps back only in [`Clock::restart`].
pub(crate) struct Clock {
    origin: Instant,
    /// The local time of the last update.
    local: Duration,
    /// The host's time then.
    host_micros: i64,
    estimate: Sample,
    samples: Recent<Sample, SAMPLES>,
    /// Probes from before this local time tell nothing of the host's present timeline.
    valid_from: Duration,
    next_probe: Duration,
}

impl Clock {
    /// The host was at `tick` at `origin`, as near as is known until the first echo.
    pub(crate) fn new(tick: Tick, origin: Instant) -> Self {
        let host_micros = tick as i64 * TICK_MICROS;
        Self {
            origin,
            local: Duration::ZERO,
            host_micros,
            estimate: Sample { round_trip: Duration::ZERO, offset_micros: host_micros },
            samples: Recent::default(),
            valid_from: Duration::ZERO,
            next_probe: Duration::ZERO,
        }
    }

    pub(crate) fn update(&mut self, now: Instant) {
        let local = now.saturating_duration_since(self.origin).max(self.local);
        let elapsed = micros(local - std::mem::replace(&mut self.local, local));
        let target = micros(local) + self.estimate.offset_micros;
        let is_far_ahead = self.host_micros + elapsed - target > FAR_AHEAD_MICROS;
        let slowed = self.host_micros + elapsed - elapsed / if is_far_ahead { 2 } else { 10 };
        self.host_micros = target.max(slowed);
    }

    /// The instant of the last update.
    pub(crate) fn now(&self) -> Instant {
        self.origin + self.local
    }

    pub(crate) fn tick(&self) -> Tick {
        (self.host_micros / TICK_MICROS) as Tick
    }

    /// The tick with the part of it that has passed.
    pub(crate) fn ticks(&self) -> f64 {
        self.host_micros as f64 / TICK_MICROS as f64
    }

    pub(crate) fn round_trip(&self) -> Duration {
        self.estimate.round_trip
    }

    /// A probe to send now, if one is wanted.
    pub(crate) fn probe(&mut self) -> Option<Probe> {
        (self.samples.len() < SAMPLES || self.local >= self.next_probe).then(|| {
            self.next_probe = self.local + SETTLED_PROBE_INTERVAL;
            Probe::at(self.local)
        })
    }

    /// Learns from a frame of `tick` that has just arrived.
    pub(crate) fn observe(&mut self, tick: Tick, echo: Option<Probe>) {
        let round_trip = echo.map(|echo| echo.until(Probe::at(self.local)));
        if let Some(round_trip) = round_trip.filter(|&time| self.valid_from + time <= self.local) {
            self.samples.push(self.sample(tick, round_trip));
            self.estimate = quicker_half(&self.samples);
        } else if self.samples.is_empty() {
            let at_least = self.sample(tick, Duration::ZERO).offset_micros;
            self.estimate.offset_micros = self.estimate.offset_micros.max(at_least);
        }
        let target = micros(self.local) + self.estimate.offset_micros;
        self.host_micros = self.host_micros.max(target).max(tick as i64 * TICK_MICROS);
    }

    /// Steps back to a frame of `tick` that has just arrived, after the host let ticks go.
    pub(crate) fn restart(&mut self, tick: Tick) {
        self.samples.clear();
        self.valid_from = self.local;
        self.estimate = self.sample(tick, self.estimate.round_trip);
        self.host_micros = micros(self.local) + self.estimate.offset_micros;
    }

    fn sample(&self, tick: Tick, round_trip: Duration) -> Sample {
        let host_micros = tick as i64 * TICK_MICROS + micros(round_trip / 2);
        Sample { round_trip, offset_micros: host_micros - micros(self.local) }
    }
}

/// A slow round trip was held up on one side, which would tilt the estimate. The round trip that
/// is returned is the median.
fn quicker_half(samples: &Recent<Sample, SAMPLES>) -> Sample {
    let mut sorted: Vec<_> = samples.iter().collect();
    sorted.sort_by_key(|sample| sample.round_trip);
    let quick = &sorted[..sorted.len().div_ceil(2)];
    let sum: i128 = quick.iter().map(|sample| i128::from(sample.offset_micros)).sum();
    Sample { offset_micros: (sum / quick.len() as i128) as i64, ..*quick[quick.len() - 1] }
}

fn micros(duration: Duration) -> i64 {
    duration.as_micros() as i64
}
