//! A backend's parties: who is who, what each leaves behind, and draining.

use serde_json::{Value, json};
use tidehost_host::admin::Reason;
use tidehost_host::admin::limits::PARTY_ABSENCE;
use tidehost_host::storage::limits::MAX_ONCE_KEYS;
use tidehost_host::storage::save::{FIRST_PARTY_SESSION, Save};
use tidehost_protocol::{CloseReason, Invite};
use tidehost_tests::{PERFECT, Player, Rig, pass};
use tokio::time::{Duration, timeout};

use crate::keeper::{Keeper, invite_in, mine};

/// Opens `party`, and admits Ana with two iron.
async fn ana_in(rig: &Rig, party: &str) -> Invite {
    rig.line(&format!("open --party {party}")).await;
    let admitted = rig.line(&format!("admit user-1 Ana --give none --party {party}")).await;
    rig.line(&format!("grant Ana iron=2 --once start --party {party}")).await;
    invite_in(&admitted)
}

async fn join(rig: &Rig, invite: &Invite) -> Player {
    rig.dial(invite, &Player::profile("Someone"), PERFECT).await.unwrap()
}

async fn settle(rig: &Rig, parcel: &Value) -> Value {
    rig.line(&format!("settle {}", parcel["id"].as_str().unwrap())).await["unsettled"].clone()
}

#[tokio::test(start_paused = true)]
async fn a_personal_invite_makes_any_client_that_player_until_it_is_forgotten() {
    let rig = Rig::new(mine());
    let invite = ana_in(&rig, "red").await;
    assert_eq!(ana_in(&rig, "red").await, invite);

    let first = join(&rig, &invite).await;
    {
        let client = first.client();
        assert_eq!(
            client.rulebook().weapons[client.confirmed_status().weapon.index()].name,
            "none"
        );
        assert_eq!(client.view().stocks[0].amount, 2);
    }
    let _second = join(&rig, &invite).await;
    assert_eq!(first.ended().await, CloseReason::TakenOver.into());
    let players = &rig.line("players --all --party red").await["players"];
    assert_eq!(players.as_array().unwrap().len(), 1);
    assert_eq!((&players[0]["name"], &players[0]["account"]), (&json!("Ana"), &json!("user-1")));

    rig.line("kick Ana").await;
    rig.line("forget Ana").await;
    assert_eq!(rig.refused(&invite, &first.profile).await, CloseReason::WrongSecret);
}

#[tokio::test(start_paused = true)]
async fn the_next_party_has_none_of_the_last_ones_invites_or_belongings() {
    let rig = Rig::new(mine());
    let red = rig.line("open --party red").await;
    let (personal, stranger) = (ana_in(&rig, "red").await, Player::profile("Ana"));
    rig.line("end --party red").await;
    assert_eq!(rig.refused(&personal, &stranger).await, CloseReason::SessionEnded);

    assert_eq!(rig.line("open --party blue").await["session"], red["session"]);
    assert_eq!(rig.refusal("end --party red").await, Reason::Unknown);
    let again = rig.line("admit user-1 Ana --party blue").await;
    assert_eq!((&again["materials"], &again["weapon"]), (&json!({}), &json!("sword")));
    for old in [invite_in(&red), personal] {
        assert_eq!(rig.refused(&old, &stranger).await, CloseReason::WrongSecret);
    }
}

#[tokio::test(start_paused = true)]
async fn a_party_takes_no_number_whose_closed_session_keeps_gear() {
    let rig = Rig::new(mine());
    rig.line("admit user-1 Ana --give none").await;
    rig.line("end").await;
    assert_eq!(rig.line("open --party red").await["session"], FIRST_PARTY_SESSION);
    rig.line("open").await;
    assert_eq!(rig.line("materials Ana").await["weapon"], "none");
}

#[tokio::test(start_paused = true)]
async fn any_call_can_be_repeated_and_each_material_is_in_one_parcel() {
    let rig = Rig::new(mine());
    let ana = join(&rig, &ana_in(&rig, "red").await).await;
    let first = rig.line("collect").await;
    assert_eq!(rig.line("collect").await, first);
    let parcel = &first["parcels"][0];
    assert_eq!([&parcel["party"], &parcel["account"]], ["red", "user-1"]);
    assert_eq!(parcel["materials"], json!({ "iron": 2 }));
    pass(100).await;
    assert!(ana.client().view().stocks.is_empty());

    for _ in 0..2 {
        rig.line("grant Ana reed=5 --once a").await;
        assert_eq!(rig.refusal("spend Ana reed=9 --once b").await, Reason::NotEnough);
    }
    for _ in 0..2 {
        assert_eq!(rig.line("spend Ana reed=1 --once b").await["materials"], json!({ "reed": 4 }));
    }
    rig.line("end --party red").await;
    assert_eq!([settle(&rig, parcel).await, settle(&rig, parcel).await], [1, 1]);
    assert_eq!(rig.line("parcels").await["parcels"][0]["materials"], json!({ "reed": 4 }));
}

#[tokio::test(start_paused = true)]
async fn only_the_newest_keys_of_a_player_are_kept() {
    let save = Save::default();
    let rig = Rig::new(mine()).restart(save.clone()).await;
    rig.line("admit user-1 Ana").await;
    for key in (0..=MAX_ONCE_KEYS).chain(1..=MAX_ONCE_KEYS) {
        rig.line(&format!("grant Ana iron=1 --once {key}")).await;
    }
    let record = save.read(|contents| contents.sessions[&0].values().next().unwrap().clone());
    assert_eq!((record.materials["iron"], record.once.len()), (33, MAX_ONCE_KEYS));
}

#[tokio::test(start_paused = true)]
async fn a_restart_keeps_parties_personal_invites_and_parcels() {
    let save = Save::default();
    let rig = Rig::new(mine()).restart(save.clone()).await;
    let invite = ana_in(&rig, "red").await;
    let parcels = rig.line("collect").await;
    let rig = rig.restart(save).await;
    join(&rig, &invite).await;
    assert_eq!(ana_in(&rig, "red").await, invite);
    assert_eq!(rig.line("collect").await, parcels);
}

#[tokio::test(start_paused = true)]
async fn a_party_that_has_left_is_ended_and_one_that_plays_is_not() {
    let rig = Rig::new(mine());
    ana_in(&rig, "gone").await;
    let _ana = join(&rig, &ana_in(&rig, "here").await).await;
    pass(PARTY_ABSENCE.as_millis() as u64 - 2000).await;
    assert_eq!(rig.line("parcels").await["unsettled"], 0);
    pass(4000).await;
    let parties = rig.line("parties").await;
    assert_eq!(
        parties["parties"],
        json!([{ "party": "here", "session": FIRST_PARTY_SESSION + 1, "players": 1 }])
    );
    assert_eq!(rig.line("parcels").await["parcels"][0]["party"], "gone");
}

#[tokio::test(start_paused = true)]
async fn a_drain_ends_parties_at_its_deadline_and_stops_only_once_all_is_settled() {
    let rig = Rig::new(mine());
    let invite = ana_in(&rig, "red").await;
    let ana = join(&rig, &invite).await;
    rig.line("drain --within 10").await;
    rig.line("drain --within 600").await;
    assert_eq!(rig.refusal("open --party blue").await, Reason::Conflict);
    assert_eq!(ana_in(&rig, "red").await, invite);

    let stops_soon =
        async || timeout(Duration::from_secs(20), rig.host.stop_requested()).await.is_ok();
    assert!(!stops_soon().await);
    assert_eq!(ana.ended().await, CloseReason::SessionEnded.into());
    settle(&rig, &rig.line("parcels").await["parcels"][0]).await;
    assert!(stops_soon().await);
}
