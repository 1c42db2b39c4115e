//! The schedule of a land.

use std::sync::Arc;

use tidehost_protocol::{Event, LandId};
use tidehost_sim::World;
use tidehost_tests::arena;

#[test]
fn a_land_docks_warns_closes_and_returns() {
    let mut world = World::new(Arc::new(arena(
        "session.close_warning_ms = 200
         lands.arena.tide = { dock_at_ms = 100, window_ms = 500, period_ms = 1000 }",
    )));
    let mut seen = Vec::new();
    world.step([]);
    for tick in 1..=110 {
        seen.extend(world.step([]).iter().map(|&event| (tick, event)));
    }
    let land = LandId(1);
    let (docked, closing) = (Event::Docked { land }, Event::Closing { land, in_ticks: 20 });
    assert_eq!(seen, [(10, docked), (40, closing), (60, Event::Closed { land }), (110, docked)]);
}
