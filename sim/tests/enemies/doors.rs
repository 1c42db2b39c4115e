//! Doors as enemies, bolts, blades and the movement check meet them.

use fastrand::Rng;
use tidehost_config::order::{self, Rejection};
use tidehost_protocol::{DoorId, EpochCause, Event, PlayerId, Pose, Tick, Vec2};
use tidehost_sim::Input;

use crate::arena::ARENA;
use crate::oracle::route_length;
use crate::scene::Scene;

/// A wall across the arena at x = 26 to 27, with a door at y = 14 to 16 and another at 30 to 32.
const WALL: &str = "lands.arena.walls = [[26, 0, 27, 14], [26, 16, 27, 30], [26, 32, 27, 40]]
    lands.arena.doors = [
        { name = 'near', area = [26, 14, 27, 16], open = true },
        { name = 'far', area = [26, 30, 27, 32], open = true },
    ]
    enemies.rusher.pursuit_ms = 60_000\n";

#[test]
fn an_enemy_takes_the_shortest_way_that_is_open_and_waits_if_none_is() {
    let mut scene = Scene::new(WALL);
    let (player, rusher) = (scene.player(22.0, 15.0), scene.enemy("rusher", 31.0, 15.0));
    scene.run(20);
    scene.order("order = 'shut_door'\ndoor = 'near'");
    scene.order("order = 'shut_door'\ndoor = 'far'");
    // This is long enough to be stranded, and to retire.
    scene.put(player, 10.0, 15.0);
    assert!(scene.watch(1500, |scene| scene.pos(rusher).x).iter().all(|&x| x > 27.39));

    scene.order("order = 'open_door'\ndoor = 'far'");
    assert!(scene.watch(2000, |scene| scene.pos(rusher).y).iter().any(|&y| y > 30.0));
    assert!(!scene.hits(player).is_empty());
}

#[test]
fn any_doors_leave_an_enemy_the_route_that_an_oracle_finds() {
    let mut found = 0;
    for seed in 0..24 {
        let rng = &mut Rng::with_seed(seed);
        let mut rect = |long: u32| {
            let (x, y, length) = (rng.u32(18..32), rng.u32(..30), rng.u32(2..long));
            if rng.bool() { [x, y, x + 1, y + length] } else { [x, y, x + length, y + 1] }
        };
        let walls = [(); 6].map(|()| rect(10));
        let doors =
            (0..10).map(|n| format!("{{ name = 'd{n}', area = {:?}, open = true }}", rect(10)));
        let mut scene = Scene::new(&format!(
            "lands.arena.walls = {walls:?}\nlands.arena.doors = [{}]
             enemies.rusher = {{ pursuit_ms = 60_000, sight = 60 }}",
            Vec::from_iter(doors).join(",")
        ));
        let (player, rusher) = (scene.player(43.0, 15.0), scene.enemy("rusher", 45.0, 15.0));
        scene.run(12);
        scene.put(player, 10.0, 15.0);
        for door in (0..10).filter(|_| rng.u8(..4) > 0) {
            scene.order(&format!("order = 'shut_door'\ndoor = 'd{door}'"));
        }
        let rules = scene.world.rules().clone();
        let (kind, terrain) = (rules.kind(scene.kind("rusher")), &rules.land(ARENA).terrain);
        let length = route_length(terrain, kind, scene.pos(rusher), Vec2::new(10.0, 15.0));
        let ticks = (length.unwrap() * 1.5 / kind.speed * 100.0) as Tick + 200;
        let places = scene.watch(ticks, |scene| scene.pos(rusher));
        assert!(places.iter().all(|&pos| terrain.fits(pos, kind.radius)), "seed {seed}");
        assert!(!scene.hits(player).is_empty(), "seed {seed}: it got to {:?}", places.last());
        found += u32::from(!terrain.is_clear(places[0], Vec2::new(10.0, 15.0), kind.radius));
    }
    assert!(found > 12);
}

#[test]
fn an_enemy_that_a_door_shuts_on_walks_out_of_it() {
    for x in [25.65, 26.0, 26.5, 27.0, 27.35] {
        let mut scene = Scene::new(WALL);
        let (player, rusher) = (scene.player(22.0, 15.0), scene.enemy("rusher", x, 15.0));
        scene.run(11);
        let overlaps = scene.pos(rusher).x > 25.62;
        scene.order("order = 'shut_door'\ndoor = 'near'");
        scene.order("order = 'shut_door'\ndoor = 'far'");
        scene.run(300);
        assert!(!scene.hits(player).is_empty(), "from {x}, overlapping: {overlaps}");
    }
}

#[test]
fn a_shut_door_stops_a_blade_and_a_bolt_in_flight() {
    for (order, hits) in [("open_door", 1), ("shut_door", 0)] {
        let mut scene = Scene::new(&format!("{WALL}weapons.sword.range = 3"));
        let (player, shooter) = (scene.player(25.0, 15.0), scene.puppet("shooter", 33.0, 15.0));
        let dummy = scene.puppet("dummy", 27.6, 14.1);
        let telegraph = scene.order_attack(shooter, player);
        scene.run_through(telegraph.resolves + 5);
        scene.order(&format!("order = '{order}'\ndoor = 'near'"));
        let bolts = scene.watch(100, |scene| scene.world.view().bolts.first().map(|it| it.pos));
        assert_eq!(bolts.iter().flatten().any(|pos| pos.to_vec2().x < 26.9), hits == 1);
        assert_eq!(scene.hits(player).len(), hits);

        scene.strike(player, dummy);
        let blows = scene.log.iter().filter(|it| matches!(it.1, Event::EnemyHit { .. }));
        assert_eq!(blows.count(), hits);
    }
}

/// Sends what one input packet holds, 40 ticks from now, and says whether the pose stood.
fn moves(scene: &mut Scene, player: PlayerId, x: f64, heard: Tick) -> bool {
    scene.run(40);
    let (stamp, pos) = (scene.world.next_tick(), Vec2::new(x, 15.0).into());
    scene.send(player, Input::Pose(Pose { epoch: 1, stamp, pos, ..Pose::default() }));
    scene.send(player, Input::Heard(heard));
    scene.run(1);
    !scene.world.events().iter().any(
        |it| matches!(it, Event::Placed { placement, .. } if placement.cause == EpochCause::Correction),
    )
}

#[test]
fn a_door_holds_a_player_from_the_pose_after_it_was_heard_of_or_after_3_s() {
    let before_a_door = || {
        let mut scene = Scene::new(WALL);
        let player = scene.player(25.0, 15.0);
        scene.run(10);
        scene.order("order = 'shut_door'\ndoor = 'near'");
        (scene, player)
    };
    for (heard, may_pass) in [(9, true), (10, false)] {
        let (mut scene, player) = before_a_door();
        assert!(moves(&mut scene, player, 25.6, heard));
        assert_eq!(moves(&mut scene, player, 27.5, heard), may_pass);
    }
    for (wait, may_pass) in [(259, true), (260, false)] {
        let (mut scene, player) = before_a_door();
        scene.run(wait);
        assert_eq!(moves(&mut scene, player, 27.5, 9), may_pass);
    }
    // The packet that acknowledges it finds the player inside, who can leave and not come back.
    for out in [25.5, 27.5] {
        let (mut scene, player) = before_a_door();
        assert!([26.5, 26.4, out].into_iter().all(|x| moves(&mut scene, player, x, 10)));
        assert!(!moves(&mut scene, player, 26.5, 10));
    }
}

#[test]
fn clients_hear_of_a_door_once_a_tick_and_a_close_puts_it_back() {
    let tide = "lands.arena.tide = { window_ms = 1000, period_ms = 2000 }";
    let mut scene = Scene::new(&format!("{}{tide}", WALL.replacen(", open = true", "", 1)));
    scene.run(10);
    for order in ["open_door", "shut_door", "open_door"] {
        scene.order(&format!("order = '{order}'\ndoor = 'near'"));
    }
    scene.run(1);
    assert_eq!(scene.world.ongoing(), []);
    scene.run(300);
    let near = |is_shut| Event::Door { land: ARENA, door: DoorId(0), is_shut };
    let doors = scene.log.iter().copied().filter(|it| matches!(it.1, Event::Door { .. }));
    assert_eq!(Vec::from_iter(doors), [(0, near(true)), (10, near(false)), (100, near(true))]);
    assert_eq!(scene.world.ongoing()[0].event, near(true));
}

#[test]
fn a_door_that_is_worked_just_after_the_order_to_dock_stays_so() {
    let tide = "lands.arena.tide = { dock_at_ms = 5000, window_ms = 1000, period_ms = 9000 }";
    let mut scene = Scene::new(&format!("{WALL}{tide}"));
    scene.run(10);
    scene.order("order = 'dock'\nland = 'arena'");
    scene.order("order = 'shut_door'\ndoor = 'near'");
    scene.run(50);
    assert!(scene.world.is_shut(ARENA, DoorId(0)));
}

#[test]
fn nothing_is_given_to_a_land_that_the_next_tick_would_clear() {
    let tide = "lands.arena.tide = { window_ms = 1000, period_ms = 2000 }";
    let mut scene = Scene::new(&format!("{WALL}{tide}"));
    scene.run(10);
    scene.order("order = 'close'\nland = 'arena'");
    scene.order("order = 'dock'\nland = 'arena'");
    let orders = [
        "order = 'spawn'\nkind = 'rusher'\npos = [9, 9]",
        "order = 'add_object'\nkind = 'chest'\npos = [9, 9]",
        "order = 'hazard'\nradius = 1\ndamage = 1\npos = [9, 9]",
        "order = 'shut_door'\ndoor = 'near'",
    ]
    .map(|order| format!("{order}\nland = 'arena'"));
    for order in &orders {
        let read = order::read::<()>(order.parse().unwrap(), &scene.world);
        assert!(matches!(read, Err(Rejection::Refused(_))), "{read:?}");
    }
    scene.run(1);
    orders.iter().for_each(|order| scene.order(order));
}

#[test]
fn working_a_door_on_every_tick_builds_nothing() {
    let mut scene = Scene::new(WALL);
    scene.player(22.0, 15.0);
    scene.enemy("rusher", 31.0, 15.0);
    let mut work = |ticks| {
        for tick in 0..ticks {
            let (door, is_shut) = (DoorId(0), tick % 2 == 0);
            let order = tidehost_sim::Order::Door { land: ARENA, door, is_shut };
            scene.world.apply::<std::sync::Arc<tidehost_sim::Rules>>(&order);
            scene.world.step([]);
        }
    };
    work(500);
    assert_eq!(allocation_counter::measure(|| work(500)).bytes_total, 0);
}
