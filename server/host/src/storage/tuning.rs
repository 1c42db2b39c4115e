//! Reloaded rules, in a form that can be stored.

use std::borrow::Borrow;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use tidehost_config::Config;
use tidehost_protocol::Rulebook;
use tidehost_sim::Rules;

/// Rules that every session can share. They are stored as the one TOML text that gives them.
#[derive(Clone, Debug)]
pub struct Tuning {
    pub(crate) toml: Arc<str>,
    pub(crate) rules: Arc<Rules>,
    pub(crate) rulebook: Arc<Rulebook>,
}

impl From<Config> for Tuning {
    fn from(config: Config) -> Self {
        let (toml, rulebook) = (config.game_toml().into(), config.rules.rulebook().into());
        Self { toml, rules: config.rules.into(), rulebook }
    }
}

impl Borrow<Arc<Rules>> for Tuning {
    fn borrow(&self) -> &Arc<Rules> {
        &self.rules
    }
}

impl Serialize for Tuning {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.toml)
    }
}

impl<'de> Deserialize<'de> for Tuning {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let config =
            Config::from_recording(&String::deserialize(deserializer)?, Path::new("tuning"));
        config.map(Self::from).map_err(de::Error::custom)
    }
}
