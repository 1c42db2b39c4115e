//! Showing and replacing a session's invite and guest link.

use super::desk::{Desk, aside};
use super::parties::friends;
use super::{Reason, Refusal, Reply, Within};
use crate::page::Guests;

impl Desk {
    pub(super) async fn invite(&self, within: Within, is_new: bool) -> Result<Reply, Refusal> {
        let session = self.on_sim(move |sessions| within.one(sessions)).await?;
        let (door, invites) = (friends(session), self.invites.clone());
        if is_new {
            let renew = move || invites.renew(door).map_err(|e| Reason::Unavailable.because(e));
            aside(renew).await?;
        }
        Ok(Reply::Invite { session, invite: self.invites.to(door).to_string(), is_new })
    }

    pub(super) async fn guest_link(
        &self,
        within: Within,
        renew: bool,
        revoke: bool,
    ) -> Result<Reply, Refusal> {
        let session = self.on_sim(move |sessions| within.one(sessions)).await?;
        let change = match (renew, revoke) {
            (_, true) => Guests::revoke,
            (true, _) => Guests::renew,
            _ => Guests::open,
        };
        let guests = self.guests.clone();
        aside(move || change(&guests, session).map_err(|e| Reason::Unavailable.because(e))).await?;
        Ok(Reply::GuestLink { session, link: self.guests.link(session) })
    }
}
