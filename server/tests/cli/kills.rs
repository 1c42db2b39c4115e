//! Killing a busy host at a random moment. `scripts/save-kills.sh` does it 100 times.

use std::io::Write;
use std::time::{Duration, Instant};

use crate::console::{admin, serve_typed};
use crate::process::serve;
use crate::save::stored_folder;

const OLDEST_SAVE: Duration = Duration::from_secs(5);
/// Well past that, or a host that never saved again would pass.
const LONGEST_LIFE_MS: u64 = 9000;
const HOSTS_AT_ONCE: u64 = 10;

#[test]
fn a_killed_host_leaves_a_save_that_opens_and_is_at_most_5_s_old() {
    let kills = std::env::var("SAVE_KILLS").map_or(4, |kills| kills.parse().unwrap());
    let mut ages: Vec<_> = std::thread::scope(|scope| {
        let lane = |first: u64| {
            let seeds = (first..kills).step_by(HOSTS_AT_ONCE as usize);
            scope.spawn(move || seeds.map(|seed| (age_after_kill(seed), seed)).collect::<Vec<_>>())
        };
        let lanes: Vec<_> = (0..HOSTS_AT_ONCE).map(lane).collect();
        lanes.into_iter().flat_map(|lane| lane.join().unwrap()).collect()
    });
    ages.sort();
    let ((oldest, seed), (median, _)) = (ages[ages.len() - 1], ages[ages.len() / 2]);
    println!("{kills} kills: every save opened; median age {median:.2?}, oldest {oldest:.2?}");
    assert!(oldest <= OLDEST_SAVE, "seed {seed}");
}

/// How long before the kill the earliest change that the save lacks was confirmed.
fn age_after_kill(seed: u64) -> Duration {
    let data = stored_folder();
    let (mut host, mut input) = serve_typed(data.path());
    let life = Duration::from_millis(fastrand::Rng::with_seed(seed).u64(..LONGEST_LIFE_MS));
    let (confirmed, killed) = std::thread::scope(|scope| {
        // This keeps the console's queue full, so the kill falls anywhere in a tick or a write.
        scope.spawn(move || while input.write_all(b"grant 'Ana Lee' reed=1\n").is_ok() {});
        let (started, mut confirmed) = (Instant::now(), Vec::new());
        while started.elapsed() < life {
            host.next("reply");
            confirmed.push(Instant::now());
        }
        std::thread::sleep(Duration::from_micros(fastrand::Rng::with_seed(!seed).u64(..10_000)));
        host.child.kill().unwrap();
        (confirmed, Instant::now())
    });
    drop(host);

    let _restarted = serve(data.path(), &[]);
    let ana = admin(data.path(), &["materials", "Ana Lee"]);
    let materials = &ana.last()["materials"];
    assert_eq!(materials["driftwood"], 12);
    let saved = materials["reed"].as_u64().unwrap_or(0) as usize;
    confirmed.get(saved).map_or(Duration::ZERO, |&lost| killed - lost)
}
