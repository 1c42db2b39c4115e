//! Reloading the config, and replaying orders from their stored form.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use tidehost_client::Status;
use tidehost_config::Config;
use tidehost_host::Setup;
use tidehost_host::admin::{ConfigFile, Reason};
use tidehost_host::session::Session;
use tidehost_host::storage::Order;
use tidehost_protocol::{ArmorId, LandId, PlayerId, WeaponId};
use tidehost_sim::{Input, World};
use tidehost_tests::{PERFECT, Rig, STEADY, arena, pass};

use crate::keeper::{Keeper, invite_in};

fn started_from(path: &Path) -> Rig {
    fs::write(path, "").unwrap();
    let Config { rules, host: settings, .. } = Config::load(Some(path)).unwrap();
    let config = Some(ConfigFile { path: path.into(), settings });
    Rig::with_setup(Setup { config, ..Session::many(Arc::new(rules), 1).into() })
}

#[tokio::test(start_paused = true)]
async fn new_tuning_reaches_clients_and_later_sessions_and_leaves_a_moved_tide() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let rig = started_from(file.path());
    let ana = rig.join("Ana", STEADY).await;
    rig.line("dock crag").await;
    fs::write(&file, "\u{feff}[player]\r\nspeed = 7.5\r\nmax_hp = 60\r\n").unwrap();
    rig.line("reload").await;
    pass(500).await;

    let book = ana.client().rulebook().clone();
    assert_eq!((book.player.speed, rig.view().players[0].status.hp), (7.5, 60));
    assert!(book.lands.iter().any(|land| land.name == "crag" && land.is_docked(rig.view().tick)));
    let later = rig.dial(&invite_in(&rig.line("open").await), &ana.profile, PERFECT).await.unwrap();
    assert_eq!(later.client().rulebook().player.speed, 7.5);
    assert_eq!(ana.status(), Status::Playing);
}

#[tokio::test(start_paused = true)]
async fn a_bad_file_or_a_fixed_change_is_named_and_changes_nothing() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let rig = started_from(file.path());
    for (text, named) in [
        ("dash.sped = 3", "dash.sped"),
        ("[[[", "line"),
        ("armor.plate.damage_reduction = 0.5", "armor"),
        ("enemies.rusher.radius = 0.31", "enemies.rusher.radius"),
        ("lands.marsh.tide.window_ms = 100_000", "lands.marsh"),
        ("host.sessions = 3", "[host]"),
    ] {
        fs::write(&file, format!("player.speed = 7.5\n{text}")).unwrap();
        let refusal = rig.try_line("reload").await.unwrap_err();
        assert!(refusal.reason == Reason::Invalid && refusal.message.contains(named), "{refusal}");
    }
    assert_ne!(rig.with_world(|world| world.rules().player.speed).await, 7.5);
    assert_eq!(Rig::new(arena("")).refusal("reload").await, Reason::Conflict);
}

#[test]
fn stored_orders_give_the_same_world() {
    let (rules, ana) = (Arc::new(Config::builtin().rules), PlayerId(0));
    let tuned = Config::from_toml("player.max_hp = 61", Path::new("tuned.toml")).unwrap();
    let materials = vec![4; rules.materials.len()];
    let orders = [
        Order::Outfit { player: ana, weapon: WeaponId(1), armor: ArmorId(1), materials },
        Order::Close(LandId(1)),
        Order::Dock(LandId(2)),
        Order::Retune(tuned.into()),
    ];
    let stored: [Order; 4] =
        serde_json::from_str(&serde_json::to_string(&orders).unwrap()).unwrap();
    let [live, replayed] = [orders, stored].map(|orders| {
        let mut world = World::new(rules.clone());
        world.step([(ana, Input::Join)]);
        for order in orders {
            world.apply(&order);
            (0..20).for_each(|_| _ = world.step([]));
        }
        (world.view().clone(), world.rules().rulebook())
    });
    assert_eq!(live, replayed);
    assert_eq!((live.0.players[0].status.hp, live.0.stocks.len()), (61, rules.materials.len()));
}
