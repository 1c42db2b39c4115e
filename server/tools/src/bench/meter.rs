//! What the host's process spends while the fight is measured.

use std::io;
use std::time::{Duration, Instant};

use cpu_time::ProcessTime;
use serde::{Deserialize, Serialize};
use tidehost_host::metrics::{Counts, Metrics};
use tokio::sync::mpsc::UnboundedReceiver;

use super::probe::{Log, Plan, ProbeMessage};
use super::proof::Truth;
use super::{HostMessage, Trace};

/// Measures this process's share of one core.
pub struct Stopwatch(Instant, ProcessTime);

impl Stopwatch {
    pub fn start() -> Self {
        Self(Instant::now(), ProcessTime::now())
    }

    pub fn cpu_percent(&self) -> f64 {
        percent(self.1.elapsed(), self.0.elapsed())
    }
}

fn percent(part: Duration, whole: Duration) -> f64 {
    (part.div_duration_f64(whole) * 100_000.0).round() / 1000.0
}

/// In microseconds. The percentiles are up to an eighth too long.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Timing {
    pub mean: u64,
    pub p50: u64,
    pub p99: u64,
    pub max: u64,
}

impl Timing {
    fn of(counts: &Counts) -> Self {
        let [p50, p99, max] = [50, 99, 100]
            .map(|percent| counts.percentile(percent).unwrap_or_default().as_micros() as u64);
        Self { mean: counts.sum.as_micros() as u64 / counts.total().max(1), p50, p99, max }
    }
}

/// Percentages are of one core.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Cost {
    pub cpu_percent: f64,
    /// The part of that inside the sim's rules.
    pub sim_cpu_percent: f64,
    /// At the end. None on a system that does not tell.
    pub rss_mib: Option<f64>,
    pub tick_us: Timing,
    pub lateness_us: Timing,
}

/// All that the host has to say at the end.
#[derive(Default, Serialize, Deserialize)]
pub struct HostResults {
    pub cost: Cost,
    /// By session; none if the proof is off.
    pub truths: Option<Vec<Truth>>,
    /// By tick.
    pub tick_ends_us: Vec<u64>,
    /// That of the first session whose script failed.
    pub script_error: Option<String>,
}

/// The other end of the probes, off the sim thread.
pub struct Meter<'a> {
    pub metrics: &'a Metrics,
    pub plan: Plan,
    pub sessions: usize,
    pub messages: UnboundedReceiver<ProbeMessage>,
    pub trace: Option<Trace>,
}

impl Meter<'_> {
    /// Follows the fight to its end, and tells how it goes. Only the trace can fail.
    pub async fn run(mut self, send: impl Fn(HostMessage)) -> io::Result<()> {
        let read = || (self.metrics.tick_time.read(), self.metrics.lateness.read());
        let (mut stopwatch, mut before, mut ended) = (Stopwatch::start(), read(), None);
        let mut logs: Vec<(usize, Log)> = Vec::new();
        while logs.len() < self.sessions {
            match self.messages.recv().await {
                None => return Ok(()),
                Some(ProbeMessage::AllJoined) => send(HostMessage::Playing),
                Some(ProbeMessage::Began) => {
                    send(HostMessage::Measuring);
                    (stopwatch, before) = (Stopwatch::start(), read());
                }
                Some(ProbeMessage::Step(step)) => {
                    self.trace.iter_mut().try_for_each(|t| t.write(&step))?
                }
                Some(ProbeMessage::Ended(session, log)) => {
                    ended.get_or_insert_with(|| (stopwatch.cpu_percent(), stopwatch.0.elapsed()));
                    logs.push((session, log));
                }
            }
        }

        let (cpu_percent, measured) = ended.unwrap_or_default();
        let ((tick_time, lateness), (tick_time_before, lateness_before)) = (read(), before);
        let rss_mib = memory_stats::memory_stats().map(|memory| {
            (memory.physical_mem as f64 / f64::from(1 << 20) * 100.0).round() / 100.0
        });
        let cost = Cost {
            cpu_percent,
            sim_cpu_percent: percent(logs.iter().map(|(_, log)| log.sim_time).sum(), measured),
            rss_mib,
            tick_us: Timing::of(&(tick_time - tick_time_before)),
            lateness_us: Timing::of(&(lateness - lateness_before)),
        };
        self.trace.map_or(Ok(()), Trace::finish)?;
        logs.sort_by_key(|&(session, _)| session);
        let tick_ends_us = std::mem::take(&mut logs[0].1.tick_ends_us);
        let script_error = logs.iter().find_map(|(_, log)| log.script_error.clone());
        let truths = self.plan.proves.then(|| logs.into_iter().map(|(_, log)| log.truth).collect());
        send(HostMessage::Results(HostResults { cost, truths, tick_ends_us, script_error }));
        Ok(())
    }
}
