//! A running host's invites: its address, its pin, and the secret that opens each door today.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tidehost_protocol::Invite;

use crate::edge::{Door, Doors};
use crate::{DataError, Keys};

/// Makes and replaces a host's invites. Clones are the same.
#[derive(Clone)]
pub struct Invites {
    keys: Keys,
    doors: Doors,
    address: Arc<Mutex<String>>,
}

impl Invites {
    pub(crate) fn new(keys: Keys, doors: Doors, address: String) -> Self {
        Self { keys, doors, address: Arc::new(Mutex::new(address)) }
    }

    /// Today's invite to `door`, whether or not that is open.
    pub fn to(&self, door: Door) -> Invite {
        let address = self.address().clone();
        Invite { address, pin: self.keys.pin(), secret: self.keys.secret(door) }
    }

    /// Makes the invite to `door` work.
    pub fn open(&self, door: Door) -> Invite {
        let invite = self.to(door);
        self.doors.open(door, invite.secret);
        invite
    }

    /// Opens `door` to a new invite. The old one never works again. This waits for the disk.
    pub fn renew(&self, door: Door) -> Result<Invite, DataError> {
        self.keys.renew(door).map(|()| self.open(door))
    }

    /// Lets nobody else in through `door`.
    pub fn shut(&self, door: Door) {
        self.doors.shut(door);
    }

    /// Sets the `HOST:PORT` that invites carry from now on.
    pub fn set_address(&self, address: String) {
        *self.address() = address;
    }

    fn address(&self) -> MutexGuard<'_, String> {
        self.address.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
