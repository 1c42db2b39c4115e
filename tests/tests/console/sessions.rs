//! Opening and ending sessions.

use tidehost_client::Status;
use tidehost_host::admin::{Command, Reason};
use tidehost_protocol::CloseReason;
use tidehost_tests::{Player, Rig, STEADY, pass};

use crate::keeper::{Keeper, invite_in, mine};

#[tokio::test(start_paused = true)]
async fn an_ended_session_says_so_spares_the_others_and_reopens_with_its_gear() {
    let rig = Rig::with_sessions(mine(), 2);
    let ana = rig.join("Ana", STEADY).await;
    let bo = rig.dial(&rig.host.invites()[1], &Player::profile("Bo"), STEADY).await.unwrap();
    rig.line("grant Ana iron=2").await;
    assert_eq!(rig.refusal("end").await, Reason::Ambiguous);
    rig.line("end --session 0").await;
    assert_eq!(ana.ended().await, CloseReason::SessionEnded.into());
    assert_eq!(rig.refused(&rig.invite(), &ana.profile).await, CloseReason::SessionEnded);

    assert_eq!(invite_in(&rig.line("open").await), rig.invite());
    let ana = rig.dial(&rig.invite(), &ana.profile, STEADY).await.unwrap();
    pass(15_000).await;
    assert_eq!(ana.client().view().stocks[0].amount, 2);
    assert_eq!((ana.status(), bo.status()), (Status::Playing, Status::Playing));
}

#[tokio::test(start_paused = true)]
async fn a_further_session_has_its_own_invite_and_its_own_materials() {
    let rig = Rig::new(mine());
    let ana = rig.join("Ana", STEADY).await;
    rig.line("grant Ana iron=2").await;
    let there = rig.dial(&invite_in(&rig.line("open").await), &ana.profile, STEADY).await.unwrap();
    assert!(there.client().view().stocks.is_empty());
    assert_eq!(rig.refusal("spend Ana iron=1").await, Reason::Ambiguous);
    assert_eq!(rig.refusal("spend Ana iron=1 -s 1").await, Reason::NotEnough);
    assert_eq!(rig.refusal("open -s 1").await, Reason::Conflict);
    assert_eq!(rig.refusal("open -s 4096").await, Reason::Invalid);
}

#[tokio::test(start_paused = true)]
async fn a_handle_that_outlives_its_host_is_refused() {
    let rig = Rig::new(mine());
    let console = rig.host.console().clone();
    console.run(Command::Stop).await.unwrap();
    assert_eq!(rig.refusal("open").await, Reason::Unavailable);
    rig.host.stop_requested().await;
    rig.host.stop().await;
    assert_eq!(console.run(Command::Status).await.unwrap_err().reason, Reason::Unavailable);
}
