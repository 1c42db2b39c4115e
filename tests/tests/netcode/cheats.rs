//! A client that breaks the rules of movement gains nothing that lasts.

use tidehost_protocol::{EpochCause, Event, Vec2};
use tidehost_sim::timeline;
use tidehost_tests::{EAST, Player, Rig, SPAWN, STEADY, arena, pass};

/// How far east of the spawn the host has the only player, and how often it corrected them.
fn verdict(rig: &Rig, player: &Player) -> (f64, usize) {
    let corrections = player.unread().filter(|confirmed| {
        matches!(confirmed.event, Event::Placed { placement, .. }
            if placement.cause == EpochCause::Correction)
    });
    (rig.view().players[0].pos.to_vec2().x - SPAWN.x, corrections.count())
}

fn jump(player: &Player, offset: Vec2) {
    let mut client = player.client();
    let pos = client.me().pos + offset;
    client.unchecked().claim(pos);
}

#[tokio::test(start_paused = true)]
async fn running_a_fifth_too_fast_loses_the_race() {
    let rig = Rig::new(arena("lands.home.size = [200, 30]"));
    let cheat = rig.join("Cheat", STEADY).await;
    let speed = cheat.client().rulebook().player.speed;
    for ticks in 1..=2000 {
        jump(&cheat, EAST * (1.2 * speed / 100.0));
        pass(10).await;
        let lead =
            rig.view().players[0].pos.to_vec2().x - SPAWN.x - speed * f64::from(ticks) / 100.0;
        assert!(lead <= speed * 0.25 + 0.05, "{lead} u ahead, with only 250 ms to spare");
    }
    pass(500).await;
    let (distance, corrections) = verdict(&rig, &cheat);
    assert!(corrections > 0 && distance < speed * 20.0, "{distance} u, {corrections} corrections");
}

#[tokio::test(start_paused = true)]
async fn a_step_through_a_wall_is_taken_back() {
    let rig = Rig::new(arena("lands.home.walls = [[15.5, 0, 15.6, 30]]"));
    let cheat = rig.join("Cheat", STEADY).await;
    // Near enough to be paid for, were the wall not there.
    jump(&cheat, EAST * 1.1);
    pass(500).await;
    assert_eq!(verdict(&rig, &cheat), (0.0, 1));
    assert_eq!(cheat.client().me().pos, SPAWN);
}

#[tokio::test(start_paused = true)]
async fn an_early_dash_earns_no_distance() {
    let rig = Rig::new(arena(""));
    let cheat = rig.join("Cheat", STEADY).await;
    let one_dash = timeline::dash_distance(&cheat.client().rulebook().player.dash);
    cheat.client().dash(EAST);
    pass(200).await;
    cheat.client().unchecked().dash(EAST);
    jump(&cheat, EAST * one_dash);
    pass(500).await;

    let (distance, corrections) = verdict(&rig, &cheat);
    assert!((distance - one_dash).abs() < 0.05, "{distance} u");
    assert_eq!((corrections, cheat.client().confirmed_status().actions_lost), (1, 1));
}

#[tokio::test(start_paused = true)]
async fn an_early_dash_dodges_nothing() {
    // Dashes into the wall leave the player in the attack's area.
    let rig = Rig::new(arena("lands.home.walls = [[15.4, 0, 16, 30]]"));
    let cheat = rig.join("Cheat", STEADY).await;
    let (rusher, id) = (rig.add_enemy("rusher", SPAWN - EAST).await, cheat.id());
    rig.with_world(move |world| world.stage().order_attack(rusher, id)).await;
    pass(100).await;
    assert!(cheat.client().dash(EAST));
    pass(280).await;
    cheat.client().unchecked().dash(EAST);
    cheat.next(|event| matches!(event, Event::PlayerHit { damage: 12, .. })).await;
    assert_eq!(cheat.client().confirmed_status().actions_lost, 1);
}
