//! Turns a Tiled map into the keys of a land. `docs/maps.md` says how to draw one.

mod cells;
mod object;
mod role;
mod sanitizer;
mod tile;
mod tile_data;
mod xml;

use std::collections::BTreeMap;
use std::path::Path;

use tidehost_protocol::Vec2;
use tidehost_protocol::limits::{MAX_DISTANCE, MAX_OBSTACLES};
use tiled::{FiniteTileLayer, Layer, LayerType, Loader, Map, Object, Orientation, TileLayer};
use toml::{Table, Value};

use crate::fault::{Fault, Faults};
use crate::file::{self, ReadFile};
use crate::key::{HOME, Key, nest};
use crate::limits::{MAX_FAULTS, MAX_TOML_ITEMS};
use cells::Cells;
use role::Role;
use sanitizer::Sanitizer;
use tile::{HAS_COLLISION_SHAPES, PlacedTile};

const HAS_PARALLAX: &str = "a parallax factor moves the layer with the view; set it to 1";

/// What a map gives its land.
pub(crate) struct MapLand {
    pub(crate) land: Table,
    /// The Tiled object behind each key.
    pub(crate) labels: BTreeMap<Key, String>,
}

/// `items` counts the keys and values that the maps of one config have given, and bounds them.
pub(crate) fn load(
    land_name: &str,
    path: &Path,
    read: ReadFile,
    items: &mut usize,
) -> Result<MapLand, Faults> {
    let map = Loader::with_reader(Sanitizer::new(read)).load_tmx_map(path).map_err(|error| {
        let cause = std::error::Error::source(&error).and_then(|cause| cause.downcast_ref());
        let unreadable = || Fault::in_file(path, "", format!("not a readable Tiled map: {error}"));
        cause.cloned().unwrap_or_else(unreadable)
    })?;
    check_grid(&map).map_err(|rule| Fault::in_file(path, "map", rule))?;

    let mut reader = MapReader {
        map: &map,
        cells: Cells::new(map.width as usize, map.height as usize),
        found: BTreeMap::new(),
        faults: Vec::new(),
        items,
    };
    map.layers().for_each(|layer| reader.layer(layer, Inherited::default()));
    let land = reader.land(land_name);
    if *reader.items > MAX_TOML_ITEMS {
        let rule = format!("all maps together must give at most {MAX_TOML_ITEMS} keys and values");
        return Err(Fault::in_file(path, "map", rule).into());
    }
    let faults = reader.faults.into_iter().map(|(place, rule)| Fault::in_file(path, place, rule));
    Faults::check(faults.collect()).map(|()| land)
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
struct MapReader<'a> {
    map: &'a Map,
    cells: Cells,
    /// Each object's label and value.
    found: BTreeMap<Role, Vec<(String, Value)>>,
    /// Each place, and the rule broken there.
    faults: Vec<(String, String)>,
    items: &'a mut usize,
}

/// What a layer has from itself and from the groups that hold it.
#[derive(Clone, Copy, Default)]
struct Inherited {
    role: Option<Role>,
    /// In pixels.
    offset: Vec2,
    has_parallax: bool,
}

impl MapReader<'_> {
    fn layer(&mut self, layer: Layer, outer: Inherited) {
        let inherited = Inherited {
            role: Role::of_class(&layer.user_type).or(Role::named(&layer.name)).or(outer.role),
            offset: outer.offset + Vec2::new(layer.offset_x.into(), layer.offset_y.into()),
            has_parallax: outer.has_parallax || [layer.parallax_x, layer.parallax_y] != [1.0; 2],
        };
        match layer.layer_type() {
            _ if inherited.role == Some(Role::Decor) => {}
            LayerType::Group(group) => {
                group.layers().for_each(|inner| self.layer(inner, inherited));
            }
            LayerType::Tiles(TileLayer::Finite(tiles)) => {
                if let Err(rule) = self.tiles(tiles, inherited) {
                    self.faults.push((format!("layer {:?}", layer.name), rule));
                }
            }
            LayerType::Objects(objects) => {
                objects.objects().for_each(|object| self.object(object, inherited));
            }
            // The sanitizer has refused infinite maps.
            LayerType::Tiles(TileLayer::Infinite(_)) | LayerType::Image(_) => {}
        }
    }

    fn object(&mut self, object: Object, layer: Inherited) {
        if *self.items > MAX_TOML_ITEMS || self.faults.len() >= MAX_FAULTS {
            return;
        }
        let label = format!("object {}", object.id());
        match object::read(object, layer.role, layer.offset) {
            Ok(None) => {}
            Ok(Some(_)) if layer.has_parallax => self.faults.push((label, HAS_PARALLAX.into())),
            Ok(Some((role, value))) => {
                *self.items += file::items_in(&value);
                self.found.entry(role).or_default().push((label, value));
            }
            Err(rule) => self.faults.push((label, rule)),
        }
    }

    fn tiles(&mut self, tiles: FiniteTileLayer, layer: Inherited) -> Result<(), String> {
        let (width, height) = (tiles.width(), tiles.height());
        // A layer with no data has no size.
        if width != 0 && (width, height) != (self.map.width, self.map.height) {
            return Err(format!("must be the size of the map, not {width} x {height}"));
        }
        for (column, row) in (0..height).flat_map(|row| (0..width).map(move |x| (x, row))) {
            let Some(cell) = tiles.get_tile(column as i32, row as i32) else { continue };
            let refusal = |rule: &str| format!("the tile at column {column}, row {row} {rule}");
            let tile = PlacedTile::new(cell.get_tileset(), cell.id(), cell.flip_d)
                .map_err(|rule| refusal(&rule))?;
            let role = match (layer.role, tile.role()) {
                (Some(Role::Water), Some(Role::Wall)) => Some(Role::Wall),
                (of_layer, of_tile) => of_layer.or(of_tile),
            };
            match role {
                Some(Role::Wall | Role::Water) if layer.offset != Vec2::ZERO => {
                    return Err("an offset is not supported on tiles of wall or water".into());
                }
                Some(Role::Wall | Role::Water) if layer.has_parallax => {
                    return Err(HAS_PARALLAX.into());
                }
                Some(role @ (Role::Wall | Role::Water)) => {
                    tile.check_fills_cell(self.map.tile_width).map_err(|rule| refusal(&rule))?;
                    self.cells.paint(column as usize, row as usize, role);
                }
                Some(Role::Decor) => {}
                Some(_) => return Err(refusal("is neither wall nor water; draw it as an object")),
                None if tile.has_collision_shapes() => return Err(refusal(HAS_COLLISION_SHAPES)),
                None => {}
            }
        }
        Ok(())
    }

    fn land(&mut self, land_name: &str) -> MapLand {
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

        for (role, name) in Role::LISTS {
            let (objects, mut items): (Vec<_>, Vec<_>) =
                self.found.remove(&role).into_iter().flatten().unzip();
            labels.extend(objects.into_iter().enumerate().map(|(i, it)| (key(name).item(i), it)));
            if matches!(role, Role::Wall | Role::Water) {
                let rects =
                    self.cells.take_rects(role).take(MAX_OBSTACLES + 1).map(object::corners);
                items.extend(rects.inspect(|rect| *self.items += file::items_in(rect)));
            }
            if items.len() > MAX_OBSTACLES {
                let rule = format!("must have at most {MAX_OBSTACLES} {name}, with tiles merged");
                self.faults.push(("map".into(), rule));
            } else if !(role == Role::Shore && land_name == HOME && items.is_empty()) {
                land.insert(name.into(), items.into());
            }
        }
        MapLand { land, labels }
    }
}
