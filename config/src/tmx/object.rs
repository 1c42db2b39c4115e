//! The objects of a map.

use tidehost_protocol::limits::MAX_ENEMIES;
use tidehost_protocol::{Rect, Vec2};
use tiled::{Object, ObjectAlignment, ObjectShape, PropertyValue};
use toml::{Table, Value};

use super::role::Role;
use super::tile::{HAS_COLLISION_SHAPES, PlacedTile};
use crate::fault::suggestion;
use crate::section::check_name;

/// The properties that list kinds of enemy.
const LISTS: [&str; 2] = ["kinds", "extra_per_player"];
/// The properties that are names even when they look like numbers.
const NAMES: [&str; 5] = ["to", "material", "name", "kind", "label"];
/// The properties that are true or false.
const FLAGS: [&str; 2] = ["open", "usable"];

/// What an object stands for, and its value as a config has it; none if it is only a picture or a
/// note. `offset` is its layer's, in pixels.
pub(super) fn read(
    object: Object,
    layer_role: Option<Role>,
    offset: Vec2,
) -> Result<Option<(Role, Value)>, String> {
    let tile = object.get_tile().map(|it| PlacedTile::new(it.get_tileset(), it.id(), it.flip_d));
    let tile = tile.transpose().map_err(about_tile)?;
    let Some(role) = role(object, tile.as_ref(), layer_role)? else { return Ok(None) };
    let is_area = matches!(
        role,
        Role::Wall | Role::Water | Role::Shore | Role::Gate | Role::Door | Role::Region
    );
    let bounds = bounds(object, tile.as_ref(), is_area, offset)?;
    let (name, place) = match is_area {
        true => ("area", corners(bounds)),
        false => ("pos", coordinates(&[bounds.centre()])),
    };
    if matches!(role, Role::Wall | Role::Water | Role::Shore | Role::Spawn) {
        return Ok(Some((role, place)));
    }
    let mut table = properties(object)?;
    table.insert(name.into(), place);
    let own_name = object.name.trim();
    let is_named = match role {
        Role::Door | Role::Region => !own_name.is_empty(),
        // A camp needs no name, so its Name can be a note of any length.
        Role::Camp => check_name(own_name).is_ok(),
        _ => false,
    };
    if is_named {
        table.entry("name").or_insert(own_name.into());
    }
    Ok(Some((role, table.into())))
}

fn about_tile(rule: impl AsRef<str>) -> String {
    format!("its tile {}", rule.as_ref())
}

fn role(
    object: Object,
    tile: Option<&PlacedTile>,
    layer_role: Option<Role>,
) -> Result<Option<Role>, String> {
    let role = match object.user_type.as_str() {
        "" if matches!(object.shape, ObjectShape::Text { .. }) => None,
        "" => tile.and_then(PlacedTile::role).or(Role::named(&object.name)).or(layer_role),
        class => Some(Role::of_class(class).ok_or_else(|| {
            let known = Role::CLASSES.map(|(_, class)| class);
            format!("unknown class {class:?}; {}", suggestion(class, &known))
        })?),
    };
    if role.is_none() && tile.is_some_and(PlacedTile::has_collision_shapes) {
        return Err(about_tile(HAS_COLLISION_SHAPES));
    }
    Ok(role.filter(|&role| role != Role::Decor))
}

/// In units, with y up.
fn bounds(
    object: Object,
    tile: Option<&PlacedTile>,
    is_area: bool,
    offset: Vec2,
) -> Result<Rect, String> {
    let unsupported = |shape| match is_area {
        true => Err(format!("{shape} is not supported here; draw a rectangle")),
        false => Err(format!("{shape} is not supported here; draw a point")),
    };
    let mut size = match object.shape {
        ObjectShape::Rect { width, height } => Vec2::new(width.into(), height.into()),
        ObjectShape::Ellipse { width, height } if !is_area => {
            Vec2::new(width.into(), height.into())
        }
        ObjectShape::Point(..) if !is_area => Vec2::ZERO,
        ObjectShape::Point(..) => return unsupported("a point"),
        ObjectShape::Ellipse { .. } => return unsupported("an ellipse"),
        ObjectShape::Capsule { .. } => return unsupported("a capsule"),
        ObjectShape::Polygon { .. } => return unsupported("a polygon"),
        ObjectShape::Polyline { .. } => return unsupported("a polyline"),
        ObjectShape::Text { .. } => return unsupported("text"),
    };
    let mut at = Vec2::new(object.x.into(), object.y.into()) + offset;
    if let Some(tile) = tile {
        // Older files give a tile object no size of its own.
        let or_tiles = |side: f64, tiles: f64| if side == 0.0 { tiles } else { side };
        size = Vec2::new(or_tiles(size.x, tile.size().x), or_tiles(size.y, tile.size().y));
        at += tile.offset_in(size).map_err(about_tile)?;
    }
    if is_area && size == Vec2::ZERO {
        return Err("it has no size; drag out a rectangle".into());
    }
    if object.rotation % 360.0 != 0.0 && size != Vec2::ZERO {
        return Err(format!("rotation is not supported, and this has {}", object.rotation));
    }
    let (across, down) = anchor(object);
    let top_left = at - Vec2::new(size.x * across, size.y * down);
    if !(top_left + size).length().is_finite() {
        return Err("its position and size must be finite numbers".into());
    }
    let (tile, rows) = (f64::from(object.map().tile_width), f64::from(object.map().height));
    let to_units = |pixels: Vec2| Vec2::new(pixels.x / tile, rows - pixels.y / tile);
    Ok(Rect::spanning(to_units(top_left), to_units(top_left + size)))
}

/// Where in its box an object's position is, as shares of the width and height from the top left.
fn anchor(object: Object) -> (f64, f64) {
    match object.get_tile().map(|placed| placed.get_tileset().object_alignment) {
        None | Some(ObjectAlignment::TopLeft) => (0.0, 0.0),
        Some(ObjectAlignment::Top) => (0.5, 0.0),
        Some(ObjectAlignment::TopRight) => (1.0, 0.0),
        Some(ObjectAlignment::Left) => (0.0, 0.5),
        Some(ObjectAlignment::Center) => (0.5, 0.5),
        Some(ObjectAlignment::Right) => (1.0, 0.5),
        Some(ObjectAlignment::BottomLeft | ObjectAlignment::Unspecified) => (0.0, 1.0),
        Some(ObjectAlignment::Bottom) => (0.5, 1.0),
        Some(ObjectAlignment::BottomRight) => (1.0, 1.0),
    }
}

/// The object's own properties, over those of its tile.
fn properties(object: Object) -> Result<Table, String> {
    let tile = object.get_tile().and_then(|placed| placed.get_tile());
    let all = tile.iter().flat_map(|tile| &tile.properties).chain(&object.properties);
    all.map(|(name, value)| {
        let name = name.trim().to_lowercase();
        let value = property(&name, value).ok_or_else(|| {
            format!("the property {name:?} must be a string, a number, a bool or a list")
        })?;
        Ok((name, value))
    })
    .collect()
}

fn property(name: &str, value: &PropertyValue) -> Option<Value> {
    Some(match value {
        PropertyValue::StringValue(text) if LISTS.contains(&name) => {
            let items = text.split([',', '\n']).map(str::trim).filter(|item| !item.is_empty());
            items.take(MAX_ENEMIES + 1).collect::<Vec<_>>().into()
        }
        // A new property in Tiled is a string, and it is easy to leave it so.
        PropertyValue::StringValue(text) => {
            let text = text.trim();
            let typed = match name {
                _ if NAMES.contains(&name) => None,
                _ if FLAGS.contains(&name) => text.to_lowercase().parse().map(Value::Boolean).ok(),
                _ => text.parse().map(Value::Integer).or(text.parse().map(Value::Float)).ok(),
            };
            typed.unwrap_or(text.into())
        }
        PropertyValue::BoolValue(flag) => (*flag).into(),
        PropertyValue::IntValue(whole) => (*whole).into(),
        PropertyValue::FloatValue(number) => (*number).into(),
        PropertyValue::ListValue(items) => {
            Value::Array(items.iter().map(|item| property("", item)).collect::<Option<_>>()?)
        }
        _ => return None,
    })
}

pub(super) fn corners(rect: Rect) -> Value {
    coordinates(&[rect.min, rect.max])
}

fn coordinates(points: &[Vec2]) -> Value {
    // Tiled's pixels are single floats. This drops their noise, and keeps 128ths exact.
    const STEPS_PER_UNIT: f64 = 16_000.0;
    let tidy = |number: f64| match (number * STEPS_PER_UNIT).round() / STEPS_PER_UNIT {
        whole if whole.fract() == 0.0 => Value::Integer(whole as i64),
        other => Value::Float(other),
    };
    Value::Array(points.iter().flat_map(|point| [point.x, point.y]).map(tidy).collect())
}
