//! A player's name, which is checked wherever one is made or read.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, de};
use unicode_width::UnicodeWidthChar;

use crate::limits::MAX_NAME_BYTES;

/// What a stored or received name reads as if all of its characters are invisible.
const UNNAMED: &str = "unnamed";

/// What others call a player: one short line that shows as something, and that cannot steer a
/// terminal or forge a log entry.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Name(String);

/// Why some text is not a [`Name`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs)]
pub enum NameError {
    #[error("a name cannot be blank or invisible")]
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
        } else if text.chars().all(|c| c.is_whitespace() || is_invisible(c)) {
            Err(NameError::Blank)
        } else {
            Ok(Self(text))
        }
    }
}

/// Saves and recordings can hold an invisible name, and must open all the same.
impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        let is_white_space = text.trim().is_empty();
        match text.try_into() {
            Err(NameError::Blank) if !is_white_space => Ok(Self(UNNAMED.into())),
            name => name.map_err(de::Error::custom),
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

/// Whether `c` takes no room by itself, or is one of the few that take room and draw nothing.
pub(crate) fn is_invisible(c: char) -> bool {
    let draws_nothing = matches!(
        c,
        '\u{115f}' | '\u{2800}' | '\u{2d7f}' | '\u{fff9}'..='\u{fffc}'
            | '\u{13430}'..='\u{13442}' | '\u{16fe4}' | '\u{1d159}'
    );
    draws_nothing || c.width().unwrap_or(0) == 0
}
