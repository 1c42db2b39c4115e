//! Makes the schemas. `UPDATE_SCHEMAS=1` rewrites the files in `config/schemas`.

use std::path::Path;

use serde_json::{Value as Json, json};
use tidehost_protocol::{KindId, LandId, PlayerId, Vec2};
use tidehost_sim::{Input, World};
use toml::{Table, Value};

use super::trace::Node;
use crate::keys::Purpose;
use crate::layers::Layers;
use crate::scenario::Scenario;
use crate::{Config, order};

/// A game in which each name is the one that tells the tracer that any name can stand there.
const GAME: &str = "game = { builtin = false, materials = ['~'] }
    player = { weapon = '~', armor = '~', max_hp = 1_000_000 }
    weapons.'~' = { damage = 1, stagger = 1 }
    armor.'~' = {}
    enemies.'~' = { hp = 1, attack.damage = 1 }
    lands.'~' = { size = [9, 9], tide = { window_ms = 1000, period_ms = 2000 } }";

fn origin() -> &'static Path {
    Path::new("traced.toml")
}

fn config() -> Json {
    let read = |file| drop(Config::read(Layers::only(file, origin()), Purpose::Play));
    let mut root = Node::trace(&["", "lands.home = {}"], read);
    let mut tuning = Config::builtin().merged;
    tuning["game"].as_table_mut().unwrap().remove("script");
    add_defaults(&mut root, &tuning);
    root.schema()
}

/// The built-in tuning is the default of each key that it has.
fn add_defaults(node: &mut Node, tuning: &Table) {
    for (name, value) in tuning {
        match (node.children.get_mut(name), value) {
            (Some(child), Value::Table(inner)) => add_defaults(child, inner),
            (Some(child), value) => child.defaults = vec![value.clone()],
            (None, _) => {}
        }
    }
}

fn orders() -> Node {
    let rules = Config::for_scenario(GAME.parse().unwrap(), origin()).unwrap().rules;
    let mut world = World::new(rules.into());
    // With a player and an enemy of the id that the tracer tries, each order is read to its end.
    for _ in 0..2 {
        world.stage().add_enemy(KindId(0), LandId(1), Vec2::new(5.0, 5.0));
    }
    world.step([(PlayerId(1), Input::Join)]);
    Node::trace(&[""], |order| drop(order::read::<()>(order, &world)))
}

fn scenario() -> Json {
    let read = |file: Table| drop(Scenario::from_toml(&file.to_string(), origin()));
    let mut root = Node::trace(&[&format!("[config]\n{GAME}")], read);
    root.children.entry("orders".into()).or_default().item().widen(&orders());
    let mut schema = root.schema();
    schema["properties"]["config"] = config();

    // A scenario takes these out of an order before the session reads it.
    let order = &mut schema["properties"]["orders"]["items"]["properties"];
    for name in ["as", "player", "enemy", "enemies", "camp", "object"] {
        order[name] = json!({ "type": "string" });
    }
    order["at_ms"] = json!({ "type": "number", "minimum": 0 });
    order["order"]["enum"].as_array_mut().unwrap().push("set_hp".into());
    schema
}

#[test]
fn the_shipped_schemas_are_what_the_readers_ask_for() {
    for (name, mut schema) in [("config", config()), ("scenario", scenario())] {
        schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
        schema["title"] = format!("A Tidehost {name}").into();
        let path = format!("{}/schemas/{name}.json", env!("CARGO_MANIFEST_DIR"));
        if std::env::var_os("UPDATE_SCHEMAS").is_some() {
            std::fs::write(&path, format!("{schema:#}\n")).unwrap();
        }
        let shipped: Json = std::fs::read_to_string(&path).unwrap().parse().unwrap();
        assert!(shipped == schema, "{path} is stale; run this test with UPDATE_SCHEMAS=1");
    }
}
