//! Maps that an order gives, and what a script hears of camps and regions.

use tidehost_protocol::{DoorId, LandId, Pose, Vec2};
use tidehost_sim::{Input, Order, Trigger, World};

use crate::arena::ARENA;
use crate::scene::Scene;

/// The arena is away at first, and lies between two lands that have a camp and a node each.
const WORLD: &str = "enemies.rusher.pursuit_ms = 60_000
    lands.home.camps = [{ pos = [5, 5], kinds = ['dummy'] }]
    lands.arena.tide = { dock_at_ms = 600_000, window_ms = 60_000, period_ms = 700_000 }
    lands.arena.camps = [{ pos = [9, 9], kinds = ['rusher'] }]
    lands.arena.nodes = [{ pos = [3, 3], material = 'ore' }, { pos = [4, 4], material = 'ore' }]
    [lands.zoo]
    size = [30, 30]
    camps = [{ pos = [5, 5], kinds = ['dummy', 'dummy'] }]
    nodes = [{ pos = [3, 3], material = 'ore' }]";
const ZOO: LandId = LandId(2);

/// A river that only a route gets round, a door, two camps and this many nodes.
fn set_map(scene: &mut Scene, nodes: usize) {
    let nodes = "{ pos = [2, 2], material = 'ore' },".repeat(nodes);
    scene.order(&format!(
        "order = 'set_map'\nland = 'arena'\n[map]
         size = [90, 70]\nspawn = [20, 5]\nwater = [[22, 0, 23, 20]]\nnodes = [{nodes}]
         doors = [{{ name = 'crypt', area = [60, 60, 61, 62] }}]
         objects = [{{ kind = 'chest', pos = [8, 8] }}]
         camps = [{{ pos = [26, 5], kinds = ['rusher'] }}, {{ pos = [80, 60], kinds = ['bulwark'] }}]"
    ));
}

#[test]
fn a_new_map_is_played_at_once_and_other_lands_keep_their_camps_and_nodes() {
    let mut scene = Scene::new(WORLD);
    scene.run(5);
    for (count, ids) in [(1, &[0, 2][..]), (3, &[0, 1, 2, 3]), (0, &[2]), (2, &[0, 1, 2])] {
        set_map(&mut scene, count);
        scene.run(1);
        let nodes = &scene.world.view().nodes;
        assert_eq!(Vec::from_iter(nodes.iter().map(|node| node.id.0)), ids);
        assert!(nodes.iter().all(|node| (node.id.0 == 2) == (node.land == ZOO)));
    }
    set_map(&mut scene, 2);
    scene.order("order = 'dock'\nland = 'arena'");
    let player = scene.player(20.0, 5.0);
    scene.run(1);
    let camps = [(ARENA, 0), (ARENA, 1), (ZOO, 0)];
    assert_eq!(camps.map(|(land, camp)| scene.world.living_in_camp(land, camp)), [1, 1, 2]);
    assert_eq!(camps.map(|(land, camp)| scene.world.camp_members(land, camp).count()), [1, 1, 2]);
    assert!(scene.world.is_shut(ARENA, DoorId(0)) && scene.world.fixtures().objects.len() == 1);
    scene.run(1500);
    assert!(!scene.hits(player).is_empty());
}

#[test]
fn a_snapshot_at_any_step_of_the_routes_and_a_reload_keep_the_map() {
    for ticks in [0, 1, 2, 3, 4, 6, 9, 40] {
        let mut scene = Scene::new(WORLD);
        let rules = scene.world.rules().clone();
        scene.run(5);
        set_map(&mut scene, 1);
        scene.order("order = 'dock'\nland = 'arena'");
        scene.player(20.0, 5.0);
        scene.run(1);
        scene.order("order = 'open_door'\ndoor = 'crypt'");
        scene.order("order = 'spawn'\nkind = 'crawler'\nland = 'arena'\npos = [27, 8]");
        scene.run(ticks);

        let mut restored = World::restore(rules.clone(), &scene.world.snapshot()).unwrap();
        scene.world.apply(&Order::Retune(rules));
        for _ in 0..100 {
            assert_eq!(scene.world.step([]), restored.step([]));
            assert_eq!(scene.world.digest(), restored.digest(), "after {ticks} ticks");
        }
        assert_eq!(scene.world.rules().land(ARENA).map.size, Vec2::new(90.0, 70.0));
        assert!(!restored.is_shut(ARENA, DoorId(0)));
    }
}

#[test]
fn a_spawned_kind_finds_its_way_on_the_same_tick_whether_or_not_its_roadmap_is_built() {
    let first =
        Scene::new("lands.arena.water = [[22, 0, 23, 20]]\nenemies.rusher.pursuit_ms = 60_000");
    let second = Scene::with_rules(first.world.rules().clone());
    let [first, second] = [first, second].map(|mut scene| {
        let player = scene.player(20.0, 5.0);
        scene.order("order = 'spawn'\nkind = 'rusher'\nland = 'arena'\npos = [26, 5]");
        let digests = scene.watch(1500, |scene| scene.world.digest());
        assert!(!scene.hits(player).is_empty());
        digests
    });
    assert_eq!(first, second);
}

fn triggers(scene: &mut Scene, ticks: u64) -> Vec<Trigger> {
    scene.watch(ticks, |scene| scene.world.triggers().to_vec()).concat()
}

#[test]
fn a_camp_is_cleared_each_time_that_its_last_member_goes_but_not_by_the_tide() {
    let mut scene = Scene::new(
        "lands.arena.tide = { window_ms = 9000, period_ms = 10_000 }
         lands.arena.camps = [{ name = 'guards', pos = [40, 9], kinds = ['dummy', 'dummy'], refill_ms = 2000 }]",
    );
    let player = scene.player(15.0, 15.0);
    for _ in 0..2 {
        assert_eq!(triggers(&mut scene, 250), []);
        let members = Vec::from_iter(scene.world.camp_members(ARENA, 0));
        scene.order(&format!("order = 'remove'\nenemy = {}", members[0].0));
        assert_eq!((triggers(&mut scene, 1), scene.world.living_in_camp(ARENA, 0)), (vec![], 1));
        scene.kill(player, members[1]);
        assert_eq!(scene.world.triggers(), [Trigger::CampCleared { land: ARENA, camp: 0 }]);
        scene.put(player, 15.0, 15.0);
    }
    assert_eq!(triggers(&mut scene, 600), []);
}

#[test]
fn a_region_is_entered_by_arriving_in_it_or_passing_through_and_not_by_staying() {
    let mut scene = Scene::new(
        "lands.arena.regions = [
            { name = 'start', area = [14, 14, 16, 16] }, { name = 'line', area = [17, 0, 17.1, 40] }]",
    );
    let player = scene.player(15.0, 15.0);
    let entered = |region| Trigger::Entered { player, land: ARENA, region };
    assert_eq!(triggers(&mut scene, 100), [entered(0)]);
    for (x, regions) in [(15.5, &[][..]), (18.0, &[1]), (15.0, &[0, 1])] {
        let (stamp, pos) = (scene.world.next_tick(), Vec2::new(x, 15.0).into());
        scene.send(player, Input::Pose(Pose { epoch: 1, stamp, pos, ..Pose::default() }));
        assert_eq!(
            triggers(&mut scene, 100),
            Vec::from_iter(regions.iter().map(|&it| entered(it)))
        );
    }
}
