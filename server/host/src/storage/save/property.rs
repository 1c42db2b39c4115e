//! A property as the save has it, with its value as plain JSON.

use imbl::OrdMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use tidehost_protocol::Value;
use tidehost_protocol::limits::MAX_NAME_BYTES;
use tidehost_sim::Property;

/// Those of one player or one session, by key.
pub type Properties = OrdMap<String, SavedProperty>;

/// One that a game has asked to keep.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SavedProperty {
    #[serde(serialize_with = "write_value", deserialize_with = "read_value")]
    value: Value,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    private: bool,
}

impl From<Property> for SavedProperty {
    fn from(Property { value, is_private }: Property) -> Self {
        Self { value, private: is_private }
    }
}

impl From<&SavedProperty> for Property {
    fn from(saved: &SavedProperty) -> Self {
        Self { value: saved.value.clone(), is_private: saved.private }
    }
}

/// Whether clients could be sent every key. A save can have been edited.
pub(super) fn have_sound_keys(properties: &Properties) -> bool {
    properties.keys().all(|key| (1..=MAX_NAME_BYTES).contains(&key.len()))
}

fn write_value<S: Serializer>(value: &Value, to: S) -> Result<S::Ok, S::Error> {
    match value {
        Value::Flag(flag) => to.serialize_bool(*flag),
        Value::Number(number) => to.serialize_f64(*number),
        Value::Text(text) => to.serialize_str(text),
    }
}

fn read_value<'de, D: Deserializer<'de>>(from: D) -> Result<Value, D::Error> {
    let value = match serde_json::Value::deserialize(from)? {
        serde_json::Value::Bool(flag) => Some(Value::Flag(flag)),
        serde_json::Value::Number(number) => number.as_f64().map(Value::Number),
        serde_json::Value::String(text) => Some(Value::Text(text)),
        _ => None,
    };
    let unfit = || {
        de::Error::custom("the value of a property must be true, false, a number or a short string")
    };
    value.filter(|value| value.check().is_ok()).ok_or_else(unfit)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_saved_number_reads_back_to_the_last_bit() {
        let seeds = (1..1000_u64).map(|n| ((1 << 53) - n) as f64);
        for number in seeds.chain((1..1000).map(|n| 1.0 / f64::from(n))) {
            let saved = SavedProperty { value: Value::Number(number), private: false };
            let text = serde_json::to_string(&saved).unwrap();
            assert_eq!(serde_json::from_str::<SavedProperty>(&text).unwrap(), saved);
        }
    }
}
