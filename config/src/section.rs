//! Reads a table key by key, and goes on past a fault.

use tidehost_protocol::limits::MAX_NAME_BYTES;
use toml::{Table, Value};

use crate::fault::suggestion;
use crate::key::Key;
#[cfg(test)]
use crate::schema::trace;
use crate::validator::Validator;
use crate::value::{Parse, expected, one_of};

/// One table. A key that its reader never asks for is unknown, and a faulty one reads as a
/// placeholder.
pub(crate) struct Section<'a> {
    validator: &'a Validator<'a>,
    key: Key,
    table: &'a mut Table,
    known: Vec<&'static str>,
}

impl<'a> Section<'a> {
    /// Reads the top table, and writes into it each default that is used.
    pub(crate) fn read_root<T>(
        validator: &Validator,
        root: &mut Table,
        read: impl FnOnce(&mut Section) -> T,
    ) -> T {
        #[cfg(test)]
        trace::root();
        read_table(validator, Key::default(), root, read)
    }

    pub(crate) fn key(&self, name: &str) -> Key {
        self.key.child(name)
    }

    pub(crate) fn own_key(&self) -> &Key {
        &self.key
    }

    /// The value as it was typed, without counting it as read.
    pub(crate) fn peek(&self, name: &str) -> Option<&Value> {
        #[cfg(test)]
        trace::peek(self.key(name));
        self.table.get(name)
    }

    pub(crate) fn optional<T>(&mut self, name: &'static str, parse: impl Parse<T>) -> Option<T> {
        #[cfg(test)]
        trace::value(self.key(name), &parse);
        self.parse(name, parse)
    }

    fn parse<T>(&mut self, name: &'static str, parse: impl Parse<T>) -> Option<T> {
        self.known.push(name);
        self.validator.parse(|| self.key(name), self.table.get(name)?, &parse)
    }

    pub(crate) fn required<T: Default>(&mut self, name: &'static str, parse: impl Parse<T>) -> T {
        self.require(name);
        self.optional(name, parse).unwrap_or_default()
    }

    pub(crate) fn require(&self, name: &str) {
        if !self.table.contains_key(name) {
            self.reject(name, "is missing, and has no default");
        }
    }

    pub(crate) fn or<T: Default>(
        &mut self,
        name: &'static str,
        default: impl Into<Value>,
        parse: impl Parse<T>,
    ) -> T {
        let default = default.into();
        #[cfg(test)]
        trace::default(self.key(name), &default);
        self.table.entry(name).or_insert(default);
        self.required(name, parse)
    }

    /// Which of `variants` the key `name` chooses; the first by default. If it is none of them,
    /// there is no telling which of their `keys` belong, so those go unjudged.
    pub(crate) fn variant(
        &mut self,
        name: &'static str,
        variants: &[&'static str],
        keys: &[&'static str],
    ) -> Option<&'static str> {
        #[cfg(test)]
        trace::default(self.key(name), &variants[0].into());
        self.table.entry(name).or_insert(variants[0].into());
        let index = self.optional(name, one_of(name, variants));
        if index.is_none() {
            self.known.extend(keys);
        }
        index.map(|index| variants[usize::from(index)])
    }

    /// The sound items of a list of at most `most`; none if it is absent.
    pub(crate) fn list<T>(
        &mut self,
        name: &'static str,
        most: usize,
        parse: impl Parse<T>,
    ) -> Vec<T> {
        #[cfg(test)]
        trace::value(self.key(name).item(0), &parse);
        let validator = self.validator;
        self.items(name, most)
            .filter_map(|(key, item)| validator.parse(|| key, item, &parse))
            .collect()
    }

    /// A list of at most `most` tables.
    pub(crate) fn tables<T>(
        &mut self,
        name: &'static str,
        most: usize,
        mut read: impl FnMut(&mut Section) -> T,
    ) -> Vec<T> {
        #[cfg(test)]
        trace::table(self.key(name).item(0));
        let validator = self.validator;
        self.items(name, most)
            .map(|(key, item)| read_value(validator, key, item, &mut read))
            .collect()
    }

    fn items(
        &mut self,
        name: &'static str,
        most: usize,
    ) -> impl Iterator<Item = (Key, &mut Value)> {
        let is_sound = self.parse(name, |value: &Value| match value.as_array().map(Vec::len) {
            None => Err(expected("a list", value)),
            Some(len) if len > most => Err(format!("must have at most {most} items, not {len}")),
            Some(_) => Ok(()),
        });
        let key = self.key(name);
        let items = is_sound.and(self.table.get_mut(name)).and_then(Value::as_array_mut);
        items.into_iter().flatten().enumerate().map(move |(index, item)| (key.item(index), item))
    }

    pub(crate) fn optional_table<T>(
        &mut self,
        name: &'static str,
        read: impl FnOnce(&mut Section) -> T,
    ) -> Option<T> {
        #[cfg(test)]
        trace::table(self.key(name));
        self.known.push(name);
        Some(read_value(self.validator, self.key(name), self.table.get_mut(name)?, read))
    }

    pub(crate) fn table<T>(
        &mut self,
        name: &'static str,
        read: impl FnOnce(&mut Section) -> T,
    ) -> T {
        self.known.push(name);
        let key = self.key(name);
        read_value(self.validator, key, self.table.entry(name).or_insert(Table::new().into()), read)
    }

    /// The names in the table `name`, in order. There can be `most`.
    pub(crate) fn names(&self, name: &str, most: usize) -> Vec<String> {
        let table = self.peek(name).and_then(Value::as_table);
        let mut names: Vec<_> = table.into_iter().flat_map(Table::keys).cloned().collect();
        if names.len() > most {
            self.reject(name, format!("must have at most {most} entries, not {}", names.len()));
        }
        names.sort();
        names.truncate(most);
        names
    }

    /// Reads the tables that [`Self::names`] found in the table `name`.
    pub(crate) fn named<T>(
        &mut self,
        name: &'static str,
        names: &[String],
        mut read: impl FnMut(&str, &mut Section) -> T,
    ) -> Vec<T> {
        #[cfg(test)]
        trace::named(self.key(name));
        self.known.push(name);
        let (validator, key) = (self.validator, self.key(name));
        let Value::Table(table) = self.table.entry(name).or_insert(Table::new().into()) else {
            self.reject(name, "must be a table of named tables");
            return Vec::new();
        };
        let entry = |name: &String| {
            if let Err(rule) = check_name(name) {
                validator.refuse(&[key.child(name)], rule);
            }
            let value = table.entry(name).or_insert(Table::new().into());
            read_value(validator, key.child(name), value, |section| read(name, section))
        };
        names.iter().map(entry).collect()
    }

    /// Leaves the other keys unjudged, when there is no telling which belong.
    pub(crate) fn skip_rest(&mut self) {
        self.table.clear();
    }

    /// Refuses this section's key `name`, and spares it any further fault.
    pub(crate) fn reject(&self, name: &str, rule: impl Into<String>) {
        self.validator.reject(&self.key(name), rule.into());
    }

    /// Refuses the key `name` if it is there.
    pub(crate) fn forbid(&self, name: &str, rule: &str) {
        if self.table.contains_key(name) {
            self.reject(name, rule);
        }
    }

    /// Refuses the table as a whole.
    pub(crate) fn refuse_whole(&self, rule: impl Into<String>) {
        self.refuse(std::slice::from_ref(&self.key), rule);
    }

    /// Refuses a combination of `keys`, unless one of them is faulty by itself.
    pub(crate) fn refuse(&self, keys: &[Key], rule: impl Into<String>) {
        self.validator.refuse(keys, rule.into());
    }
}

fn read_value<T>(
    validator: &Validator,
    key: Key,
    value: &mut Value,
    read: impl FnOnce(&mut Section) -> T,
) -> T {
    let Value::Table(table) = value else {
        validator.reject(&key, expected("a table", value));
        return read_table(validator, key, &mut Table::new(), read);
    };
    read_table(validator, key, table, read)
}

fn read_table<T>(
    validator: &Validator,
    key: Key,
    table: &mut Table,
    read: impl FnOnce(&mut Section) -> T,
) -> T {
    let mut section = Section { validator, key, table, known: Vec::new() };
    let result = read(&mut section);
    let unknown = section.table.keys().filter(|name| !section.known.contains(&name.as_str()));
    for name in unknown.take_while(|_| !validator.is_full()) {
        section.reject(name, format!("unknown key; {}", suggestion(name, &section.known)));
    }
    result
}

/// Names reach clients and terminals.
pub(crate) fn check_name(name: &str) -> Result<(), String> {
    if (1..=MAX_NAME_BYTES).contains(&name.len()) && !name.contains(char::is_control) {
        return Ok(());
    }
    Err(format!("a name must be 1 to {MAX_NAME_BYTES} bytes long, with no control characters"))
}
