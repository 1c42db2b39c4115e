//! A running host's invites: its address, its pin, and the secret that opens each session today.

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::{Arc, OnceLock};

use tidehost_protocol::{Identity, Invite, Name, OnlineAddress};
use tokio::sync::watch;

use crate::auth::{Access, JoinTokens, Keys, Role};
use crate::storage::DataError;
use crate::storage::save::{PlayerKey, Records, Tag};

/// Makes and replaces a host's invites. Clones are the same.
#[derive(Clone)]
pub struct Invites {
    keys: Keys,
    tokens: JoinTokens,
    addresses: watch::Sender<Addresses>,
    online: Arc<OnceLock<OnlineAddress>>,
}

/// The addresses that a host is known by.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Addresses {
    /// The `HOST:PORT` that the user gave.
    pub given: Option<String>,
    /// The one that the router forwards.
    pub forwarded: Option<SocketAddr>,
    /// The one on the host's own network.
    pub local: SocketAddr,
}

impl Addresses {
    /// The first of them that is known.
    pub fn for_invites(&self) -> String {
        self.given.clone().unwrap_or_else(|| self.forwarded.unwrap_or(self.local).to_string())
    }
}

impl Invites {
    pub(crate) fn new(keys: Keys, tokens: JoinTokens, local: SocketAddr) -> Self {
        let addresses = watch::Sender::new(Addresses { given: None, forwarded: None, local });
        Self { keys, tokens, addresses, online: Arc::default() }
    }

    /// Today's invite for `access`, whether or not that is open.
    pub fn to(&self, access: Access) -> Invite {
        let address = self.addresses.borrow().for_invites();
        Invite {
            address,
            pin: self.keys.pin(),
            secret: self.keys.secret(access),
            online: self.online.get().cloned(),
        }
    }

    /// Makes the invite for `access` work.
    pub fn open(&self, access: Access) -> Invite {
        let invite = self.to(access);
        self.tokens.open(access, invite.secret);
        invite
    }

    /// Opens `access` to a new invite. The old one never works again. This waits for the disk.
    pub fn renew(&self, access: Access) -> Result<Invite, DataError> {
        self.keys.renew(access).map(|()| self.open(access))
    }

    /// Gives `access` a new invite for its next opening. This waits for the disk.
    pub(crate) fn retire(&self, access: Access) -> Result<(), DataError> {
        self.keys.renew(access)
    }

    /// Whether only a personal invite lets anyone in.
    pub fn are_for_accounts_only(&self) -> bool {
        self.tokens.is_for_accounts_only()
    }

    pub(crate) fn identity(&self, account: &Tag) -> Identity {
        self.keys.identity(account)
    }

    /// An invite whose holder is `account`, called `name`, whatever their client says.
    pub(crate) fn open_personal(&self, session: usize, account: &Tag, name: Name) -> Invite {
        let access = Access { session, role: Role::Friend };
        let secret = self.keys.personal_secret(access, account);
        self.tokens.open_to(access, secret, self.identity(account), name);
        Invite { secret, ..self.to(access) }
    }

    /// The same for all in `records` who have an account.
    pub(crate) fn open_all_personal(&self, session: usize, records: &Records) {
        for record in records.values() {
            if let Some(account) = &record.account {
                self.open_personal(session, account, record.name.clone());
            }
        }
    }

    pub(crate) fn shut_personal(&self, session: usize, player: PlayerKey) {
        self.tokens.shut_to(session, |identity| PlayerKey::of(identity) == player);
    }

    /// Lets nobody else in by `access`.
    pub fn shut(&self, access: Access) {
        self.tokens.shut(access);
    }

    /// Sets the `HOST:PORT` that invites carry from now on.
    pub fn set_address(&self, address: String) {
        self.update_addresses(|addresses| addresses.given = Some(address));
    }

    /// The host's addresses, now and as they change.
    pub fn addresses(&self) -> watch::Receiver<Addresses> {
        self.addresses.subscribe()
    }

    /// Has invites carry `address` too from now on. A host goes online once.
    pub(crate) fn set_online(&self, address: OnlineAddress) {
        self.online.get_or_init(|| address);
    }

    pub(crate) fn update_addresses(&self, change: impl FnOnce(&mut Addresses)) {
        self.addresses.send_if_modified(|addresses| {
            let before = addresses.clone();
            change(addresses);
            *addresses != before
        });
    }
}

/// Where this machine finds a socket that is bound to `addr`.
pub fn from_here(addr: SocketAddr) -> SocketAddr {
    if addr.ip().is_unspecified() { (Ipv4Addr::LOCALHOST, addr.port()).into() } else { addr }
}
