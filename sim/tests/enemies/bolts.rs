use tidehost_protocol::{Action, AreaShape, EnemyId, EnemyPhase, PlayerId, Rect, Vec2};

use crate::arena::{ARENA, Fight, rules};
use crate::scene::{Scene, Telegraph};

/// A shooter at (30, 15) that has begun to aim at a player 8 u to its left.
fn aim(config: &str) -> (Scene, PlayerId, EnemyId, Telegraph) {
    let mut scene = Scene::new(config);
    let (player, shooter) = (scene.player(22.0, 15.0), scene.puppet("shooter", 30.0, 15.0));
    let telegraph = scene.order_attack(shooter, player);
    (scene, player, shooter, telegraph)
}

#[test]
fn a_bolt_flies_down_the_announced_lane_and_stops_at_the_first_player() {
    let mut scene = Scene::new("");
    let (target, shield) = (scene.player(22.0, 15.0), scene.player(26.0, 15.5));
    let shooter = scene.puppet("shooter", 30.0, 15.0);
    let telegraph = scene.order_attack(shooter, target);
    assert_eq!(telegraph.area.shape, AreaShape::Lane { length: 400, radius: 22 });
    scene.run_through(telegraph.resolves + 9);
    assert_eq!(scene.world.view().bolts[0].pos.to_vec2(), Vec2::new(28.6, 15.0));
    scene.run(100);
    assert_eq!((scene.hits(shield).len(), scene.hits(target).len()), (1, 0));
    assert!(scene.world.view().bolts.is_empty());
}

#[test]
fn no_speed_skips_a_body() {
    let (mut scene, player, _, telegraph) = aim("enemies.shooter.attack.speed = 1000");
    scene.run(100);
    assert_eq!(scene.hits(player), [telegraph.resolves]);
}

#[test]
fn a_bolt_passes_a_dashing_player_and_stops_at_a_wall() {
    let mut scene = Scene::new("lands.arena.walls = [[23, 10, 23.1, 20]]");
    let (dasher, behind) = (scene.player(26.0, 15.0), scene.player(22.7, 15.0));
    let shooter = scene.puppet("shooter", 30.0, 15.0);
    let telegraph = scene.order_attack(shooter, dasher);
    scene.run_through(telegraph.resolves + 20);
    scene.act(dasher, Action::Dash);
    let xs = scene.watch(100, |scene| scene.world.view().bolts.first().map(|b| b.pos.to_vec2().x));
    assert!((23.1..23.3).contains(&xs.into_iter().flatten().last().unwrap()));
    assert!(scene.hits(dasher).is_empty() && scene.hits(behind).is_empty());
}

#[test]
fn a_bolt_hurts_only_those_who_saw_it_announced() {
    let mut scene = Scene::new("");
    let (target, latecomer) = (scene.player(22.0, 15.0), scene.player(5.0, 15.0));
    let shooter = scene.puppet("shooter", 30.0, 15.0);
    scene.order_attack(shooter, target);
    scene.put(latecomer, 26.0, 15.0);
    scene.run(200);
    assert_eq!((scene.hits(latecomer).len(), scene.hits(target).len()), (0, 1));
}

#[test]
fn a_bolt_outlives_its_shooter() {
    let (mut scene, player, shooter, telegraph) = aim("enemies.shooter.attack.speed = 4");
    let slayer = scene.player(40.0, 15.0);
    scene.run_through(telegraph.resolves);
    scene.kill(slayer, shooter);
    scene.run(200);
    assert_eq!(scene.hits(player).len(), 1);
}

#[test]
fn a_close_drops_bolts() {
    let (mut scene, ..) = aim("lands.arena.tide = { window_ms = 900, period_ms = 5000 }");
    scene.run_through(89);
    assert_eq!(scene.world.view().bolts.len(), 1);
    scene.run(1);
    assert!(scene.world.view().bolts.is_empty());
}

#[test]
fn a_shot_that_has_gone_bad_is_held_and_the_shooter_still_recovers() {
    type Change = fn(&mut Scene, PlayerId);
    let changes: [(&str, Change); 6] = [
        ("nothing", |scene, player| scene.put(player, 22.0, 13.5)),
        ("arc", |scene, player| scene.put(player, 22.0, 12.5)),
        ("range", |scene, player| scene.put(player, 19.5, 15.0)),
        ("sight", |scene, player| scene.put(player, 22.0, 16.8)),
        ("gone", |scene, player| scene.send(player, tidehost_sim::Input::Leave)),
        ("teammate", |scene, _| _ = scene.puppet("dummy", 26.0, 15.3)),
    ];
    for (name, change) in changes {
        let (mut scene, player, shooter, telegraph) = aim("lands.arena.walls = [[23, 16, 24, 20]]");
        change(&mut scene, player);
        scene.run_through(telegraph.resolves);
        assert_eq!(scene.world.view().bolts.len(), usize::from(name == "nothing"), "{name}");
        assert_eq!(scene.phase(shooter), EnemyPhase::Recovery, "{name}");
    }
}

#[test]
fn a_shooter_turns_its_body_before_it_aims() {
    let mut scene = Scene::new("enemies.shooter.turn_deg_per_s = 30");
    scene.player(30.0, 22.0);
    let shooter = scene.enemy("shooter", 30.0, 15.0);
    scene.run(400);
    // From 90° away to within 15°.
    assert!((250..270).contains(&scene.telegraphs(shooter)[0].began));
}

#[test]
fn a_shooter_passes_nearer_than_it_likes_to_get_a_line() {
    let mut scene =
        Scene::new("lands.arena.walls = [[20, 0, 21, 16], [16, 19, 30, 20], [15, 0, 16, 20]]");
    let (player, shooter) = (scene.player(24.0, 15.0), scene.enemy("shooter", 29.0, 15.0));
    scene.run(1);
    scene.put(player, 19.5, 13.0);
    let distances = scene.watch(900, |scene| scene.pos(shooter).distance(Vec2::new(19.5, 13.0)));
    assert!(distances.iter().any(|&distance| distance < 5.0));
    assert!(!scene.hits(player).is_empty());
}

#[test]
fn in_a_fight_at_the_edge_only_bolts_leave_the_land() {
    let rules = rules(
        "player.max_hp = 1_000_000\nlands.arena.camps = [{ pos = [6, 6], refill_ms = 0, \
         kinds = ['shooter', 'shooter', 'elite_shooter', 'crawler', 'bulwark'] }]",
    );
    let land = Rect::spanning(Vec2::ZERO, rules.land(ARENA).map.size);
    let mut fight = Fight::new(rules, &[Vec2::new(1.0, 1.0); 3], 23);
    let mut has_bolt_left = false;
    for _ in 0..6000 {
        fight.run(1);
        let view = fight.world.view();
        assert!(view.players.iter().all(|body| land.contains(body.pos.to_vec2())));
        assert!(view.enemies.iter().all(|body| land.contains(body.pos.to_vec2())));
        has_bolt_left |= view.bolts.iter().any(|body| body.pos.x.min(body.pos.y) < 0);
    }
    assert!(has_bolt_left);
}
