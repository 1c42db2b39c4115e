//! A host's figures for Prometheus. No series is per session, so their number is fixed.
//!
//! The threads that count keep plain atomics, which are read here at each scrape.

use std::fmt;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, UNIX_EPOCH};

use cpu_time::ProcessTime;
use prometheus_client::encoding::{EncodeMetric, MetricEncoder, NoLabelSet, prometheus_text};
use prometheus_client::metrics::MetricType;
use prometheus_client::metrics::counter::{ConstCounter, Counter};
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::ConstGauge;
use prometheus_client::metrics::info::Info;
use prometheus_client::registry::Registry;
use tidehost_protocol::CloseReason;

use crate::metrics::{Counts, Metrics};
use crate::storage::save::Save;

/// The ends of the buckets that are shown, in µs. Each is the end of one of a histogram's own.
const TICK_BUCKETS_US: &[u64] =
    &[64, 128, 256, 512, 1024, 2048, 4096, 6144, 10_240, 20_480, 106_496, 1_048_576];
const ROUND_TRIP_BUCKETS_US: &[u64] =
    &[10_240, 20_480, 40_960, 81_920, 147_456, 212_992, 327_680, 524_288, 1_048_576];

pub(super) fn text(metrics: &Metrics, save: &Save) -> String {
    let mut registry = Registry::default();
    let version = Info::new([("version", env!("CARGO_PKG_VERSION"))]);
    registry.register("tidehost_build", "The version that is running", version);
    register_sessions(metrics, save, &mut registry);
    register_network(metrics, &mut registry);
    register_process(metrics, &mut registry);
    let mut text = String::new();
    prometheus_text::encode(&mut text, &registry).expect("a string takes any text");
    text
}

fn register_sessions(metrics: &Metrics, save: &Save, registry: &mut Registry) {
    let registry = registry.sub_registry_with_prefix("tidehost");
    for (name, help, histogram) in [
        ("tick_seconds", "A tick of all sessions", &metrics.tick_time),
        ("tick_lateness_seconds", "From a tick's deadline to its start", &metrics.lateness),
    ] {
        registry.register(name, help, Buckets(histogram.read(), TICK_BUCKETS_US));
    }
    let population = &metrics.population;
    let (parties, parcels, players) =
        save.read(|contents| (contents.parties.len(), contents.parcels.len(), contents.players()));
    for (name, help, value) in [
        ("healthy", "Whether the sim thread ticks", metrics.is_ticking().into()),
        ("sessions", "Open sessions", population.sessions.load(Relaxed)),
        ("players", "Connected players", population.players.load(Relaxed)),
        ("watchers", "Connections that only watch", population.watchers.load(Relaxed)),
        ("enemies", "Enemies in all sessions", population.enemies.load(Relaxed)),
        ("parties", "Sessions that are open for a party", parties),
        ("unsettled_parcels", "Parcels that wait for the backend", parcels),
        ("saved_players", "Players in the save", players),
        ("save_full", "Whether new players are refused", save.is_full().into()),
        ("save_failing", "Whether the last write failed", save.fault().is_some().into()),
    ] {
        registry.register(name, help, ConstGauge::new(value as i64));
    }
}

fn register_network(metrics: &Metrics, registry: &mut Registry) {
    let registry = registry.sub_registry_with_prefix("tidehost");
    let busy =
        ConstCounter::new(Duration::from_nanos(metrics.loop_busy_ns.load(Relaxed)).as_secs_f64());
    registry.register("loop_busy_seconds", "Time that the network loop spent working", busy);
    let lag = Buckets(metrics.loop_lag.read(), TICK_BUCKETS_US);
    registry.register("loop_lag_seconds", "From a tick's deadline until its frames were sent", lag);
    let round_trips = Buckets(metrics.round_trip.read(), ROUND_TRIP_BUCKETS_US);
    registry.register("round_trip_seconds", "Samples of the clients' round trips", round_trips);
    for (name, help, count) in [
        ("received_packets", "UDP packets received", &metrics.received.packets),
        ("received_bytes", "Their payloads", &metrics.received.bytes),
        ("sent_packets", "UDP packets sent", &metrics.sent.packets),
        ("sent_bytes", "Their payloads", &metrics.sent.bytes),
        ("skipped_frames", "Frames left out because a link was full", &metrics.skipped_frames),
    ] {
        registry.register(name, help, ConstCounter::new(count.load(Relaxed)));
    }

    let refusals = Family::<[(&str, String); 1], Counter>::default();
    let counts = (0..).zip(&metrics.refusals).map(|(code, count)| (code, count.load(Relaxed)));
    for (code, count) in counts.filter(|&(code, count)| code == 0 || count > 0) {
        let reason =
            CloseReason::from_code(code).map_or("Busy".into(), |reason| format!("{reason:?}"));
        refusals.get_or_create(&[("reason", reason)]).inc_by(count);
    }
    registry.register("refusals", "Connections that were turned away", refusals);
}

fn register_process(metrics: &Metrics, registry: &mut Registry) {
    let registry = registry.sub_registry_with_prefix("process");
    if let Ok(started) = metrics.started_at().duration_since(UNIX_EPOCH) {
        let started = ConstGauge::new(started.as_secs() as i64);
        registry.register("start_time_seconds", "When the host started", started);
    }
    if let Ok(cpu) = ProcessTime::try_now() {
        let cpu = ConstCounter::new(cpu.as_duration().as_secs_f64());
        registry.register("cpu_seconds", "User and system CPU time", cpu);
    }
    if let Some(memory) = memory_stats::memory_stats() {
        let resident = ConstGauge::new(memory.physical_mem as i64);
        registry.register("resident_memory_bytes", "Resident memory", resident);
    }
}

/// A histogram, in the buckets with these ends.
#[derive(Debug)]
struct Buckets(Counts, &'static [u64]);

impl EncodeMetric for Buckets {
    fn encode(&self, mut encoder: MetricEncoder) -> fmt::Result {
        let (Self(counts, ends), mut before) = (self, 0);
        let below = counts.cumulative().map(|(end, below)| (end.as_micros() as u64, below));
        let buckets = below
            .filter(|(end, _)| ends.contains(end))
            .map(|(end, below)| (end as f64 / 1e6, below - std::mem::replace(&mut before, below)));
        let (sum, buckets) = (counts.sum.as_secs_f64(), Vec::from_iter(buckets));
        encoder.encode_histogram::<NoLabelSet>(sum, counts.total(), &buckets, None)
    }

    fn metric_type(&self) -> MetricType {
        MetricType::Histogram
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
    assert_eq!(
        text.matches("tidehost_round_trip_seconds_bucket").count(),
        ROUND_TRIP_BUCKETS_US.len() + 1
    );
    assert!(text.contains("tidehost_tick_seconds_bucket{le=\"0.01024\"} 3\n"));
}
