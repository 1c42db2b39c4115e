//! What a player feels at a round trip of 140 ms.

use tidehost_client::bot::Tally;
use tidehost_protocol::{Event, PlayerState, Tick};
use tidehost_tests::{BAD, EAST, Player, Rig, SPAWN, STEADY, arena, ms, pass};
use tidehost_tools::link::Link;
use tokio::time::Instant;

#[tokio::test(start_paused = true)]
async fn ac22_a_move_and_a_dash_show_in_the_frame_of_the_input() {
    let rig = Rig::new(arena(""));
    let ana = rig.join("Ana", STEADY).await;
    ana.client().walk(EAST);
    pass(16).await;
    let walked = ana.client().me().pos.x - SPAWN.x;
    assert!(walked >= 6.0 * 0.016 - 1e-9, "{walked} u in one frame");

    assert!(ana.client().dash(EAST));
    assert_eq!(ana.client().me().state, PlayerState::Dashing);
    pass(16).await;
    assert!(ana.client().me().pos.x - SPAWN.x - walked >= 22.0 * 0.016 - 1e-9);

    let on_host = rig.view().players[0];
    assert_eq!((on_host.pos.to_vec2(), on_host.status.state), (SPAWN, PlayerState::Idle));
}

#[tokio::test(start_paused = true)]
async fn ac24_a_swing_shows_in_the_frame_of_the_input_and_its_damage_waits_for_the_host() {
    let rig = Rig::new(arena(""));
    rig.add_enemy("dummy", SPAWN + EAST).await;
    let ana = rig.join("Ana", STEADY).await;
    ana.client().strike(EAST).unwrap();
    assert_eq!(ana.client().me().state, PlayerState::Windup);
    assert_eq!(rig.view().players[0].status.state, PlayerState::Idle);

    pass(210).await;
    assert_eq!((ana.unread().count(), ana.client().me().state), (0, PlayerState::Recovery));
    ana.next(|event| matches!(event, Event::EnemyHit { damage: 28, .. })).await;
}

#[tokio::test(start_paused = true)]
async fn ac23_the_confirmation_arrives_before_the_recovery_ends() {
    let rig = Rig::new(arena(""));
    rig.add_enemy("dummy", SPAWN + EAST).await;
    let ana = rig.join("Ana", STEADY).await;
    // At each moment within a tick and a frame.
    for wait in 200..230 {
        let swing = ana.client().strike(EAST).unwrap();
        let hit = ana.next(|event| matches!(event, Event::EnemyHit { .. })).await;
        assert_eq!(ana.client().me().state, PlayerState::Recovery);
        assert_eq!(hit.tick, swing.resolves, "the delay is spent inside the swing");
        assert!(rig.clock() - hit.tick as f64 <= 7.5);
        pass(wait).await;
    }
}

/// Has a new rusher attack `player`, and returns the telegraph's first tick as it arrives.
async fn warn(rig: &Rig, player: &Player) -> Tick {
    let (target, pos) = (player.id(), player.client().me().pos);
    let rusher = rig.add_enemy("rusher", pos - EAST).await;
    rig.with_world(move |world| world.stage().order_attack(rusher, target)).await;
    player.next(|event| matches!(event, Event::Telegraph { .. })).await.tick
}

#[tokio::test(start_paused = true)]
async fn ac25_a_telegraph_arrives_with_330_ms_left() {
    let rig = Rig::new(arena(""));
    let ana = rig.join("Ana", STEADY).await;
    // On each tick between two frames.
    for wait in [1000, 1010, 1020] {
        let start = warn(&rig, &ana).await;
        let left_ms = 400.0 - (rig.clock() - start as f64) * 10.0;
        assert!((320.0..=330.1).contains(&left_ms), "{left_ms} ms");
        pass(wait).await;
    }
}

/// A dash made 100 ms before a blow, while the link holds packets for `spike_ms`.
async fn dodge(link: Link, spike_ms: u64) -> Tally {
    let rig = Rig::new(arena(""));
    let ana = rig.join("Ana", link).await;
    let resolves = warn(&rig, &ana).await + 50;
    ana.until(|ana| (ana.client().tick() + 10 >= resolves).then_some(())).await;
    ana.link.hold_upstream(Instant::now() + ms(spike_ms));
    assert!(ana.client().dash(EAST));
    pass(1000).await;

    let mut tally = Tally::default();
    ana.unread().for_each(|confirmed| tally.count(&ana.client(), confirmed));
    tally
}

#[tokio::test(start_paused = true)]
async fn ac24b_a_late_dash_hit_is_reported_under_a_spike_and_not_on_a_steady_link() {
    let (steady, spiked) = (dodge(STEADY, 0).await, dodge(BAD, 200).await);
    assert_eq!((steady.hits_taken, steady.late_dash_hits, steady.corrections), (0, 0, 0));
    assert_eq!((spiked.hits_taken, spiked.late_dash_hits, spiked.corrections), (1, 1, 0));
}
