//! The path to a value, such as `lands.marsh.camps[2].pos`.

use std::fmt;

use tidehost_protocol::limits::MAX_NAME_BYTES;
use toml::{Table, Value};

use crate::fault::shortened;

/// The land where players start.
pub(crate) const HOME: &str = "home";

/// A broken rule, and the keys that could be at fault.
pub(crate) type Finding = (Vec<Key>, String);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Step {
    Name(String),
    Index(usize),
}

impl Step {
    /// Every key under this one copies the name, so one that is far too long is cut.
    fn name(name: &str) -> Self {
        Self::Name(shortened(name, 8 * MAX_NAME_BYTES))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Key(Vec<Step>);

impl Key {
    pub(crate) fn of(names: &[&str]) -> Self {
        Self(names.iter().map(|&name| Step::name(name)).collect())
    }

    pub(crate) fn child(&self, name: &str) -> Self {
        Self([&self.0[..], &[Step::name(name)]].concat())
    }

    pub(crate) fn item(&self, index: usize) -> Self {
        Self([&self.0[..], &[Step::Index(index)]].concat())
    }

    /// This key, then each key that holds it.
    pub(crate) fn ancestors(&self) -> impl Iterator<Item = Self> {
        (1..=self.0.len()).rev().map(|len| Self(self.0[..len].to_vec()))
    }

    /// Whether `table` gives this key. Lists are never merged, so the list stands for its items.
    pub(crate) fn is_in(&self, table: &Table) -> bool {
        let mut names = self.0.iter().map_while(|step| match step {
            Step::Name(name) => Some(name),
            Step::Index(_) => None,
        });
        let mut table = Some(table);
        names.all(|name| {
            let value = table.and_then(|table| table.get(name));
            table = value.and_then(Value::as_table);
            value.is_some()
        })
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(depth, step)| match step {
            Step::Index(index) => write!(f, "[{index}]"),
            Step::Name(name) => {
                let dot = if depth == 0 { "" } else { "." };
                let is_bare = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
                match !name.is_empty() && name.chars().all(is_bare) {
                    true => write!(f, "{dot}{name}"),
                    false => write!(f, "{dot}{}", Value::from(name.as_str())),
                }
            }
        })
    }
}

/// The table that holds only `value`, under `name`.
pub(crate) fn nest(name: &str, value: impl Into<Value>) -> Table {
    Table::from_iter([(name.into(), value.into())])
}
