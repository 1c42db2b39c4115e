use tidehost_protocol::{EnemyId, PlayerId, Vec2};
use tidehost_sim::Input;

use crate::scene::Scene;

#[test]
fn every_kind_that_has_an_attack_lands_it() {
    for kind in ["rusher", "spacer", "bulwark", "shooter", "elite_shooter", "crawler"] {
        let mut scene = Scene::new("");
        let player = scene.player(23.0, 15.0);
        scene.enemy(kind, 30.0, 15.0);
        scene.run(500);
        assert!(!scene.hits(player).is_empty(), "{kind}");
    }
}

#[test]
fn a_dummy_and_a_puppet_stay_exactly_where_they_are() {
    let mut scene = Scene::new("");
    let player = scene.player(20.0, 15.0);
    let dummy = scene.enemy("dummy", 21.0, 15.0);
    let puppets = [scene.puppet("rusher", 23.0, 15.0), scene.puppet("rusher", 23.2, 15.0)];
    scene.enemy("rusher", 27.0, 15.0);
    scene.strike(player, dummy);
    scene.run(400);
    assert_eq!(scene.facts(dummy).hp, 972);
    assert_eq!([dummy, puppets[0], puppets[1]].map(|id| scene.pos(id).x), [21.0, 23.0, 23.2]);
    assert!(!scene.hits(player).is_empty());
}

#[test]
fn sight_needs_range_a_clear_line_and_the_field_of_view() {
    for (config, x, is_seen) in [
        ("", 20.0, true),
        ("", 19.9, false),
        ("lands.arena.water = [[24, 10, 25, 20]]", 22.0, true),
        ("lands.arena.walls = [[24, 10, 25, 20]]", 22.0, false),
        ("enemies.rusher.fov_deg = 180", 25.0, true),
        ("enemies.rusher.fov_deg = 180", 31.0, false),
    ] {
        let mut scene = Scene::new(config);
        let (player, rusher) = (scene.player(x, 15.0), scene.enemy("rusher", 30.0, 15.0));
        scene.run(500);
        assert_eq!(!scene.hits(player).is_empty(), is_seen, "{config} at {x}");
        assert_eq!(scene.is_at(rusher, 30.0, 15.0), !is_seen);
    }
}

#[test]
fn an_attack_waits_for_a_whole_reaction_time_of_sight() {
    let mut scene = Scene::new("enemies.rusher.reaction_ms = 1000\nenemies.rusher.speed = 0");
    let (player, rusher) = (scene.player(29.0, 15.0), scene.enemy("rusher", 30.0, 15.0));
    scene.run(80);
    scene.put(player, 5.0, 15.0);
    scene.run(20);
    scene.put(player, 29.0, 15.0);
    scene.run(200);
    assert!((200..=210).contains(&scene.telegraphs(rusher)[0].began));
}

#[test]
fn the_nearest_is_chosen_and_a_tie_goes_to_the_lowest_id() {
    for (second_y, chosen) in [(10.0, 0), (11.0, 1)] {
        let mut scene = Scene::new("");
        scene.player(30.0, 20.0);
        scene.player(30.0, second_y);
        let rusher = scene.enemy("rusher", 30.0, 15.0);
        scene.run(1);
        assert_eq!(scene.facts(rusher).target, Some(PlayerId(chosen)));
    }
}

#[test]
fn the_downed_are_left_alone() {
    let mut scene = Scene::new("");
    let (player, rusher) = (scene.player(29.0, 15.0), scene.enemy("rusher", 30.0, 15.0));
    scene.player(2.0, 2.0);
    scene.world.stage().set_player_hp(player, 1);
    scene.run(500);
    assert_eq!((scene.telegraphs(rusher).len(), scene.facts(rusher).target), (1, None));
}

/// A wounded rusher, whose target has just got far away.
fn escape() -> (Scene, PlayerId, EnemyId) {
    let mut scene = Scene::new("enemies.rusher.pursuit_ms = 2000");
    let (player, rusher) = (scene.player(44.0, 15.0), scene.enemy("rusher", 50.0, 15.0));
    scene.world.stage().set_enemy_hp(rusher, 7);
    scene.run(50);
    scene.put(player, 2.0, 15.0);
    (scene, player, rusher)
}

#[test]
fn a_chase_without_sight_breaks_off_and_the_enemy_walks_back_unhealed() {
    let (mut scene, player, rusher) = escape();
    scene.run(180);
    assert_eq!(scene.facts(rusher).target, Some(player));
    scene.run(30);
    assert_eq!(scene.facts(rusher).target, None);
    assert!(scene.pos(rusher).x < 42.0);
    scene.run(400);
    assert!(scene.is_at(rusher, 50.0, 15.0));
    assert_eq!(scene.facts(rusher).hp, 7);
}

#[test]
fn an_enemy_at_rest_is_exactly_at_rest() {
    let (mut scene, player, rusher) = escape();
    scene.send(player, Input::Leave);
    scene.run(300);
    let pose = |scene: &Scene| -> [Vec2; 2] { [scene.pos(rusher), scene.facing(rusher)] };
    let rest = pose(&scene);
    assert!(scene.watch(1000, pose).iter().all(|&pose| pose == rest));
}
