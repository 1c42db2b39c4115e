//! The congestion controller on its own, under loads that no change to the game's frames alters.
//!
//! With `--nocapture`, each test prints its sweep.

mod flows;

use std::time::Duration;

use tidehost_tests::{PERFECT, ms, pass};
use tidehost_tools::link::Link;

use flows::{FRAME_INTERVAL, Path};

const ROUND_TRIPS: [Duration; 4] = [ms(20), ms(80), ms(200), ms(300)];
/// From a shallow buffer to a bloated one.
const QUEUES: [Duration; 3] = [ms(50), ms(250), ms(1000)];
/// In bytes a second: a party, a horde, and several times that.
const LOADS: [u64; 3] = [5000, 30_000, 120_000];

const fn secs(seconds: u64) -> Duration {
    Duration::from_secs(seconds)
}

/// Links of this speed with every round trip and depth of queue.
fn links(bytes_per_s: u64) -> impl Iterator<Item = Link> {
    // No router's queue is under two packets.
    let queues = QUEUES.map(|queue| queue.max(ms(2_400_000 / bytes_per_s)));
    let bytes_per_s = Some(bytes_per_s);
    ROUND_TRIPS.into_iter().flat_map(move |rtt| {
        queues.map(|queue| Link { rtt, bytes_per_s, queue: Some(queue), ..PERFECT })
    })
}

/// Keeps a sweep going past a miss, so that a failure shows all of them.
#[derive(Default)]
struct Sweep {
    misses: Vec<String>,
}

impl Sweep {
    fn judge(&mut self, is_met: bool, figures: String) {
        println!("{figures}");
        self.misses.extend((!is_met).then_some(figures));
    }

    fn finish(self) {
        assert!(self.misses.is_empty(), "missed:\n{}", self.misses.join("\n"));
    }
}

#[tokio::test(start_paused = true)]
async fn frames_that_fit_the_link_never_wait() {
    let mut sweep = Sweep::default();
    for load in LOADS {
        for link in links(2 * load + 20_000) {
            let frames = Path::new(link).connect().await.stream(load, secs(3)).await;
            let queue = frames.age(95) - link.rtt / 2;
            let figures = format!("{load} B/s, {link}: {} skipped, {queue:?}", frames.skipped);
            sweep.judge(frames.skipped == 0 && queue < FRAME_INTERVAL, figures);
        }
    }
    sweep.finish();
}

#[tokio::test(start_paused = true)]
async fn random_loss_and_jitter_hold_no_frame_back() {
    let mut sweep = Sweep::default();
    for (load, rtt) in LOADS.into_iter().flat_map(|load| ROUND_TRIPS.map(|rtt| (load, rtt))) {
        for loss in [0.01, 0.05] {
            let link = Link { rtt, jitter: ms(20).min(rtt / 2), loss, ..PERFECT };
            let frames = Path::new(link).connect().await.stream(load, secs(15)).await;
            let figures = format!("{load} B/s, {link}: {} skipped", frames.skipped);
            sweep.judge(frames.skipped == 0, figures);
        }
    }
    sweep.finish();
}

#[tokio::test(start_paused = true)]
async fn a_link_too_narrow_is_kept_busy_behind_a_short_queue_and_used_again_when_it_widens() {
    const SPEED: u64 = 50_000;
    let mut sweep = Sweep::default();
    for load in [SPEED * 11 / 10, SPEED * 3] {
        for link in links(SPEED) {
            let path = Path::new(link);
            let flow = path.connect().await;
            flow.stream(load, secs(5)).await;
            let frames = flow.stream(load, secs(15)).await;
            let (used, queue) = (frames.bytes_per_s / SPEED as f64, frames.age(50));
            let queue = queue.saturating_sub(link.rtt / 2);

            path.link.set(Link { bytes_per_s: None, ..link });
            flow.stream(load, secs(4)).await;
            let skipped = flow.stream(load, secs(1)).await.skipped;
            let figures = format!(
                "{load} B/s, {link}: {used:.2} used, {queue:?}, {} whole, {:.2} lost, then {skipped} skipped",
                frames.ages.len(),
                flow.loss()
            );
            sweep.judge(used > 0.75 && queue < ms(350) && skipped == 0, figures);
        }
    }
    sweep.finish();
}

#[tokio::test(start_paused = true)]
async fn a_download_goes_at_the_links_speed() {
    let mut sweep = Sweep::default();
    for speed in [16_000, 50_000, 250_000, 1_000_000] {
        let lossy = ROUND_TRIPS.map(|rtt| Link {
            rtt,
            jitter: ms(10),
            loss: 0.02,
            bytes_per_s: Some(speed),
            ..PERFECT
        });
        for link in links(speed).chain(lossy) {
            let (bytes, flow) = ((10 * speed).min(4 << 20), Path::new(link).connect().await);
            let took = flow.download(bytes).await;
            // Two round trips are allowed for the window to open and the last packet to arrive.
            let used = bytes as f64 / speed as f64 / (took - 2 * link.rtt).as_secs_f64();
            let figures = format!("{link}: {took:?}, {used:.2} used, {:.2} lost", flow.loss());
            sweep.judge(used > 0.75, figures);
        }
    }
    sweep.finish();
}

#[tokio::test(start_paused = true)]
async fn a_route_that_grows_longer_costs_no_frame() {
    let mut sweep = Sweep::default();
    for load in LOADS {
        for (before, after) in [(0, 90), (20, 140), (20, 300), (80, 200), (200, 300)] {
            let path = Path::new(Link { rtt: ms(before), ..PERFECT });
            let flow = path.connect().await;
            flow.stream(load, secs(2)).await;
            path.link.set(Link { rtt: ms(after), ..PERFECT });
            let skipped = flow.stream(load, secs(10)).await.skipped;
            sweep.judge(skipped == 0, format!("{load} B/s, {before} to {after} ms: {skipped}"));
        }
    }
    sweep.finish();
}

#[tokio::test(start_paused = true)]
async fn a_route_that_grows_longer_hardly_slows_a_download() {
    let mut sweep = Sweep::default();
    for (before, after) in [(20, 80), (20, 140), (20, 300), (200, 300)] {
        let link = |rtt| Link { rtt: ms(rtt), bytes_per_s: Some(200_000), ..PERFECT };
        let path = Path::new(link(before));
        let flow = path.connect().await;
        let (took, ()) = tokio::join!(flow.download(2_000_000), async {
            pass(3000).await;
            path.link.set(link(after));
        });
        sweep.judge(took < secs(14), format!("{before} to {after} ms: {took:?}"));
    }
    sweep.finish();
}

#[tokio::test(start_paused = true)]
async fn a_bulk_transfer_that_fills_the_queue_does_not_starve_the_frames() {
    let mut sweep = Sweep::default();
    for (load, is_bulk_first) in [(LOADS[0], false), (LOADS[1], false), (LOADS[1], true)] {
        for link in links(250_000) {
            let path = Path::new(link);
            let (flow, _bulk) = if is_bulk_first {
                let bulk = path.start_bulk_transfer().await;
                pass(5000).await;
                (path.connect().await, bulk)
            } else {
                (path.connect().await, path.start_bulk_transfer().await)
            };
            let frames = flow.stream(load, secs(20)).await;
            let (share, age) = (1.0 - frames.skipped as f64 / frames.due as f64, frames.age(99));
            let figures = format!("{load} B/s, {is_bulk_first}, {link}: {share:.2} sent, {age:?}");
            let has_queued = age > link.rtt / 2 + link.queue.unwrap() / 2;
            // Each rise of the delay is tested, and a deep queue rises for longer.
            let least_share = if link.queue < Some(secs(1)) { 0.9 } else { 0.7 };
            sweep.judge(has_queued && share >= least_share, figures);
        }
    }
    sweep.finish();
}
