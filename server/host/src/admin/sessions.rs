//! Opening and ending sessions.

use tidehost_protocol::limits::MAX_SESSIONS;

use super::executor::CommandExecutor;
use super::parties::friends;
use super::{Reason, Refusal, Reply, Within};
use crate::session::{Session, Sessions};
use crate::storage::save::Tag;

impl CommandExecutor {
    pub(super) async fn open(&mut self, within: Within) -> Result<Reply, Refusal> {
        within.refuse_both()?;
        if let Some(party) = within.party {
            return self.open_party(party).await;
        }
        if self.policy.room.is_some() {
            return Err(Reason::Invalid.because("this host holds only parties; name one"));
        }
        self.refuse_if_draining()?;
        let number = self.on_sim(move |sessions| free_number(within, sessions)).await?;
        self.open_numbered(number, None).await
    }

    pub(super) async fn open_numbered(
        &self,
        number: usize,
        party: Option<Tag>,
    ) -> Result<Reply, Refusal> {
        let (mut session, records) = (Session::new(self.rules.clone()), self.save.records(number));
        // First, so that an earlier party's invites never lead into it.
        let invite = self.invites.open(friends(number));
        self.invites.open_passes(number, &records);
        session.restore(records);
        self.recorder.iter().for_each(|recorder| session.record_to(recorder, number));
        self.on_sim(move |sessions| {
            sessions.parties.extend(party.map(|party| (number, party)));
            Ok(sessions.open.insert(number, session))
        })
        .await?;
        Ok(Reply::Opened { session: number, invite: invite.to_string() })
    }

    /// Its doors stay open, so that whoever comes is told that it has ended.
    pub(super) async fn end(&self, within: Within) -> Result<Reply, Refusal> {
        let end = move |sessions: &mut Sessions| {
            let number = within.one(sessions)?;
            Ok((number, sessions.parties.contains_key(&number), sessions.end(number)))
        };
        let (number, was_party, ended) = self.on_sim(end).await?;
        if let Some(mut session) = ended.filter(|ended| was_party || ended.ledger.has_changes()) {
            self.save.edit(|contents| contents.end(number, session.ledger.take_changes()));
        }
        // The next party changes them again, so a failed disk need not keep these parcels back.
        if was_party && let Err(error) = self.revoke_invites(number).await {
            tracing::error!(session = number, "cannot replace the ended party's invite: {error}");
        }
        Ok(Reply::Ended { session: number })
    }
}

fn free_number(within: Within, sessions: &Sessions) -> Result<usize, Refusal> {
    let is_free = |number: &usize| !sessions.open.contains_key(number);
    match within.session.or_else(|| (0..).find(is_free)) {
        Some(number) if !is_free(&number) => {
            Err(Reason::Conflict.because(format!("session {number} is open already")))
        }
        Some(number) if number < MAX_SESSIONS => Ok(number),
        _ => Err(Reason::Invalid.because(format!("session numbers end at {}", MAX_SESSIONS - 1))),
    }
}
