//! A host's figures in Prometheus' text format. No series is per session, so their number is fixed.

use std::fmt::{Display, Write};
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, UNIX_EPOCH};

use cpu_time::ProcessTime;

use crate::metrics::{Histogram, Metrics};
use crate::storage::save::Save;

/// The ends of the buckets that are shown, in µs. Each is the end of one of a [`Histogram`]'s.
const BUCKET_ENDS_US: [u64; 12] =
    [64, 128, 256, 512, 1024, 2048, 4096, 6144, 10_240, 20_480, 106_496, 1_048_576];

pub(super) fn text(metrics: &Metrics, save: &Save) -> String {
    let mut page = Page::default();
    page.family("tidehost_build_info", "gauge", "The version that is running.");
    page.line(format_args!("tidehost_build_info{{version=\"{}\"}} 1", env!("CARGO_PKG_VERSION")));
    page.gauge("tidehost_healthy", "Whether the sim thread ticks.", u8::from(metrics.is_ticking()));
    page.histogram("tidehost_tick_seconds", "A tick of all sessions.", &metrics.tick_time);
    page.histogram(
        "tidehost_tick_lateness_seconds",
        "From a tick's deadline to its start.",
        &metrics.lateness,
    );

    let population = &metrics.population;
    page.gauge("tidehost_sessions", "Open sessions.", population.sessions.load(Relaxed));
    page.gauge("tidehost_players", "Connected players.", population.players.load(Relaxed));
    page.gauge(
        "tidehost_watchers",
        "Connections that only watch.",
        population.watchers.load(Relaxed),
    );
    page.gauge("tidehost_enemies", "Enemies in all sessions.", population.enemies.load(Relaxed));

    let (parties, parcels, players) =
        save.read(|contents| (contents.parties.len(), contents.parcels.len(), contents.players()));
    page.gauge("tidehost_parties", "Sessions that are open for a party.", parties);
    page.gauge("tidehost_unsettled_parcels", "Parcels that wait for the backend.", parcels);
    page.gauge("tidehost_saved_players", "Players in the save.", players);
    page.gauge("tidehost_save_full", "Whether new players are refused.", u8::from(save.is_full()));
    let is_failing = u8::from(save.fault().is_some());
    page.gauge("tidehost_save_failing", "Whether the last write failed.", is_failing);

    if let Ok(started) = metrics.started_at().duration_since(UNIX_EPOCH) {
        page.gauge("process_start_time_seconds", "When the host started.", started.as_secs());
    }
    if let Ok(cpu) = ProcessTime::try_now() {
        page.family("process_cpu_seconds_total", "counter", "User and system CPU time.");
        page.line(format_args!("process_cpu_seconds_total {}", cpu.as_duration().as_secs_f64()));
    }
    if let Some(memory) = memory_stats::memory_stats() {
        page.gauge("process_resident_memory_bytes", "Resident memory.", memory.physical_mem);
    }
    page.0
}

#[derive(Default)]
struct Page(String);

impl Page {
    fn line(&mut self, line: impl Display) {
        writeln!(self.0, "{line}").expect("a string takes any text");
    }

    fn family(&mut self, name: &str, kind: &str, help: &str) {
        self.line(format_args!("# HELP {name} {help}\n# TYPE {name} {kind}"));
    }

    fn gauge(&mut self, name: &str, help: &str, value: impl Display) {
        self.family(name, "gauge", help);
        self.line(format_args!("{name} {value}"));
    }

    fn histogram(&mut self, name: &str, help: &str, histogram: &Histogram) {
        self.family(name, "histogram", help);
        let (counts, ends) = (histogram.read(), BUCKET_ENDS_US.map(Duration::from_micros));
        for (end, below) in counts.cumulative().filter(|(end, _)| ends.contains(end)) {
            self.line(format_args!(
                "{name}_bucket{{le=\"{}\"}} {below}",
                end.as_micros() as f64 / 1e6
            ));
        }
        self.line(format_args!("{name}_bucket{{le=\"+Inf\"}} {}", counts.total()));
        self.line(format_args!("{name}_sum {}", counts.sum.as_secs_f64()));
        self.line(format_args!("{name}_count {}", counts.total()));
    }
}

#[test]
fn each_bucket_counts_the_durations_below_its_end() {
    let metrics = Metrics::default();
    for us in [63, 64, 10_000, 2_000_000] {
        metrics.tick_time.record(Duration::from_micros(us));
    }
    let text = text(&metrics, &Save::default());
    let buckets = text.lines().filter_map(|line| line.strip_prefix("tidehost_tick_seconds_bucket"));
    let counts: String = buckets.filter_map(|bucket| bucket.split(' ').nth(1)).collect();
    assert_eq!(counts, "1222222233334");
    assert!(text.contains("tidehost_tick_seconds_bucket{le=\"0.01024\"} 3\n"));
}
