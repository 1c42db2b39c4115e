//! Properties: who sees them, what they cost and what is saved.

use tidehost_client::Status;
use tidehost_host::Setup;
use tidehost_host::admin::Reason;
use tidehost_host::net::limits::STATE_BYTES_PER_S;
use tidehost_host::session::Session;
use tidehost_host::storage::save::{Contents, Save};
use tidehost_protocol::limits::MAX_PLAYER_PROPERTIES;
use tidehost_protocol::{Holder, Value};
use tidehost_tests::{BAD, PERFECT, Player, Rig, arena, pass};
use tidehost_tools::link::Link;

use crate::keeper::Keeper;

fn seen(player: &Player) -> Vec<String> {
    let client = player.client();
    let all = client.fixtures().properties.iter();
    all.map(|((holder, key), value)| format!("{holder:?} {key} {value}")).collect()
}

#[tokio::test(start_paused = true)]
async fn a_late_joiner_sees_all_but_the_private_and_they_go_with_their_holder() {
    let rig = Rig::new(arena(""));
    let ana = rig.join("Ana", BAD).await;
    for order in [
        "spawn kind=dummy land=home pos=[3,3]",
        "add_object kind=chest land=home pos=[5,5]",
        "set key=wave value=3",
        "set key=answer value=41 private=true",
        "set key=answer value=42",
        "set player=Ana key=skin value=red",
        "set enemy=0 key=boss value=true",
        "set object=0 key=gold value=2.5",
    ] {
        rig.line(&format!("order {order}")).await;
    }
    let bo = rig.dial(&rig.invite(), &Player::profile("Bo"), BAD).await.unwrap();
    let all = [
        "Session wave 3",
        "Player(PlayerId(0)) skin red",
        "Enemy(EnemyId(0)) boss true",
        "Object(ObjectId(0)) gold 2.5",
    ];
    assert_eq!(seen(&bo), all);

    let Player { connection, profile, .. } = ana;
    drop(connection);
    for order in ["remove enemy=0", "remove object=0", "set key=wave"] {
        rig.line(&format!("order {order}")).await;
    }
    bo.until(|_| seen(&bo).is_empty().then_some(())).await;
    let _ana = rig.dial(&rig.invite(), &profile, BAD).await.unwrap();
    bo.until(|_| (seen(&bo) == all[1..2]).then_some(())).await;
}

#[tokio::test(start_paused = true)]
async fn they_cost_nothing_at_rest_and_a_flood_of_changes_is_merged() {
    for link in [PERFECT, BAD, Link { bytes_per_s: Some(10_000), ..BAD }] {
        let rig = Rig::new(arena(""));
        let ana = rig.join("Ana", link).await;
        let received = || ana.traffic().down_bytes;
        let start = received();
        pass(5000).await;
        let (idle, start) = (received() - start, received());

        let set = async |nth: usize| {
            let order = format!("order set key=k{} value=v{nth:0>250}", nth % 16);
            rig.line(&order).await
        };
        for tick in 0..500 {
            let n = 4 * tick;
            tokio::join!(set(n), set(n + 1), set(n + 2), set(n + 3));
        }
        let seconds = rig.clock() as u64 / 100 - 5;
        assert!(received() - start < idle * 3 + seconds * STATE_BYTES_PER_S * 13 / 10);
        let last = Value::Text(format!("v{:0>250}", 1999));
        ana.until(|ana| {
            (ana.client().property(Holder::Session, "k15") == Some(&last)).then_some(())
        })
        .await;
        assert_eq!(ana.status(), Status::Playing);

        pass(5000).await;
        let start = received();
        pass(5000).await;
        assert!(link != PERFECT || received() - start <= idle + 100);
    }
}

#[tokio::test(start_paused = true)]
async fn saved_ones_outlast_the_host_and_stay_saved_and_private() {
    let save = Save::default();
    let sessions = Session::many(arena("").into(), 1);
    let rig = Rig::with_setup(Setup { save: save.clone(), ..sessions.into() });
    let profile = rig.join("Ana", PERFECT).await.profile;
    for order in [
        "key=wins value=1 saved=true",
        "key=wins value=2",
        "key=wave value=7",
        "key=dropped value=1 saved=true",
        "key=dropped",
        "player=Ana key=skin value=red saved=true",
        "player=Ana key=luck value=true saved=true private=true",
    ] {
        rig.line(&format!("order set {order}")).await;
    }
    let bytes = save.read(Contents::encode).unwrap();
    let rig = rig.restart(Save::new(Contents::decode(&bytes).unwrap())).await;
    let ana = rig.dial(&rig.invite(), &profile, PERFECT).await.unwrap();
    assert_eq!(seen(&ana), ["Session wins 2", "Player(PlayerId(0)) skin red"]);
    let holder = Holder::Player(ana.id());
    let luck = rig.with_world(move |world| world.property(holder, "luck").cloned()).await;
    assert_eq!(luck.unwrap().value, Value::Flag(true));

    for nth in 2..MAX_PLAYER_PROPERTIES {
        rig.line(&format!("order set player=Ana key=k{nth} value=1")).await;
    }
    assert_eq!(rig.refusal("order set player=Ana key=more value=1").await, Reason::Conflict);

    let text = String::from_utf8(bytes).unwrap();
    for (old, new) in [("\"wins\"", "\"\""), ("\"red\"", "[]")] {
        let error = Contents::decode(text.replace(old, new).as_bytes()).unwrap_err();
        assert!(error.to_string().contains("of a property"), "{error}");
    }
}
