//! Play goes on as each counter passes its limit.

use std::collections::BTreeSet;

use tidehost_protocol::{EnemyId, EpochCause, Event, LandId, PlayerId, Tick, Vec2};
use tidehost_tests::{BAD, EAST, Rig, SPAWN, STEADY, arena, pass};

/// Where a frame's tick wraps, where a 32-bit clock would, and 350 years.
const TICK_LIMITS: [Tick; 4] = [1 << 16, 1 << 31, 1 << 32, 1 << 40];

#[tokio::test(start_paused = true)]
async fn ticks_swings_and_epochs() {
    for limit in TICK_LIMITS {
        let rig = Rig::new(arena(""));
        rig.with_world(move |world| {
            let gear = world.rules().starting_gear;
            world.stage().count_from(limit - 300, 0);
            world.stage().add_player(PlayerId(0), LandId::HOME, SPAWN, gear);
            world.stage().set_epoch(PlayerId(0), u32::MAX - 1);
        })
        .await;
        let ana = rig.join("Ana", BAD).await;
        rig.add_enemy("dummy", SPAWN + EAST).await;
        ana.client().unchecked().count_swings_from(u16::MAX - 2);
        assert!(rig.view().tick < limit);

        for (swing, epoch) in [(65533, 0), (65534, 1), (65535, 2), (0, 3), (1, 4)] {
            ana.until(|ana| ana.client().strike(EAST)).await;
            ana.next(|e| matches!(e, Event::EnemyHit { swing_id, .. } if swing_id == swing)).await;
            let view = ana.client().view().clone();
            assert!(*view == rig.view_at(view.tick));

            ana.client().unchecked().claim(Vec2::new(1.0, 1.0));
            let placed = ana.next(|event| matches!(event, Event::Placed { .. })).await.event;
            assert!(matches!(placed, Event::Placed { placement, .. }
                if (placement.epoch, placement.cause) == (epoch, EpochCause::Correction)));
        }
        assert!(rig.view().tick > limit);
        assert_eq!(ana.client().confirmed_status().actions_lost, 0);
    }
}

#[tokio::test(start_paused = true)]
async fn the_count_of_actions_wraps_at_256() {
    let rig = Rig::new(arena(""));
    let ana = rig.join("Ana", BAD).await;
    for _ in 0..300 {
        ana.client().unchecked().revive(PlayerId(9));
        pass(20).await;
    }
    pass(1000).await;
    assert!(ana.client().is_flushed());
    super::raw::assert_plays_on(&rig, &ana).await;
}

#[tokio::test(start_paused = true)]
async fn ids_of_enemies_and_bolts_wrap_and_pass_over_those_in_use() {
    let rig = Rig::new(arena(""));
    pass(20).await;
    let old = rig.add_enemy("dummy", Vec2::new(2.0, 2.0)).await;
    rig.with_world(|world| world.stage().count_from(100, u32::MAX)).await;
    let ana = rig.join("Ana", STEADY).await;
    let mut shooters = Vec::new();
    for way in [EAST, EAST * -1.0, Vec2::new(0.0, 1.0)] {
        shooters.push(rig.add_enemy("shooter", SPAWN + way * 5.0).await);
    }
    assert_eq!((old, &shooters[..]), (EnemyId(0), &[u32::MAX, 1, 2].map(EnemyId)[..]));

    let order = |world: &mut tidehost_tests::LiveWorld| {
        shooters.into_iter().for_each(|id| world.stage().order_attack(id, PlayerId(0)));
    };
    rig.with_world(order).await;
    let mut bolts = BTreeSet::new();
    for _ in 0..300 {
        pass(10).await;
        let view = ana.client().view().clone();
        assert!(*view == rig.view_at(view.tick));
        bolts.extend(view.bolts.iter().map(|bolt| bolt.id.0));
    }
    assert_eq!(bolts, [0, 1, u32::MAX].into());
    assert!(ana.unread().any(|seen| matches!(seen.event, Event::PlayerHit { .. })));
}
