//! Collects faults as a config is read, so that one run finds them all.

use std::cell::RefCell;
use std::collections::BTreeSet;

use toml::{Table, Value};

use crate::Fault;
use crate::key::Key;
use crate::layers::Layers;
use crate::section::Section;
use crate::value::{Parse, expected};

/// The faults found so far.
pub(crate) struct Audit<'a> {
    layers: &'a Layers,
    faults: RefCell<Vec<Fault>>,
    /// Keys whose values are placeholders. No further rule is held against them.
    unusable: RefCell<BTreeSet<Key>>,
}

impl<'a> Audit<'a> {
    pub(crate) fn new(layers: &'a Layers) -> Self {
        Self {
            layers,
            faults: layers.faults.clone().into(),
            unusable: layers.broken.clone().into(),
        }
    }

    /// Reads the top table, and writes into it each default that is used.
    pub(crate) fn read<T>(&self, root: &mut Table, read: impl FnOnce(&mut Section) -> T) -> T {
        self.read_table(Key::default(), root, read)
    }

    pub(crate) fn into_faults(self) -> Vec<Fault> {
        self.faults.into_inner()
    }

    pub(crate) fn read_value<T>(
        &self,
        key: Key,
        value: &mut Value,
        read: impl FnOnce(&mut Section) -> T,
    ) -> T {
        let Value::Table(table) = value else {
            self.reject(&key, expected("a table", value));
            return self.read_table(key, &mut Table::new(), read);
        };
        self.read_table(key, table, read)
    }

    fn read_table<T>(
        &self,
        key: Key,
        table: &mut Table,
        read: impl FnOnce(&mut Section) -> T,
    ) -> T {
        let mut section = Section::new(self, key, table);
        let result = read(&mut section);
        section.reject_unknown_keys();
        result
    }

    pub(crate) fn parse<T>(&self, key: &Key, value: &Value, parse: &impl Parse<T>) -> Option<T> {
        parse(value).map_err(|rule| self.reject(key, rule)).ok()
    }

    pub(crate) fn reject(&self, key: &Key, rule: String) {
        self.refuse(std::slice::from_ref(key), rule);
        self.unusable.borrow_mut().insert(key.clone());
    }

    pub(crate) fn refuse(&self, keys: &[Key], rule: String) {
        let unusable = self.unusable.borrow();
        if !keys.iter().flat_map(Key::ancestors).any(|key| unusable.contains(&key)) {
            self.faults.borrow_mut().push(self.layers.blame(keys, rule));
        }
    }
}
