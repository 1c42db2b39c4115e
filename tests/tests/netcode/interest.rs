//! A client is sent what is around it, and pays for nothing else.

use tidehost_protocol::frame::FrameReceiver;
use tidehost_protocol::{EnemyId, Event, Hello, InputPacket, KindId, LandId, Message, Pose, Vec2};
use tidehost_tests::{EAST, PERFECT, Player, Rig, SPAWN, STEADY, arena, ms, pass};
use tidehost_tools::link::Link;

use crate::faults::raw::Raw;

const ARENA: LandId = LandId(1);
const FAR: Vec2 = Vec2::new(900.0, 900.0);

/// Two hundred enemies that set out from around `pos` on a long walk.
async fn add_crowd(rig: &Rig, land: LandId, pos: Vec2) {
    rig.with_world(move |world| {
        let rusher = world.rules().rulebook().kinds.iter().position(|kind| kind.name == "rusher");
        for number in 0..200 {
            let way = Vec2::from_radians(number.into());
            let id = world.stage().add_enemy(KindId(rusher.unwrap() as _), land, pos + way * 12.0);
            world.stage().order_walk(id, pos - way * 12.0);
        }
    })
    .await;
}

#[tokio::test(start_paused = true)]
async fn a_crowd_on_another_land_or_far_away_costs_nothing() {
    let rig = Rig::new(arena("lands.home.size = [1024, 1024]"));
    let ana = rig.join("Ana", STEADY).await;
    pass(2000).await;
    let mut costs = Vec::new();
    for crowd in
        [None, Some((ARENA, SPAWN)), Some((LandId::HOME, FAR)), Some((LandId::HOME, SPAWN))]
    {
        let before = ana.traffic().down_bytes;
        if let Some((land, pos)) = crowd {
            add_crowd(&rig, land, pos).await;
        }
        pass(1500).await;
        costs.push((ana.traffic().down_bytes - before) as f64);
    }
    assert!(costs[1].max(costs[2]) < 1.05 * costs[0] && costs[3] > 2.0 * costs[0], "{costs:?}");
    assert_eq!(ana.client().view().enemies.len(), 200);
}

#[tokio::test(start_paused = true)]
async fn a_player_who_crosses_a_large_land_has_each_enemy_long_before_it_is_in_view() {
    let rig = Rig::new(arena("lands.home.size = [1024, 40]\nplayer.speed = 20"));
    let mut posts = Vec::new();
    for x in (20..400).step_by(20) {
        let pos = Vec2::new(x.into(), 30.0);
        posts.push((rig.add_enemy("dummy", pos).await, pos, Vec::new()));
    }
    let ana = rig.join("Ana", Link { rtt: ms(300), ..PERFECT }).await;
    ana.client().walk(EAST);
    for _ in 0..500 {
        pass(30).await;
        let view = ana.client().view().clone();
        let me = ana.client().me().pos;
        for (id, pos, seen) in &mut posts {
            seen.push(view.enemy(*id).is_some());
            assert!(view.enemy(*id).is_some() || pos.distance(me) > 55.0, "{pos:?} from {me:?}");
        }
    }
    posts.iter_mut().for_each(|(.., seen)| seen.dedup());
    assert!(posts.iter().all(|(.., seen)| seen.len() <= 3));
    assert_eq!(posts[8].2, [false, true, false]);
}

#[tokio::test(start_paused = true)]
async fn an_ally_is_known_at_any_distance_but_its_blows_are_not() {
    let rig = Rig::new(arena("lands.home.size = [1024, 40]\nplayer.speed = 20"));
    let (ana, bo) = (rig.join("Ana", STEADY).await, rig.join("Bo", STEADY).await);
    let goal = SPAWN + EAST * 200.0;
    bo.client().walk_to(goal);
    pass(11_000).await;
    rig.add_enemy("dummy", goal + EAST).await;
    ana.unread().for_each(drop);
    bo.client().strike(EAST).unwrap();
    bo.next(|event| matches!(event, Event::EnemyHit { .. })).await;
    pass(500).await;
    let seen = ana.client().allies().next().unwrap().pos;
    assert_eq!((seen, ana.unread().count()), (goal, 0));
}

#[tokio::test(start_paused = true)]
async fn a_watcher_is_sent_what_it_looks_at() {
    let rig = Rig::new(arena("lands.home.size = [1024, 1024]"));
    let near = rig.add_enemy("dummy", SPAWN + EAST).await;
    let far = rig.add_enemy("dummy", FAR).await;
    let abroad = rig.with_world(|world| world.stage().add_enemy(KindId(0), ARENA, SPAWN)).await;
    let mut raw = Raw::connect(&rig).await.unwrap();
    let hello = Hello { watch: true, ..Player::profile("Wim").hello(&rig.invite()) };
    raw.write(&hello.encode_prefixed()).await;
    let mut frames = FrameReceiver::new(raw.welcome().await.unwrap().view);

    let looks: [(u32, Vec2, EnemyId); 4] =
        [(u32::MAX, FAR, near), (0, FAR, far), (1, FAR, abroad), (2, SPAWN, abroad)];
    for (epoch, pos, expected) in looks {
        for _ in 0..15 {
            let pose = Pose { epoch, pos: pos.into(), ..Pose::default() };
            raw.send(&InputPacket { pose, ..frames.acknowledgement() });
            frames.receive(&raw.connection.read_datagram().await.unwrap()).unwrap();
            while frames.poll().unwrap().is_some() {}
        }
        assert_eq!(Vec::from_iter(frames.view().enemies.iter().map(|e| e.id)), [expected]);
    }
}

#[tokio::test(start_paused = true)]
async fn the_first_view_waits_for_no_map_but_that_of_its_own_land() {
    let mut rng = fastrand::Rng::with_seed(1);
    let walls = Vec::from_iter((0..20_000).map(|_| {
        let [x, y] = [(); 2].map(|()| rng.u32(30..590));
        [x, y, x + 1, y + 1]
    }));
    let lands =
        format!("lands.arena = {{ size = [600, 600], spawn = [15, 15], walls = {walls:?} }}");
    let rules = arena(&format!("lands.home.walls = [[1, 1, 2, 2]]\n{lands}"));
    let (rulebook, rig) = (rules.rulebook(), Rig::new(rules));
    let link = Link { bytes_per_s: Some(30_000), ..STEADY };
    let ana = rig.dial(&rig.invite(), &Player::profile("Ana"), link).await.unwrap();
    assert!(rig.clock() < 60.0, "{} ticks", rig.clock());
    assert_eq!(ana.client().rulebook().lands[0], rulebook.lands[0]);

    ana.until(|ana| (**ana.client().rulebook() == rulebook).then_some(())).await;
    assert!(rig.clock() < 400.0, "{} ticks", rig.clock());
}
