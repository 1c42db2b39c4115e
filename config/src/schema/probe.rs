//! Finds what a parser accepts, by trying values on it and reading its refusals.

use std::collections::BTreeSet;

use serde_json::{Map, Value as Json, json};
use toml::Value;

use crate::key::HOME;

/// What a traced file calls everything that it names itself.
pub(super) const ANY_NAME: &str = "~";

/// The values that one key accepts, in any of the places where it was read.
#[derive(Clone, Default)]
pub(super) struct Accepted {
    types: BTreeSet<&'static str>,
    /// The strings that it is limited to. None among them stands for any string.
    words: BTreeSet<Option<String>>,
    least: Option<f64>,
    most: Option<f64>,
    rules: BTreeSet<String>,
    /// Values that could lead a reader to ask for other keys.
    pub leads: Vec<Value>,
}

impl Accepted {
    pub(super) fn by(parse: &dyn Fn(&Value) -> Result<(), String>) -> Self {
        let rule = |value: &Value| {
            let refusal = parse(value).err()?;
            Some(refusal.split(", not ").next().unwrap_or_default().to_owned())
        };
        // No key holds a date, so this is how the parser refuses a wrong type.
        let wrong_type = rule(&Value::Datetime("2000-01-01".parse().unwrap()));
        let mut accepted = Self::default();
        // One that takes anything only spares the key a second fault.
        if wrong_type.is_none() {
            return accepted;
        }
        let samples = "boolean = [true]\nnumber = [1]\nstring = ['~']\nobject = [{}]\n\
                       array = [[], [1, 1], [1, 1, 2, 2]]";
        let samples: toml::Table = samples.parse().unwrap();
        for name in ["array", "boolean", "number", "object", "string"] {
            let samples = samples[name].as_array().unwrap();
            if samples.iter().any(|it| rule(it).is_none() || rule(it) != wrong_type) {
                accepted.types.insert(name);
            }
            accepted.leads.extend(samples.iter().find(|it| rule(it).is_none()).cloned());
        }

        let mut rules = Vec::from_iter(wrong_type.clone());
        if accepted.types.contains("number") {
            let [low, high] = [-1e18, 1e18].map(|far| rule(&far.into()).unwrap_or_default());
            accepted.least =
                Some(number_after(&low, &["from ", "least ", "above "]).unwrap_or(f64::MIN));
            accepted.most =
                Some(number_after(&high, &[" to ", "most ", "below "]).unwrap_or(f64::MAX));
            if Some(&low) != wrong_type.as_ref() {
                rules = vec![low, high];
            }
        }
        if accepted.types.contains("string") {
            let words = parse(&"§".into()).err().and_then(|refusal| fixed_words(&refusal));
            accepted.leads.extend(words.iter().flatten().map(|word| word.as_str().into()));
            accepted.words =
                words.map_or([None].into(), |words| words.into_iter().map(Some).collect());
        }
        let says_more = |rule: &&str| !["a string", "a number", "true or false"].contains(rule);
        let rules = rules.iter().filter_map(|rule| rule.strip_prefix("must be "));
        accepted.rules = rules.filter(says_more).map(String::from).collect();
        accepted
    }

    /// Also accepts what `other` does.
    pub(super) fn widen(&mut self, other: &Self) {
        self.types.extend(&other.types);
        self.words.extend(other.words.iter().cloned());
        self.rules.extend(other.rules.iter().cloned());
        self.least = self.least.into_iter().chain(other.least).reduce(f64::min);
        self.most = self.most.into_iter().chain(other.most).reduce(f64::max);
    }

    pub(super) fn add_type(&mut self, name: &'static str) {
        self.types.insert(name);
    }

    pub(super) fn has_type(&self, name: &str) -> bool {
        self.types.contains(name)
    }

    pub(super) fn schema(&self) -> Map<String, Json> {
        let mut schema = Map::new();
        let mut put = |key: &str, value| schema.insert(key.into(), value);
        match Vec::from_iter(&self.types)[..] {
            [] => None,
            [only] => put("type", json!(only)),
            _ => put("type", json!(self.types)),
        };
        if self.types.len() == 1 && !self.words.is_empty() && !self.words.contains(&None) {
            put("enum", json!(self.words));
        }
        for (key, bound) in [("minimum", self.least), ("maximum", self.most)] {
            if let Some(bound) = bound.filter(|bound| bound.abs() < f64::MAX) {
                put(key, json!(bound));
            }
        }
        if !self.rules.is_empty() {
            put("description", json!(Vec::from_iter(self.rules.iter().cloned()).join("; ")));
        }
        schema
    }
}

fn number_after(rule: &str, markers: &[&str]) -> Option<f64> {
    markers
        .iter()
        .find_map(|marker| rule.split_once(marker)?.1.split([' ', ',']).next()?.parse().ok())
}

/// The words that a refusal offers, unless they are names that the file itself gave.
fn fixed_words(refusal: &str) -> Option<Vec<String>> {
    let words =
        Vec::from_iter(refusal.split_once("expected one of ")?.1.split(", ").map(String::from));
    let is_own = |word: &String| [ANY_NAME, HOME, "?"].contains(&word.as_str());
    (!words.iter().any(is_own)).then_some(words)
}
