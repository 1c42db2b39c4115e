//! Collects faults as a config is read, so that one run finds them all.

use std::cell::RefCell;
use std::collections::BTreeSet;

use toml::Value;

use crate::fault::{Fault, shortened};
use crate::key::Key;
use crate::layers::Layers;
use crate::limits::MAX_FAULTS;
use crate::value::Parse;

/// Room for a rule that lists every name of a sort.
const MAX_RULE_CHARS: usize = 4096;

/// The faults found so far.
pub(crate) struct Validator<'a> {
    layers: &'a Layers,
    faults: RefCell<Vec<Fault>>,
    /// Keys whose values are placeholders. No further rule is held against them.
    unusable: RefCell<BTreeSet<Key>>,
}

impl<'a> Validator<'a> {
    pub(crate) fn new(layers: &'a Layers) -> Self {
        Self {
            layers,
            faults: layers.faults.clone().into(),
            unusable: layers.broken.clone().into(),
        }
    }

    pub(crate) fn into_faults(self) -> Vec<Fault> {
        self.faults.into_inner()
    }

    /// Whether any key is at fault by itself, and not only together with others.
    pub(crate) fn has_bad_value(&self) -> bool {
        !self.unusable.borrow().is_empty()
    }

    /// A file that is all mistakes must not cost more to refuse than a sound one does to read.
    pub(crate) fn is_full(&self) -> bool {
        self.faults.borrow().len() >= MAX_FAULTS
    }

    /// The key is made only for a fault, since a script's orders are read this way too.
    pub(crate) fn parse<T>(
        &self,
        key: impl FnOnce() -> Key,
        value: &Value,
        parse: &impl Parse<T>,
    ) -> Option<T> {
        if self.is_full() {
            return None;
        }
        parse(value).map_err(|rule| self.reject(&key(), rule)).ok()
    }

    pub(crate) fn reject(&self, key: &Key, rule: String) {
        if !self.is_full() {
            self.refuse(std::slice::from_ref(key), rule);
            self.unusable.borrow_mut().insert(key.clone());
        }
    }

    pub(crate) fn refuse(&self, keys: &[Key], rule: String) {
        let unusable = self.unusable.borrow();
        if !self.is_full()
            && !keys.iter().flat_map(Key::ancestors).any(|key| unusable.contains(&key))
        {
            self.faults
                .borrow_mut()
                .push(self.layers.blame(keys, shortened(&rule, MAX_RULE_CHARS)));
        }
    }
}
