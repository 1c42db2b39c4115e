//! The stack of defaults, files and variables, and which of them gave a key.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::Path;

use figment::Figment;
use figment::providers::Serialized;
use tidehost_protocol::limits::{MAX_LANDS, MAX_NAMED_THINGS};
use toml::{Table, Value};

use crate::fault::Fault;
use crate::file::{self, ReadFile};
use crate::key::{HOME, Key, nest};
use crate::limits::MAX_TOML_ITEMS;
use crate::tmx::{self, MapLand};
use crate::{builtin, script, variable};

/// The built-in lands.
const WORLD: &str = "world.toml";
/// The built-in kind that the first release lacked.
const BOSS: &str = "tide_warden";
/// The built-in game has this many weapons, and as many armors.
const BUILTIN_GEAR: usize = 4;
/// The keys that only some shapes have.
pub(crate) const SHAPE_KEYS: &[&str] =
    &["arc_deg", "radius", "half_width", "inner", "from_deg", "to_deg"];
/// The keys that only some kinds of attack have.
pub(crate) const ATTACK_STYLE_KEYS: &[&str] =
    &["arc_deg", "radius", "speed", "lunge_range", "lunge_distance", "lunge_cooldown_ms"];

#[derive(Clone, Debug)]
struct Layer {
    source: String,
    table: Table,
    /// What the source's keys have before them.
    prefix: &'static str,
    /// What the source calls the things that it has no keys for.
    labels: BTreeMap<Key, String>,
    /// Whether it is a part of the built-in game, or of its maps.
    is_builtin: bool,
}

impl Layer {
    fn new(source: impl ToString, table: Table) -> Self {
        Self {
            source: source.to_string(),
            table,
            prefix: "",
            labels: BTreeMap::new(),
            is_builtin: false,
        }
    }
}

/// Later layers win. Tables merge key by key; any other value, a list too, is replaced whole.
#[derive(Clone, Debug, Default)]
pub(crate) struct Layers {
    stack: Vec<Layer>,
    /// Why maps could not be loaded.
    pub(crate) faults: Vec<Fault>,
    /// The lands that those maps would have drawn.
    pub(crate) broken: BTreeSet<Key>,
    /// The keys and values that maps have given. Many lands can name one large map.
    map_items: usize,
}

impl Layers {
    pub(crate) fn builtin() -> Self {
        Self::of_builtin_files(&["tuning.toml", "tactics.toml", WORLD])
    }

    pub(crate) fn scenario(overrides: Table, origin: &Path) -> Self {
        let builtin = Self::of_builtin_files(&["tuning.toml", "tactics.toml", "scenario.toml"]);
        builtin.under_scenario(overrides, origin)
    }

    /// Puts a scenario's `[config]` table on top.
    pub(crate) fn under_scenario(mut self, overrides: Table, origin: &Path) -> Self {
        let layer = Layer { prefix: "config.", ..Layer::new(origin.display(), overrides) };
        self.add(layer, origin, file::read);
        self.drop_builtin_game_if_asked();
        self
    }

    /// A file with nothing under it.
    pub(crate) fn only(table: Table, origin: &Path) -> Self {
        Self { stack: vec![Layer::new(origin.display(), table)], ..Self::default() }
    }

    fn of_builtin_files(names: &[&str]) -> Self {
        let mut layers = Self::default();
        for name in names {
            let path = Path::new(builtin::FOLDER).join(name);
            let table = builtin::read(&path).and_then(|text| file::parse(&text, &path));
            let layer = Layer::new(path.display(), table.expect("the defaults are TOML"));
            layers.add(layer, &path, builtin::read);
        }
        layers.stack.iter_mut().for_each(|layer| layer.is_builtin = true);
        layers
    }

    /// Acts on `game.builtin = false`, whichever layer gives it. The tuning and a scenario's lands
    /// stay.
    pub(crate) fn drop_builtin_game_if_asked(&mut self) {
        let asked = self.tables_at(&["game"]).filter_map(|game| game.get("builtin")).last();
        if asked != Some(&Value::Boolean(false)) {
            return;
        }
        for Layer { source, table, .. } in self.stack.iter_mut().filter(|layer| layer.is_builtin) {
            if source.ends_with(WORLD) || source.ends_with(".tmx") {
                table.clear();
            }
            table.retain(|name, _| !["weapons", "armor", "enemies"].contains(&name));
            if let Some(Value::Table(player)) = table.get_mut("player") {
                player.retain(|name, _| !["weapon", "armor"].contains(&name));
            }
        }
    }

    /// Says whether it did, which it does not if any other layer has keys for the boss.
    pub(crate) fn drop_builtin_boss(&mut self) -> bool {
        let key = Key::of(&["enemies", BOSS]);
        let mut givers = self.stack.iter().filter(|layer| key.is_in(&layer.table)).peekable();
        let is_only_builtin = givers.peek().is_some() && givers.all(|layer| layer.is_builtin);
        if is_only_builtin {
            self.forget(&["enemies"], &[BOSS]);
        }
        is_only_builtin
    }

    /// A land that the file draws replaces its namesake, and a home replaces the whole world.
    pub(crate) fn add_file(&mut self, table: Table, origin: &Path) {
        self.drop_workbench_for(&table);
        for (name, land) in entries(&table, "lands") {
            if land.get("size").or(land.get("map")).is_some() {
                match name.as_str() {
                    HOME => self.forget(&[], &["lands"]),
                    _ => self.forget(&["lands"], &[name]),
                }
            }
        }
        self.add(Layer::new(origin.display(), table), origin, file::read);
    }

    /// The workbench stands in the built-in home, so its script and its gear go with that. They
    /// also make way for a file that needs all the room for gear of its own.
    fn drop_workbench_for(&mut self, file: &Table) {
        let home = file.get("lands").and_then(|lands| lands.get(HOME));
        let has_own_home = home.is_some_and(|home| home.get("size").or(home.get("map")).is_some());
        let is_full = |list| entries(file, list).count() + BUILTIN_GEAR > MAX_NAMED_THINGS;
        if has_own_home || is_full("weapons") || is_full("armor") {
            for world in
                self.stack.iter_mut().filter(|it| it.is_builtin && it.source.ends_with(WORLD))
            {
                world.table.retain(|name, _| !["game", "weapons", "armor"].contains(&name));
            }
        }
    }

    /// Each variable is a layer of its own, so that a fault can name it.
    pub(crate) fn add_variables(&mut self, variables: BTreeMap<OsString, OsString>) {
        let mut ours: Vec<_> = variables
            .iter()
            .filter_map(|(name, text)| {
                let name = name.to_string_lossy();
                Some(Layer::new(&name, variable::table(&name, &text.to_string_lossy())?))
            })
            .collect();
        // All first, or a variable that changes a shape would drop the keys set by another.
        for layer in &mut ours {
            self.prepare_for(&mut layer.table, Path::new(""), file::read);
        }
        self.stack.extend(ours);
    }

    fn add(&mut self, mut layer: Layer, origin: &Path, read: ReadFile) {
        self.prepare_for(&mut layer.table, origin.parent().unwrap_or(origin), read);
        self.stack.push(layer);
    }

    fn prepare_for(&mut self, table: &mut Table, folder: &Path, read: ReadFile) {
        self.forget_old_variants(table);
        if let Some(named) = table.get_mut("game").and_then(|game| game.get_mut("script"))
            && let Some(path) = map_path(named)
        {
            let files = script::load(&folder.join(path), read);
            *named = files.map_err(|fault| self.faults.push(fault)).unwrap_or("".into());
        }
        let lands = table.get_mut("lands").and_then(Value::as_table_mut).into_iter().flatten();
        for (name, land) in lands.take(MAX_LANDS) {
            let Some(land) = land.as_table_mut() else { continue };
            if let Some(path) = land.get("map").and_then(map_path) {
                self.add_map(name, &folder.join(path), read);
                land.remove("map");
            }
        }
    }

    /// A map is a layer just under the one that names it, so both are held to the same rules.
    fn add_map(&mut self, name: &str, path: &Path, read: ReadFile) {
        if self.map_items > MAX_TOML_ITEMS {
            self.broken.insert(Key::of(&["lands", name]));
            return;
        }
        match tmx::load(name, path, read, &mut self.map_items) {
            Ok(MapLand { land, labels }) => {
                let table = nest("lands", nest(name, land));
                self.stack.push(Layer { labels, ..Layer::new(path.display(), table) });
            }
            Err(faults) => {
                self.faults.extend(faults);
                self.broken.insert(Key::of(&["lands", name]));
            }
        }
    }

    /// A sword that becomes a capsule must not inherit the arc's keys.
    fn forget_old_variants(&mut self, table: &Table) {
        for (name, weapon) in entries(table, "weapons") {
            self.forget_if_changed(&["weapons", name], "shape", Some(weapon), SHAPE_KEYS);
        }
        for (name, kind) in entries(table, "enemies") {
            let path = ["enemies", name, "attack"];
            self.forget_if_changed(&path, "kind", kind.get("attack"), ATTACK_STYLE_KEYS);
            for (given, other) in [("attack", "attacks"), ("attacks", "attack")] {
                if kind.get(given).is_some() {
                    self.forget(&["enemies", name], &[other]);
                }
            }
        }
    }

    fn forget_if_changed(&mut self, path: &[&str], tag: &str, new: Option<&Value>, keys: &[&str]) {
        let Some(new) = new.and_then(|table| table.get(tag)) else { return };
        if self.tables_at(path).filter_map(|table| table.get(tag)).last() != Some(new) {
            self.forget(path, keys);
        }
    }

    fn forget(&mut self, path: &[&str], names: &[&str]) {
        self.tables_at(path).for_each(|table| table.retain(|name, _| !names.contains(&name)));
    }

    fn tables_at(&mut self, path: &[&str]) -> impl Iterator<Item = &mut Table> {
        self.stack.iter_mut().filter_map(move |layer| {
            path.iter().try_fold(&mut layer.table, |at, &name| at.get_mut(name)?.as_table_mut())
        })
    }

    pub(crate) fn merged(&self) -> Table {
        let providers = self.stack.iter().map(|layer| Serialized::defaults(&layer.table));
        providers.fold(Figment::new(), Figment::merge).extract().expect("TOML merges into TOML")
    }

    /// A fault for a rule that ties `keys` together. It goes to the one that was set last, which is
    /// the one that the user can find in their own file.
    pub(crate) fn blame(&self, keys: &[Key], rule: String) -> Fault {
        let giver = |key: &Key| self.stack.iter().rposition(|layer| key.is_in(&layer.table));
        let key = keys.iter().rev().max_by_key(|key| giver(key)).expect("a rule has a key");
        let layer = &self.stack[key.ancestors().find_map(|key| giver(&key)).unwrap_or(0)];
        // Only what the user took away can be missing from the built-in files.
        let is_missing = layer.is_builtin && giver(key).is_none();
        let layer = self.stack.last().filter(|_| is_missing).unwrap_or(layer);
        let rule = match key.ancestors().find_map(|key| layer.labels.get(&key)) {
            Some(label) => format!("{rule} ({label})"),
            None => rule,
        };
        Fault { file: layer.source.clone(), key: format!("{}{key}", layer.prefix), rule }
    }
}

fn entries<'a>(table: &'a Table, name: &str) -> impl Iterator<Item = (&'a String, &'a Value)> {
    table.get(name).and_then(Value::as_table).into_iter().flatten()
}

pub(crate) fn map_path(value: &Value) -> Option<&str> {
    value.as_str().filter(|path| !path.trim().is_empty())
}
