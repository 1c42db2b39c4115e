//! A clock that ran behind would flatter every timing, so it is held to the host's.

use tidehost_protocol::TICK;
use tidehost_tests::{BAD, PERFECT, Rig, STEADY, arena, pass};

#[tokio::test(start_paused = true)]
async fn a_clients_clock_stays_within_a_tick_of_the_hosts_and_never_steps_back() {
    let rig = Rig::new(arena(""));
    let mut players = Vec::new();
    for link in [BAD, BAD, BAD, BAD, STEADY, PERFECT] {
        players.push((rig.join("Ana", link).await, 0.0));
    }
    for _ in 0..3000 {
        for (player, earlier) in &mut players {
            let clock = player.client().clock();
            assert!((clock - rig.clock()).abs() < 1.0, "{clock} at {}", rig.clock());
            assert!(clock > std::mem::replace(earlier, clock));
        }
        pass(7).await;
    }
}

#[tokio::test(start_paused = true)]
async fn it_holds_when_the_round_trip_changes() {
    let rig = Rig::new(arena(""));
    let ana = rig.join("Ana", PERFECT).await;
    for link in [STEADY, PERFECT] {
        ana.link.set(link);
        for _ in 0..1000 {
            pass(10).await;
            let clock = ana.client().clock();
            assert!((clock - rig.clock()).abs() < 1.0, "{clock} at {}", rig.clock());
        }
        // The host reads its socket once a tick.
        assert!((link.rtt..link.rtt + TICK).contains(&ana.client().round_trip()));
    }
}
