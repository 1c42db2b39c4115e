//! Listing, kicking and banning.

use std::sync::Arc;

use tidehost_client::Status;
use tidehost_client::quic::{Network, pinned_config};
use tidehost_host::admin::Reason;
use tidehost_protocol::{CloseReason, Hello, Message};
use tidehost_quic::transport_config;
use tidehost_tests::{PERFECT, Player, Rig, STEADY, arena, pass};
use tidehost_tools::link::Link;

use crate::keeper::{Keeper, invite_in};

#[tokio::test(start_paused = true)]
async fn players_are_listed_with_their_ping_and_those_away_on_request() {
    let rig = Rig::new(arena(""));
    let _ana = rig.join("Ana", STEADY).await;
    rig.join("Bo", PERFECT).await.connection.leave().await;
    pass(3000).await;

    let players = rig.line("players").await["players"].take();
    assert_eq!((players.as_array().unwrap().len(), &players[0]["name"]), (1, &"Ana".into()));
    let ping_ms = players[0]["presence"]["ping_ms"].as_u64().unwrap();
    assert!((135..165).contains(&ping_ms), "{ping_ms}");
    let away = &rig.line("players --all").await["players"][1];
    assert!(away["name"] == "Bo" && away["presence"].is_null(), "{away}");
}

#[tokio::test(start_paused = true)]
async fn a_kicked_player_is_told_stays_out_and_can_come_back_later() {
    let rig = Rig::new(arena(""));
    let (ana, bo) = (rig.join("Ana Lee", STEADY).await, rig.join("Bo", STEADY).await);
    rig.line("KICK 'ana lee'").await;
    assert_eq!(ana.ended().await, CloseReason::Kicked.into());
    pass(21_000).await;
    assert_eq!((rig.view().players.len(), bo.status()), (1, Status::Playing));
    assert!(rig.dial(&rig.invite(), &ana.profile, STEADY).await.is_ok());
}

#[tokio::test(start_paused = true)]
async fn a_client_that_misses_its_kick_is_told_when_it_joins_again() {
    let rig = Rig::new(arena(""));
    let ana = rig.join("Ana", STEADY).await;
    ana.link.set(Link { loss: 1.0, ..STEADY });
    rig.line("kick Ana").await;
    pass(5000).await;
    ana.link.set(STEADY);
    assert_eq!(ana.ended().await, CloseReason::Kicked.into());
}

#[tokio::test(start_paused = true)]
async fn a_ban_holds_in_every_session_and_under_any_name_until_it_is_lifted() {
    let rig = Rig::with_sessions(arena(""), 2);
    let ana = rig.join("Ana", STEADY).await;
    assert!(rig.try_line("ban Ana").await.unwrap().to_string().contains("new-invite"));
    assert_eq!(ana.ended().await, CloseReason::Banned.into());

    let mut renamed = ana.profile.clone();
    renamed.name = "Zed".parse().unwrap();
    assert_eq!(rig.refused(&rig.host.invites()[1], &renamed).await, CloseReason::Banned);
    assert_eq!(rig.line("bans").await["bans"][0]["name"], "Ana");
    rig.line("unban Ana").await;
    assert!(rig.dial(&rig.invite(), &renamed, PERFECT).await.is_ok());
    assert_eq!(rig.refusal("unban Ana").await, Reason::Unknown);
}

#[tokio::test(start_paused = true)]
async fn namesakes_and_a_name_that_copies_an_id_are_told_apart_by_id() {
    let rig = Rig::new(arena(""));
    let (first, second) = (rig.join("Sam", PERFECT).await, rig.join("sam", PERFECT).await);
    let (first_id, second_id) = (rig.key(&first.profile), rig.key(&second.profile));
    let refusal = rig.try_line("kick Sam").await.unwrap_err();
    assert!(refusal.reason == Reason::Ambiguous && refusal.message.contains(&second_id.short()));

    let mimic = rig.join(&first_id.short(), PERFECT).await;
    assert_eq!(rig.refusal(&format!("kick {}", first_id.short())).await, Reason::Ambiguous);
    rig.line(&format!("kick {}", rig.key(&mimic.profile))).await;
    rig.line(&format!("kick {}", second_id.short())).await;
    for kicked in [mimic, second] {
        assert_eq!(kicked.ended().await, CloseReason::Kicked.into());
    }
    assert_eq!(first.status(), Status::Playing);
}

#[tokio::test(start_paused = true)]
async fn a_new_invite_ends_the_old_one_of_its_session_only() {
    let rig = Rig::with_sessions(arena(""), 2);
    let (ana, bo) = (rig.join("Ana", PERFECT).await, Player::profile("Bo"));
    assert_eq!(rig.refusal("new-invite").await, Reason::Ambiguous);
    let new = invite_in(&rig.line("new-invite --session 0").await);

    assert_eq!(rig.refused(&rig.invite(), &bo).await, CloseReason::WrongSecret);
    assert_eq!(invite_in(&rig.line("invite -s 0").await), new);
    for invite in [&new, &rig.host.invites()[1]] {
        assert!(rig.dial(invite, &bo, PERFECT).await.is_ok());
    }
    assert_eq!(ana.status(), Status::Playing);
}

/// The client library cannot watch, so this says a watcher's hello by hand.
async fn watch(rig: &Rig, hello: &Hello) -> (quinn::Connection, impl Sized + use<>) {
    let (addr, mut config) = (rig.host.addr(), pinned_config(rig.invite().pin));
    config.transport_config(Arc::new(transport_config()));
    let endpoint = rig.link(STEADY).endpoint(Default::default(), addr).unwrap();
    let connection = endpoint.connect_with(config, addr, "tidehost").unwrap().await.unwrap();
    let (mut send, receive) = connection.open_bi().await.unwrap();
    send.write_all(&Hello { watch: true, ..hello.clone() }.encode_prefixed()).await.unwrap();
    pass(2000).await;
    (connection, (send, receive))
}

#[track_caller]
fn assert_closed(connection: &quinn::Connection, reason: CloseReason) {
    let Some(quinn::ConnectionError::ApplicationClosed(close)) = connection.close_reason() else {
        panic!("{:?}", connection.close_reason());
    };
    assert_eq!(close.error_code.into_inner(), reason as u64);
}

#[tokio::test(start_paused = true)]
async fn a_watcher_is_listed_apart_from_the_players_also_after_a_new_invite() {
    let rig = Rig::new(arena(""));
    let (_ana, eve) = (rig.join("Ana", PERFECT).await, Player::profile("Eve"));
    let _watching = watch(&rig, &eve.hello(&rig.invite())).await;
    rig.line("new-invite").await;

    let reply = rig.line("players").await;
    let watcher = &reply["watchers"][0];
    assert_eq!(reply["players"].as_array().unwrap().len(), 1);
    assert!(watcher["name"] == "Eve" && watcher["id"] == rig.key(&eve).to_string(), "{reply}");
    assert!((135..165).contains(&watcher["ping_ms"].as_u64().unwrap()), "{reply}");
    let table = rig.try_line("players").await.unwrap().to_string();
    assert!(table.ends_with("(watching)       Eve"), "{table}");
}

#[tokio::test(start_paused = true)]
async fn a_watcher_is_kicked_or_banned_on_every_connection_and_stays_out() {
    for (line, reason) in [("kick eve", CloseReason::Kicked), ("ban eve", CloseReason::Banned)] {
        let rig = Rig::new(arena(""));
        let (ana, eve) = (rig.join("Ana", PERFECT).await, Player::profile("Eve"));
        let hello = eve.hello(&rig.invite());
        let tabs = [watch(&rig, &hello).await, watch(&rig, &hello).await];
        rig.line(line).await;

        assert_closed(&watch(&rig, &hello).await.0, reason);
        tabs.iter().for_each(|(connection, _)| assert_closed(connection, reason));
        assert_eq!(rig.refused(&rig.invite(), &eve).await, reason);
        assert_eq!(rig.line("players").await["watchers"], serde_json::json!([]));
        assert_eq!(ana.status(), Status::Playing);
    }
}

#[tokio::test(start_paused = true)]
async fn a_player_is_listed_and_found_by_the_number_that_clients_see() {
    let rig = Rig::new(arena(""));
    let (_ana, bo) = (rig.join("Ana", PERFECT).await, rig.join("Bo", PERFECT).await);
    let number = bo.connection.client().id().0;
    assert_eq!(rig.line("players").await["players"][1]["player_id"], number);
    assert_eq!(rig.line(&format!("materials {number}")).await["player"]["name"], "Bo");
    assert_eq!(rig.refusal("kick 7").await, Reason::Unknown);

    let _mimic = rig.join("0", PERFECT).await;
    assert_eq!(rig.refusal("ban 0").await, Reason::Ambiguous);
    rig.line(&format!("kick {number}")).await;
    assert_eq!(bo.ended().await, CloseReason::Kicked.into());
    rig.line(&format!("ban {number}")).await;
    assert_eq!(rig.line(&format!("unban {number}")).await["player"]["name"], "Bo");
}
