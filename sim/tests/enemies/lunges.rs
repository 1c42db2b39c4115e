use tidehost_protocol::{AreaShape, EnemyId, EnemyPhase, PlayerId, Vec2};
use tidehost_sim::shape;

use crate::scene::{Scene, Telegraph};

/// A crawler at (30, 15) that has begun an attack on a player `distance` to its left.
fn pounce(config: &str, distance: f64) -> (Scene, PlayerId, EnemyId, Telegraph) {
    let mut scene = Scene::new(config);
    let (player, crawler) =
        (scene.player(30.0 - distance, 15.0), scene.puppet("crawler", 30.0, 15.0));
    let telegraph = scene.order_attack(crawler, player);
    (scene, player, crawler, telegraph)
}

fn is_lunge(telegraph: &Telegraph) -> bool {
    matches!(telegraph.area.shape, AreaShape::Lane { .. })
}

#[test]
fn a_lunge_leaps_2_u_in_200_ms_and_bites() {
    let (mut scene, player, crawler, telegraph) = pounce("", 3.4);
    assert_eq!(scene.walked(crawler, 46), 0.0);
    scene.run(20);
    assert!(scene.is_at(crawler, 28.0, 15.0));
    scene.run(50);
    assert_eq!(
        (scene.hits(player), scene.phase(crawler)),
        (vec![telegraph.resolves], EnemyPhase::Recovery)
    );
}

#[test]
fn it_does_not_steer_after_a_dodge() {
    let (mut scene, player, crawler, _) = pounce("", 3.0);
    scene.put(player, 27.0, 16.0);
    scene.run(100);
    assert!(scene.is_at(crawler, 28.0, 15.0) && scene.hits(player).is_empty());
}

#[test]
fn water_a_wall_or_an_enemy_cuts_it_short() {
    for obstacle in ["water", "walls", ""] {
        let config = format!("lands.arena.{obstacle} = [[28, 10, 29, 20]]");
        let (mut scene, player, crawler, _) =
            pounce(if obstacle.is_empty() { "" } else { &config }, 3.4);
        if obstacle.is_empty() {
            scene.puppet("dummy", 28.6, 15.0);
        }
        scene.run(100);
        assert!(scene.is_at(crawler, 29.4, 15.0) && scene.hits(player).is_empty(), "{obstacle}");
    }
}

#[test]
fn the_announced_area_covers_all_who_are_bitten() {
    for arc_deg in [20, 60, 170, 300] {
        let mut scene = Scene::new(&format!("enemies.crawler.attack.arc_deg = {arc_deg}"));
        let (target, crawler) = (scene.player(26.6, 15.0), scene.puppet("crawler", 30.0, 15.0));
        let rim = (0..100)
            .map(|nth| Vec2::new(28.0, 15.0) + Vec2::from_radians(f64::from(nth) * 0.063) * 1.49);
        let players: Vec<_> = rim.map(|pos| (scene.player(pos.x, pos.y), pos)).collect();
        let area = scene.order_attack(crawler, target).area;
        scene.run(100);
        let bitten: Vec<_> = players.iter().filter(|(id, _)| !scene.hits(*id).is_empty()).collect();
        assert!(
            bitten.len() > 3 && bitten.iter().all(|(_, pos)| shape::gap(area, *pos) < 0.02),
            "{arc_deg}"
        );
    }
}

#[test]
fn a_hit_cancels_the_preparation_but_not_the_commitment() {
    for (hit_tick, is_cancelled) in [(34, true), (35, false)] {
        let (mut scene, player, crawler, _) = pounce("", 1.4);
        scene.run_through(hit_tick - 21);
        scene.strike(player, crawler);
        scene.run(100);
        assert_eq!(scene.hits(player).is_empty(), is_cancelled);
    }
}

#[test]
fn the_two_cooldowns_run_apart_and_no_bite_starts_out_of_reach() {
    let mut scene = Scene::new("");
    let (player, crawler) = (scene.player(27.0, 15.0), scene.enemy("crawler", 30.0, 15.0));
    for _ in 0..2000 {
        scene.run(1);
        let (pos, target) = (scene.pos(crawler), scene.world.player(player).unwrap().pos);
        match scene.telegraphs(crawler).last() {
            Some(last) if last.began == scene.world.view().tick => {
                assert!(pos.distance(target) <= if is_lunge(last) { 3.5 } else { 1.5 });
                assert_eq!(last.target, player);
            }
            Some(last) if last.resolves == scene.world.view().tick => {
                let away = pos + (Vec2::new(30.0, 20.0) - pos).direction().unwrap() * 3.0;
                scene.put(player, away.x, away.y);
            }
            _ => {}
        }
    }
    let all = scene.telegraphs(crawler);
    let lunges: Vec<_> = all.iter().copied().filter(is_lunge).collect();
    let least_gap =
        |list: &[Telegraph]| list.array_windows().map(|[a, b]| b.began - a.began).min().unwrap();
    assert!((120..250).contains(&least_gap(&all)) && least_gap(&lunges) >= 250);
}
