//! The stack of defaults, files and variables, and which of them gave a key.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;

use figment::Figment;
use figment::providers::Serialized;
use toml::{Table, Value};

use crate::key::Key;
use crate::keys::{ATTACK_STYLE_KEYS, HOME, SHAPE_KEYS};
use crate::{Fault, file};

const BUILTIN: &str = "built-in defaults";
const VARIABLE_PREFIX: &str = "TIDEHOST_";
const VARIABLE_SEPARATOR: &str = "__";

#[derive(Clone, Debug)]
struct Layer {
    source: String,
    /// What the source's keys have before them.
    prefix: &'static str,
    table: Table,
}

/// Later layers win. Tables merge key by key; any other value, a list too, is replaced whole.
#[derive(Clone, Debug, Default)]
pub(crate) struct Layers {
    stack: Vec<Layer>,
    /// What could not become a layer.
    pub(crate) faults: Vec<Fault>,
}

impl Layers {
    pub(crate) fn builtin() -> Self {
        Self::tuning_with(include_str!("../defaults/world.toml"))
    }

    pub(crate) fn scenario(overrides: Table, origin: &Path) -> Self {
        let mut layers = Self::tuning_with(include_str!("../defaults/scenario.toml"));
        layers.add(origin.display().to_string(), "config.", overrides);
        layers
    }

    fn tuning_with(world: &str) -> Self {
        let mut layers = Self::default();
        for text in [include_str!("../defaults/tuning.toml"), world] {
            let table = file::parse(text, Path::new(BUILTIN)).expect("the defaults are TOML");
            layers.add(BUILTIN.into(), "", table);
        }
        layers
    }

    /// A land that the file draws replaces its namesake, and a home replaces the whole world.
    pub(crate) fn add_file(&mut self, table: Table, origin: &Path) {
        for (name, land) in entries(&table, "lands") {
            if land.get("size").or(land.get("map")).is_some() {
                match name.as_str() {
                    HOME => self.forget(&[], &["lands"]),
                    _ => self.forget(&["lands"], &[name]),
                }
            }
        }
        self.add(origin.display().to_string(), "", table);
    }

    /// Each variable is a layer of its own, so that a fault can name it. One with no section, such
    /// as the `TIDEHOST_SERVICE_HOST` that Kubernetes sets, is not ours.
    pub(crate) fn add_variables(&mut self, variables: BTreeMap<OsString, OsString>) {
        let mut ours = Vec::new();
        for (name, text) in &variables {
            let name = name.to_string_lossy();
            let Some(path) = name.strip_prefix(VARIABLE_PREFIX) else { continue };
            let path = path.to_lowercase();
            let Some((section, rest)) = path.split_once(VARIABLE_SEPARATOR) else { continue };
            let nest = |value, name: &str| Table::from_iter([(name.into(), value)]);
            let value = rest
                .rsplit(VARIABLE_SEPARATOR)
                .fold(variable_value(&text.to_string_lossy()), |value, name| {
                    nest(value, name).into()
                });
            ours.push((name.into_owned(), nest(value, section)));
        }
        // All first, or a variable that changes a shape would drop the keys set by another.
        ours.iter().for_each(|(_, table)| self.forget_old_variants(table));
        self.stack.extend(ours.into_iter().map(|(source, table)| Layer {
            source,
            prefix: "",
            table,
        }));
    }

    fn add(&mut self, source: String, prefix: &'static str, table: Table) {
        self.forget_old_variants(&table);
        self.stack.push(Layer { source, prefix, table });
    }

    /// A sword that becomes a capsule must not inherit the arc's keys.
    fn forget_old_variants(&mut self, table: &Table) {
        for (name, weapon) in entries(table, "weapons") {
            self.forget_if_changed(&["weapons", name], "shape", Some(weapon), SHAPE_KEYS);
        }
        for (name, kind) in entries(table, "enemies") {
            let path = ["enemies", name, "attack"];
            self.forget_if_changed(&path, "kind", kind.get("attack"), ATTACK_STYLE_KEYS);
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
        Fault { file: layer.source.clone(), key: format!("{}{key}", layer.prefix), rule }
    }
}

fn entries<'a>(table: &'a Table, name: &str) -> impl Iterator<Item = (&'a String, &'a Value)> {
    table.get(name).and_then(Value::as_table).into_iter().flatten()
}

/// A TOML value if the text is one, and otherwise a string, so that names need no quotes.
fn variable_value(text: &str) -> Value {
    let text = text.trim();
    serde::Deserialize::deserialize(toml::de::ValueDeserializer::new(text))
        .unwrap_or_else(|_| text.into())
}
