//! A backend that follows the docs knows what each player has, and takes nothing from them.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};
use tidehost_host::admin::limits::MAX_PARCELS;
use tidehost_host::storage::save::Save;
use tidehost_protocol::Event;
use tidehost_tests::{EAST, PERFECT, Player, Rig, pass};

use crate::keeper::{Keeper, invite_in, mine};

/// One account's balance, and the parcels that have been booked to it.
#[derive(Default)]
struct Backend {
    booked: BTreeSet<String>,
    balance: BTreeMap<String, i64>,
}

impl Backend {
    fn book(&mut self, reply: &Value) {
        for parcel in reply["parcels"].as_array().unwrap() {
            if !self.booked.insert(parcel["id"].as_str().unwrap().into()) {
                continue;
            }
            for (field, sign) in [("materials", 1), ("spent", -1)] {
                for (name, amount) in parcel[field].as_object().into_iter().flatten() {
                    *self.balance.entry(name.clone()).or_default() +=
                        sign * amount.as_i64().unwrap();
                }
            }
        }
        self.balance.retain(|_, amount| *amount != 0);
    }

    async fn settle(&self, rig: &Rig) {
        for id in &self.booked {
            rig.line(&format!("settle {id}")).await;
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_harvest_reaches_the_backend_once_and_stays_with_its_player() {
    let (rig, mut backend) = (Rig::new(mine()), Backend::default());
    rig.line("open --party red").await;
    let invite = invite_in(&rig.line("admit user-1 Ana --party red").await);
    let ana = rig.dial(&invite, &Player::profile("Ana"), PERFECT).await.unwrap();
    for harvested in 1..=3 {
        pass(2000).await;
        ana.client().strike(EAST);
        ana.next(|event| matches!(event, Event::Harvested { .. })).await;
        backend.book(&rig.line("checkpoint").await);
        pass(100).await;
        assert_eq!(ana.client().view().stocks[0].amount, harvested);
        assert_eq!(json!(backend.balance), json!({ "iron": harvested }));
    }
    backend.settle(&rig).await;
    rig.line("end --party red").await;
    assert_eq!(rig.line("parcels").await["unsettled"], 0);
}

#[tokio::test(start_paused = true)]
async fn the_books_balance_through_trades_lost_replies_and_restarts() {
    for seed in 0..16 {
        let (mut random, save) = (fastrand::Rng::with_seed(seed), Save::default());
        let mut rig = Rig::new(mine()).restart(save.clone()).await;
        let (mut backend, mut earned) = (Backend::default(), BTreeMap::<_, i64>::new());
        rig.line("open --party red").await;
        rig.line("admit user-1 Ana --party red").await;
        for _ in 0..40 {
            let (name, amount) = (random.choice(["iron", "reed"]).unwrap(), random.i64(1..4));
            match random.u8(..9) {
                step @ 0..4 => {
                    let (verb, sign) = if step < 2 { ("grant", 1) } else { ("spend", -1) };
                    if rig.try_line(&format!("{verb} Ana {name}={amount}")).await.is_ok() {
                        *earned.entry(name).or_default() += sign * amount;
                    }
                    earned.retain(|_, amount| *amount != 0);
                }
                4 => drop(rig.line("checkpoint").await),
                5 => drop(rig.line("collect").await),
                6 => backend.settle(&rig).await,
                7 => rig = rig.restart(save.clone()).await,
                _ => {
                    backend.book(&rig.line("checkpoint").await);
                    assert_eq!(json!(backend.balance), json!(earned), "seed {seed}");
                }
            }
        }
        rig.line("end --party red").await;
        backend.book(&rig.line("parcels").await);
        assert_eq!(json!(backend.balance), json!(earned), "seed {seed}");
    }
}

#[tokio::test(start_paused = true)]
async fn what_a_forgotten_player_spent_is_still_reported() {
    let (rig, mut backend) = (Rig::new(mine()), Backend::default());
    for line in ["admit user-1 Ana", "grant Ana iron=5", "checkpoint", "spend Ana iron=2"] {
        rig.line(line).await;
    }
    rig.line("grant Ana reed=1").await;
    rig.line("forget Ana").await;
    backend.book(&rig.line("parcels").await);
    assert_eq!(json!(backend.balance), json!({ "iron": 3 }));
}

#[tokio::test(start_paused = true)]
async fn with_no_room_for_parcels_the_reply_counts_who_was_left_out() {
    let parcel = |n| {
        json!({
            "id": format!("{n:032x}"), "party": null, "account": null,
            "player": "0".repeat(40), "name": "Old", "materials": { "iron": 1 },
        })
    };
    let parcels = Vec::from_iter((1..MAX_PARCELS).map(parcel));
    let contents = json!({ "version": 2, "bans": {}, "sessions": {}, "parcels": parcels });
    let rig = Rig::new(mine()).restart(Save::new(serde_json::from_value(contents).unwrap())).await;
    for name in ["Ana", "Bo"] {
        rig.line(&format!("admit {name} {name}")).await;
        rig.line(&format!("grant {name} iron=1")).await;
    }
    assert_eq!(rig.line("checkpoint").await["skipped"], 1);
    rig.line(&format!("settle {:032x}", 1)).await;
    assert_eq!(rig.line("checkpoint").await["skipped"], 0);
}
