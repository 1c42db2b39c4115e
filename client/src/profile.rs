//! Who a player is.

use ring::hmac;
use ring::rand::{SystemRandom, generate};
use tidehost_protocol::{Hello, Identity, Invite, Name, VERSION};

/// A player's name and secret. Keep the secret to be the same player next time.
#[derive(Clone)]
pub struct Profile {
    /// What others see. It has no part in who the player is.
    pub name: Name,
    /// It never leaves this machine.
    pub secret: [u8; 32],
}

impl Profile {
    /// A new player.
    pub fn new(name: Name) -> Self {
        Self { name, secret: Self::new_secret() }
    }

    /// A new player's secret.
    pub fn new_secret() -> [u8; 32] {
        generate(&SystemRandom::new()).expect("the system has a random source").expose()
    }

    /// The hello for this invite. Each host's key gets its own identity, so what one host learns
    /// is of no use at another.
    pub fn hello(&self, invite: &Invite) -> Hello {
        let tag = hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, &self.secret), &invite.pin.0);
        let identity = Identity(tag.as_ref().try_into().expect("SHA-256 gives 32 bytes"));
        Hello {
            version: VERSION,
            secret: invite.secret,
            identity,
            name: self.name.clone(),
            watch: false,
            game: None,
        }
    }
}
