//! `[game]`, and the `meta` tables that clients and the script are given as JSON.

use serde_json::{Map, Value as Json, json};
use tidehost_protocol::Game;
use tidehost_protocol::limits::{MAX_META_BYTES, MAX_NAMED_THINGS};
use toml::Value;

use crate::key::Key;
use crate::limits::MAX_META_DEPTH;
use crate::script;
use crate::section::{Section, check_name};
use crate::value::{Parsed, expected, flag, text};

/// The sections whose entries can have a `meta`.
const NAMED_WITH_META: [&str; 4] = ["enemies", "weapons", "armor", "lands"];

pub(super) fn game(section: &mut Section) -> Game {
    // The layers have acted on it already.
    section.optional("builtin", flag);
    section.optional("script", script::files);
    meta(section);
    Game {
        name: section.or("name", "", name_or_empty),
        version: section.or("version", "", name_or_empty),
    }
}

/// Adds `game.materials` to those that nodes yield.
pub(super) fn add_materials(section: &mut Section, materials: &mut Vec<String>) {
    let yielded = materials.len();
    for name in section.list("materials", MAX_NAMED_THINGS, name) {
        if !materials.contains(&name) {
            materials.push(name);
        }
    }
    let total = materials.len();
    if total > MAX_NAMED_THINGS.max(yielded) {
        let rule = format!("with those of the nodes there can be {MAX_NAMED_THINGS}, not {total}");
        section.reject("materials", rule);
    }
}

pub(super) fn name(value: &Value) -> Parsed<String> {
    let name = text(value)?;
    check_name(&name).map(|()| name)
}

fn name_or_empty(value: &Value) -> Parsed<String> {
    if value.as_str() == Some("") { text(value) } else { name(value) }
}

/// Checks a section's `meta`. [`all_meta`] gathers them.
pub(super) fn meta(section: &mut Section) {
    section.optional("meta", |value: &Value| match value {
        Value::Table(_) => to_json(value, MAX_META_DEPTH),
        _ => Err(expected("a table", value)),
    });
}

/// Every `meta` as one JSON object, or nothing if there is none.
pub(super) fn all_meta(root: &Section) -> String {
    let meta = |owner: &Value| to_json(owner.get("meta")?, MAX_META_DEPTH).ok();
    let (mut all, mut keys) = (Map::new(), Vec::new());
    if let Some(meta) = root.peek("game").and_then(meta) {
        keys.push((meta.to_string().len(), Key::of(&["game", "meta"])));
        all.insert("game".into(), meta);
    }
    for sort in NAMED_WITH_META {
        for (name, owner) in root.peek(sort).and_then(Value::as_table).into_iter().flatten() {
            let Some(meta) = meta(owner) else { continue };
            keys.push((meta.to_string().len(), Key::of(&[sort, name, "meta"])));
            all.entry(sort).or_insert(json!({}))[name] = meta;
        }
    }
    let text = if all.is_empty() { String::new() } else { Json::from(all).to_string() };
    if let Some((_, largest)) = keys.into_iter().max().filter(|_| text.len() > MAX_META_BYTES) {
        let rule = format!(
            "all the meta tables together can take {MAX_META_BYTES} bytes as JSON, not {}, and \
             this is the largest",
            text.len()
        );
        root.refuse(&[largest], rule);
    }
    text
}

fn to_json(value: &Value, depth: usize) -> Parsed<Json> {
    let inner = |value| match depth.checked_sub(1) {
        Some(depth) => to_json(value, depth),
        None => Err(format!("must nest tables and lists at most {MAX_META_DEPTH} deep")),
    };
    Ok(match value {
        Value::String(text) => json!(text),
        Value::Integer(whole) => json!(whole),
        Value::Float(number) if number.is_finite() => json!(number),
        Value::Float(_) => return Err(format!("must hold only finite numbers, not {value}")),
        Value::Boolean(flag) => json!(flag),
        Value::Datetime(time) => json!(time.to_string()),
        Value::Array(items) => items.iter().map(inner).collect::<Parsed<_>>()?,
        Value::Table(table) => {
            let entries = table.iter().map(|(name, value)| Ok((name.clone(), inner(value)?)));
            Json::Object(entries.collect::<Parsed<_>>()?)
        }
    })
}
