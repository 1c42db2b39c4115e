//! A running host's invites: its address, its pin, and the secret that opens each door today.

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tidehost_protocol::{Identity, Invite, Name};

use crate::edge::{Door, Doors, Role};
use crate::save::{PlayerKey, Records, Tag};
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

    /// Gives `door` a new invite for its next opening. This waits for the disk.
    pub(crate) fn retire(&self, door: Door) -> Result<(), DataError> {
        self.keys.renew(door)
    }

    pub(crate) fn identity(&self, account: &Tag) -> Identity {
        self.keys.identity(account)
    }

    /// An invite whose holder is `account`, called `name`, whatever their client says.
    pub(crate) fn open_pass(&self, session: usize, account: &Tag, name: Name) -> Invite {
        let door = Door { session, role: Role::Friend };
        let secret = self.keys.pass(door, account);
        self.doors.open_to(door, secret, self.identity(account), name);
        Invite { secret, ..self.to(door) }
    }

    /// The same for all in `records` who have an account.
    pub(crate) fn open_passes(&self, session: usize, records: &Records) {
        for record in records.values() {
            if let Some(account) = &record.account {
                self.open_pass(session, account, record.name.clone());
            }
        }
    }

    pub(crate) fn shut_pass(&self, session: usize, player: PlayerKey) {
        self.doors.shut_to(session, |identity| PlayerKey::of(identity) == player);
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

/// Where this machine finds a socket that is bound to `addr`.
pub(crate) fn from_here(addr: SocketAddr) -> SocketAddr {
    if addr.ip().is_unspecified() { (Ipv4Addr::LOCALHOST, addr.port()).into() } else { addr }
}
