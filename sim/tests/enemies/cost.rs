//! What a fight costs in memory and on the wire. Time is for `benches/tick.rs`.

use crate::arena::workload::{Workload, liveliness};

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
