//! What a fight costs in memory and on the wire. Time is for `benches/tick.rs`.

use std::sync::Arc;

use tidehost_sim::{Order, Rules, Terrain, World};

use crate::arena::workload::{Workload, liveliness};
use crate::arena::{ARENA, rules};

#[test]
fn a_steady_tick_allocates_nothing() {
    let mut fight = Workload::new(5, 24, 1, 0).fight();
    fight.run(2000);
    assert_eq!(allocation_counter::measure(|| fight.run(3000)).count_total, 0);
}

#[test]
fn a_session_of_24_enemies_holds_under_100_kib_even_on_a_large_land() {
    let workload = Workload::new(5, 24, 1, 256);
    drop(workload.fight());
    let most = allocation_counter::measure(|| workload.fight().run(1000)).bytes_max;
    assert!(most < 100 << 10, "{most} bytes");
}

#[test]
fn at_least_half_of_a_crowd_is_on_the_move() {
    let mut fight = Workload::new(5, 24, 1, 0).fight();
    fight.run(200);
    let (chasing, moving) = liveliness(&mut fight, 2000);
    assert!(chasing > 0.9 && moving >= 0.5, "{chasing} chase and {moving} move");
}

/// A land of 300 × 300 with a tide, a camp and 2,500 trees.
fn forest() -> Arc<Rules> {
    let tree = |n: u32| [20 + n % 50 * 5, 20 + n / 50 * 5].map(f64::from);
    let walls: Vec<_> = (0..2500).map(tree).map(|[x, y]| [x, y, x + 1.0, y + 1.0]).collect();
    rules(&format!(
        "[lands.arena]\nsize = [300, 300]\nwalls = {walls:?}
         tide = {{ dock_at_ms = 5000, window_ms = 5000, period_ms = 10_000 }}
         camps = [{{ pos = [9, 9], kinds = ['rusher'] }}]"
    ))
}

#[test]
fn a_session_that_moves_a_tide_still_shares_the_maps() {
    let rules = forest();
    let mut world = World::new(rules.clone());
    let cost = allocation_counter::measure(|| {
        world.apply::<Arc<Rules>>(&Order::Dock(ARENA));
        drop(world.rules().rulebook());
    });
    assert!(cost.bytes_total < 20 << 10, "{} bytes", cost.bytes_total);
}

#[test]
fn terrain_and_routes_stay_within_the_estimate_that_a_config_is_held_to() {
    let mut rules = Arc::unwrap_or_clone(forest());
    let land = rules.land(ARENA).clone();
    let estimate = Terrain::most_bytes(&land.map) + land.most_route_bytes(&rules.kinds);
    let kept = allocation_counter::measure(|| {
        rules.lands[ARENA.index()].terrain = Terrain::new(&land.map);
        drop(World::new(Arc::new(rules.clone())));
    });
    let kept = kept.bytes_current as usize;
    assert!((estimate / 3..=estimate).contains(&kept), "{kept} of {estimate} bytes");
}
