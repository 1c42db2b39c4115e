//! What the sim thread and the network loop count. Neither takes a lock, and any thread can read.

use std::ops::Sub;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::time::{Duration, Instant, SystemTime};

use tidehost_protocol::CloseReason;

/// Each doubling of time is split into this many buckets, so a bucket is at most an eighth wide.
const SPLITS: u64 = 8;
/// Enough for a minute, in microseconds. Anything longer counts in the last.
const BUCKETS: usize = 192;
/// How often the sim thread shows that it lives, and counts heads.
const PULSE_MS: u64 = 100;

/// The counters of one host, from its start.
#[derive(Debug, Default)]
pub struct Metrics {
    /// How long each tick took, for all sessions together.
    pub tick_time: Histogram,
    /// How long after its deadline each tick began.
    pub lateness: Histogram,
    /// As they were at the last pulse.
    pub population: Population,
    /// From a tick's deadline until its frames had been sent.
    pub loop_lag: Histogram,
    /// The clients' round trips, each sampled every few seconds.
    pub round_trip: Histogram,
    /// UDP packets and their payloads.
    pub received: Traffic,
    /// The same, the other way.
    pub sent: Traffic,
    pub(crate) loop_busy_ns: AtomicU64,
    pub(crate) skipped_frames: AtomicU64,
    /// By the code of the reason, or 0 for want of room.
    pub(crate) refusals: [AtomicU64; CloseReason::ALL.len() + 1],
    started: Start,
    /// From the start to the last pulse.
    pulse_ms: AtomicU64,
}

/// How many there are of each, in all sessions.
#[derive(Debug, Default)]
#[expect(missing_docs)]
pub struct Population {
    pub sessions: AtomicUsize,
    pub players: AtomicUsize,
    pub watchers: AtomicUsize,
    pub enemies: AtomicUsize,
}

/// Packets in one direction.
#[derive(Debug, Default)]
#[expect(missing_docs)]
pub struct Traffic {
    pub packets: AtomicU64,
    pub bytes: AtomicU64,
}

impl Traffic {
    pub(crate) fn count(&self, bytes: usize) {
        self.packets.fetch_add(1, Relaxed);
        self.bytes.fetch_add(bytes as u64, Relaxed);
    }
}

#[derive(Debug)]
struct Start(Instant, SystemTime);

impl Default for Start {
    fn default() -> Self {
        Self(Instant::now(), SystemTime::now())
    }
}

impl Metrics {
    /// How long ago the sim thread last showed that it lives.
    pub fn tick_silence(&self) -> Duration {
        (self.started.0 + Duration::from_millis(self.pulse_ms.load(Relaxed))).elapsed()
    }

    /// When the host started.
    pub fn started_at(&self) -> SystemTime {
        self.started.1
    }

    pub(crate) fn note_loop_busy(&self, time: Duration) {
        self.loop_busy_ns.fetch_add(time.as_nanos() as u64, Relaxed);
    }

    pub(crate) fn note_skipped_frames(&self, count: u64) {
        self.skipped_frames.fetch_add(count, Relaxed);
    }

    /// With no `reason`, there was no room for one more stranger.
    pub(crate) fn note_refusal(&self, reason: Option<CloseReason>) {
        self.refusals[reason.map_or(0, CloseReason::code) as usize].fetch_add(1, Relaxed);
    }

    /// Shows that the sim thread lives. True when it is time to count the population again.
    pub(crate) fn note_tick(&self, now: Instant) -> bool {
        let now_ms = now.saturating_duration_since(self.started.0).as_millis() as u64;
        let last_ms = self.pulse_ms.load(Relaxed);
        let is_due = last_ms == 0 || now_ms >= last_ms + PULSE_MS;
        if is_due {
            self.pulse_ms.store(now_ms, Relaxed);
        }
        is_due
    }
}

/// Counts of durations, with no lock.
#[derive(Debug)]
pub struct Histogram {
    counts: [AtomicU64; BUCKETS],
    sum_us: AtomicU64,
}

/// A [`Histogram`] at one moment. One less an earlier one covers the time between them.
#[derive(Clone, Debug)]
pub struct Counts {
    counts: [u64; BUCKETS],
    /// Of all the durations.
    pub sum: Duration,
}

impl Default for Histogram {
    fn default() -> Self {
        Self { counts: [const { AtomicU64::new(0) }; BUCKETS], sum_us: AtomicU64::new(0) }
    }
}

impl Histogram {
    /// Counts one duration.
    pub(crate) fn record(&self, duration: Duration) {
        let us = duration.as_micros() as u64;
        let shift = (us / SPLITS).checked_ilog2().unwrap_or(0);
        let bucket = u64::from(shift) * SPLITS + (us >> shift);
        self.counts[(bucket as usize).min(BUCKETS - 1)].fetch_add(1, Relaxed);
        self.sum_us.fetch_add(us, Relaxed);
    }

    /// The counts so far.
    pub fn read(&self) -> Counts {
        Counts {
            counts: self.counts.each_ref().map(|count| count.load(Relaxed)),
            sum: Duration::from_micros(self.sum_us.load(Relaxed)),
        }
    }
}

impl Counts {
    /// How many durations there are.
    pub fn total(&self) -> u64 {
        self.counts.iter().sum()
    }

    /// The end of each bucket, in order, and how many durations are shorter.
    pub fn cumulative(&self) -> impl Iterator<Item = (Duration, u64)> {
        (0..).zip(self.counts).scan(0, |below, (bucket, count): (u64, u64)| {
            let shift = (bucket / SPLITS).saturating_sub(1);
            *below += count;
            Some((Duration::from_micros((bucket - shift * SPLITS + 1) << shift), *below))
        })
    }

    /// The end of the bucket that holds this percentile; none if nothing was counted.
    pub fn percentile(&self, percent: u64) -> Option<Duration> {
        let rank = (self.total() * percent).div_ceil(100).max(1);
        self.cumulative().find(|&(_, below)| below >= rank).map(|(end, _)| end)
    }
}

impl Sub for Counts {
    type Output = Self;
    fn sub(self, earlier: Self) -> Self {
        let counts = std::array::from_fn(|bucket| self.counts[bucket] - earlier.counts[bucket]);
        Self { counts, sum: self.sum - earlier.sum }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_percentile_is_at_most_an_eighth_too_long() {
        for us in (0..300).chain([1023, 1024, 9_999, 10_000, 59_000_000]) {
            let histogram = Histogram::default();
            histogram.record(Duration::from_micros(us));
            let found = histogram.read().percentile(50).unwrap().as_micros() as u64;
            assert!(us < found && found <= us + us / 8 + 1, "{us} µs reads as {found}");
        }
    }

    #[test]
    fn a_difference_covers_only_the_time_between() {
        let histogram = Histogram::default();
        histogram.record(Duration::from_secs(3600));
        let earlier = histogram.read();
        assert_eq!((earlier.clone() - earlier.clone()).percentile(99), None);

        (1..=100).for_each(|ms| histogram.record(Duration::from_millis(ms)));
        let since = histogram.read() - earlier;
        assert_eq!((since.total(), since.sum), (100, Duration::from_millis(5050)));
        assert_eq!(since.percentile(50), Some(Duration::from_micros(53_248)));
        assert_eq!(since.percentile(100), Some(Duration::from_micros(106_496)));
    }
}
