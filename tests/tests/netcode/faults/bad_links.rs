//! A path that narrows, delivers out of order, or loses a close.

use tidehost_protocol::{CloseReason, EnemyPhase, Event, KindId, LandId, Message, Vec2};
use tidehost_tests::{EAST, Player, Rig, SPAWN, STEADY, arena, ms, pass};
use tidehost_tools::link::Link;

use super::raw::{Raw, assert_plays_on};

#[tokio::test(start_paused = true)]
async fn every_entity_keeps_updating_once_the_path_drops_packets_over_1200_bytes() {
    let rig = Rig::new(arena("lands.home.size = [128, 128]"));
    let ana = rig.join("Ana", STEADY).await;
    ana.link.set(Link { mtu: Some(1200), ..STEADY });
    let before = ana.traffic().down_bytes;
    // They all come in one frame, which takes several packets.
    rig.with_world(|world| {
        let rusher = world.rules().rulebook().kinds.iter().position(|kind| kind.name == "rusher");
        for number in 0..2000 {
            let pos = Vec2::new(f64::from(20 + number % 40 * 2), f64::from(2 + number / 40 * 2));
            let id = world.stage().add_enemy(KindId(rusher.unwrap() as _), LandId::HOME, pos);
            world.stage().order_walk(id, pos + Vec2::new(20.0, 15.0));
        }
    })
    .await;
    pass(200).await;
    assert!(ana.traffic().down_bytes - before > 5 * 1200);

    let mut last = ana.client().view().clone();
    for _ in 0..10 {
        pass(100).await;
        let view = ana.client().view().clone();
        assert!(*view == rig.view_at(view.tick));
        let moved = view.enemies.iter().zip(&last.enemies).filter(|(now, was)| now.pos != was.pos);
        assert_eq!(moved.count(), 2000);
        last = view;
    }
}

#[tokio::test(start_paused = true)]
async fn an_enemy_stays_dead_when_frames_from_its_life_arrive() {
    let rig = Rig::new(arena("enemies.dummy.hp = 1"));
    let (ana, bo) = (rig.join("Ana", STEADY).await, rig.join("Bo", STEADY).await);
    // Frames that show the enemy alive are overtaken, some by its death and some by its removal.
    bo.link.set(Link { rtt: ms(2400), jitter: ms(800), ..STEADY });
    let dummy = rig.add_enemy("dummy", SPAWN + EAST).await;
    pass(500).await;
    bo.link.set(STEADY);
    ana.client().strike(EAST);
    bo.next(|event| event == Event::EnemyDied { enemy: dummy }).await;

    for _ in 0..2500 {
        assert!(bo.client().enemies().all(|enemy| enemy.status.phase == EnemyPhase::Dead));
        pass(1).await;
    }
    assert_eq!(bo.unread().count(), 0);
}

#[tokio::test(start_paused = true)]
async fn a_kick_during_the_join_shows_as_a_kick_however_much_is_lost() {
    for (loss, for_ms) in [(0.25, 30_000), (0.5, 1000), (1.0, 300), (1.0, 3000), (1.0, 9000)] {
        let rig = Rig::new(arena(""));
        let (link, invite) = (rig.link(STEADY), rig.invite());
        let network = std::sync::Arc::new(link.clone());
        let joining = tokio::spawn(async move {
            tidehost_client::Connection::open_on(network, &invite, Player::profile("Cy")).await
        });
        // The hello is on its way, and the welcome has not left.
        pass(180).await;
        link.set(Link { loss, ..STEADY });
        while rig.host.console().run("kick Cy".parse().unwrap()).await.is_err() {
            assert!(rig.view().tick < 100, "the hello never came");
        }
        pass(for_ms).await;
        link.set(STEADY);

        let ending = match joining.await.unwrap() {
            Ok(connection) => {
                Player { connection, link, profile: Player::profile("Cy") }.ended().await
            }
            Err(error) => error,
        };
        assert_eq!(ending, CloseReason::Kicked.into(), "{loss} lost for {for_ms} ms");
    }
}

#[tokio::test(start_paused = true)]
async fn the_late_hello_of_an_earlier_connection_takes_nobody_over() {
    let rig = Rig::new(arena(""));
    let mut earlier = Raw::connect(&rig).await.unwrap();
    let ana = rig.join("Ana", STEADY).await;
    earlier.write(&ana.profile.hello(&rig.invite()).encode_prefixed()).await;
    assert_eq!(earlier.welcome().await.err(), Some(CloseReason::TakenOver.into()));
    assert_plays_on(&rig, &ana).await;
}
