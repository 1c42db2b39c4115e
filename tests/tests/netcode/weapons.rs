//! A trade that swaps a weapon for one with another timing.

use tidehost_protocol::{EpochCause, Event, PlayerState, Vec2};
use tidehost_tests::{EAST, Rig, arena, pass};
use tidehost_tools::link::Link;

const WEAPONS: &str = "player.weapon = 'dagger'
    enemies.dummy.hp = 1_000_000
    weapons.dagger = { damage = 1, stagger = 1, windup_ms = 80, recovery_ms = 20, range = 30, arc_deg = 360 }
    weapons.maul = { damage = 100, stagger = 1, windup_ms = 500, recovery_ms = 500, range = 30, arc_deg = 360 }";

/// It strikes whenever it can. If it `dashes`, it does so out of the end of some windups.
async fn play(rtt_ms: u64, loss: f64, dashes: bool) {
    let rig = Rig::new(arena(WEAPONS));
    rig.add_enemy("dummy", Vec2::new(16.0, 15.0)).await;
    let link =
        Link { rtt: std::time::Duration::from_millis(rtt_ms), loss, ..tidehost_tests::PERFECT };
    let ana = rig.join("Ana", link).await;
    let (mut rng, mut swings) = (fastrand::Rng::with_seed(rtt_ms), 0);
    for weapon in ["maul", "dagger", "maul", "sword", "dagger"].repeat(4) {
        for _ in 0..rng.u32(5..250) {
            {
                let mut client = ana.client();
                let me = client.me();
                let is_late =
                    me.state == PlayerState::Windup && me.span.unwrap().end <= client.tick() + 2;
                if dashes && (is_late || me.state == PlayerState::Idle) && rng.bool() {
                    client.dash(Vec2::new(15.0, 15.0) - me.pos);
                }
                swings += usize::from(client.strike(EAST).is_some());
            }
            pass(10).await;
        }
        rig.host.console().run(format!("give Ana {weapon}").parse().unwrap()).await.unwrap();
    }
    pass(2000).await;

    assert_eq!(ana.client().confirmed_status().actions_lost, 0, "at {rtt_ms} ms");
    let mut hits = Vec::new();
    for timed in rig.events() {
        match timed.event {
            Event::Placed { placement, .. } => assert_eq!(placement.cause, EpochCause::Joined),
            Event::EnemyHit { damage, .. } => hits.push((timed.tick, damage)),
            _ => {}
        }
    }
    assert!(dashes || hits.len() == swings, "at {rtt_ms} ms, {} of {swings} hit", hits.len());
    let mauls = Vec::from_iter(hits.iter().filter(|hit| hit.1 == 100).map(|hit| hit.0));
    assert!(!mauls.is_empty());
    assert!(
        mauls.array_windows().all(|[a, b]| b - a >= 30),
        "a maul hit at a dagger's pace: {mauls:?}"
    );
}

#[tokio::test(start_paused = true)]
async fn no_action_is_lost_and_nobody_is_corrected() {
    for (rtt_ms, loss) in [(20, 0.0), (80, 0.02), (140, 0.05), (220, 0.0), (300, 0.0)] {
        play(rtt_ms, loss, false).await;
        play(rtt_ms, loss, true).await;
    }
}
