//! The ways into a session: its invite, its guest link, and a player's personal invite.

use tidehost_protocol::Name;
use tokio::time::timeout;

use super::executor::{CommandExecutor, spawn_blocking};
use super::trade::Trade;
use super::{Person, Reason, Refusal, Reply, Within};
use crate::auth::{Access, Role};
use crate::net::OnlineError;
use crate::net::limits::RELAY_TIMEOUT;
use crate::session::Sessions;
use crate::storage::save::{PlayerKey, Record, Tag};

/// The guest links, which the service that serves their page keeps. A change waits for the disk.
pub(crate) trait GuestLinks: Send + Sync {
    fn open(&self, session: usize) -> Result<(), Refusal>;
    fn renew(&self, session: usize) -> Result<(), Refusal>;
    fn revoke(&self, session: usize) -> Result<(), Refusal>;
    fn link(&self, session: usize) -> Option<String>;
    fn sessions(&self) -> Vec<usize>;
}

impl CommandExecutor {
    pub(super) async fn invite(&self, within: Within, is_new: bool) -> Result<Reply, Refusal> {
        // A new one ends the personal invites too, so that still has a use.
        if !is_new {
            self.refuse_if_for_accounts_only()?;
        }
        let session = self.on_sim(move |sessions| within.one(sessions)).await?;
        let (access, invites) = (friends(session), self.invites.clone());
        if is_new {
            let renew = move || invites.renew(access).map_err(|e| Reason::Unavailable.because(e));
            spawn_blocking(renew).await?;
        }
        Ok(Reply::Invite { session, invite: self.invites.to(access).to_string(), is_new })
    }

    /// It waits a moment for the relay, so that the answer says whether the invite works now.
    pub(super) async fn go_online(&self, relays: &[String]) -> Result<Reply, Refusal> {
        let mut status = self.online.start(relays).map_err(|error| match error {
            OnlineError::Relays(_) => Reason::Invalid.because(error),
            OnlineError::OtherRelays | OnlineError::NotBuilt => Reason::Conflict.because(error),
        })?;
        let _ = timeout(RELAY_TIMEOUT, status.wait_for(|status| status.relay.is_some())).await;
        let session = self.on_sim(|sessions| Ok(Within::default().one(sessions).ok())).await?;
        let invite = session.map(|session| self.invites.to(friends(session)).to_string());
        Ok(Reply::Online { status: status.borrow().clone(), invite })
    }

    pub(super) async fn guest_link(
        &self,
        within: Within,
        renew: bool,
        revoke: bool,
    ) -> Result<Reply, Refusal> {
        if renew && revoke {
            return Err(Reason::Invalid.because("renew the link or revoke it, and not both"));
        }
        if !revoke {
            self.refuse_if_for_accounts_only()?;
        }
        let session = self.on_sim(move |sessions| within.one(sessions)).await?;
        let guests = self.guests.clone();
        let change = move || match (renew, revoke) {
            (_, true) => guests.revoke(session),
            (true, _) => guests.renew(session),
            _ => guests.open(session),
        };
        spawn_blocking(change).await?;
        Ok(Reply::GuestLink { session, link: self.guests.link(session) })
    }

    /// Names a player before they come, and makes an invite that says who they are.
    /// Asking again gives the same player and invite.
    pub(super) async fn admit(
        &self,
        account: Tag,
        name: Name,
        gear: Vec<String>,
        within: Within,
    ) -> Result<Reply, Refusal> {
        let player = Person { id: PlayerKey::of(self.invites.identity(&account)), name };
        let (room, tag) = (self.refuse_if_full(), Some(account.clone()));
        let enrol = move |sessions: &mut Sessions| {
            let number = within.one(sessions)?;
            if sessions.banned.contains(&player.id) {
                return Err(Reason::Conflict.because(format!("{player} is banned")));
            }
            let name = player.name.clone();
            let record = match sessions.numbered(number).record(player.id) {
                Some(record) => Record { name, account: tag, ..record },
                None => room.map(|()| Record { account: tag, ..Record::new(name) })?,
            };
            Trade { gear, ..Trade::default() }.apply(player, record, number, sessions)
        };
        let belongings = self.on_sim(enrol).await?;
        let name = belongings.player.name.clone();
        let invite = self.invites.open_personal(belongings.session, &account, name).to_string();
        Ok(Reply::Admitted { belongings, invite })
    }

    fn refuse_if_for_accounts_only(&self) -> Result<(), Refusal> {
        let refusal = || Reason::Conflict.because("this host admits accounts only; use `admit`");
        if self.invites.are_for_accounts_only() { Err(refusal()) } else { Ok(()) }
    }

    /// No invite or guest link that was given out for this number will open it again.
    pub(super) async fn revoke_invites(&self, number: usize) -> Result<(), Refusal> {
        let (invites, guests) = (self.invites.clone(), self.guests.clone());
        spawn_blocking(move || {
            let retired = invites.retire(friends(number));
            guests.revoke(number).and(retired.map_err(|e| Reason::Unavailable.because(e)))
        })
        .await
    }
}

pub(super) fn friends(session: usize) -> Access {
    Access { session, role: Role::Friend }
}
