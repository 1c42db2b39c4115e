//! Orders by name, as clients meet them.

use serde_json::json;
use tidehost_config::limits::MAX_SPAWNED_ENEMIES;
use tidehost_host::admin::Reason;
use tidehost_protocol::{EnemyId, EnemyPhase, EpochCause, Event, ObjectId, PlayerId, Value, Vec2};
use tidehost_sim::EnemyFacts;
use tidehost_tests::{BAD, EAST, PERFECT, Player, Rig, SPAWN, STEADY, arena, ms, pass};
use tidehost_tools::link::Link;

use crate::keeper::{Keeper, mine};

const KINDS: &str = "
    enemies.imp = { hp = 40, speed = 4, sight = 12, attack = { damage = 5, telegraph_ms = 800 } }
    enemies.ogre = { hp = 400, radius = 0.9, attack = { damage = 30 } }
    lands.arena.walls = [[20, 0, 21, 10]]
";

async fn in_arena(link: Link) -> (Rig, Player) {
    let rig = Rig::new(arena(KINDS));
    let ana = rig.join("Ana", link).await;
    rig.line("order place player=Ana land=arena pos=[15,15]").await;
    ana.next(
        |e| matches!(e, Event::Placed { placement, .. } if placement.cause == EpochCause::Moved),
    )
    .await;
    pass(1000).await;
    (rig, ana)
}

async fn spawn(rig: &Rig, kind: &str, x: f64) -> EnemyId {
    let reply = rig.line(&format!("order spawn kind={kind} land=arena pos=[{x},15]")).await;
    EnemyId(reply["enemy"].as_u64().unwrap() as u32)
}

async fn facts(rig: &Rig, id: EnemyId) -> EnemyFacts {
    rig.with_world(move |world| world.enemy(id).unwrap()).await
}

fn hits(rig: &Rig) -> Vec<(PlayerId, u32)> {
    let hit = |event| match event {
        Event::PlayerHit { player, damage, .. } => Some((player, damage)),
        _ => None,
    };
    rig.events().into_iter().filter_map(|timed| hit(timed.event)).collect()
}

#[tokio::test(start_paused = true)]
async fn the_shortest_hazard_can_be_dodged_from_any_distance() {
    for rtt in [20, 80, 140, 220, 300] {
        let (rig, ana) = in_arena(Link { rtt: ms(rtt), ..PERFECT }).await;
        let hazard = "order hazard land=arena pos=[15,15] radius=2 telegraph_ms=400 damage=30";
        rig.line(hazard).await;
        let seen = ana.until(|ana| ana.client().hazards().next()).await;
        let left_ms = 10.0 * (seen.span.end as f64 - rig.clock());
        assert!(left_ms >= 400.0 - rtt as f64 / 2.0 - 15.0, "{left_ms} ms at {rtt}");
        pass(1000).await;
        assert_eq!(hits(&rig), [(ana.id(), 30)]);
        assert_eq!(ana.client().hazards().count(), 0);

        rig.line(hazard).await;
        ana.until(|ana| ana.client().hazards().next()).await;
        assert!(ana.client().dash(EAST));
        pass(1000).await;
        assert_eq!(hits(&rig).len(), 1, "at {rtt}");
    }
}

#[tokio::test(start_paused = true)]
async fn whoever_arrives_under_a_hazard_sees_it_and_is_spared() {
    let (rig, ana) = in_arena(STEADY).await;
    rig.line("order hazard land=arena pos=[12,15] radius=1 length=6 telegraph_ms=4000 damage=9")
        .await;
    let bo = rig.join("Bo", BAD).await;
    rig.line("order place player=Bo land=arena pos=[16,15]").await;
    let seen = bo.until(|bo| bo.client().hazards().next()).await;
    assert_eq!(Some(seen), ana.client().hazards().next());
    pass(4000).await;
    assert_eq!(hits(&rig), [(ana.id(), 9)]);

    rig.line("order heal player=Ana hp=500").await;
    ana.until(|ana| (ana.client().me().hp == 100).then_some(())).await;
}

#[tokio::test(start_paused = true)]
async fn a_change_of_kind_lets_the_attack_finish_and_keeps_the_place_and_the_share_of_hp() {
    let (rig, ana) = in_arena(STEADY).await;
    let imp = spawn(&rig, "imp", 16.2).await;
    ana.next(|event| matches!(event, Event::Telegraph { .. })).await;
    ana.client().strike(EAST);
    pass(400).await;
    let before = facts(&rig, imp).await;
    assert!(before.hp < 40 && before.status.phase == EnemyPhase::Telegraph);

    rig.line(&format!("order transform enemy={} kind=ogre", imp.0)).await;
    assert_eq!(facts(&rig, imp).await.status, before.status);
    ana.next(|event| matches!(event, Event::PlayerHit { .. })).await;
    let after = facts(&rig, imp).await;
    assert_eq!(ana.client().rulebook().kinds[after.status.kind.index()].name, "ogre");
    assert_eq!((hits(&rig), after.hp), (vec![(ana.id(), 5)], before.hp * 10));
}

#[tokio::test(start_paused = true)]
async fn a_slow_takes_its_share_of_the_speed_and_then_ends() {
    for (factor, units_a_second) in [(0.0, 0.0), (0.25, 1.0), (1.0, 4.0)] {
        let (rig, _ana) = in_arena(PERFECT).await;
        let imp = spawn(&rig, "imp", 26.0).await;
        pass(500).await;
        let walked = async || {
            let from = facts(&rig, imp).await.pos;
            pass(490).await;
            2.0 * facts(&rig, imp).await.pos.distance(from)
        };
        rig.line(&format!("order slow enemy={} factor={factor} ms=600", imp.0)).await;
        assert!((walked().await - units_a_second).abs() < 0.2, "at {factor}");
        pass(200).await;
        assert!((walked().await - 4.0).abs() < 0.2, "after {factor}");
    }
}

#[tokio::test(start_paused = true)]
async fn spawns_make_room_for_each_other_up_to_the_limit() {
    let rig = Rig::new(arena("enemies.mite = { hp = 1, radius = 0.2 }"));
    for nth in 0..MAX_SPAWNED_ENEMIES {
        spawn(&rig, "mite", [4.0, 15.0, 26.0, 9.0][nth % 4]).await;
    }
    let refusal = rig.try_line("order spawn kind=mite land=arena pos=[2,2]").await.unwrap_err();
    assert_eq!(refusal.message, "spawn: orders can have 512 enemies in a session at once");
    pass(20).await;
    let places = Vec::from_iter(rig.view().enemies.iter().map(|body| body.pos.to_vec2()));
    for (nth, place) in places.iter().enumerate() {
        assert!(places[..nth].iter().all(|other| other.distance(*place) > 0.36));
    }
    rig.line("order remove enemy=7").await;
    pass(20).await;
    assert_eq!(rig.view().enemies.len(), MAX_SPAWNED_ENEMIES - 1);
    rig.line("order spawn kind=mite land=arena pos=[2,2]").await;
}

#[tokio::test(start_paused = true)]
async fn a_trade_is_whole_or_does_not_happen() {
    let rig = Rig::new(mine());
    let _ana = rig.join("Ana", PERFECT).await;
    rig.line("order trade player=0 grant={iron=3,reed=1}").await;
    let short = "order trade player=0 spend={iron=3,reed=2} give=reinforced";
    assert_eq!(rig.refusal(short).await, Reason::NotEnough);
    let owned = rig.line("materials Ana").await;
    assert_eq!(
        (&owned["materials"], &owned["armor"]),
        (&json!({"iron": 3, "reed": 1}), &json!("cloth"))
    );

    rig.line("order trade player=0 spend={iron=3} give=reinforced").await;
    let owned = rig.line("materials Ana").await;
    assert_eq!((&owned["materials"], &owned["armor"]), (&json!({"reed": 1}), &json!("reinforced")));
}

#[tokio::test(start_paused = true)]
async fn messages_reach_one_or_all_in_order_and_a_flood_is_refused() {
    let rig = Rig::new(arena(""));
    let (ana, bo) = (rig.join("Ana", BAD).await, rig.join("Bo", BAD).await);
    rig.line("order send player=Bo name=tell value='Only you'").await;
    let mut sent = 0;
    while rig.try_line(&format!("order send name=wave value={sent}")).await.is_ok() {
        sent += 1;
    }
    assert!((40..60).contains(&sent), "{sent}");
    pass(3000).await;
    let values = |player: &Player| {
        Vec::from_iter(std::iter::from_fn(|| player.client().poll_message()?.value))
    };
    let waves = (0..sent).map(|nth| Value::Number(nth.into()));
    assert_eq!(values(&ana), Vec::from_iter(waves.clone()));
    assert_eq!(
        values(&bo),
        Vec::from_iter([Value::Text("Only you".into())].into_iter().chain(waves))
    );
}

#[tokio::test(start_paused = true)]
async fn an_object_is_used_from_near_and_in_sight_and_goes_with_its_land() {
    let tide = "lands.arena.tide = { window_ms = 60_000, period_ms = 90_000 }";
    let rig = Rig::new(arena(&format!("{tide}\nlands.arena.walls = [[14, 14, 14.2, 16]]")));
    let ana = rig.join("Ana", BAD).await;
    rig.line("order place player=Ana land=arena pos=[15,15]").await;
    for x in [13.5, 16.9, 20.0] {
        rig.line(&format!("order add_object kind=lever land=arena pos=[{x},15] usable=true")).await;
    }
    rig.line("order add_object kind=coin land=arena pos=[15,18]").await;
    pass(2000).await;
    assert_eq!(ana.client().nearest_usable(), Some(ObjectId(1)));
    for id in 0..5 {
        ana.client().interact(ObjectId(id));
        pass(500).await;
    }
    ana.client().walk_to(SPAWN + Vec2::new(0.0, 3.0));
    pass(3000).await;
    let (player, [lever, coin]) = (ana.id(), [1, 3].map(ObjectId));
    use tidehost_sim::Trigger::{Interacted, Touched};
    assert_eq!(
        rig.triggers(),
        [Interacted { player, object: lever }, Touched { player, object: coin }]
    );

    rig.line("order close land=arena").await;
    ana.until(|ana| ana.client().fixtures().objects.is_empty().then_some(())).await;
}

#[tokio::test(start_paused = true)]
async fn what_would_break_a_locked_rule_is_refused_in_words() {
    let (rig, _ana) = in_arena(PERFECT).await;
    let dummy = rig.line("order spawn kind=dummy land=home pos=[3,3]").await["enemy"].clone();
    rig.line("order place player=0 land=arena pos=[3,3]").await;
    let hazard = "hazard land=arena pos=[3,3] damage=1";
    use Reason::{Conflict, Invalid};
    for (order, reason, words) in [
        ("place player=0 land=arena pos=[4,4]", Conflict, "once a second"),
        ("place player=0 land=arena pos=[20.5,4]", Conflict, "cannot stand at (20.5, 4)"),
        ("place player=9 land=arena pos=[4,4]", Conflict, "there is none with the id 9"),
        (&format!("{hazard} radius=1 telegraph_ms=399"), Invalid, "at least 400 ms"),
        (&format!("{hazard} radius=9 length=9"), Invalid, "session.view_radius"),
        ("hazard land=home pos=[3,3] radius=1 damage=1", Invalid, "at home"),
        ("spawn kind=imp land=home pos=[3,3]", Invalid, "no enemy that attacks"),
        (&format!("transform enemy={dummy} kind=imp"), Invalid, "no enemy that attacks"),
        ("spawn kind=imp land=arena pos=[31,4]", Conflict, "off the land"),
        ("spawn kind=impp land=arena pos=[3,3]", Invalid, "did you mean \"imp\""),
        ("spawn kind=imp land=arena pos=[3,3] hp=2", Invalid, "spawn: hp: unknown key"),
        ("heal player=0 hp=-5", Invalid, "a whole number from 0"),
        (&format!("slow enemy={dummy} factor=2 ms=5"), Invalid, "from 0 to 1"),
        (&format!("set enemy={dummy} key=a value=1 saved=true"), Invalid, "can be saved"),
        (&format!("set key=a value={}", "x".repeat(257)), Invalid, "at most 256 bytes"),
        ("close land=home", Invalid, "has no tide"),
    ] {
        let refusal = rig.try_line(&format!("order {order}")).await.expect_err(order);
        assert!(
            refusal.reason == reason && refusal.message.contains(words),
            "{order}: {refusal:?}"
        );
    }
}

#[tokio::test(start_paused = true)]
async fn a_tide_cannot_be_turned_without_end() {
    let rig = Rig::new(arena("lands.arena.tide = { window_ms = 60_000, period_ms = 90_000 }"));
    let orders = ["order close land=arena", "order dock land=arena"].into_iter().cycle();
    let mut refusals = Vec::new();
    for order in orders.take(200) {
        refusals.extend(rig.try_line(order).await.err().map(|refusal| refusal.message));
    }
    assert_eq!(refusals[0], "a session takes 4 orders a second that dock or close a land");
}
