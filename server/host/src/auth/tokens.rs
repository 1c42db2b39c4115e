//! Which secret opens which session, and for whom.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard};

use ring::digest::{SHA256, digest};
use tidehost_protocol::{Hello, Identity, JoinSecret, Name};

use super::owner::{Owner, Visit};
use crate::secrets::random;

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
    owner: Owner,
}

impl JoinTokens {
    /// Lets `secret` open `door`. Any earlier secret for it stops working; those inside stay.
    pub fn open(&self, access: Access, secret: JoinSecret) {
        self.shut(access);
        self.table().insert(hashed(secret), (access, None));
    }

    /// Lets one player's `secret` open `door` too, until that is shut or opened anew.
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

    /// Opens `door` to a new secret, which is stored nowhere.
    pub fn open_anew(&self, access: Access) -> JoinSecret {
        let secret = JoinSecret(random());
        self.open(access, secret);
        secret
    }

    /// Lets nobody else in through `door`.
    pub fn shut(&self, access: Access) {
        self.table().retain(|_, (other, _)| *other != access);
    }

    /// Ready when the owner has come in, and has then quit or stayed away too long.
    pub fn owner_gone(&self) -> impl Future<Output = ()> + use<> {
        self.owner.clone().gone()
    }

    /// Only the owner's visits are followed.
    pub(crate) fn enter(&self, access: Access) -> Option<Visit> {
        (access.role == Role::Owner).then(|| self.owner.enter())
    }

    /// If the secret is one player's own, `hello` becomes that player's.
    pub(crate) fn opened_by(&self, hello: &mut Hello) -> Option<Access> {
        let (access, holder) = self.table().get(&hashed(hello.secret))?.clone();
        if let Some(holder) = holder {
            (hello.identity, hello.name) = holder;
        }
        Some(access)
    }

    fn table(&self) -> MutexGuard<'_, BTreeMap<Vec<u8>, Entry>> {
        self.table.lock().expect("nothing panics while it holds the doors")
    }
}

fn hashed(secret: JoinSecret) -> Vec<u8> {
    digest(&SHA256, &secret.0).as_ref().to_vec()
}
