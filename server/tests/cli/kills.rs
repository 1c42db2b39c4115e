//! Killing a busy host at a random moment. `scripts/save-kills.sh` does it 100 times.

use std::io::Write;
use std::time::{Duration, Instant};

use crate::console::{admin, serve_typed};
use crate::process::serve;
use crate::save::stored_folder;

const LONGEST_LIFE_MS: u64 = 2000;
const HOSTS_AT_ONCE: u64 = 10;

#[test]
fn a_killed_host_leaves_a_save_that_opens_and_has_every_confirmed_change() {
    let kills = std::env::var("SAVE_KILLS").map_or(4, |kills| kills.parse().unwrap());
    std::thread::scope(|scope| {
        for first in 0..HOSTS_AT_ONCE {
            scope.spawn(move || (first..kills).step_by(HOSTS_AT_ONCE as usize).for_each(kill));
        }
    });
    println!("{kills} kills: every save opened, and had every confirmed change");
}

fn kill(seed: u64) {
    let data = stored_folder();
    let (mut host, mut input) = serve_typed(data.path());
    let life = Duration::from_millis(fastrand::Rng::with_seed(seed).u64(..LONGEST_LIFE_MS));
    let confirmed = std::thread::scope(|scope| {
        // This keeps the console's queue full, so the kill falls anywhere in a tick or a write.
        scope.spawn(move || while input.write_all(b"grant 'Ana Lee' reed=1\n").is_ok() {});
        let (started, mut confirmed) = (Instant::now(), 0);
        while started.elapsed() < life {
            host.next("reply");
            confirmed += 1;
        }
        std::thread::sleep(Duration::from_micros(fastrand::Rng::with_seed(!seed).u64(..10_000)));
        host.child.kill().unwrap();
        confirmed
    });
    drop(host);

    let _restarted = serve(data.path(), &[]);
    let ana = admin(data.path(), &["materials", "Ana Lee"]);
    let materials = &ana.last()["materials"];
    assert_eq!(materials["driftwood"], 12);
    let saved = materials["reed"].as_u64().unwrap_or(0);
    assert!(saved >= confirmed, "seed {seed}: {saved} saved of {confirmed}");
}
