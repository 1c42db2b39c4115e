//! The figures of a run of bots, as JSON and as a table. `docs/bench.md` defines each.

use std::fmt;
use std::ops::Deref;

use serde::Serialize;
use tidehost_client::bot::Counts;

use super::Outcome;

/// The middle and the bad end of a figure that should be low. All are null with no samples.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Spread {
    pub samples: usize,
    pub p50: Option<f64>,
    pub p99: Option<f64>,
    pub max: Option<f64>,
}

/// The middle and the bad end of a figure that should be high.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Lows {
    pub samples: usize,
    pub p50: Option<f64>,
    pub p1: Option<f64>,
    pub min: Option<f64>,
}

impl Spread {
    /// The spread of `samples`.
    pub fn of(samples: impl Iterator<Item = f64>) -> Self {
        let (samples, [p50, p99, max]) = percentiles(samples, [50, 99, 100]);
        Self { samples, p50, p99, max }
    }
}

impl Lows {
    pub fn of(samples: impl Iterator<Item = f64>) -> Self {
        let (samples, [p50, p1, min]) = percentiles(samples, [50, 1, 0]);
        Self { samples, p50, p1, min }
    }
}

/// By nearest rank.
fn percentiles(
    samples: impl Iterator<Item = f64>,
    wanted: [usize; 3],
) -> (usize, [Option<f64>; 3]) {
    let mut sorted: Vec<_> = samples.collect();
    sorted.sort_by(f64::total_cmp);
    let at = |percent: usize| sorted.get((sorted.len() * percent).div_ceil(100).saturating_sub(1));
    (sorted.len(), wanted.map(|percent| at(percent).map(|value| (value * 100.0).round() / 100.0)))
}

/// Counts are totals over all bots, and rates are for one client.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Summary {
    pub joined: usize,
    pub seconds: f64,
    #[serde(flatten)]
    pub counts: Counts,
    pub confirm_ms: Spread,
    pub warning_ms: Lows,
    pub views_per_s: Lows,
    pub first_view_ms: Spread,
    pub down_bytes_per_s: u64,
    pub up_bytes_per_s: u64,
    pub down_packets_per_s: u64,
    pub up_packets_per_s: u64,
}

impl Deref for Summary {
    type Target = Counts;

    fn deref(&self) -> &Counts {
        &self.counts
    }
}

impl Summary {
    /// Adds up what the bots measured.
    pub fn of(outcomes: &[Outcome]) -> Self {
        let tallies = || outcomes.iter().map(|outcome| &outcome.tally);
        let first_views = outcomes.iter().filter_map(|outcome| outcome.first_view);
        let joined = first_views.clone().count();
        let played_s: f64 = outcomes.iter().map(|outcome| outcome.played.as_secs_f64()).sum();
        let traffic =
            outcomes.iter().fold(Default::default(), |sum, outcome| outcome.traffic + sum);
        let per_s = |count: u64| (count as f64 / played_s).round() as u64;
        Self {
            joined,
            seconds: (played_s / joined.max(1) as f64 * 10.0).round() / 10.0,
            counts: tallies().map(|tally| tally.counts).sum(),
            confirm_ms: Spread::of(tallies().flat_map(|tally| tally.confirm_ms.iter().copied())),
            warning_ms: Lows::of(tallies().flat_map(|tally| tally.warning_ms.iter().copied())),
            views_per_s: Lows::of(
                tallies().flat_map(|tally| &tally.views_per_s).map(|&n| n as f64),
            ),
            first_view_ms: Spread::of(first_views.map(|time| time.as_secs_f64() * 1000.0)),
            down_bytes_per_s: per_s(traffic.down_bytes),
            up_bytes_per_s: per_s(traffic.up_bytes),
            down_packets_per_s: per_s(traffic.down_packets),
            up_packets_per_s: per_s(traffic.up_packets),
        }
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { confirm_ms: confirm, warning_ms: warning, first_view_ms: first_view, .. } = self;
        let list = |counts: &[(u64, &str)]| {
            Vec::from_iter(counts.iter().map(|&(count, noun)| counted(count, noun))).join(", ")
        };
        let times = |p50: Option<f64>, (label, worst): (&str, Option<f64>), words: &str| {
            let line = |(p50, worst)| format!("p50 {p50:.0} ms, {label} {worst:.0} ms {words}");
            p50.zip(worst).map_or("nothing to measure".into(), line)
        };
        let dealt = [(self.strikes, "strike"), (self.hits, "confirmed hit"), (self.kills, "kill")];
        let falls = [(self.downs, "down"), (self.revives, "revive"), (self.deaths, "death")];
        let travel = [
            (self.crossings, "crossing"),
            (self.deposits, "tide deposit"),
            (self.harvested, "material"),
        ];
        let unfair = [
            (self.corrections, "correction"),
            (self.actions_lost, "lost action"),
            (self.late_dash_hits, "late-dash hit"),
        ];
        let (hits_taken, damage) = (counted(self.hits_taken, "hit"), self.damage_taken);
        let (down, up) = (self.down_bytes_per_s, self.up_bytes_per_s);
        let rows = [
            ("dealt", list(&dealt)),
            ("taken", format!("{hits_taken} for {damage} damage, {}", list(&falls))),
            ("travel", list(&travel)),
            ("confirm", times(confirm.p50, ("p99", confirm.p99), "from a swing's end to its hit")),
            ("warning", times(warning.p50, ("p1", warning.p1), "left of a 400 ms telegraph")),
            ("fairness", list(&unfair)),
            ("first view", times(first_view.p50, ("max", first_view.max), "after dialling")),
            ("per client", format!("{down} B/s down, {up} B/s up, headers included")),
        ];
        write!(f, "{} played for {} s", counted(self.joined as u64, "bot"), self.seconds)?;
        rows.iter().try_for_each(|(label, words)| write!(f, "\n  {label:<12}{words}"))
    }
}

fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
