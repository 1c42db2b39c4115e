//! Which secret opens which session, and for whom.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard};

use ring::digest::{SHA256, digest};
use tidehost_protocol::{Hello, Identity, JoinSecret, Name};

use super::owner::{Owner, Visit};
use crate::secrets::random;
use crate::storage::save::PlayerKey;

/// How someone came by a secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// From the invite.
    Friend,
    /// The person who runs a listen host.
    Owner,
    /// From the browser link, which cannot pin the host's key.
    Guest,
}

/// One way into one session.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs)]
pub struct Access {
    pub session: usize,
    pub role: Role,
}

/// What a secret opens, and who its holder is if it is one player's own.
type Entry = (Access, Option<(Identity, Name)>);

/// The secrets that a running host accepts. Clones are the same table.
///
/// It is keyed by hashes, so that the time of a look-up tells nothing about a secret.
#[derive(Clone, Default)]
pub struct JoinTokens {
    table: Arc<Mutex<BTreeMap<Vec<u8>, Entry>>>,
    /// By session.
    owners: Arc<Mutex<BTreeSet<(usize, PlayerKey)>>>,
    owner: Owner,
    accounts_only: bool,
}

impl JoinTokens {
    /// An empty table. With `accounts_only`, a secret that several can share will open nothing.
    pub(crate) fn new(accounts_only: bool) -> Self {
        Self { accounts_only, ..Self::default() }
    }

    pub(crate) fn is_for_accounts_only(&self) -> bool {
        self.accounts_only
    }

    /// Lets `secret` open `access`. Any earlier secret for it stops working; those inside stay.
    pub fn open(&self, access: Access, secret: JoinSecret) {
        self.shut(access);
        self.table().insert(hashed(secret), (access, None));
    }

    /// Lets one player's `secret` open `access` too, until that is shut or opened anew.
    pub(crate) fn open_to(
        &self,
        access: Access,
        secret: JoinSecret,
        identity: Identity,
        name: Name,
    ) {
        self.table().insert(hashed(secret), (access, Some((identity, name))));
    }

    pub(crate) fn shut_to(&self, session: usize, is_meant: impl Fn(Identity) -> bool) {
        self.table().retain(|_, (access, holder)| {
            access.session != session || !holder.as_ref().is_some_and(|held| is_meant(held.0))
        });
    }

    /// Opens `access` to a new secret, which is stored nowhere.
    pub fn open_anew(&self, access: Access) -> JoinSecret {
        let secret = JoinSecret(random());
        self.open(access, secret);
        secret
    }

    /// Lets nobody else in through `access`.
    pub fn shut(&self, access: Access) {
        self.table().retain(|_, (other, _)| *other != access);
    }

    /// Ready when the owner has come in, and has then quit or stayed away too long.
    pub fn owner_gone(&self) -> impl Future<Output = ()> + use<> {
        self.owner.clone().gone()
    }

    /// Makes `identity` the owner of `session`, whichever of its secrets they come with.
    pub fn add_owner(&self, session: usize, identity: Identity) {
        self.owners().insert((session, PlayerKey::of(identity)));
    }

    pub(crate) fn owner_enters(&self) -> Visit {
        self.owner.enter()
    }

    /// If the secret is one player's own, `hello` becomes that player's. Whoever has shown the
    /// owner's secret is the owner from then on.
    pub(crate) fn opened_by(&self, hello: &mut Hello) -> Option<Access> {
        let (access, holder) = self.table().get(&hashed(hello.secret))?.clone();
        match holder {
            Some(holder) => (hello.identity, hello.name) = holder,
            None if self.accounts_only && access.role != Role::Owner => return None,
            None => {}
        }
        if access.role == Role::Owner {
            self.add_owner(access.session, hello.identity);
        }
        let is_owner = self.owners().contains(&(access.session, PlayerKey::of(hello.identity)));
        Some(if is_owner { Access { role: Role::Owner, ..access } } else { access })
    }

    fn owners(&self) -> MutexGuard<'_, BTreeSet<(usize, PlayerKey)>> {
        self.owners.lock().expect("nothing panics while it holds the owners")
    }

    fn table(&self) -> MutexGuard<'_, BTreeMap<Vec<u8>, Entry>> {
        self.table.lock().expect("nothing panics while it holds the tokens")
    }
}

fn hashed(secret: JoinSecret) -> Vec<u8> {
    digest(&SHA256, &secret.0).as_ref().to_vec()
}
