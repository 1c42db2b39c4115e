//! `TIDEHOST_SECTION__KEY` variables.

use serde::Deserialize;
use toml::de::ValueDeserializer;
use toml::{Table, Value};

use crate::key::nest;

const PREFIX: &str = "TIDEHOST_";
const SEPARATOR: &str = "__";
/// More than any key has, so a longer variable is an unknown key and not a deep tree.
const MOST_NAMES: usize = 8;

/// What the variable `name` sets. One with no section, such as the `TIDEHOST_SERVICE_HOST` that
/// Kubernetes adds, is not a setting.
pub(crate) fn table(name: &str, text: &str) -> Option<Table> {
    let path = name.strip_prefix(PREFIX)?.to_lowercase();
    let (section, rest) = path.split_once(SEPARATOR)?;
    let text = text.trim();
    // Whatever is not a TOML value is a string, so that names and addresses need no quotes.
    let value = Value::deserialize(ValueDeserializer::new(text)).unwrap_or_else(|_| text.into());
    Some(nest(
        section,
        rest.rsplitn(MOST_NAMES, SEPARATOR).fold(value, |value, name| nest(name, value).into()),
    ))
}
