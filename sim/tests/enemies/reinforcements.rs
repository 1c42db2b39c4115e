use tidehost_protocol::{EnemyId, Vec2};

use crate::scene::Scene;

const TERMS: &str = "lands.arena.reinforcements = \
    { credits_per_s = 1, interval_ms = 4000, max_enemies = 4, kinds = ['rusher', 'bulwark'] }";

#[test]
fn credits_buy_kinds_in_order_at_each_interval_up_to_the_cap() {
    let mut scene = Scene::new(TERMS);
    let player = scene.player(30.0, 20.0);
    let counts = scene.watch(3000, |scene| scene.living().len());
    // A rusher costs 2 and a bulwark 5.
    assert_eq!([398, 410, 810, 1210, 1610, 2999].map(|tick| counts[tick]), [0, 1, 2, 3, 4, 4]);
    assert_eq!(scene.facts(EnemyId(1)).status.kind, scene.kind("bulwark"));
    assert!(!scene.hits(player).is_empty());

    scene.world.stage().order_attack(EnemyId(1), player);
    scene.kill(player, EnemyId(1));
    scene.run_through(3210);
    assert_eq!(scene.living().last(), Some(&EnemyId(4)));
}

#[test]
fn they_appear_off_every_screen_and_where_they_can_get_to_the_fight() {
    let terms = TERMS.replace("= 1,", "= 100,").replace("= 4,", "= 30,");
    let mut scene = Scene::new(&format!("{terms}\nlands.arena.water = [[20, 0, 22, 40]]"));
    let players = [Vec2::new(30.0, 20.0), Vec2::new(42.0, 20.0)];
    players.iter().for_each(|pos| _ = scene.player(pos.x, pos.y));
    let mut seen = 0;
    scene.watch(2500, |scene| {
        for &id in &scene.living()[seen..] {
            let pos = scene.pos(id);
            assert!(pos.x > 22.0 && players.iter().all(|player| player.distance(pos) > 12.3));
            seen += 1;
        }
    });
    assert_eq!(seen, 30);
}

#[test]
fn an_empty_land_earns_nothing() {
    let mut scene = Scene::new(TERMS);
    scene.run(2000);
    scene.player(30.0, 20.0);
    scene.run(410);
    assert_eq!(scene.living().len(), 1);
}
