//! A browser gets what a native client gets, within the same limits.

use std::time::Duration;

use tidehost_client::Client;
use tidehost_host::net::limits::{CLOSE_TIMEOUT, HELLO_TIMEOUT, MAX_PENDING_HANDSHAKES};
use tidehost_host::session::{Session, SessionHooks};
use tidehost_protocol::limits::MAX_DATAGRAM_BYTES;
use tidehost_protocol::{CloseReason, Hello, Invite, JoinSecret, KindId, LandId, Message, Vec2};
use tidehost_quic::now;
use tokio::time::{Instant, sleep};

use crate::browser::Browser;
use crate::support::{Wired, profile, session};

#[tokio::test(start_paused = true)]
async fn a_native_client_sees_a_browser_walk() {
    let wired = Wired::new(session(""));
    let native = wired.join(&wired.invite).await.unwrap();
    let mut browser = Browser::greet(&*wired.network, &wired.invite).await;
    let mut client = Client::new(browser.welcome().await, now()).unwrap();
    let x = |client: &Client, id| client.view().player(id).unwrap().pos.x;
    let start = x(&client, client.id());

    for _ in 0..60 {
        let datagram = browser.connection.read_datagram().await.unwrap();
        client.receive_datagram(datagram.strip_prefix(&[0]).unwrap(), now()).unwrap();
        client.update(now());
        client.walk(Vec2::new(1.0, 0.0));
        browser
            .connection
            .send_datagram([vec![0], client.input().encode()].concat().into())
            .unwrap();
    }
    assert!(x(&native.client(), client.id()) > start + 80, "it walked under two units");
}

#[tokio::test(start_paused = true)]
async fn each_reason_reaches_the_page() {
    let Wired { host, invite, network } = Wired::new(session("session.max_players = 1"));
    let say = async |hello: Hello| Browser::connect(&*network, &invite).await.say(&hello).await;
    let ana = profile().hello(&invite);

    let forged = Invite { secret: JoinSecret([7; 16]), ..invite.clone() };
    assert_eq!(Browser::greet(&*network, &forged).await.closed().await, CloseReason::WrongSecret);
    let newer = Hello { version: ana.version + 1, ..ana.clone() };
    assert_eq!(say(newer).await.closed().await, CloseReason::WrongVersion);
    assert_eq!(Browser::connect(&*network, &invite).await.closed().await, CloseReason::NoHello);

    let mut first = say(ana.clone()).await;
    first.welcome().await;
    assert_eq!(Browser::greet(&*network, &invite).await.closed().await, CloseReason::Full);
    let mut second = say(ana).await;
    second.welcome().await;
    assert_eq!(first.closed().await, CloseReason::TakenOver);
    assert_eq!(tokio::join!(second.closed(), host.stop()).0, CloseReason::HostStopped);
}

#[tokio::test(start_paused = true)]
async fn a_stranger_is_dropped_in_time_wherever_it_stalls() {
    let wired = Wired::new(session(""));
    let started = Instant::now();
    let before_request = Browser::shake_hands(&*wired.network, &wired.invite).await;
    let before_hello = Browser::connect(&*wired.network, &wired.invite).await;
    tokio::join!(before_request.closed(), before_hello.connection.closed());
    assert!(started.elapsed() < HELLO_TIMEOUT + CLOSE_TIMEOUT + Duration::from_millis(500));
}

#[tokio::test(start_paused = true)]
async fn silent_browsers_give_way_to_a_friend() {
    let wired = Wired::new(session(""));
    let oldest = Browser::connect(&*wired.network, &wired.invite).await;
    let mut others = tokio::task::JoinSet::new();
    for _ in 1..MAX_PENDING_HANDSHAKES {
        let (network, invite) = (wired.network.clone(), wired.invite.clone());
        others.spawn(async move { Browser::connect(&*network, &invite).await });
    }
    let _others = others.join_all().await;
    assert!(oldest.connection.close_reason().is_none());

    Browser::greet(&*wired.network, &wired.invite).await.welcome().await;
    sleep(Duration::from_millis(100)).await;
    assert!(oldest.connection.close_reason().is_some());
}

/// Adds a crowd once somebody is there to be told of it.
struct Crowd;

impl SessionHooks for Crowd {
    fn before_tick(&mut self, session: &mut Session) {
        let view = session.world().view();
        if !view.players.is_empty() && view.enemies.is_empty() {
            for n in 0..1800 {
                let pos = Vec2::new(f64::from(n % 30) + 0.5, f64::from(n / 30) / 2.0 + 0.25);
                session.stage().add_enemy(KindId(0), LandId::HOME, pos);
            }
        }
    }
}

#[tokio::test(start_paused = true)]
async fn the_largest_datagram_fits_the_smallest_path() {
    let wired = Wired::new(session("").with_hooks(Crowd));
    let browser = Browser::greet(&*wired.network, &wired.invite).await;
    let mut largest = 0;
    for _ in 0..20 {
        largest = largest.max(browser.connection.read_datagram().await.unwrap().len());
    }
    assert_eq!(largest, 1 + MAX_DATAGRAM_BYTES);
    let received = browser.connection.stats().udp_rx;
    assert!(received.bytes <= 1200 * received.datagrams);
}
