//! What a tick of the sim costs: `cargo bench -p tidehost-sim`, or with `-- NAME` for one workload.
//!
//! A fight repeats exactly, so each is run several times and a tick counts at its quickest. That
//! leaves out what other programs took from it, and keeps every tick that is slow by itself.
#![expect(clippy::disallowed_types, reason = "the clock is outside the sim")]

#[path = "../tests/enemies/arena/mod.rs"]
mod arena;

use std::sync::Arc;
use std::time::Instant;

use arena::workload::{Workload, liveliness};
use tidehost_config::Config;

const WARM_UP_TICKS: u64 = 1000;
const TIMED_TICKS: usize = 6000;
const RUNS: usize = 5;

type Recipe = fn() -> Workload;

fn main() {
    let workloads: [(&str, Recipe); 6] = [
        ("empty", || Workload { rules: Arc::new(Config::builtin().rules), posts: Vec::new() }),
        ("asleep", || Workload::new(0, 512, 16, 0)),
        ("party", || Workload::new(5, 24, 1, 0)),
        ("wide", || Workload::new(5, 24, 1, 1024)),
        ("horde", || Workload::new(64, 512, 16, 0)),
        ("legion", || Workload::new(64, 5120, 64, 0)),
    ];
    let only = std::env::args().skip(1).find(|arg| !arg.starts_with('-'));
    println!("workload  mean µs   p99 µs   max µs   KiB  allocations  chasing  moving");
    for (name, workload) in workloads {
        if only.as_ref().is_none_or(|only| only == name) {
            report(name, &workload());
        }
    }
}

fn report(name: &str, workload: &Workload) {
    // The first session builds what all of them share.
    drop(workload.fight());

    let mut micros = vec![f64::INFINITY; TIMED_TICKS];
    let (mut bytes, mut allocations, mut fight) = (0, 0, None);
    for _ in 0..RUNS {
        fight = None;
        let warm_up =
            allocation_counter::measure(|| fight.insert(workload.fight()).run(WARM_UP_TICKS));
        let fight = fight.as_mut().unwrap();
        let steady = allocation_counter::measure(|| {
            for quickest in &mut micros {
                let start = Instant::now();
                fight.step();
                *quickest = quickest.min(start.elapsed().as_secs_f64() * 1e6);
                fight.play();
            }
        });
        (bytes, allocations) = (warm_up.bytes_current + steady.bytes_current, steady.count_total);
    }
    let (chasing, moving) = liveliness(&mut fight.unwrap(), 300);

    micros.sort_by(f64::total_cmp);
    println!(
        "{name:8} {:8.2} {:8.2} {:8.2} {:5} {allocations:12} {:7.0}% {:6.0}%",
        micros.iter().sum::<f64>() / TIMED_TICKS as f64,
        micros[TIMED_TICKS * 99 / 100],
        micros[TIMED_TICKS - 1],
        bytes / 1024,
        chasing * 100.0,
        moving * 100.0,
    );
}
