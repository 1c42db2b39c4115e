//! A stall of the link or of the host costs an honest player no correction.

use std::time::Duration;

use tidehost_client::bot::Behavior::{Brawler, Fighter, Wander};
use tidehost_protocol::{EpochCause, Event};
use tidehost_tests::{BAD, Rig, STEADY, arena, ms, party, pass};
use tidehost_tools::bots::{BotPool, Summary};
use tidehost_tools::link::{Link, Stall};

fn pool(link: Link) -> BotPool {
    let behaviors = vec![Fighter, Brawler, Wander, Wander];
    BotPool { behaviors, links: link.into(), ..BotPool::of(4, Duration::from_secs(30)) }
}

#[tokio::test(start_paused = true)]
async fn half_a_second_of_the_link() {
    let stall = Some(Stall { length: ms(500), every: ms(1700) });
    for link in [STEADY, BAD] {
        let run = Summary::of(&Rig::new(party()).play(pool(Link { stall, ..link })).await);
        assert!(run.confirm_ms.max > Some(400.0) && run.dashes > 10, "{run:?}");
        assert_eq!(run.corrections, 0);
    }
}

#[tokio::test(start_paused = true)]
async fn half_a_second_of_the_host() {
    let rig = Rig::new(party());
    let (outcomes, ()) = tokio::join!(rig.play(pool(BAD)), async {
        for _ in 0..10 {
            pass(2300).await;
            tokio::time::advance(ms(500)).await;
        }
    });
    let stalls = rig.events().into_iter().filter(|timed| {
        matches!(timed.event, Event::Placed { placement, .. } if placement.cause == EpochCause::Stall)
    });
    assert_eq!(stalls.count(), 10 * 4);
    let run = Summary::of(&outcomes);
    assert!(run.hits > 20, "{run}");
    assert_eq!((run.corrections, run.actions_lost), (0, 0));
}

#[tokio::test(start_paused = true)]
async fn a_clock_steps_back_to_a_host_that_let_ticks_go() {
    let rig = Rig::new(arena(""));
    let ana = rig.join("Ana", STEADY).await;
    tokio::time::advance(ms(500)).await;
    let lead = || ana.client().clock() - rig.view().tick as f64;
    assert!(lead() > 40.0, "{}", lead());
    pass(400).await;
    assert!(lead().abs() <= 1.5, "{}", lead());
}
