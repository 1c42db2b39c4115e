//! Both ends' figures put together, as JSON and as a table.

use std::fmt;

use serde::Serialize;
use tidehost_protocol::TICK;

use super::Size;
use super::bots::BotResults;
use super::conditions::{Fight, LEAST_SPEED, Proof, unmet};
use super::meter::{Cost, HostResults, Timing};
use crate::bots::{Spread, Summary};
use crate::link::Links;

#[derive(Serialize)]
pub struct BenchReport {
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

impl BenchReport {
    pub fn new(
        size: Size,
        is_own_game: bool,
        links: &Links,
        results: &HostResults,
        records: Vec<BotResults>,
        bots_cpu_percent: f64,
    ) -> Self {
        let (fight, proof) = (Fight::of(size, is_own_game, &records), Proof::of(results, &records));
        let ages = records.iter().flat_map(|record| frame_ages_ms(record, &results.tick_ends_us));
        let frame_age_ms = Spread::of(ages);
        let outcomes: Vec<_> = records.into_iter().map(|record| record.outcome).collect();
        let (summary, cost) = (Summary::of(&outcomes), results.cost);
        let mut unmet = unmet(fight, proof, links);
        unmet
            .extend(results.script_error.iter().map(|error| format!("the script failed: {error}")));
        Self { size, summary, cost, bots_cpu_percent, frame_age_ms, fight, proof, unmet }
    }
}

fn frame_ages_ms(record: &BotResults, tick_ends_us: &[u64]) -> impl Iterator<Item = f64> {
    let replaced =
        record.view_samples.iter().skip(1).map(|next| next.at_us).chain([record.ended_us]);
    record.view_samples.iter().zip(replaced).flat_map(|(seen, replaced_us)| {
        let made_us = tick_ends_us.get(seen.tick as usize).copied();
        let tick_us = TICK.as_micros() as u64;
        // Bots look once a tick, give or take the timer's error.
        let looks = (replaced_us.saturating_sub(seen.at_us) + tick_us / 2) / tick_us;
        (0..looks).filter_map(move |look| {
            Some((seen.at_us + look * tick_us).saturating_sub(made_us?) as f64 / 1000.0)
        })
    })
}

impl fmt::Display for Timing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "p50 {} µs, p99 {} µs, max {} µs", self.p50, self.p99, self.max)
    }
}

impl fmt::Display for BenchReport {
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
    use crate::bench::bots::ViewSample;

    #[test]
    fn a_view_ages_until_it_is_replaced() {
        let seen = |tick, at_us| ViewSample { tick, digest: 0, at_us };
        let view_samples = vec![seen(0, 5_000), seen(3, 35_000)];
        let record = BotResults { view_samples, ended_us: 56_000, ..BotResults::default() };
        let ages: Vec<_> = frame_ages_ms(&record, &[0, 10_000, 20_000, 31_000]).collect();
        assert_eq!(ages, [5.0, 15.0, 25.0, 4.0, 14.0]);
    }
}
