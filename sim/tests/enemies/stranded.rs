use tidehost_protocol::{EnemyId, Event, PlayerId};

use crate::scene::Scene;

const MOAT: &str = "lands.arena.water = [[26, 0, 29, 40]]";

/// An enemy on the far bank that has been watching a player for `ticks`.
fn across_the_moat(config: &str, kind: &str, ticks: u64) -> (Scene, PlayerId, EnemyId) {
    let mut scene = Scene::new(&format!("{MOAT}\n{config}"));
    let (player, enemy) = (scene.player(23.0, 15.0), scene.enemy(kind, 29.4, 15.0));
    scene.run(ticks);
    (scene, player, enemy)
}

/// Whether the enemy is gone once the player has been out of view for longer than a chase lasts.
fn retires((mut scene, player, enemy): (Scene, PlayerId, EnemyId)) -> bool {
    assert!(scene.world.enemy(enemy).is_some(), "it retired in view");
    scene.put(player, 5.0, 15.0);
    scene.run(2000);
    assert!(!scene.log.iter().any(|(_, event)| matches!(event, Event::EnemyDied { .. })));
    scene.world.enemy(enemy).is_none()
}

#[test]
fn a_stranded_enemy_retires_only_out_of_view_and_does_not_die() {
    assert!(retires(across_the_moat("", "rusher", 3000)));
}

#[test]
fn it_takes_3_s_of_stalling_and_8_s_more() {
    let config = "enemies.rusher.pursuit_ms = 300";
    assert!(!retires(across_the_moat(config, "rusher", 1050)));
    assert!(retires(across_the_moat(config, "rusher", 1120)));
}

#[test]
fn a_chase_that_timed_out_proves_nothing() {
    assert!(!retires(across_the_moat("", "rusher", 100)));
}

#[test]
fn a_protected_kind_never_retires() {
    assert!(!retires(across_the_moat("enemies.rusher.protected = true", "rusher", 3000)));
}

#[test]
fn one_that_can_attack_is_not_stranded() {
    assert!(!retires(across_the_moat("", "spacer", 3000)));
}

#[test]
fn a_route_to_any_standing_player_keeps_it_even_at_the_last_moment() {
    let (mut scene, player, rusher) = across_the_moat("", "rusher", 3000);
    scene.player(58.0, 38.0);
    assert!(!retires((scene, player, rusher)));
}

#[test]
fn a_downed_player_still_has_it_in_view() {
    let (mut scene, player, rusher) = across_the_moat("", "rusher", 1500);
    let (witness, puppet) = (scene.player(22.0, 20.0), scene.puppet("rusher", 21.0, 20.0));
    scene.world.stage().set_player_hp(witness, 1);
    scene.order_attack(puppet, witness);
    scene.run(100);
    assert!(!retires((scene, player, rusher)));
}

#[test]
fn time_held_up_by_another_enemy_does_not_count() {
    let mut scene = Scene::new(MOAT);
    let (player, rusher) = (scene.player(23.0, 15.0), scene.enemy("rusher", 30.3, 15.0));
    scene.puppet("dummy", 29.4, 15.0);
    scene.run(3000);
    assert!(!retires((scene, player, rusher)));
}

#[test]
fn it_turns_to_a_player_whom_it_can_reach() {
    let (mut scene, ..) = across_the_moat("", "rusher", 100);
    let reachable = scene.player(38.0, 15.0);
    scene.run(700);
    assert!(!scene.hits(reachable).is_empty());
}

#[test]
fn retiring_calls_no_replacement() {
    let camp = "lands.arena.camps = [{ pos = [30, 15], kinds = ['rusher'], refill_ms = 100 }]";
    let mut scene = Scene::new(&format!("{MOAT}\n{camp}"));
    let player = scene.player(23.0, 15.0);
    scene.run(1500);
    scene.put(player, 5.0, 15.0);
    scene.run(500);
    assert!(scene.world.view().enemies.is_empty());
}

#[test]
fn time_staggered_does_not_count() {
    let config = "enemies.rusher = { pursuit_ms = 300, stagger_threshold = 1, immovable = true }
                  stagger.duration_ms = 3000\nweapons.sword.range = 7";
    for (ticks, is_stranded) in [(700, false), (950, true)] {
        let (mut scene, player, rusher) = across_the_moat(config, "rusher", 500);
        scene.strike(player, rusher);
        scene.run(ticks);
        assert_eq!(retires((scene, player, rusher)), is_stranded);
    }
}

#[test]
fn retiring_frees_one_place_under_the_cap() {
    let terms = "lands.arena.reinforcements = \
        { credits_per_s = 9, interval_ms = 1000, max_enemies = 1, kinds = ['bulwark'] }";
    let (mut scene, player, rusher) = across_the_moat(terms, "rusher", 1500);
    assert_eq!(scene.living(), [rusher]);
    scene.put(player, 5.0, 15.0);
    scene.run(1000);
    assert_eq!(scene.living(), [EnemyId(1)]);
}
