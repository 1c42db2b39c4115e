//! Showing and replacing a session's invite and guest link.

use super::executor::{CommandExecutor, aside};
use super::parties::friends;
use super::{Reason, Refusal, Reply, Within};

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
        let session = self.on_sim(move |sessions| within.one(sessions)).await?;
        let (access, invites) = (friends(session), self.invites.clone());
        if is_new {
            let renew = move || invites.renew(access).map_err(|e| Reason::Unavailable.because(e));
            aside(renew).await?;
        }
        Ok(Reply::Invite { session, invite: self.invites.to(access).to_string(), is_new })
    }

    pub(super) async fn guest_link(
        &self,
        within: Within,
        renew: bool,
        revoke: bool,
    ) -> Result<Reply, Refusal> {
        let session = self.on_sim(move |sessions| within.one(sessions)).await?;
        let guests = self.guests.clone();
        let change = move || match (renew, revoke) {
            (_, true) => guests.revoke(session),
            (true, _) => guests.renew(session),
            _ => guests.open(session),
        };
        aside(change).await?;
        Ok(Reply::GuestLink { session, link: self.guests.link(session) })
    }
}
