//! What a link tells the page.

use std::fmt;

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use tidehost_protocol::{JoinSecret, Name};

/// The part of a link after the `#`.
pub struct Fragment {
    /// What opens the session.
    pub secret: JoinSecret,
    /// The profile's secret. With none, the browser keeps one of its own.
    pub player: Option<[u8; 32]>,
    /// What to call the player.
    pub name: Option<Name>,
    /// To see the session without a body in it.
    pub watch: bool,
}

impl From<JoinSecret> for Fragment {
    fn from(secret: JoinSecret) -> Self {
        Self { secret, player: None, name: None, watch: false }
    }
}

impl fmt::Display for Fragment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "secret={}", hex::encode(self.secret.0))?;
        if let Some(player) = self.player {
            write!(f, "&player={}", hex::encode(player))?;
        }
        if let Some(name) = &self.name {
            write!(f, "&name={}", utf8_percent_encode(name.as_str(), NON_ALPHANUMERIC))?;
        }
        f.write_str(if self.watch { "&watch=1" } else { "" })
    }
}
