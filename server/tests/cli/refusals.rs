//! A command that succeeds has done what it was told, and that lasts.

use std::fs;

use serde_json::json;

use crate::console::admin;
use crate::parties::line;
use crate::process::serve;

#[test]
fn a_once_key_stands_for_one_trade_in_any_spelling_and_after_a_restart() {
    let folder = tempfile::tempdir().unwrap();
    let data = folder.path();
    let _first = serve(data, &[]);
    line(data, "admit user-1 Ana");
    line(data, "grant Ana driftwood=9 flint=2 --once gift");
    let before = line(data, "spend Ana driftwood=2 --give none --once craft");
    line(data, "stop");

    let _second = serve(data, &[]);
    for other in [
        "grant Ana driftwood=9 --once gift",
        "grant Ana driftwood=9 flint=3 --once gift",
        "spend Ana driftwood=9 flint=2 --once gift",
        "spend Ana driftwood=2 --once craft",
        "spend Ana driftwood=2 --give reinforced --once craft",
        "spend Ana driftwood=2 --give none --give nonsense --once craft",
    ] {
        admin(data, &Vec::from_iter(other.split(' '))).assert_failed(1, "another trade");
    }
    for same in [
        "grant Ana Flint=2 driftwood=4 driftwood=5 --once gift",
        "spend Ana driftwood=2 --give weapon:NONE --once craft",
    ] {
        assert_eq!(line(data, same), before);
    }
}

#[test]
fn gear_that_was_given_stays_when_the_starting_gear_changes() {
    let folder = tempfile::tempdir().unwrap();
    let (data, config) = (folder.path(), folder.path().join("game.toml"));
    fs::write(&config, "").unwrap();
    let _host = serve(data, &["--config", config.to_str().unwrap()]);
    line(data, "admit user-1 Ana --give sword --give cloth");
    line(data, "admit user-2 Bo");
    fs::write(&config, "player.weapon = 'none'\nplayer.armor = 'reinforced'").unwrap();
    line(data, "reload");
    let gear = ["Ana", "Bo"].map(|name| line(data, &format!("materials {name}")));
    let gear = gear.map(|owned| json!([owned["weapon"], owned["armor"]]));
    assert_eq!(gear, [json!(["sword", "cloth"]), json!(["none", "reinforced"])]);
}

#[test]
fn nobody_pays_for_two_weapons_and_gets_one() {
    let folder = tempfile::tempdir().unwrap();
    let data = folder.path();
    let _host = serve(data, &[]);
    line(data, "admit user-1 Ana");
    let before = line(data, "grant Ana flint=2");
    admin(data, &["spend", "Ana", "flint=2", "--give", "sword", "--give", "none"])
        .assert_failed(2, "one weapon");
    assert_eq!(line(data, "materials Ana"), before);
}

#[test]
fn settle_refuses_what_is_no_id_and_counts_what_it_found() {
    let folder = tempfile::tempdir().unwrap();
    let data = folder.path();
    let _host = serve(data, &[]);
    line(data, "admit user-1 Ana");
    line(data, "grant Ana flint=2");
    let id = line(data, "collect")["parcels"][0]["id"].as_str().unwrap().to_owned();
    admin(data, &["settle", &id, &id[..8]]).assert_failed(2, "nothing was settled");
    assert_eq!([(); 2].map(|()| line(data, &format!("settle {id}"))["settled"].take()), [1, 0]);
}

#[test]
fn a_repeated_end_is_not_called_done_until_the_first_is_on_disk() {
    let folder = tempfile::tempdir().unwrap();
    let data = folder.path();
    let _host = serve(data, &[]);
    line(data, "open --party red");
    let end = || admin(data, &["end", "--party", "red"]).lines[0]["reason"].take();
    fs::create_dir(data.join("save.json.new")).unwrap();
    assert_eq!([end(), end()], ["unsaved", "unavailable"]);
    fs::remove_dir(data.join("save.json.new")).unwrap();
    assert_eq!(end(), "unknown");
}
