//! A name that a game's backend chooses.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::storage::limits::MAX_TAG_BYTES;

/// What a backend calls a party, an account or a request. It is safe to print.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Tag(String);

/// Why some text is not a [`Tag`].
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("a party, account or key is 1 to {MAX_TAG_BYTES} visible ASCII characters, with no spaces")]
pub struct TagError;

impl Tag {
    /// Its text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for Tag {
    type Error = TagError;

    fn try_from(text: String) -> Result<Self, TagError> {
        let fits = (1..=MAX_TAG_BYTES).contains(&text.len());
        (fits && text.bytes().all(|byte| byte.is_ascii_graphic()))
            .then_some(Self(text))
            .ok_or(TagError)
    }
}

impl FromStr for Tag {
    type Err = TagError;

    fn from_str(text: &str) -> Result<Self, TagError> {
        text.to_owned().try_into()
    }
}

impl fmt::Display for Tag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}
