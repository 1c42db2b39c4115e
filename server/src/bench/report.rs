//! Both ends' figures put together, and held against what a fair benchmark must show.

use std::fmt;

use serde::Serialize;
use tidehost_protocol::TICK;

use super::Size;
use super::bots::Record;
use super::census::{Census, LEAST_SPEED};
use super::meter::{Cost, Findings, Timing};
use crate::link::Link;
use crate::squad::{Spread, Summary};

const LEAST_HEAD_COUNT: f64 = 0.95;
const LEAST_MOVING: f64 = 0.5;
const LEAST_SWINGS_PER_S: f64 = 1.0;
const LEAST_VIEWS_PER_S: f64 = 30.0;
const MOST_ERROR_U: f64 = 0.02;

/// What makes a fight a real one.
#[derive(Clone, Copy, Serialize)]
struct Fight {
    /// Of the enemies asked for, the share that lives, on average.
    living_share: f64,
    /// Of those, the share that moves at [`LEAST_SPEED`] or more.
    moving_share: f64,
    /// Of the bot with the fewest.
    least_swings_per_s: f64,
    /// Of the bot with the fewest.
    least_views_per_s: f64,
}

#[derive(Clone, Copy, Serialize)]
struct Proof {
    views_checked: usize,
    views_wrong: usize,
    max_error_u: f64,
}

#[derive(Serialize)]
pub(crate) struct Report {
    #[serde(flatten)]
    size: Size,
    #[serde(flatten)]
    summary: Summary,
    #[serde(flatten)]
    cost: Cost,
    bots_cpu_percent: f64,
    /// How long ago the host made the newest view that a client holds, sampled at each tick.
    frame_age_ms: Spread,
    #[serde(flatten)]
    fight: Fight,
    proof: Option<Proof>,
    /// The conditions that did not hold, in words.
    pub unmet: Vec<String>,
}

impl Report {
    pub(crate) fn new(
        size: Size,
        link: Link,
        findings: &Findings,
        records: Vec<Record>,
        bots_cpu_percent: f64,
    ) -> Self {
        let (fight, proof) = (Fight::of(size, &records), Proof::of(findings, &records));
        let ages = records.iter().flat_map(|record| frame_ages_ms(record, &findings.tick_ends_us));
        let frame_age_ms = Spread::of(ages);
        let outcomes: Vec<_> = records.into_iter().map(|record| record.outcome).collect();
        let (summary, cost) = (Summary::of(&outcomes), findings.cost);
        let unmet = unmet(fight, proof, link);
        Self { size, summary, cost, bots_cpu_percent, frame_age_ms, fight, proof, unmet }
    }
}

impl Fight {
    fn of(size: Size, records: &[Record]) -> Self {
        let total = |count: fn(&Census) -> u64| {
            records.iter().filter_map(|r| r.census.as_ref()).map(count).sum::<u64>() as f64
        };
        let least_per_s = |count: fn(&Record) -> u64| {
            let rates = records.iter().map(|r| count(r) as f64 / r.outcome.played.as_secs_f64());
            rates.fold(f64::INFINITY, f64::min)
        };
        let living = total(|census| census.living);
        // Rounded down, so that a figure that falls short never reads as enough.
        let [living_share, moving_share, least_swings_per_s, least_views_per_s] = [
            living / (total(|census| census.samples) * size.enemies as f64).max(1.0),
            total(|census| census.moving) / living.max(1.0),
            least_per_s(|record| record.outcome.tally.strikes),
            least_per_s(|record| record.views),
        ]
        .map(|figure| (figure * 100.0).floor() / 100.0);
        Self { living_share, moving_share, least_swings_per_s, least_views_per_s }
    }
}

impl Proof {
    /// None if the host kept no truth.
    fn of(findings: &Findings, records: &[Record]) -> Option<Self> {
        let truths = findings.truths.as_ref()?;
        let verdicts = records.iter().flat_map(|record| {
            let truth = &truths[record.session];
            record.sightings.iter().filter_map(|seen| truth.confirms(seen.tick, seen.digest))
        });
        Some(Self {
            views_checked: verdicts.clone().count(),
            views_wrong: verdicts.filter(|is_right| !is_right).count(),
            max_error_u: truths.iter().map(|truth| truth.max_error_u).fold(0.0, f64::max),
        })
    }
}

fn frame_ages_ms(record: &Record, tick_ends_us: &[u64]) -> impl Iterator<Item = f64> {
    let replaced = record.sightings.iter().skip(1).map(|next| next.at_us).chain([record.ended_us]);
    record.sightings.iter().zip(replaced).flat_map(|(seen, replaced_us)| {
        let made_us = tick_ends_us.get(seen.tick as usize).copied();
        let tick_us = TICK.as_micros() as u64;
        // Bots look once a tick, give or take the timer's error.
        let looks = (replaced_us.saturating_sub(seen.at_us) + tick_us / 2) / tick_us;
        (0..looks).filter_map(move |look| {
            Some((seen.at_us + look * tick_us).saturating_sub(made_us?) as f64 / 1000.0)
        })
    })
}

fn unmet(fight: Fight, proof: Option<Proof>, link: Link) -> Vec<String> {
    let mut unmet = Vec::new();
    let mut at_least = |what: &str, found: f64, least: f64| {
        unmet.extend((found < least).then(|| format!("{what} is {found}, under {least}")));
    };
    at_least("the share of enemies alive", fight.living_share, LEAST_HEAD_COUNT);
    // A narrow link brings views too far apart to tell a speed from.
    if link.bytes_per_s.is_none() {
        at_least("the share of enemies moving", fight.moving_share, LEAST_MOVING);
    }
    at_least("one bot's swings a second", fight.least_swings_per_s, LEAST_SWINGS_PER_S);
    // No host can make up for a link that drops, reorders or holds its frames.
    if link == (Link { rtt: link.rtt, duplication: link.duplication, ..Link::default() }) {
        at_least("one bot's views a second", fight.least_views_per_s, LEAST_VIEWS_PER_S);
    }
    if let Some(Proof { views_checked, views_wrong, max_error_u }) = proof {
        at_least("the count of views checked", views_checked as f64, 1.0);
        if views_wrong > 0 {
            unmet.push(format!("{views_wrong} views differ from the host's"));
        }
        if max_error_u > MOST_ERROR_U {
            unmet.push(format!("a body was shown {max_error_u:.3} u off, over {MOST_ERROR_U}"));
        }
    }
    unmet
}

impl fmt::Display for Timing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "p50 {} µs, p99 {} µs, max {} µs", self.p50, self.p99, self.max)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { summary, cost, fight, frame_age_ms: age, .. } = self;
        let shown = |value: Option<f64>| value.map_or("-".into(), |value| format!("{value:.1}"));
        let (down, up) = (summary.down_packets_per_s, summary.up_packets_per_s);
        writeln!(f, "{summary}\n  packets     {down} a second down, {up} up")?;
        writeln!(
            f,
            "  host        {:.2}% of a core, {:.2}% of it in the sim; {} MiB",
            cost.cpu_percent,
            cost.sim_cpu_percent,
            shown(cost.rss_mib)
        )?;
        writeln!(f, "  bots        {:.1}% of a core", self.bots_cpu_percent)?;
        writeln!(f, "  tick time   {}\n  lateness    {}", cost.tick_us, cost.lateness_us)?;
        writeln!(f, "  frame age   p50 {} ms, p99 {} ms", shown(age.p50), shown(age.p99))?;
        writeln!(
            f,
            "  enemies     {:.0}% of {} alive, {:.0}% moving at {LEAST_SPEED} u/s or more",
            fight.living_share * 100.0,
            self.size.enemies,
            fight.moving_share * 100.0
        )?;
        writeln!(
            f,
            "  every bot   at least {} swings and {} views a second",
            fight.least_swings_per_s, fight.least_views_per_s
        )?;
        match self.proof {
            None => write!(f, "  proof       off"),
            Some(Proof { views_checked, views_wrong, max_error_u }) => write!(
                f,
                "  proof       {views_checked} views checked, {views_wrong} wrong; bodies within \
                 {max_error_u:.4} u"
            ),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bench::bots::Sighting;

    const FIGHT: Fight = Fight {
        living_share: 0.95,
        moving_share: 0.5,
        least_swings_per_s: 1.0,
        least_views_per_s: 30.0,
    };
    const PROOF: Proof = Proof { views_checked: 1, views_wrong: 0, max_error_u: 0.02 };

    #[test]
    fn each_shortfall_is_named() {
        assert_eq!(unmet(FIGHT, Some(PROOF), Link::default()), [""; 0]);
        for (fight, proof, word) in [
            (Fight { living_share: 0.94, ..FIGHT }, PROOF, "alive"),
            (Fight { moving_share: 0.49, ..FIGHT }, PROOF, "moving"),
            (Fight { least_swings_per_s: 0.99, ..FIGHT }, PROOF, "swings"),
            (Fight { least_views_per_s: 29.9, ..FIGHT }, PROOF, "views a second"),
            (FIGHT, Proof { views_checked: 0, ..PROOF }, "checked"),
            (FIGHT, Proof { views_wrong: 1, ..PROOF }, "differ"),
            (FIGHT, Proof { max_error_u: 0.021, ..PROOF }, "0.021 u off"),
        ] {
            let unmet = unmet(fight, Some(proof), Link { rtt: TICK, ..Link::default() });
            assert!(matches!(&unmet[..], [only] if only.contains(word)), "{unmet:?}");
        }
    }

    #[test]
    fn a_lossy_link_excuses_the_rate_alone() {
        let fight = Fight { least_views_per_s: 20.0, moving_share: 0.1, ..FIGHT };
        assert_eq!(unmet(fight, None, Link { loss: 0.05, ..Link::default() }).len(), 1);
    }

    #[test]
    fn a_view_ages_until_it_is_replaced() {
        let seen = |tick, at_us| Sighting { tick, digest: 0, at_us };
        let sightings = vec![seen(0, 5_000), seen(3, 35_000)];
        let record = Record { sightings, ended_us: 56_000, ..Record::default() };
        let ages: Vec<_> = frame_ages_ms(&record, &[0, 10_000, 20_000, 31_000]).collect();
        assert_eq!(ages, [5.0, 15.0, 25.0, 4.0, 14.0]);
    }
}
