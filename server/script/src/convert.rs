//! Between Luau's values and those of orders, properties and `meta`.

use mlua::{IntoLua, Lua, LuaString, Table, Value, Vector};
use tidehost_protocol::Vec2;

use crate::limits::MAX_LINE_CHARS;
use crate::meter::Meter;

/// The deepest order is a map's camp's list of kinds. This also ends a table that holds itself.
const MAX_DEPTH: usize = 8;
const STEPS_PER_VALUE: usize = 3;
const BYTES_PER_STEP: usize = 16;

/// An order's keys. It reads tables raw, so none of the script's code runs meanwhile.
pub(crate) fn to_order(lua: &Lua, meter: &Meter, keys: &Table) -> mlua::Result<toml::Table> {
    match table_to_toml(lua, meter, keys, 0)? {
        Some(toml::Value::Table(table)) => Ok(table),
        Some(_) => Err(mlua::Error::runtime("an order takes a table of named keys, not a list")),
        None => Ok(toml::Table::new()),
    }
}

/// None for an empty table, which could be a list or not, and so counts as left out.
fn to_toml(
    lua: &Lua,
    meter: &Meter,
    value: Value,
    depth: usize,
) -> mlua::Result<Option<toml::Value>> {
    meter.charge(lua, STEPS_PER_VALUE)?;
    Ok(Some(match value {
        Value::Boolean(flag) => flag.into(),
        Value::Integer(whole) => whole.into(),
        Value::Number(number) => number.into(),
        Value::Vector(vector) => vec![decimal(vector.x()), decimal(vector.y())].into(),
        Value::String(text) => paid_text(lua, meter, &text)?.into(),
        Value::Table(table) => return table_to_toml(lua, meter, &table, depth + 1),
        other => {
            return Err(mlua::Error::runtime(format!(
                "an order cannot hold a {}",
                other.type_name()
            )));
        }
    }))
}

fn table_to_toml(
    lua: &Lua,
    meter: &Meter,
    table: &Table,
    depth: usize,
) -> mlua::Result<Option<toml::Value>> {
    if depth > MAX_DEPTH {
        return Err(mlua::Error::runtime("an order's tables are nested too deeply"));
    }
    let (mut named, mut listed) = (toml::Table::new(), Vec::new());
    table.for_each(|key: Value, value: Value| {
        let value = to_toml(lua, meter, value, depth)?;
        match key {
            Value::String(name) => named.extend(
                value.zip(Some(paid_text(lua, meter, &name)?)).map(|(value, name)| (name, value)),
            ),
            Value::Integer(at) => listed.extend(value.map(|value| (at, value))),
            _ => return Err(mlua::Error::runtime("an order's keys must be names")),
        }
        Ok(())
    })?;
    listed.sort_by_key(|&(at, _)| at);
    match (named.is_empty(), listed.is_empty()) {
        (true, true) => Ok(None),
        (false, true) => Ok(Some(named.into())),
        (true, false) => {
            Ok(Some(toml::Value::Array(listed.into_iter().map(|(_, item)| item).collect())))
        }
        (false, false) => {
            Err(mlua::Error::runtime("an order's table must be a list or have names, not both"))
        }
    }
}

/// Luau's own word for it. Only mlua tells whole numbers from others.
pub(crate) fn type_name(value: &Value) -> &'static str {
    if value.is_integer() { "number" } else { value.type_name() }
}

/// A vector holds single precision. This makes its 1.1 the number 1.1 again.
fn decimal(length: f32) -> f64 {
    (f64::from(length) * 1e4).round() / 1e4
}

pub(crate) fn paid_text(lua: &Lua, meter: &Meter, text: &LuaString) -> mlua::Result<String> {
    meter.charge(lua, text.as_bytes().len() / BYTES_PER_STEP)?;
    Ok(text.to_string_lossy())
}

/// Enough of `text` for one line of the log.
pub(crate) fn shortened_text(text: &LuaString) -> String {
    let bytes = text.as_bytes();
    String::from_utf8_lossy(&bytes[..bytes.len().min(8 * MAX_LINE_CHARS)]).into()
}

pub(crate) fn vector(pos: Vec2) -> Vector {
    Vector::new(pos.x as f32, pos.y as f32, 0.0)
}

pub(crate) fn from_value(
    lua: &Lua,
    value: Option<&tidehost_protocol::Value>,
) -> mlua::Result<Value> {
    match value {
        None => Ok(Value::Nil),
        Some(&tidehost_protocol::Value::Flag(flag)) => flag.into_lua(lua),
        Some(&tidehost_protocol::Value::Number(number)) => number.into_lua(lua),
        Some(tidehost_protocol::Value::Text(text)) => text.as_str().into_lua(lua),
    }
}

pub(crate) fn from_json(lua: &Lua, value: &serde_json::Value) -> mlua::Result<Value> {
    use serde_json::Value as Json;
    match value {
        Json::Null => Ok(Value::Nil),
        Json::Bool(flag) => flag.into_lua(lua),
        Json::Number(number) => number.as_f64().into_lua(lua),
        Json::String(text) => text.as_str().into_lua(lua),
        Json::Array(items) => {
            let items = items.iter().map(|item| from_json(lua, item));
            items.collect::<mlua::Result<Vec<_>>>()?.into_lua(lua)
        }
        Json::Object(fields) => {
            let table = lua.create_table()?;
            for (name, value) in fields {
                table.raw_set(name.as_str(), from_json(lua, value)?)?;
            }
            Ok(Value::Table(table))
        }
    }
}
