//! Gear and materials: in the world, at the console and in the save.

use serde_json::json;
use tidehost_host::admin::Reason;
use tidehost_host::storage::limits::MAX_SAVED_PLAYERS;
use tidehost_host::storage::save::{Contents, PlayerKey, Record, Save};
use tidehost_protocol::{CloseReason, Event, Identity};
use tidehost_tests::{EAST, PERFECT, Player, Rig, arena, pass};

use crate::keeper::{Keeper, mine};

/// The weapon and the amounts that the player's own client shows.
fn seen(player: &Player) -> (String, Vec<u32>) {
    let client = player.client();
    let weapon = &client.rulebook().weapons[client.confirmed_status().weapon.index()];
    let stocks = client.view().stocks.iter().filter(|stock| stock.player == client.id());
    (weapon.name.clone(), stocks.map(|stock| stock.amount).collect())
}

#[tokio::test(start_paused = true)]
async fn crafting_takes_everything_or_nothing_and_the_client_sees_it() {
    let rig = Rig::new(mine());
    let ana = rig.join("Ana", PERFECT).await;
    rig.line("give Ana none").await;
    let before = rig.line("grant Ana iron=5 Reed=2").await;
    assert_eq!(before["materials"], json!({ "iron": 5, "reed": 2 }));

    for (line, reason) in [
        ("spend Ana iron=1 reed=3 --give sword", Reason::NotEnough),
        ("spend Ana iron=3 iron=3", Reason::NotEnough),
        ("spend Ana iron=1 gold=1", Reason::Unknown),
        ("spend Ana iron=1 --give axe", Reason::Unknown),
        ("grant Ana reed=1 iron=4294967295", Reason::Conflict),
    ] {
        assert_eq!(rig.refusal(line).await, reason, "{line}");
        assert_eq!(rig.line("materials Ana").await, before, "{line}");
    }
    assert_eq!(seen(&ana), ("none".into(), vec![5, 2]));
    rig.line("spend Ana iron=4 reed=2 --give sword").await;
    pass(100).await;
    assert_eq!(seen(&ana), ("sword".into(), vec![1]));
}

#[tokio::test(start_paused = true)]
async fn a_harvest_is_saved_and_a_player_with_nothing_is_not() {
    let save = Save::default();
    let rig = Rig::new(mine()).restart(save.clone()).await;
    let (ana, _bo) = (rig.join("Ana", PERFECT).await, rig.join("Bo", PERFECT).await);
    ana.client().strike(EAST);
    ana.next(|event| matches!(event, Event::Harvested { .. })).await;

    let expected = json!({ "0": {
        rig.key(&ana.profile).to_string(): { "name": "Ana", "materials": { "iron": 1 } },
    } });
    assert_eq!(save.read(|contents| json!(contents.sessions)), expected);
    rig.line("spend Ana iron=1").await;
    pass(20).await;
    assert_eq!(save.read(Contents::clone), Contents::default());
}

#[tokio::test(start_paused = true)]
async fn what_the_config_no_longer_names_is_kept_and_those_away_can_trade() {
    let rig =
        Rig::new(arena("lands.home.nodes = [{ pos = [5, 5], material = 'reed', charges = 1 }]"));
    let ana = Player::profile("Ana");
    let key = rig.key(&ana);
    let record = json!({ "name": "Old", "weapon": "pike", "materials": { "iron": 7, "reed": 3 } });
    let contents =
        json!({ "version": 1, "bans": {}, "sessions": { "0": { key.to_string(): record } } });
    let save = Save::new(serde_json::from_value(contents).unwrap());
    let rig = rig.restart(save.clone()).await;

    rig.line("spend Old reed=1 iron=1").await;
    let ana = rig.dial(&rig.invite(), &ana, PERFECT).await.unwrap();
    assert_eq!(seen(&ana), ("sword".into(), vec![2]));
    rig.line("give Ana reinforced").await;
    rig.host.stop().await;
    assert_eq!(
        save.read(|contents| json!(contents.sessions[&0][&key])),
        json!({
            "name": "Ana", "weapon": "pike", "armor": "reinforced",
            "materials": { "iron": 6, "reed": 2 },
        })
    );
}

#[tokio::test(start_paused = true)]
async fn a_full_save_refuses_strangers_drops_nobody_and_can_be_given_room() {
    let rig = Rig::new(mine());
    let (ana, bo) = (Player::profile("Ana"), Player::profile("Bo"));
    let owner = |name: &str| Record {
        armor: Some("reinforced".into()),
        ..Record::new(name.parse().unwrap())
    };
    let others = (1..MAX_SAVED_PLAYERS).map(|n| {
        let mut identity = Identity([0; 32]);
        identity.0[..size_of::<usize>()].copy_from_slice(&n.to_le_bytes());
        (PlayerKey::of(identity), owner(&format!("p{n}")))
    });
    let mut contents = Contents::default();
    contents.sessions.insert(0, others.chain([(rig.key(&ana), owner("Ana"))]).collect());
    let save = Save::new(contents);
    let rig = rig.restart(save.clone()).await;

    assert_eq!(rig.refused(&rig.invite(), &bo).await, CloseReason::Full);
    let _ana = rig.dial(&rig.invite(), &ana, PERFECT).await.unwrap();
    assert_eq!(rig.line("status").await["save"]["is_full"], true);
    assert_eq!(rig.refusal("forget Ana").await, Reason::Conflict);
    rig.line("forget p77").await;
    assert!(rig.dial(&rig.invite(), &bo, PERFECT).await.is_ok());
    assert_eq!(save.read(Contents::players), MAX_SAVED_PLAYERS - 1);
}
