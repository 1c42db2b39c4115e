use tidehost_protocol::{EnemyId, PlayerId};

use crate::scene::Scene;

#[test]
fn the_one_in_front_keeps_firing_and_the_one_behind_steps_aside() {
    let mut scene = Scene::new("");
    scene.player(22.0, 15.0);
    let (front, back) = (scene.enemy("shooter", 28.5, 15.0), scene.enemy("shooter", 29.8, 15.0));
    scene.run(600);
    assert!((0.4..=2.0).contains(&(scene.pos(back).y - 15.0).abs()));
    assert!(scene.is_at(front, 28.5, 15.0));
    assert!(scene.telegraphs(front).len() >= 2 && scene.telegraphs(back).len() >= 2);
}

/// A shooter with a row of dummies between it and a player.
fn screened(config: &str) -> (Scene, PlayerId, EnemyId) {
    let mut scene = Scene::new(&format!("enemies.shooter.pursuit_ms = 500\n{config}"));
    let (player, shooter) = (scene.player(23.5, 15.0), scene.enemy("shooter", 30.0, 15.0));
    for nth in -4..=4 {
        scene.puppet("dummy", 25.5, 15.0 + 0.7 * f64::from(nth));
    }
    (scene, player, shooter)
}

#[test]
fn the_budget_is_4_u_and_3_s_and_time_does_not_renew_it() {
    for (speed, distances) in [(3.0, 3.8..=4.0), (0.5, 1.4..=1.501)] {
        let (mut scene, _, shooter) = screened(&format!("enemies.shooter.speed = {speed}"));
        let walked = scene.walked(shooter, 600);
        assert!(distances.contains(&walked), "{walked} at {speed}");
        assert_eq!(scene.walked(shooter, 2000), 0.0);
        assert!(scene.telegraphs(shooter).is_empty());
    }
}

#[test]
fn only_a_fresh_fight_renews_the_budget() {
    for (away_ticks, is_fresh) in [(12, false), (400, true)] {
        let (mut scene, player, shooter) = screened("");
        scene.run(600);
        scene.put(player, 2.0, 15.0);
        scene.run(away_ticks);
        scene.put(player, 23.5, 15.0);
        assert_eq!(scene.walked(shooter, 600) > 3.0, is_fresh);
    }
}

/// Whether a shooter steps aside from a dummy that is put in its way after each of `pauses`.
fn steps_after<const N: usize>(pauses: [u64; N]) -> [bool; N] {
    let mut scene = Scene::new("enemies.shooter.attack.cooldown_ms = 0");
    scene.player(23.0, 15.0);
    let shooter = scene.enemy("shooter", 30.0, 15.0);
    pauses.map(|pause| {
        scene.run(pause);
        let pos = scene.pos(shooter);
        let near = pos + (tidehost_protocol::Vec2::new(23.0, 15.0) - pos) * 0.2;
        scene.puppet("dummy", near.x, near.y);
        scene.walked(shooter, 200) > 0.0
    })
}

#[test]
fn a_short_step_costs_a_whole_try_and_both_must_fall_in_one_window() {
    assert_eq!(steps_after([0, 0, 0]), [true, true, false]);
    assert_eq!(steps_after([0, 500]), [true, false]);
}

#[test]
fn it_never_steps_out_of_sight_of_its_target() {
    let slit = "lands.arena.walls = [[27, 5, 27.5, 14.2], [27, 15.8, 27.5, 25]]";
    let (mut scene, player, shooter) = screened(slit);
    let targets = scene.watch(600, |scene| (scene.facts(shooter).target, scene.pos(shooter).y));
    assert!(targets.iter().all(|&(target, y)| target == Some(player) && (y - 15.0).abs() < 1.31));
    assert!(targets.iter().any(|&(_, y)| y != 15.0));
}
