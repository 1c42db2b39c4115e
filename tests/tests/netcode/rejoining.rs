//! Drops, takeovers and endings.

use tidehost_client::{ConnectionError, Status};
use tidehost_protocol::{CloseReason, EpochCause, Event, LandId};
use tidehost_tests::{BAD, EAST, Player, Rig, SPAWN, STEADY, arena, pass};
use tidehost_tools::link::Link;

const CUT: Link = Link { loss: 1.0, ..STEADY };

async fn reaches(player: &Player, status: Status) {
    player.until(|connection| (connection.status() == status).then_some(())).await;
}

#[tokio::test(start_paused = true)]
async fn the_library_rejoins_by_itself_as_the_same_player() {
    let rig = Rig::new(arena("lands.home.gates = [{ to = 'arena', area = [16, 14, 18, 16] }]"));
    let ana = rig.join("Ana", BAD).await;
    let id = ana.id();
    ana.client().walk_to(SPAWN + EAST * 2.0);
    ana.next(|event| matches!(event, Event::Placed { .. })).await;
    ana.client().walk_to(SPAWN - EAST * 3.0);
    rig.with_world(move |world| world.stage().set_player_hp(id, 55)).await;
    pass(1500).await;

    ana.link.set(CUT);
    reaches(&ana, Status::Rejoining).await;
    pass(15_000).await;
    assert_eq!(rig.view().players, []);
    ana.link.set(BAD);
    reaches(&ana, Status::Playing).await;

    let me = ana.client().me();
    assert_eq!((ana.id(), me.land, me.pos, me.hp), (id, LandId(1), SPAWN - EAST * 3.0, 55));
    ana.next(
        |e| matches!(e, Event::Placed { placement, .. } if placement.cause == EpochCause::Joined),
    )
    .await;
    ana.client().walk_to(SPAWN);
    pass(1500).await;
    assert_eq!(rig.view().players[0].pos.to_vec2(), SPAWN);
}

#[tokio::test(start_paused = true)]
async fn a_silence_short_of_the_timeout_keeps_the_body_and_the_connection() {
    let rig = Rig::new(arena(""));
    let ana = rig.join("Ana", STEADY).await;
    ana.link.set(CUT);
    pass(5000).await;
    ana.link.set(STEADY);
    ana.client().walk_to(SPAWN + EAST);
    pass(10_000).await;
    assert_eq!((ana.status(), ana.unread().count()), (Status::Playing, 0));
    assert_eq!(rig.view().players[0].pos.to_vec2(), SPAWN + EAST);
}

#[tokio::test(start_paused = true)]
async fn it_gives_up_on_a_link_that_stays_dead() {
    let rig = Rig::new(arena(""));
    let ana = rig.join("Ana", STEADY).await;
    ana.link.set(CUT);
    assert_eq!(ana.ended().await, ConnectionError::NoAnswer);
}

#[tokio::test(start_paused = true)]
async fn a_second_connection_takes_over_even_in_a_full_session_and_the_first_stays_out() {
    let rig = Rig::new(arena("session.max_players = 1"));
    let first = rig.join("Ana", STEADY).await;
    first.client().walk_to(SPAWN + EAST * 3.0);
    pass(1000).await;

    let second = rig.dial(&rig.invite(), &first.profile, STEADY).await.unwrap();
    assert_eq!((second.id(), second.client().me().pos), (first.id(), SPAWN + EAST * 3.0));
    assert_eq!(first.ended().await, CloseReason::TakenOver.into());
    pass(15_000).await;
    assert_eq!((second.status(), rig.view().players.len()), (Status::Playing, 1));
}

#[tokio::test(start_paused = true)]
async fn a_swing_made_just_before_leaving_still_lands() {
    let rig = Rig::new(arena(""));
    let dummy = rig.add_enemy("dummy", SPAWN + EAST).await;
    let ana = rig.join("Ana", STEADY).await;
    // The swing's first copies are lost.
    ana.link.set(CUT);
    ana.client().strike(EAST).unwrap();
    tokio::join!(ana.connection.leave(), async {
        pass(30).await;
        ana.link.set(STEADY);
    });
    pass(300).await;
    assert_eq!(rig.view().players, []);
    assert_eq!(rig.with_world(move |world| world.enemy(dummy).unwrap().hp).await, 1000 - 28);
}

#[tokio::test(start_paused = true)]
async fn a_host_that_stops_tells_everyone_even_on_a_bad_link() {
    let rig = Rig::new(arena(""));
    let (ana, bo) = (rig.join("Ana", BAD).await, rig.join("Bo", STEADY).await);
    // Bo misses the close itself, and gets it in answer to later input.
    bo.link.set(CUT);
    tokio::join!(rig.host.stop(), async {
        pass(20).await;
        bo.link.set(STEADY);
    });
    for player in [ana, bo] {
        assert_eq!(player.ended().await, CloseReason::HostStopped.into());
    }
}
