//! Several sessions behind one port.

use tidehost_protocol::Event;
use tidehost_tests::{EAST, Player, Rig, SPAWN, STEADY, arena, pass};

#[tokio::test(start_paused = true)]
async fn each_invite_opens_its_own_world_with_its_own_room() {
    let rig = Rig::with_sessions(arena("session.max_players = 1"), 3);
    rig.add_enemy("dummy", SPAWN + EAST).await;
    // One person can be in all three.
    let (profile, mut players) = (Player::profile("Ana"), Vec::new());
    for invite in rig.host.invites() {
        players.push(rig.dial(invite, &profile, STEADY).await.unwrap());
    }
    pass(1000).await;
    for (steps, player) in (0..).zip(&players) {
        player.client().strike(EAST).unwrap();
        player.client().walk_to(SPAWN - EAST * f64::from(steps));
    }
    pass(1000).await;

    for (steps, player) in (0..).zip(&players) {
        let view = player.client().view().clone();
        let places: Vec<_> = view.players.iter().map(|body| body.pos.to_vec2()).collect();
        assert_eq!(places, [SPAWN - EAST * f64::from(steps)]);
        let hits = player.unread().filter(|seen| matches!(seen.event, Event::EnemyHit { .. }));
        let has_dummy = usize::from(steps == 0);
        assert_eq!((view.enemies.len(), hits.count()), (has_dummy, has_dummy));
    }
}

#[tokio::test(start_paused = true)]
#[should_panic = "already holds"]
async fn borrowing_a_client_twice_says_so_and_does_not_hang() {
    let rig = Rig::new(arena(""));
    let ana = rig.join("Ana", STEADY).await;
    let _both = (ana.client(), ana.client());
}
