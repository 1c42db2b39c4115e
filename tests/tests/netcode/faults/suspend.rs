//! A host that is suspended while its clock runs on. `sim_thread` tests one whose clock stops.

use std::time::Duration;

use tidehost_client::Status;
use tidehost_protocol::limits::MAX_CATCH_UP_TICKS;
use tidehost_protocol::{EnemyPhase, EpochCause, Event, Tick};
use tidehost_tests::{EAST, Rig, SPAWN, STEADY, arena, pass};
use tokio::time::advance;

use super::log::Log;
use super::raw::assert_plays_on;

#[tokio::test(start_paused = true)]
async fn a_few_ticks_are_made_up_with_one_warning_and_no_timer_flashes_past() {
    for nap in [3, 2 * 3600].map(Duration::from_secs) {
        let tide = "lands.arena.tide = { dock_at_ms = 0, window_ms = 60000, period_ms = 90000 }";
        let (log, rig) = (Log::start(), Rig::new(arena(tide)));
        let ana = rig.join("Ana", STEADY).await;
        let (rusher, id) = (rig.add_enemy("rusher", SPAWN - EAST).await, ana.id());
        rig.with_world(move |world| world.stage().order_attack(rusher, id)).await;
        let before = rig.view();

        advance(nap).await;
        pass(1).await;
        let after = rig.view();
        assert!((1..=Tick::from(MAX_CATCH_UP_TICKS) + 2).contains(&(after.tick - before.tick)));
        assert_eq!(after.enemies[0].status, before.enemies[0].status);
        assert_eq!(after.enemies[0].status.phase, EnemyPhase::Telegraph);

        pass(15_000).await;
        assert_eq!((ana.status(), log.lines_with("WARN").len()), (Status::Playing, 1));
        assert!((ana.client().clock() - rig.view().tick as f64).abs() < 2.0);
        assert!(!rig.events().iter().any(|timed| match timed.event {
            Event::Placed { placement, .. } => placement.cause == EpochCause::Correction,
            event => matches!(event, Event::Closing { .. } | Event::Closed { .. }),
        }));
        assert_plays_on(&rig, &ana).await;
    }
}
