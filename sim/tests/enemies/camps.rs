use tidehost_protocol::limits::MAX_ENEMIES;
use tidehost_protocol::{EnemyId, Vec2};
use tidehost_sim::Input;

use crate::arena::ARENA;
use crate::scene::Scene;

fn camp(keys: &str) -> Scene {
    Scene::new(&format!("lands.arena.camps = [{{ pos = [40, 15], {keys} }}]"))
}

#[test]
fn a_camp_stands_apart_on_its_own_side_of_the_water() {
    let kinds = ["bulwark", "rusher"].repeat(15);
    let mut scene = Scene::new(&format!(
        "lands.arena.water = [[38, 0, 39, 40]]\nlands.arena.camps = [{{ pos = [40, 15], kinds = {kinds:?} }}]"
    ));
    scene.run(1);
    let rules = scene.world.rules();
    let body = |&id: &EnemyId| (scene.pos(id), rules.kind(scene.facts(id).status.kind).radius);
    let bodies: Vec<_> = scene.living().iter().map(body).collect();
    assert_eq!(bodies.len(), 30);
    for (nth, &(pos, radius)) in bodies.iter().enumerate() {
        assert!(pos.x > 39.0 && rules.land(ARENA).terrain.fits(pos, radius));
        assert!(bodies[..nth].iter().all(|other| other.0.distance(pos) >= other.1 + radius));
    }
}

#[test]
fn the_head_count_follows_the_party_and_nobody_vanishes_in_view() {
    let mut scene = camp("kinds = ['dummy'], extra_per_player = ['dummy', 'dummy']");
    let count = |scene: &mut Scene| scene.watch(60, |scene| scene.living().len())[59];
    let first = scene.player(35.0, 15.0);
    assert_eq!(count(&mut scene), 1);
    let others = [scene.player(5.0, 5.0), scene.player(5.0, 5.0)];
    assert_eq!(count(&mut scene), 5);
    scene.send(others[0], Input::Leave);
    assert_eq!(count(&mut scene), 5);
    scene.put(first, 5.0, 5.0);
    assert_eq!(count(&mut scene), 3);
    scene.send(others[0], Input::Join);
    assert_eq!(count(&mut scene), 5);
}

#[test]
fn a_place_is_refilled_on_time_beside_a_player_who_stands_on_the_camp() {
    let mut scene = camp("kinds = ['dummy'], refill_ms = 2000");
    let player = scene.player(30.0, 15.0);
    scene.run(1);
    scene.kill(player, EnemyId(0));
    scene.run(199);
    assert_eq!(scene.living(), []);
    scene.run(1);
    assert!((2.4..4.0).contains(&scene.pos(EnemyId(1)).distance(Vec2::new(39.5, 15.0))));
}

#[test]
fn a_camp_without_a_refill_stays_empty_until_the_next_docking() {
    let mut scene = Scene::new(
        "lands.arena.camps = [{ pos = [40, 15], kinds = ['dummy'], extra_per_player = ['dummy'] }]
         lands.arena.tide = { window_ms = 10_000, period_ms = 11_000 }",
    );
    let player = scene.player(30.0, 15.0);
    scene.run(1);
    scene.kill(player, EnemyId(0));
    scene.player(5.0, 5.0);
    assert!(scene.watch(1070, |scene| scene.living().is_empty()).iter().all(|&is_empty| is_empty));
    scene.run(10);
    assert_eq!(scene.living().len(), 2);
}

#[test]
fn a_session_never_holds_more_than_the_limit() {
    let mut scene = camp("kinds = ['dummy']");
    for nth in 0..=MAX_ENEMIES {
        scene.puppet("dummy", 1.0 + (nth % 30) as f64, 1.0 + (nth % 37) as f64);
    }
    scene.run(2);
    assert_eq!(scene.world.view().enemies.len(), MAX_ENEMIES);
}
