//! A player's name, which is checked wherever one is made or read.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::limits::MAX_NAME_BYTES;

/// What others call a player: one short line that cannot steer a terminal or forge a log entry.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Name(String);

/// Why some text is not a [`Name`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs)]
pub enum NameError {
    #[error("a name cannot be blank")]
    Blank,
    #[error("a name has at most {MAX_NAME_BYTES} bytes")]
    TooLong,
    #[error("a name cannot hold line breaks, control characters or direction overrides")]
    ControlCharacter,
}

impl Name {
    /// The name as text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for Name {
    type Error = NameError;

    fn try_from(text: String) -> Result<Self, NameError> {
        let steers = |c: char| {
            c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        };
        if text.len() > MAX_NAME_BYTES {
            Err(NameError::TooLong)
        } else if text.chars().any(steers) {
            Err(NameError::ControlCharacter)
        } else if text.trim().is_empty() {
            Err(NameError::Blank)
        } else {
            Ok(Self(text))
        }
    }
}

impl FromStr for Name {
    type Err = NameError;

    fn from_str(text: &str) -> Result<Self, NameError> {
        text.to_owned().try_into()
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
