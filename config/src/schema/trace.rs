//! Learns a file's keys from its reader. A [`Section`](crate::section::Section) reports each key
//! that it is asked for, and the reader is run again with that key present, until none is new.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, VecDeque};

use serde_json::{Value as Json, json};
use toml::{Table, Value};

use super::probe::{ANY_NAME, Accepted};
use crate::key::{HOME, Key};

/// The steps of a path that stand for any item of a list, and any entry of a table of names.
const ITEM: &str = "[]";
const ENTRY: &str = ANY_NAME;

/// How a reader asked for a key.
enum Ask {
    Value(Accepted),
    Default(Value),
    /// It only looked, perhaps to decide which keys to ask for.
    Peek,
    Table,
}

thread_local! {
    /// None unless a reader is being traced.
    static ASKED: RefCell<Option<Vec<(Key, Ask)>>> = const { RefCell::new(None) };
}

fn note(key: Key, ask: impl FnOnce() -> Ask) {
    if ASKED.with_borrow(Option::is_some) {
        let ask = ask();
        ASKED.with_borrow_mut(|asked| asked.as_mut().map(|asked| asked.push((key, ask))));
    }
}

/// A scenario reads its config first. Only the last file that was read counts.
pub(crate) fn root() {
    ASKED.with_borrow_mut(|asked| asked.as_mut().map(Vec::clear));
}

pub(crate) fn value<T>(key: Key, parse: &impl Fn(&Value) -> Result<T, String>) {
    note(key, || Ask::Value(Accepted::by(&|value| parse(value).map(drop))));
}

pub(crate) fn default(key: Key, value: &Value) {
    note(key, || Ask::Default(value.clone()));
}

pub(crate) fn peek(key: Key) {
    note(key, || Ask::Peek);
}

pub(crate) fn table(key: Key) {
    note(key, || Ask::Table);
}

pub(crate) fn named(key: Key) {
    table(key.child(ENTRY));
}

/// All that is known of one key.
#[derive(Clone, Default)]
pub(super) struct Node {
    pub accepted: Accepted,
    pub defaults: Vec<Value>,
    pub children: BTreeMap<String, Node>,
    /// Whether some reader takes its list or table whole, and so with items that are not known.
    is_opaque: bool,
}

impl Node {
    /// Traces `read`, beginning with each of the files `seeds`.
    pub(super) fn trace(seeds: &[&str], read: impl Fn(Table)) -> Self {
        let mut files =
            VecDeque::from_iter(seeds.iter().map(|seed| seed.parse::<Table>().unwrap()));
        let (mut root, mut tried) = (Self::default(), BTreeSet::new());
        while let Some(file) = files.pop_front() {
            ASKED.set(Some(Vec::new()));
            read(file.clone());
            for (key, ask) in ASKED.take().unwrap() {
                let path = key.to_string().replace('"', "").replace("[0]", ".[]");
                let path = Vec::from_iter(path.split('.'));
                let leads = match &ask {
                    Ask::Value(accepted) => accepted.leads.clone(),
                    Ask::Peek => vec![ANY_NAME.into(), Value::Array(Vec::new())],
                    Ask::Table => vec![Table::new().into()],
                    Ask::Default(_) => Vec::new(),
                };
                for lead in leads.into_iter().filter(|it| tried.insert(format!("{key} {it}"))) {
                    let mut file = Value::from(file.clone());
                    put(&mut file, &path, lead);
                    files.extend(file.as_table().cloned());
                }
                root.learn(&path, ask);
            }
        }
        root
    }

    fn learn(&mut self, path: &[&str], ask: Ask) {
        match (path, ask) {
            (_, Ask::Peek) => {}
            (&[step, ref rest @ ..], ask) => {
                self.accepted.add_type(if step == ITEM { "array" } else { "object" });
                let step = if step == HOME { ENTRY } else { step };
                self.children.entry(step.into()).or_default().learn(rest, ask);
            }
            ([], Ask::Value(accepted)) => {
                self.is_opaque |= accepted.has_type("array") || accepted.has_type("object");
                self.accepted.widen(&accepted);
            }
            ([], Ask::Default(value)) if !self.defaults.contains(&value) => {
                self.defaults.push(value)
            }
            ([], Ask::Default(_)) => {}
            ([], Ask::Table) => self.accepted.add_type("object"),
        }
    }

    /// Also allows what `other` does.
    pub(super) fn widen(&mut self, other: &Self) {
        self.accepted.widen(&other.accepted);
        self.is_opaque = other.is_opaque;
        for (name, child) in &other.children {
            self.children
                .entry(name.clone())
                .or_insert_with(|| child.clone())
                .accepted
                .widen(&child.accepted);
        }
    }

    pub(super) fn item(&mut self) -> &mut Self {
        self.accepted.add_type("array");
        self.is_opaque = false;
        self.children.entry(ITEM.into()).or_default()
    }

    pub(super) fn schema(&self) -> Json {
        let mut schema = Json::from(self.accepted.schema());
        if let [only] = &self.defaults[..] {
            schema["default"] = json!(only);
        }
        for (step, child) in self.children.iter().filter(|_| !self.is_opaque) {
            match step.as_str() {
                ITEM => schema["items"] = child.schema(),
                ENTRY => schema["additionalProperties"] = child.schema(),
                name => {
                    schema["properties"][name] = child.schema();
                    schema["additionalProperties"] = json!(false);
                }
            }
        }
        schema
    }
}

/// A table that is there already keeps its keys.
fn put(at: &mut Value, path: &[&str], value: Value) {
    let Some((&step, rest)) = path.split_first() else {
        if !(at.is_table() && value.is_table()) {
            *at = value;
        }
        return;
    };
    let blank = || Value::from(Table::new());
    let inner = match at {
        Value::Array(items) if step == ITEM && !items.is_empty() => &mut items[0],
        Value::Table(table) if step != ITEM => table.entry(step).or_insert_with(blank),
        _ => {
            *at = if step == ITEM { vec![blank()].into() } else { blank() };
            return put(at, path, value);
        }
    };
    put(inner, rest, value);
}
