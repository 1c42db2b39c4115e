//! Set-up that the tests share.

use std::fs;
use std::path::Path;

use tidehost_config::{Config, Fault, Faults};
use tidehost_protocol::{Rect, Vec2};
use tidehost_sim::{Attack, EnemyKind, Land, Weapon};

pub const FILE: &str = "game.toml";

pub fn load(text: &str) -> Result<Config, Faults> {
    Config::from_toml(text, Path::new(FILE))
}

#[track_caller]
pub fn accept(text: &str) -> Config {
    load(text).unwrap_or_else(|faults| panic!("{text}\nwas refused:\n{faults}"))
}

#[track_caller]
pub fn faults(result: Result<Config, Faults>) -> Faults {
    result.map(drop).expect_err("it was accepted")
}

/// Asserts that one of `faults` names `file`, `key`, and a rule that holds `words`.
#[track_caller]
pub fn assert_fault(faults: &[Fault], file: &str, key: &str, words: &str) {
    let fits = |it: &Fault| it.file.ends_with(file) && it.key == key && it.rule.contains(words);
    assert!(faults.iter().any(fits), "no {file}: {key}: {words} in {faults:#?}");
}

#[track_caller]
pub fn refuse(text: &str, key: &str, words: &str) {
    assert_fault(&faults(load(text)), FILE, key, words);
}

/// Asserts that `key` can be `allowed` and cannot be `refused`.
#[track_caller]
pub fn boundary(key: &str, allowed: &str, refused: &str, words: &str) {
    accept(&format!("{key} = {allowed}"));
    refuse(&format!("{key} = {refused}"), key, words);
}

/// A world of home and a 30 × 30 `isle` with these further `keys`.
pub fn isle(keys: &str) -> String {
    let spawn = if keys.contains("spawn") { "" } else { "spawn = [5, 15]" };
    format!("{HOME}\n[lands.isle]\nsize = [30, 30]\n{spawn}\n{keys}")
}

const HOME: &str = "[lands.home]\nsize = [9, 9]\ngates = [{ to = 'isle', area = [7, 0, 9, 9] }]";

/// Saves `files` in a new folder, and loads the world whose `isle` is drawn in `isle.tmx`.
pub fn load_map(files: &[(&str, &str)]) -> Result<Config, Faults> {
    let folder = tempfile::tempdir().unwrap();
    let config = format!("{HOME}\n[lands.isle]\nmap = 'isle.tmx'");
    for (name, text) in [(FILE, config.as_str())].iter().chain(files) {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    Config::load_with(Some(&folder.path().join(FILE)), [("", ""); 0])
}

/// Tile 1 is floor, 2 is wall and 3 is water.
pub const TILESET: &str = r#"<tileset firstgid="1" name="t" tilewidth="10" tileheight="10"
    tilecount="3" columns="3"><image source="t.png" width="30" height="10"/>
    <tile id="1" type="wall"/><tile id="2" class="Water"/></tileset>"#;

/// A map of 4 × 3 tiles of 10 pixels, with its spawn in the lower left one.
pub fn tmx(layers: &str) -> String {
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<map version="1.10" orientation="orthogonal" width="4" height="3" tilewidth="10" tileheight="10">
{TILESET}
<objectgroup><object id="1" type="spawn" x="5" y="25"><point/></object></objectgroup>
{layers}
</map>"#
    )
}

pub fn tile_layer(format: &str, data: &str) -> String {
    format!(r#"<layer name="ground" width="4" height="3"><data {format}>{data}</data></layer>"#)
}

pub fn rect(x0: f64, y0: f64, x1: f64, y1: f64) -> Rect {
    Rect::spanning(Vec2::new(x0, y0), Vec2::new(x1, y1))
}

pub fn land<'a>(config: &'a Config, name: &str) -> &'a Land {
    config.rules.lands.iter().find(|land| land.map.name == name).unwrap()
}

pub fn kind<'a>(config: &'a Config, name: &str) -> &'a EnemyKind {
    config.rules.kinds.iter().find(|kind| kind.name == name).unwrap()
}

pub fn attack(config: &Config, name: &str) -> Attack {
    kind(config, name).attacks[0].attack
}

pub fn weapon<'a>(config: &'a Config, name: &str) -> &'a Weapon {
    config.rules.weapons.iter().find(|weapon| weapon.name == name).unwrap()
}

/// Asserts that two configs give the sim the same values.
#[track_caller]
pub fn assert_same(a: &Config, b: &Config) {
    assert!(format!("{:?}", a.rules) == format!("{:?}", b.rules), "the rules differ");
    assert_eq!(a.host, b.host);
}
