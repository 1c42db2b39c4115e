//! Choosing from a list of attacks, and finishing one whatever changes meanwhile.

use tidehost_protocol::{EnemyId, EnemyPhase, Event, Tick};
use tidehost_sim::Order;

use crate::scene::Scene;

const CLUB: &str = "name = 'club', damage = 1, range = 2";
const ROCK: &str = "name = 'rock', kind = 'throw', damage = 2";

fn ogre(keys: &str, first: &str, second: &str) -> Scene {
    Scene::new(&format!(
        "enemies.ogre = {{ hp = 100, {keys}, attacks = [{{ {first} }}, {{ {second} }}] }}"
    ))
}

/// The place in the list of each attack that begins in the next `ticks`, and its tick.
fn attacks(scene: &mut Scene, enemy: EnemyId, ticks: Tick) -> Vec<(u8, Tick)> {
    let seen = scene.watch(ticks, |scene| {
        let (status, tick) = (scene.facts(enemy).status, scene.world.view().tick);
        let begins = status.phase == EnemyPhase::Telegraph && status.span?.start == tick;
        begins.then_some((status.attack, tick))
    });
    seen.into_iter().flatten().collect()
}

fn places(attacks: &[(u8, Tick)]) -> Vec<u8> {
    attacks.iter().map(|attack| attack.0).collect()
}

fn damages(scene: &Scene) -> Vec<u32> {
    let damage = |(_, event): &(Tick, Event)| match *event {
        Event::PlayerHit { damage, .. } => Some(damage),
        _ => None,
    };
    scene.log.iter().filter_map(damage).collect()
}

#[test]
fn the_first_attack_in_range_is_used() {
    let rock = format!("{ROCK}, min_range = 4");
    for (distance, expected) in
        [(1.0, Some(0)), (3.0, None), (4.0, Some(1)), (7.9, Some(1)), (9.0, None)]
    {
        let mut scene = ogre("speed = 0", CLUB, &rock);
        scene.player(15.0, 15.0);
        let enemy = scene.enemy("ogre", 15.0 + distance, 15.0);
        let used = places(&attacks(&mut scene, enemy, 130));
        assert_eq!(used.first().copied(), expected, "at {distance}");
        assert_eq!(damages(&scene).first().copied(), expected.map(|place| u32::from(place) + 1));
    }
}

#[test]
fn each_attack_has_its_own_cooldown() {
    let (rock, club) =
        (format!("{ROCK}, cooldown_ms = 5000"), format!("{CLUB}, cooldown_ms = 2000"));
    let mut scene = ogre("speed = 3", &rock, &club);
    scene.player(15.0, 15.0);
    let enemy = scene.enemy("ogre", 21.0, 15.0);
    let used = attacks(&mut scene, enemy, 3000);
    assert_eq!(places(&used)[..2], [0, 1], "it closes in while the rock cools");
    for (place, cooldown) in [(0, 500), (1, 200)] {
        let ticks = Vec::from_iter(used.iter().filter(|it| it.0 == place).map(|it| it.1));
        assert!(
            ticks.len() >= 5 && ticks.array_windows().all(|[a, b]| b - a >= cooldown),
            "{used:?}"
        );
    }
}

#[test]
fn its_own_hp_opens_and_closes_attacks() {
    let (rock, club) = (
        format!("{ROCK}, max_hp_fraction = 0.5, min_hp_fraction = 0.2"),
        format!("{CLUB}, min_hp_fraction = 0.4"),
    );
    for (hp, expected) in [(100, Some(1)), (51, Some(1)), (50, Some(0)), (20, Some(0)), (19, None)]
    {
        let mut scene = ogre("show_hp = true", &rock, &club);
        scene.player(15.0, 15.0);
        let enemy = scene.enemy("ogre", 16.0, 15.0);
        scene.world.stage().set_enemy_hp(enemy, hp);
        assert_eq!(places(&attacks(&mut scene, enemy, 100)).first().copied(), expected, "at {hp}");
        assert_eq!(scene.world.view().enemy(enemy).unwrap().status.hp, Some(hp));
    }
}

#[test]
fn one_that_is_too_near_for_every_attack_backs_off() {
    for min_range in [2, 4, 7] {
        let mut scene = Scene::new(&format!(
            "enemies.ogre = {{ hp = 9, attack = {{ {ROCK}, min_range = {min_range} }} }}"
        ));
        scene.player(15.0, 15.0);
        let enemy = scene.enemy("ogre", 15.5, 15.0);
        assert_ne!(attacks(&mut scene, enemy, 400), [], "from {min_range}");
        assert!(scene.pos(enemy).x - 15.0 >= min_range.into());
        assert_eq!(scene.world.view().enemy(enemy).unwrap().status.hp, None);
    }
}

#[test]
fn one_that_keeps_its_distance_does_not_run_in_for_a_short_attack() {
    let mut scene = ogre("preferred_distance = 6", CLUB, &format!("{ROCK}, cooldown_ms = 4000"));
    scene.player(15.0, 15.0);
    let enemy = scene.enemy("ogre", 21.0, 15.0);
    assert_eq!(places(&attacks(&mut scene, enemy, 1000)), [1; 3]);
}

#[test]
fn an_attack_under_way_ends_as_it_began_after_a_reload() {
    for (kind, distance, damage, recovery) in [
        ("rusher", 1.0, 12, 50),
        ("spacer", 5.0, 20, 90),
        ("shooter", 9.0, 14, 70),
        ("crawler", 3.0, 20, 50),
    ] {
        let changed = Scene::new(&format!(
            "enemies.{kind}.attack = {{ damage = 99, range = 0.1, recovery_ms = 5000 }}"
        ));
        // The later one finds the bolt in flight.
        for wait in [1, 75].into_iter().filter(|&wait| wait == 1 || kind == "shooter") {
            let mut scene = Scene::new("");
            let (player, enemy) =
                (scene.player(15.0, 15.0), scene.puppet(kind, 15.0 + distance, 15.0));
            scene.run(1);
            let told = scene.order_attack(enemy, player);
            scene.run(wait);
            scene.world.apply(&Order::Retune(changed.world.rules().clone()));
            scene.run_through(told.resolves + recovery);
            assert_eq!(
                (damages(&scene), scene.phase(enemy)),
                (vec![damage], EnemyPhase::Idle),
                "{kind}"
            );
        }
    }
}

#[test]
fn after_two_cancels_in_a_row_a_telegraph_runs_through() {
    let mut scene =
        Scene::new("enemies.rusher = { hp = 5000, immovable = true, stagger_threshold = 9999 }");
    let (player, enemy) = (scene.player(15.0, 15.0), scene.puppet("rusher", 16.0, 15.0));
    scene.run(1);
    let mut lands = |is_struck| {
        let before = scene.hits(player).len();
        let told = scene.order_attack(enemy, player);
        if is_struck {
            scene.strike(player, enemy);
        }
        scene.run_through(told.resolves + 60);
        scene.hits(player).len() > before
    };
    let struck = [true, true, true, true, false, true, true, true];
    assert_eq!(struck.map(&mut lands), [false, false, true, false, true, false, false, true]);
}
