//! The whole system from one seed: a storm of play and faults, then a calm in which all must agree.
//!
//! `SIM_SEEDS` says how many seeds, and `SIM_FIRST_SEED` where to start.

mod deadlines;
mod history;
mod log;
mod member;
#[path = "../../../../sim/tests/enemies/oracle.rs"]
mod oracle;
mod orders;
mod planted;
#[path = "../../../../sim/tests/enemies/referee.rs"]
mod referee;
mod voyage;
mod weather;

use std::cell::RefCell;
use std::sync::{Mutex, Once};
use std::{panic, thread};

use history::{Census, History};
use tidehost_client::Client;
use tidehost_tools::link::virtual_runtime;
use voyage::Voyage;

const SAMPLE_SEEDS: u64 = 200;

/// What a run must have come to for its passing to mean anything.
const EXPECTED: &[&str] = &[
    "EnemyHit",
    "PlayerHit",
    "EnemyDied",
    "Harvested",
    "Downed",
    "Revived",
    "Died",
    "Closed",
    "Placed by Deposit",
    "Placed by Stall",
    "Placed by Moved",
    "Hazard",
    "Door",
    "new maps",
    "hits by a hazard",
    "orders carried out",
    "views held to a deadline",
    "reloads",
    "kicks",
    "takeovers",
    "rejoins after a drop",
];

/// Done to one client as the storm ends.
type Sabotage = fn(&mut Client);

thread_local! {
    static PANIC: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// Tokio and the host both outlive a task's panic, so a hook has to notice it.
fn run(seed: u64, sabotage: Option<Sabotage>) -> Result<History, String> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let print = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            PANIC.with_borrow_mut(|first| _ = first.get_or_insert(panic.to_string()));
            print(panic);
        }));
    });
    let sail =
        || virtual_runtime().unwrap().block_on(async { Voyage::new(seed).sail(sabotage).await });
    let outcome = panic::catch_unwind(sail);
    PANIC.take().map_or_else(|| outcome.unwrap(), Err).map_err(|fault| {
        format!("seed {seed}: {fault}\n  repeat it with: scripts/simulate.sh 1 {seed}")
    })
}

#[test]
fn every_seed_keeps_the_rules_and_converges() {
    let read =
        |name, default| std::env::var(name).map_or(default, |text| text.parse().expect(name));
    let (first, count) = (read("SIM_FIRST_SEED", 0), read("SIM_SEEDS", SAMPLE_SEEDS));
    let seeds = Mutex::new(first..first + count);
    let (census, failed) = (Mutex::new(Census::new()), Mutex::new(Vec::new()));
    let next_seed = || seeds.lock().unwrap().next();
    let work = || {
        while let Some(seed) = next_seed() {
            match run(seed, None) {
                Ok(history) => history.count_into(&mut census.lock().unwrap()),
                Err(fault) => {
                    eprintln!("{fault}");
                    failed.lock().unwrap().push(seed);
                }
            }
        }
    };
    let cores = thread::available_parallelism().map_or(1, usize::from);
    thread::scope(|scope| (0..cores).for_each(|_| drop(scope.spawn(work))));

    let (census, failed) = (census.into_inner().unwrap(), failed.into_inner().unwrap());
    println!("{count} seeds from {first}, of which {} failed: {census:#?}", failed.len());
    assert!(failed.is_empty(), "these seeds failed: {failed:?}");
    for what in EXPECTED.iter().filter(|_| count >= SAMPLE_SEEDS) {
        assert!(census.contains_key(*what), "no seed came to {what}");
    }
}

/// In these, the route lengthens twice under a full relay, so the window is cut to its least.
#[test]
fn relayed_messages_leave_room_for_frames_in_a_small_window() {
    for seed in [1865, 2833, 5505] {
        run(seed, None).unwrap();
    }
}

#[test]
fn a_seed_repeats_exactly() {
    for seed in 0..3 {
        let [first, second] = [(); 2].map(|()| run(seed, None).unwrap());
        assert!(first.views == second.views && first.events == second.events, "seed {seed}");
    }
}
