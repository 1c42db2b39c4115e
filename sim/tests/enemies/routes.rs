use tidehost_protocol::{EnemyId, Vec2};

use crate::scene::Scene;

/// A river with a ford 1.2 wide at y = 15, and a bridge at the far end.
const RIVER: &str = "lands.arena.water = [[26, 0, 28, 14.4], [26, 15.6, 28, 30]]\n\
                     enemies.bulwark.pursuit_ms = 60_000\nenemies.bulwark.attack.range = 1.5";

#[test]
fn a_small_body_takes_the_narrow_way_and_a_large_one_goes_round() {
    for (kind, goes_round) in [("rusher", false), ("bulwark", true)] {
        let mut scene = Scene::new(RIVER);
        let (player, enemy) = (scene.player(23.0, 12.0), scene.enemy(kind, 30.0, 12.0));
        let ys = scene.watch(2500, |scene| scene.pos(enemy).y);
        assert_eq!(ys.iter().any(|&y| y > 30.0), goes_round, "{kind}");
        assert!(!scene.hits(player).is_empty(), "{kind}");
    }
}

#[test]
fn a_crowd_files_through_a_ford_without_overlapping() {
    let mut scene = Scene::new(RIVER);
    scene.player(22.0, 15.0);
    let place = |nth: u32| (29.0 + f64::from(nth % 2), 12.5 + f64::from(nth / 2));
    let crowd: Vec<_> = (0..12).map(place).map(|(x, y)| scene.enemy("rusher", x, y)).collect();
    let nearest = |scene: &Scene| {
        let pairs =
            crowd.iter().flat_map(|&a| crowd.iter().filter(move |&&b| a < b).map(move |&b| (a, b)));
        pairs.map(|(a, b)| scene.pos(a).distance(scene.pos(b))).fold(f64::MAX, f64::min)
    };
    assert!(scene.watch(1200, nearest).iter().all(|&distance| distance >= 0.8 - 1e-9));
    assert!(crowd.iter().all(|&rusher| scene.pos(rusher).x < 26.5));
}

#[test]
fn a_knockback_stops_at_another_enemy_and_does_not_move_it() {
    let mut scene = Scene::new(
        "weapons.sword.knockback = 3\nweapons.sword.max_targets = 1\nenemies.rusher.sight = 0",
    );
    let player = scene.player(29.0, 15.0);
    let (front, back) = (scene.enemy("rusher", 30.0, 15.0), scene.enemy("rusher", 32.0, 15.0));
    scene.strike(player, front);
    scene.run(12);
    assert!(scene.is_at(front, 31.2, 15.0) && scene.pos(back) == Vec2::new(32.0, 15.0));
}

#[test]
fn getting_part_of_the_way_is_not_arriving() {
    let mut scene = Scene::new("lands.arena.water = [[26, 0, 28, 40]]");
    scene.player(24.0, 12.0);
    let rusher = scene.enemy("rusher", 30.0, 15.0);
    scene.run(400);
    assert!(scene.pos(rusher).x < 28.5 && scene.telegraphs(rusher).is_empty());
    assert_eq!(scene.walked(rusher, 400), 0.0);
}

#[test]
fn one_who_arrives_faces_its_target() {
    let mut scene = Scene::new(&format!("{RIVER}\nenemies.rusher.reaction_ms = 60_000"));
    scene.player(24.0, 10.0);
    let rusher = scene.enemy("rusher", 30.0, 10.0);
    scene.run(1);
    while scene.pos(rusher).x > 26.0 || scene.walked(rusher, 20) > 0.0 {
        scene.run(1);
        assert!(scene.world.next_tick() < 600);
    }
    let toward = (Vec2::new(24.0, 10.0) - scene.pos(rusher)).direction().unwrap();
    assert!(scene.facing(rusher).dot(toward) > 0.999);
}

/// The search is far too long for one tick's effort.
#[test]
fn a_long_search_is_spread_over_ticks_and_finishes() {
    let rules = crate::arena::rules(
        "lands.arena = { size = [400, 400], water = [[199, 0, 202, 390]] }
         enemies.rusher = { speed = 40, pursuit_ms = 600_000 }",
    );
    let mut scene = Scene::with_rules(rules);
    let player = scene.player(196.0, 5.0);
    scene.enemy("rusher", 202.4, 5.0);
    scene.run(13);
    assert_eq!(scene.pos(EnemyId(0)).y, 5.0);
    scene.run(3500);
    assert!(!scene.hits(player).is_empty());
}
