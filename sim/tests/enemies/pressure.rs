use tidehost_protocol::{EnemyPhase, Vec2};

use crate::scene::Scene;

#[test]
fn two_telegraphs_at_most_aim_at_a_player_a_dash_apart_and_all_get_turns() {
    let mut scene = Scene::new("");
    scene.player(30.0, 20.0);
    let kinds = ["rusher", "spacer", "rusher", "bulwark", "crawler", "spacer"];
    let enemies: Vec<_> = (0..6)
        .map(|nth| {
            let out = Vec2::from_radians(f64::from(nth)) * 6.0;
            scene.enemy(kinds[nth as usize], 30.0 + out.x, 20.0 + out.y)
        })
        .collect();
    let aiming = |scene: &Scene| {
        scene.world.view().enemies.iter().filter(|e| e.status.area.is_some()).count()
    };
    assert_eq!(scene.watch(4000, aiming).iter().max(), Some(&2));

    let mut blows = Vec::new();
    for (enemy, kind) in enemies.into_iter().zip(kinds) {
        assert!(!scene.telegraphs(enemy).is_empty(), "a {kind} never had a turn");
        blows.extend(scene.telegraphs(enemy).iter().map(|telegraph| telegraph.resolves));
    }
    blows.sort();
    assert!(blows.array_windows().all(|[a, b]| b - a >= 45), "{blows:?}");
}

#[test]
fn one_who_waits_circles() {
    let mut scene = Scene::new("enemies.bulwark.attack.telegraph_ms = 9000");
    let player = scene.player(30.0, 20.0);
    for x in [20.0, 40.0] {
        let bulwark = scene.puppet("bulwark", x, 20.0);
        scene.order_attack(bulwark, player);
    }
    let rusher = scene.enemy("rusher", 33.0, 20.0);
    scene.run(100);
    assert!(scene.walked(rusher, 500) > 10.0);
    assert!((2.0..3.0).contains(&scene.pos(rusher).distance(Vec2::new(30.0, 20.0))));
    assert!(scene.telegraphs(rusher).is_empty());
}

#[test]
fn a_spacer_backs_off_before_it_throws_unless_it_is_cornered() {
    for (x, distances) in [(30.0, 4.5..6.5), (59.5, 0.0..2.2)] {
        let mut scene = Scene::new("");
        let (player, spacer) = (scene.player(x - 2.0, 15.0), scene.enemy("spacer", x, 15.0));
        scene.run(250);
        assert_eq!(scene.hits(player).len(), 1);
        assert!(distances.contains(&(scene.pos(spacer).x - (x - 2.0))), "{:?}", scene.pos(spacer));
    }
}

#[test]
fn a_cancelled_attack_still_costs_its_recovery_and_its_cooldown() {
    let mut scene =
        Scene::new("enemies.rusher.attack.cooldown_ms = 3000\nweapons.sword.knockback = 0");
    let (player, rusher) = (scene.player(29.0, 15.0), scene.enemy("rusher", 30.0, 15.0));
    scene.order_attack(rusher, player);
    scene.strike(player, rusher);
    scene.run(49);
    assert_eq!(scene.phase(rusher), EnemyPhase::Recovery);
    scene.run(300);
    assert!((300..350).contains(&scene.telegraphs(rusher)[1].began));
    assert!(scene.hits(player).iter().all(|&tick| tick > 300));
}

#[test]
fn a_stagger_earned_in_an_attack_picks_no_new_heading() {
    let mut scene = Scene::new("enemies.bulwark.stagger_threshold = 1");
    let (player, bulwark) = (scene.player(29.0, 15.0), scene.enemy("bulwark", 30.0, 15.0));
    let telegraph = scene.order_attack(bulwark, player);
    scene.put(player, 31.0, 15.0);
    scene.strike(player, bulwark);
    scene.run_through(telegraph.resolves + 50);
    assert_eq!((scene.phase(bulwark), scene.facing(bulwark).x), (EnemyPhase::Staggered, -1.0));
    assert!(scene.hits(player).is_empty());
}
