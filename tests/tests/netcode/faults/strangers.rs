//! A thousand connections with no right to be there.

use std::rc::Rc;

use tidehost_client::ConnectionError;
use tidehost_host::net::limits::{MAX_PENDING_HANDSHAKES, MAX_STRANGERS};
use tidehost_protocol::{CloseReason, JoinSecret, Message};
use tidehost_tests::{Player, Rig, STEADY, arena, pass};
use tokio::task::{JoinSet, LocalSet};

use super::raw::{Raw, assert_plays_on};

const STRANGERS: usize = 1000;

/// A friend comes 1.5 s after the first of them. Returns how each was sent away.
async fn siege(count: usize, gap_us: u64, secret: Option<JoinSecret>) -> Vec<ConnectionError> {
    let rig = Rc::new(Rig::new(arena("")));
    let ana = rig.join("Ana", STEADY).await;
    let (local, mut strangers) = (LocalSet::new(), JoinSet::new());
    for number in 0..count as u64 {
        let rig = rig.clone();
        let stranger = async move {
            pass(gap_us * number / 1000).await;
            let mut raw = Raw::connect(&rig).await?;
            if let Some(secret) = secret {
                let hello = Player::profile("Eve").hello(&rig.invite());
                raw.write(&tidehost_protocol::Hello { secret, ..hello }.encode_prefixed()).await;
            }
            raw.welcome().await
        };
        strangers.spawn_local_on(stranger, &local);
    }
    let endings = local.run_until(async {
        pass(1500).await;
        let _bo = rig.join("Bo", STEADY).await;
        assert_plays_on(&rig, &ana).await;
        assert_eq!(rig.view().players.len(), 2);
        strangers.join_all().await
    });
    endings.await.into_iter().map(Result::unwrap_err).collect()
}

#[tokio::test(start_paused = true)]
async fn those_who_never_say_hello_get_bounded_room_and_time() {
    let endings = siege(STRANGERS, 2000, None).await;
    let stayed = endings.iter().filter(|&ending| *ending == CloseReason::NoHello.into());
    assert_eq!(stayed.count(), MAX_PENDING_HANDSHAKES);
}

#[tokio::test(start_paused = true)]
async fn those_with_a_wrong_secret_are_each_told() {
    let endings = siege(STRANGERS, 2000, Some(JoinSecret([7; 16]))).await;
    assert_eq!(endings, vec![CloseReason::WrongSecret.into(); STRANGERS]);
}

#[tokio::test(start_paused = true)]
async fn those_who_were_sent_away_count_until_they_are_forgotten() {
    // All at once, quinn would drop some first packets, whose senders come back too late.
    let endings = siege(MAX_STRANGERS + 50, 100, None).await;
    // The first of them are forgotten while the last arrive.
    let refused = endings.iter().filter(|&ending| *ending == ConnectionError::Busy).count();
    assert!((1..=50).contains(&refused), "{refused}");
}
