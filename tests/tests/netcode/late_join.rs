//! A first view is the true present.

use tidehost_protocol::{EnemyPhase, Event, Span, TimedEvent};
use tidehost_tests::{EAST, Player, Rig, SPAWN, STEADY, arena, pass};

#[tokio::test(start_paused = true)]
async fn a_joiner_sees_a_telegraph_with_its_true_start_end_and_area() {
    let rig = Rig::new(arena(""));
    let ana = rig.join("Ana", STEADY).await;
    let (bulwark, target) = (rig.add_enemy("bulwark", SPAWN + EAST).await, ana.id());
    rig.with_world(move |world| world.stage().order_attack(bulwark, target)).await;
    pass(200).await;

    let bo = rig.dial(&rig.invite(), &Player::profile("Bo"), STEADY).await.unwrap();
    let Some(TimedEvent { tick, event: Event::Telegraph { area, warning_ticks, .. } }) =
        rig.events().into_iter().find(|timed| matches!(timed.event, Event::Telegraph { .. }))
    else {
        panic!("the attack never began")
    };
    let first_view = bo.client().view().clone();
    let seen = bo.client().enemies().next().unwrap();
    assert!(tick + 30 < first_view.tick && first_view.tick < tick + warning_ticks);
    assert_eq!(*first_view, rig.view_at(first_view.tick));
    assert_eq!(seen.status.phase, EnemyPhase::Telegraph);
    assert_eq!(seen.status.span, Some(Span::new(tick, warning_ticks)));
    assert_eq!(seen.status.area, Some(area));

    // Both stand in the area, but nothing hits on arrival.
    ana.next(|event| matches!(event, Event::PlayerHit { .. })).await;
    assert_eq!((ana.client().me().hp, bo.client().me().hp), (100 - 26, 100));
    assert_eq!(ana.client().name(bo.id()), Some(&bo.profile.name));
    assert_eq!(bo.client().name(target), Some(&ana.profile.name));
}
