//! When a listen session ends.

use std::time::Duration;

use tidehost_client::Connection;
use tidehost_client::quic::Preflight;
use tidehost_host::auth::limits::OWNER_ABSENCE;
use tidehost_host::auth::{Access, Role};
use tidehost_protocol::{CloseReason, Invite};
use tokio::time::timeout;

use crate::browser::Browser;
use crate::support::{Wired, profile, session};

const SECOND: Duration = Duration::from_secs(1);

fn listen_host() -> (Wired, Invite) {
    let wired = Wired::new(session(""));
    let secret = wired.host.tokens().open_anew(Access { session: 0, role: Role::Owner });
    let owner = Invite { secret, ..wired.invite.clone() };
    (wired, owner)
}

async fn ends_within(wired: &Wired, time: Duration) -> bool {
    timeout(time, wired.host.tokens().owner_gone()).await.is_ok()
}

async fn open_page(wired: &Wired, owner: &Invite) -> Browser {
    let mut page = Browser::greet(&*wired.network, owner).await;
    page.welcome().await;
    page
}

#[tokio::test(start_paused = true)]
async fn it_waits_for_an_owner_who_has_yet_to_come() {
    let (wired, owner) = listen_host();
    wired.join(&wired.invite).await.unwrap().leave().await;
    let preflight = Preflight::reach(wired.network.clone(), &owner).await.unwrap();
    preflight.knock(&profile().hello(&owner)).await.unwrap();
    assert!(!ends_within(&wired, 2 * OWNER_ABSENCE).await);
}

#[tokio::test(start_paused = true)]
async fn quitting_ends_it_at_once() {
    let (wired, owner) = listen_host();
    wired.join(&owner).await.unwrap().leave().await;
    assert!(ends_within(&wired, SECOND).await);

    let (wired, owner) = listen_host();
    open_page(&wired, &owner).await.close(CloseReason::Left.code()).await;
    assert!(ends_within(&wired, SECOND).await);
}

#[tokio::test(start_paused = true)]
async fn a_reload_does_not_end_it_and_a_minute_away_does() {
    let (wired, owner) = listen_host();
    let mut gone = std::pin::pin!(wired.host.tokens().owner_gone());
    for _ in 0..2 {
        open_page(&wired, &owner).await.close(0).await;
        assert!(timeout(OWNER_ABSENCE - SECOND, &mut gone).await.is_err());
    }
    assert!(timeout(2 * SECOND, gone).await.is_ok());
}

#[tokio::test(start_paused = true)]
async fn it_lasts_while_any_of_the_owners_windows_is_open() {
    let (wired, owner) = listen_host();
    let _stays = wired.join(&owner).await.unwrap();
    wired.join(&owner).await.unwrap().leave().await;
    assert!(!ends_within(&wired, OWNER_ABSENCE + SECOND).await);
}

#[tokio::test(start_paused = true)]
async fn the_owner_is_the_owner_by_any_invite() {
    let ((wired, owner), me) = (listen_host(), profile());
    let join = |invite| Connection::open_on(wired.network.clone(), invite, me.clone());
    let _first = join(&owner).await.unwrap();
    let second = join(&wired.invite).await.unwrap();
    assert!(!ends_within(&wired, 2 * OWNER_ABSENCE).await);
    second.leave().await;
    assert!(ends_within(&wired, SECOND).await);
}

#[tokio::test(start_paused = true)]
async fn a_suspend_does_not_use_up_the_owners_minute() {
    let (wired, owner) = listen_host();
    let mut gone = std::pin::pin!(wired.host.tokens().owner_gone());
    open_page(&wired, &owner).await.close(0).await;
    assert!(timeout(5 * SECOND, &mut gone).await.is_err());
    tokio::time::advance(7200 * SECOND).await;
    assert!(timeout(50 * SECOND, &mut gone).await.is_err());
    assert!(timeout(10 * SECOND, gone).await.is_ok());
}

#[tokio::test(start_paused = true)]
async fn friends_cannot_take_the_owners_place_between_visits() {
    let wired = Wired::new(session("session.max_players = 3").keeping_owners_place());
    let secret = wired.host.tokens().open_anew(Access { session: 0, role: Role::Owner });
    let (friend, owner) = (&wired.invite, &Invite { secret, ..wired.invite.clone() });
    let _first = wired.join(friend).await.unwrap();
    let inside = wired.join(owner).await.unwrap();
    // An owner who is in takes one place, and not two.
    let _second = wired.join(friend).await.unwrap();
    inside.leave().await;

    assert_eq!(wired.join(friend).await.err(), Some(CloseReason::Full.into()));
    assert_eq!(wired.join(owner).await.unwrap().client().view().players.len(), 3);
}
