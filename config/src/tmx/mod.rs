//! Turns a Tiled map into the keys of a land. `docs/maps.md` says how to draw one.

mod cells;
mod object;
mod role;
mod screen;
mod tile_data;

use std::collections::BTreeMap;
use std::path::Path;

use tidehost_protocol::limits::{MAX_DISTANCE, MAX_OBSTACLES};
use tidehost_protocol::{Rect, Vec2};
use tiled::{FiniteTileLayer, Layer, LayerType, Loader, Map, Orientation, TileLayer};
use toml::{Table, Value};

use crate::file::ReadFile;
use crate::key::{Key, nest};
use crate::keys::HOME;
use crate::{Fault, Faults};
use cells::Cells;
use role::Role;
use screen::Screen;

/// What a map gives its land.
pub(crate) struct Drawing {
    pub(crate) land: Table,
    /// The Tiled object behind each key.
    pub(crate) labels: BTreeMap<Key, String>,
}

pub(crate) fn load(land_name: &str, path: &Path, read: ReadFile) -> Result<Drawing, Faults> {
    let map = Loader::with_reader(Screen::new(read)).load_tmx_map(path).map_err(|error| {
        let cause = std::error::Error::source(&error).and_then(|cause| cause.downcast_ref());
        let unreadable = || Fault::in_file(path, "", format!("not a readable Tiled map: {error}"));
        cause.cloned().unwrap_or_else(unreadable)
    })?;
    check_grid(&map).map_err(|rule| Fault::in_file(path, "map", rule))?;

    let mut survey = Survey {
        map: &map,
        cells: Cells::new(map.width as usize, map.height as usize),
        found: BTreeMap::new(),
        faults: Vec::new(),
    };
    map.layers().for_each(|layer| survey.layer(layer, None, Vec2::ZERO));
    let drawing = survey.drawing(land_name);
    let faults = survey.faults.into_iter().map(|(place, rule)| Fault::in_file(path, place, rule));
    Faults::check(faults.collect()).map(|()| drawing)
}

fn check_grid(map: &Map) -> Result<(), String> {
    let Map { width, height, tile_width, tile_height, orientation, .. } = *map;
    if orientation != Orientation::Orthogonal {
        Err(format!("{orientation} maps are not supported; the orientation must be orthogonal"))
    } else if tile_width != tile_height || tile_width == 0 {
        Err(format!("tiles must be square, not {tile_width} x {tile_height} pixels"))
    } else if ![width, height].iter().all(|&side| (1.0..=MAX_DISTANCE).contains(&side.into())) {
        Err(format!("each side must be 1 to {MAX_DISTANCE} tiles, not {width} x {height}"))
    } else {
        Ok(())
    }
}

/// What the layers walked so far hold.
struct Survey<'a> {
    map: &'a Map,
    cells: Cells,
    /// Each object's label and value.
    found: BTreeMap<Role, Vec<(String, Value)>>,
    /// Each place, and the rule broken there.
    faults: Vec<(String, String)>,
}

impl Survey<'_> {
    /// A group hands its role and its offset in pixels down to the layers in it.
    fn layer(&mut self, layer: Layer, role: Option<Role>, offset: Vec2) {
        let role = Role::named(&layer.user_type).or(Role::named(&layer.name)).or(role);
        let offset = offset + Vec2::new(layer.offset_x.into(), layer.offset_y.into());
        match layer.layer_type() {
            _ if role == Some(Role::Decor) => {}
            LayerType::Group(group) => {
                group.layers().for_each(|inner| self.layer(inner, role, offset));
            }
            LayerType::Tiles(TileLayer::Finite(tiles)) => {
                if let Err(rule) = self.tiles(tiles, role, offset) {
                    self.faults.push((format!("layer {:?}", layer.name), rule));
                }
            }
            LayerType::Objects(objects) => {
                for object in objects.objects() {
                    let label = format!("object {}", object.id());
                    match object::read(object, role, offset) {
                        Ok(None) => {}
                        Ok(Some((role, value))) => {
                            self.found.entry(role).or_default().push((label, value));
                        }
                        Err(rule) => self.faults.push((label, rule)),
                    }
                }
            }
            // The screen has refused infinite maps.
            LayerType::Tiles(TileLayer::Infinite(_)) | LayerType::Image(_) => {}
        }
    }

    fn tiles(
        &mut self,
        tiles: FiniteTileLayer,
        role: Option<Role>,
        offset: Vec2,
    ) -> Result<(), String> {
        let (width, height) = (tiles.width(), tiles.height());
        // A layer with no data has no size.
        if width != 0 && (width, height) != (self.map.width, self.map.height) {
            return Err(format!("must be the size of the map, not {width} x {height}"));
        }
        for (column, row) in (0..height).flat_map(|row| (0..width).map(move |x| (x, row))) {
            let Some(placed) = tiles.get_tile(column as i32, row as i32) else { continue };
            let refusal = |rule| format!("the tile at column {column}, row {row} {rule}");
            let tile = placed.get_tile().ok_or_else(|| refusal("is not in its tileset"))?;
            match role.or(Role::named(&tile.user_type)) {
                Some(Role::Wall | Role::Water) if offset != Vec2::ZERO => {
                    return Err("an offset is not supported on tiles of wall or water".into());
                }
                Some(role @ (Role::Wall | Role::Water)) => {
                    self.cells.paint(column as usize, row as usize, role);
                }
                Some(Role::Decor) => {}
                Some(_) => return Err(refusal("is neither wall nor water; draw it as an object")),
                None if tile.collision.as_ref().is_some_and(|it| !it.object_data().is_empty()) => {
                    return Err(refusal(
                        "has collision shapes, which are not supported; \
                         give it the class wall, water or decor",
                    ));
                }
                None => {}
            }
        }
        Ok(())
    }

    fn drawing(&mut self, land_name: &str) -> Drawing {
        let mut land = nest("size", vec![self.map.width, self.map.height]);
        let mut labels = BTreeMap::new();
        let key = |name| Key::of(&["lands", land_name, name]);

        match <[_; 1]>::try_from(self.found.remove(&Role::Spawn).unwrap_or_default()) {
            Ok([(label, spawn)]) => {
                labels.insert(key("spawn"), label);
                land.insert("spawn".into(), spawn);
            }
            Err(spawns) => {
                let rule = format!("must have one object of class spawn, not {}", spawns.len());
                self.faults.push(("map".into(), rule));
            }
        }

        let foreign = if land_name == HOME { Role::Shore } else { Role::Gate };
        for (role, name) in Role::LISTS {
            let (objects, mut items): (Vec<_>, Vec<_>) =
                self.found.remove(&role).into_iter().flatten().unzip();
            labels.extend(objects.into_iter().enumerate().map(|(i, it)| (key(name).item(i), it)));
            if matches!(role, Role::Wall | Role::Water) {
                items.extend(self.cells.take_rects(role).take(MAX_OBSTACLES + 1).map(corners));
            }
            if items.len() > MAX_OBSTACLES {
                let rule = format!("must have at most {MAX_OBSTACLES} {name}, with tiles merged");
                self.faults.push(("map".into(), rule));
            } else if role != foreign || !items.is_empty() {
                land.insert(name.into(), items.into());
            }
        }
        Drawing { land, labels }
    }
}

fn corners(rect: Rect) -> Value {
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
