//! Sessions that a backend opens for one party. Each starts with new secrets and no belongings,
//! and leaves only parcels behind.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use tidehost_protocol::limits::MAX_SESSIONS;
use tidehost_sim::Rules;

use super::executor::{CommandExecutor, aside};
use super::{PartyStatus, Reason, Refusal, Reply};
use crate::admin::limits::PARTY_ABSENCE;
use crate::auth::{Access, Invites, Role};
use crate::session::{Session, Sessions};
use crate::storage::recording::Recorder;
use crate::storage::save::{Save, Tag};

/// How a host treats parties.
#[derive(Clone, Copy, Debug)]
pub struct PartyPolicy {
    /// If set, the host starts with no session, and holds at most this many parties.
    pub room: Option<usize>,
    /// How long a party's session lasts with no player in it.
    pub absence: Duration,
}

impl Default for PartyPolicy {
    fn default() -> Self {
        Self { room: None, absence: PARTY_ABSENCE }
    }
}

/// Takes up where the last run stopped: its parties have their sessions, and all their invites work.
pub(crate) fn resume(
    sessions: &mut Sessions,
    rules: &Arc<Rules>,
    invites: &Invites,
    save: &Save,
    recorder: Option<&Recorder>,
) {
    for &number in sessions.parties.keys() {
        sessions.open.entry(number).or_insert_with(|| {
            invites.open(friends(number));
            let mut session = Session::new(rules.clone());
            session.restore(save.records(number));
            recorder.iter().for_each(|recorder| session.record_to(recorder, number));
            session
        });
    }
    sessions.open.keys().for_each(|&number| invites.open_passes(number, &save.records(number)));
}

impl CommandExecutor {
    /// Asking again gives the same session and invite.
    pub(super) async fn open_party(&mut self, party: Tag) -> Result<Reply, Refusal> {
        let held = self.held();
        if let Some((&session, _)) = held.iter().find(|(_, other)| **other == party) {
            let invite = self.invites.to(friends(session)).to_string();
            return Ok(Reply::Opened { session, invite });
        }
        if held.len() >= self.room() {
            return Err(Reason::Conflict.because(format!("all {} parties are open", self.room())));
        }
        self.refuse_if_draining()?;
        self.refuse_if_full()?;

        // What a closed session keeps for its next opening is not this party's.
        let kept: Vec<_> = self.save.read(|contents| contents.sessions.keys().copied().collect());
        let unused = move |sessions: &mut Sessions| {
            let is_unused =
                |n: &usize| !sessions.open.contains_key(n) && kept.binary_search(n).is_err();
            let none = || Reason::Conflict.because("every session number is in use");
            (0..MAX_SESSIONS).find(is_unused).ok_or_else(none)
        };
        let number = self.on_sim(unused).await?;
        self.revoke_invites(number).await?;
        self.housekeeping.empty_since.remove(&number);
        self.save.edit(|contents| drop(contents.parties.insert(number, party.clone())));
        tracing::info!(session = number, %party, "opened for a party");
        self.open_numbered(number, Some(party)).await
    }

    /// No invite or guest link that was given out for this number will open it again.
    pub(super) async fn revoke_invites(&self, number: usize) -> Result<(), Refusal> {
        let (invites, guests) = (self.invites.clone(), self.guests.clone());
        aside(move || {
            invites.retire(friends(number)).map_err(|e| Reason::Unavailable.because(e))?;
            guests.revoke(number)
        })
        .await
    }

    pub(super) async fn parties(&self) -> Result<Reply, Refusal> {
        let parties = self.on_sim(|sessions| Ok(survey(sessions))).await?;
        let is_draining = self.housekeeping.is_draining;
        let free = if is_draining { 0 } else { self.room().saturating_sub(parties.len()) };
        Ok(Reply::Parties { parties, free, unsettled: self.unsettled(), is_draining })
    }

    /// The parties, by session number.
    pub(super) fn held(&self) -> BTreeMap<usize, Tag> {
        self.save.read(|contents| contents.parties.clone())
    }

    fn room(&self) -> usize {
        self.policy.room.unwrap_or(MAX_SESSIONS)
    }
}

pub(super) fn friends(session: usize) -> Access {
    Access { session, role: Role::Friend }
}

fn survey(sessions: &Sessions) -> Vec<PartyStatus> {
    let status = |(&session, party): (&usize, &Tag)| {
        let (players, _) = sessions.open.get(&session)?.head_count();
        Some(PartyStatus { party: party.clone(), session, players })
    };
    sessions.parties.iter().filter_map(status).collect()
}
