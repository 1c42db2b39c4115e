use tidehost_protocol::{EnemyId, EnemyPhase, PlayerId};

use crate::scene::Scene;

/// A guard cannot see past its nose and turns slowly. A sentry sees, and does nothing about it.
const KINDS: &str = "
    enemies.guard = { hp = 500, sight = 0.1, turn_deg_per_s = 90, alert_ms = 3000, immovable = true, attack.kind = 'melee', attack.damage = 1 }
    enemies.sentry = { hp = 500, speed = 0, attack.kind = 'melee', attack.damage = 1 }
";

/// An enemy at (30, 15), facing left, on the tick that it is struck from behind.
fn backstab(config: &str, kind: &str) -> (Scene, PlayerId, EnemyId) {
    let mut scene = Scene::new(config);
    let (player, enemy) = (scene.player(31.7, 15.0), scene.enemy(kind, 30.0, 15.0));
    scene.strike(player, enemy);
    (scene, player, enemy)
}

#[test]
fn damage_turns_an_enemy_on_the_spot_then_leads_it_there_once_with_no_right_to_attack() {
    let (mut scene, _, guard) = backstab(KINDS, "guard");
    assert_eq!(scene.walked(guard, 190), 0.0);
    assert!(scene.facing(guard).x > 0.9);
    scene.run(60);
    assert!(scene.pos(guard).x > 30.2);
    scene.run(400);
    assert!(scene.is_at(guard, 30.0, 15.0));
    assert_eq!(scene.walked(guard, 1000), 0.0);
    assert!(scene.telegraphs(guard).is_empty());
}

#[test]
fn the_turn_is_bounded() {
    let (mut scene, _, guard) = backstab(&KINDS.replace("3000", "500"), "guard");
    assert_eq!(scene.walked(guard, 45), 0.0);
    assert!(scene.walked(guard, 25) > 0.0);
}

#[test]
fn a_stagger_ends_the_turn() {
    let config = KINDS.replace("immovable", "stagger_threshold = 1, immovable");
    let (mut scene, _, guard) = backstab(&config, "guard");
    scene.run(59);
    assert_eq!((scene.phase(guard), scene.facing(guard).x), (EnemyPhase::Staggered, -1.0));
    assert!(scene.walked(guard, 30) > 0.0);
}

#[test]
fn the_turn_lets_it_see_for_itself() {
    let (mut scene, player, _) = backstab("enemies.bulwark.fov_deg = 90", "bulwark");
    scene.run(300);
    assert!(!scene.hits(player).is_empty());
}

#[test]
fn an_alert_stops_a_blind_chase_but_does_not_lengthen_it() {
    let config = KINDS.replace("sight = 0.1", "sight = 0.5, speed = 0.5, pursuit_ms = 3000");
    let mut scene = Scene::new(&config);
    let (lure, guard) = (scene.player(29.6, 15.0), scene.enemy("guard", 30.0, 15.0));
    let stabber = scene.player(31.0, 15.0);
    scene.run(5);
    scene.put(lure, 2.0, 15.0);
    assert!(scene.walked(guard, 50) > 0.1);
    scene.strike(stabber, guard);
    assert_eq!(scene.walked(guard, 150), 0.0);
    scene.run_through(290);
    assert_eq!(scene.facts(guard).target, Some(lure));
    scene.run_through(315);
    assert_eq!(scene.facts(guard).target, None);
}

/// Whether a guard with no camp, one in the sentry's camp, and one in another camp stir.
fn who_hears(config: &str) -> [bool; 3] {
    let camps = "lands.arena.camps = [{ pos = [30, 15], kinds = ['sentry', 'guard'] }, { pos = [34, 15], kinds = ['guard'] }]";
    let mut scene = Scene::new(&format!("{config}\n{camps}"));
    let loner = scene.enemy("guard", 34.0, 20.0);
    scene.run(50);
    let guards = [loner, EnemyId(2), EnemyId(3)];
    let homes = guards.map(|guard| scene.pos(guard));
    scene.player(22.0, 15.0);
    scene.run(150);
    assert!(guards.iter().all(|&guard| scene.facts(guard).target.is_none()));
    [0, 1, 2].map(|nth| scene.pos(guards[nth]) != homes[nth])
}

#[test]
fn a_report_reaches_the_camp_and_those_without_one_who_cooperate() {
    assert_eq!(who_hears(KINDS), [false, true, false]);
    assert_eq!(who_hears(&KINDS.replace("immovable", "cooperates")), [true, true, false]);
}

#[test]
fn a_report_is_not_passed_on() {
    let camp = "lands.arena.camps = [{ pos = [30, 15], kinds = ['sentry', 'guard', 'guard'] }]";
    let mut scene = Scene::new(&format!("{KINDS}\n{camp}"));
    let player = scene.player(22.0, 15.0);
    scene.run(50);
    scene.put(player, 2.0, 2.0);
    // Guards who told each other would never settle.
    assert!(scene.walked(EnemyId(1), 1500) > 10.0);
    assert_eq!(scene.walked(EnemyId(1), 1000), 0.0);
}

#[test]
fn an_alert_stops_one_who_is_walking_back() {
    let mut scene = Scene::new(&KINDS.replace("sight = 0.1", "sight = 0.5, pursuit_ms = 3000"));
    let (player, guard) = (scene.player(29.6, 15.0), scene.enemy("guard", 30.0, 15.0));
    scene.run(5);
    scene.put(player, 2.0, 15.0);
    scene.run(500);
    assert!(scene.facts(guard).target.is_none() && scene.walked(guard, 10) > 0.0);
    let pos = scene.pos(guard);
    scene.put(player, pos.x + 0.6, pos.y + 1.5);
    scene.strike(player, guard);
    assert_eq!(scene.walked(guard, 60), 0.0);
    scene.run(60);
    assert!(scene.facing(guard).y > 0.9);
}

#[test]
fn another_target_ends_the_turn() {
    let config = KINDS.replace("sight = 0.1", "sight = 5, fov_deg = 90");
    let (mut scene, _, guard) = backstab(&config, "guard");
    let other = scene.player(26.0, 15.0);
    scene.run(40);
    assert_eq!(scene.facts(guard).target, Some(other));
    assert!(scene.pos(guard).x < 29.5 && scene.facing(guard).x < -0.9);
}
