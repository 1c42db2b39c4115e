//! What a tick of the sim costs: `cargo bench -p tidehost-sim`, or with `-- NAME` for one workload.
#![expect(clippy::disallowed_types, reason = "the clock is outside the sim")]

#[path = "../tests/enemies/arena/mod.rs"]
mod arena;

use std::time::Instant;

use arena::workload::{Workload, liveliness};

const WARM_UP_TICKS: u64 = 1000;
const TIMED_TICKS: usize = 6000;

/// The name, players, enemies, camps, and the least side of the land.
const WORKLOADS: [(&str, usize, usize, usize, usize); 5] = [
    ("asleep", 0, 24, 1, 0),
    ("party", 5, 24, 1, 0),
    ("wide", 5, 24, 1, 1024),
    ("horde", 64, 512, 16, 0),
    ("legion", 64, 5120, 64, 0),
];

fn main() {
    let only = std::env::args().skip(1).find(|arg| !arg.starts_with('-'));
    println!(
        "workload players enemies  mean µs   p99 µs   max µs  KiB  allocations  chasing  moving"
    );
    for (name, players, enemies, camps, side) in WORKLOADS {
        if only.as_ref().is_some_and(|only| only != name) {
            continue;
        }
        let workload = Workload::new(players, enemies, camps, side);
        // The first session builds what all of them share.
        drop(workload.fight());

        let (mut fight, mut micros) = (None, Vec::with_capacity(TIMED_TICKS));
        let warm_up =
            allocation_counter::measure(|| fight.insert(workload.fight()).run(WARM_UP_TICKS));
        let mut fight = fight.unwrap();
        let steady = allocation_counter::measure(|| {
            for _ in 0..TIMED_TICKS {
                let start = Instant::now();
                fight.step();
                micros.push(start.elapsed().as_secs_f64() * 1e6);
                fight.play();
            }
        });
        let (chasing, moving) = liveliness(&mut fight, 300);

        micros.sort_by(f64::total_cmp);
        let mean = micros.iter().sum::<f64>() / TIMED_TICKS as f64;
        println!(
            "{name:8} {players:7} {enemies:7} {mean:8.1} {:8.1} {:8.1} {:4} {:12} {:7.0}% {:6.0}%",
            micros[TIMED_TICKS * 99 / 100],
            micros[TIMED_TICKS - 1],
            (warm_up.bytes_current + steady.bytes_current) / 1024,
            steady.count_total,
            chasing * 100.0,
            moving * 100.0,
        );
    }
}
