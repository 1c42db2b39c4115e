//! The built-in game's script.

use std::sync::Arc;

use tidehost_config::Config;
use tidehost_host::session::{Session, load_script};
use tidehost_tests::{PERFECT, Rig, pass};

/// What the workbench says to each use, by a player with `grant`, and the gear that they end with.
async fn uses(toml: &str, grant: &str, count: usize) -> (Vec<String>, [String; 2]) {
    let toml = format!("lands.home.spawn = [12, 9.5]\n{toml}");
    let config = Config::from_toml(&toml, "game.toml".as_ref()).unwrap();
    let script = load_script(&config).unwrap();
    let rig =
        Rig::with_setup(vec![Session::new(Arc::new(config.rules)).with_script(script)].into());
    let ana = rig.join("Ana", PERFECT).await;
    let run = async |line: &str| rig.host.console().run(line.parse().unwrap()).await.unwrap();
    run(&format!("order trade player=0 grant={{{grant}}}")).await;

    let mut told = Vec::new();
    for _ in 0..count {
        let bench = ana.client().nearest_usable().unwrap();
        assert!(ana.client().interact(bench));
        pass(600).await;
        told.push(ana.client().poll_message().unwrap().value.unwrap().to_string());
    }
    assert!(!run("status").await.to_string().contains("Script"));
    let (book, status) = (ana.client().rulebook().clone(), rig.view().players[0].status);
    (
        told,
        [
            book.weapons[status.weapon.index()].name.clone(),
            book.armor[status.armor.index()].clone(),
        ],
    )
}

#[tokio::test(start_paused = true)]
async fn it_makes_the_best_gear_that_is_paid_for_and_then_names_the_prices() {
    let (told, gear) = uses("", "reed=6,bog_iron=6,driftwood=3,silver=8,relic=1", 3).await;
    let rest = "The workbench makes:\nscale for 4 flint and 8 bronze\nsilver mail for 1 pearl and 10 silver";
    assert_eq!(
        told,
        ["You made tidecutter for 1 relic and 8 silver.", "You made reinforced for 6 reed.", rest]
    );
    assert_eq!(gear, ["tidecutter", "reinforced"]);
}

#[tokio::test(start_paused = true)]
async fn it_offers_nothing_that_a_config_has_made_worse_or_left_without_materials() {
    let toml = "weapons.sword.damage = 100\narmor.cloth.damage_reduction = 0.15
        lands.ruins.size = [20, 20]\nlands.ruins.shore = [0, 0, 1, 20]
        lands.crag.nodes = []";
    let (told, gear) = uses(toml, "reed=6,bog_iron=6,driftwood=3", 1).await;
    assert_eq!(told, ["The workbench makes nothing better than what you have."]);
    assert_eq!(gear, ["sword", "cloth"]);
}

#[tokio::test(start_paused = true)]
async fn the_whole_list_of_prices_fits_in_a_message() {
    let (told, _) = uses("", "", 1).await;
    assert_eq!(told[0].matches(" for ").count(), 5, "{told:?}");
}

#[test]
fn a_world_of_its_own_has_neither_the_workbench_nor_its_gear() {
    let config = Config::from_toml("lands.home.size = [9, 9]", "game.toml".as_ref()).unwrap();
    assert!(config.script.is_empty() && config.rules.weapons.len() == 2);
    assert!(Config::from_toml("game.script = ''", "game.toml".as_ref()).unwrap().script.is_empty());
}
