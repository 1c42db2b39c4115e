//! A host that is stopped, or frozen, under a client that is playing.

#![cfg(unix)]

use std::time::Duration;

use tidehost_client::{Connection, Profile, Status};
use tidehost_protocol::{CloseReason, EpochCause, Event, Vec2};
use tokio::time::{sleep, timeout};

use crate::process::serve;

pub async fn join(invite: &str) -> Connection {
    Connection::open(&invite.parse().unwrap(), Profile::new("Ana".parse().unwrap())).await.unwrap()
}

pub async fn until(mut holds: impl FnMut() -> bool) {
    let polling = async {
        while !holds() {
            sleep(Duration::from_millis(5)).await;
        }
    };
    timeout(Duration::from_secs(60), polling).await.expect("it never came to pass");
}

#[tokio::test]
async fn ctrl_c_and_sigterm_tell_the_clients() {
    for signal in ["INT", "TERM"] {
        let data = tempfile::tempdir().unwrap();
        let (host, invite) = serve(data.path(), &[]);
        let ana = join(&invite).await;
        host.signal(signal);
        until(|| ana.status() != Status::Playing).await;
        assert_eq!(ana.status(), Status::Ended(CloseReason::HostStopped.into()));
        assert_eq!(host.finish().code, Some(0));
    }
}

#[tokio::test]
async fn a_frozen_host_starts_an_epoch_and_corrects_nobody() {
    let data = tempfile::tempdir().unwrap();
    let (host, invite) = serve(data.path(), &[]);
    let ana = join(&invite).await;
    let goal = ana.client().me().pos + Vec2::new(0.0, -3.0);

    host.signal("STOP");
    ana.client().walk_to(goal);
    sleep(Duration::from_millis(500)).await;
    host.signal("CONT");

    let mut causes = Vec::new();
    until(|| {
        let mut client = ana.client();
        client.walk_to(goal);
        while let Some(confirmed) = client.poll_event() {
            if let Event::Placed { placement, .. } = confirmed.event {
                causes.push(placement.cause);
            }
        }
        client.view().players[0].pos == goal.into()
    })
    .await;
    causes.dedup();
    assert_eq!(causes, [EpochCause::Stall]);
}
