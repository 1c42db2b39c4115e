//! The address that invites carry, which follows the machine's and the router's as they change.

use std::net::SocketAddr;

use tokio::sync::watch;
use tokio::task::spawn_blocking;
use tokio::time::sleep;

use super::adapters::local_address;
use super::limits::ADDRESS_CHECK_INTERVAL;
use crate::auth::Invites;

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

/// Keeps a host's invites at the right address. Clones are the same.
#[derive(Clone)]
pub struct InviteAddress {
    invites: Invites,
    addresses: watch::Sender<Addresses>,
}

impl InviteAddress {
    /// It sets the address of `invites` at once.
    pub fn new(invites: Invites, bound: SocketAddr, given: Option<String>) -> Self {
        let addresses = Addresses { given, forwarded: None, local: local_address(bound) };
        invites.set_address(addresses.for_invites());
        Self { invites, addresses: watch::Sender::new(addresses) }
    }

    /// The addresses, now and as they change. The invites have a change before this does.
    pub fn watch(&self) -> watch::Receiver<Addresses> {
        self.addresses.subscribe()
    }

    pub(super) fn set_forwarded(&self, forwarded: Option<SocketAddr>) {
        self.update(|addresses| addresses.forwarded = forwarded);
    }

    /// Follows this machine's address, and never ends.
    pub async fn follow(&self, bound: SocketAddr) {
        let is_fixed = !bound.ip().is_unspecified() || self.addresses.borrow().given.is_some();
        if is_fixed {
            return std::future::pending().await;
        }
        loop {
            sleep(ADDRESS_CHECK_INTERVAL).await;
            if let Ok(local) = spawn_blocking(move || local_address(bound)).await {
                self.update(|addresses| addresses.local = local);
            }
        }
    }

    fn update(&self, change: impl FnOnce(&mut Addresses)) {
        self.addresses.send_if_modified(|addresses| {
            let before = addresses.clone();
            change(addresses);
            self.invites.set_address(addresses.for_invites());
            *addresses != before
        });
    }
}
