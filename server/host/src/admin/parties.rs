//! Sessions that a backend opens for one party, and draining a host of them. Each party starts with
//! new secrets and no belongings, and leaves only parcels behind.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use tidehost_protocol::limits::MAX_SESSIONS;
use tidehost_sim::Rules;
use tokio::time::Instant;

use super::executor::CommandExecutor;
use super::invites::friends;
use super::{PartyStatus, Reason, Refusal, Reply, Within};
use crate::admin::limits::PARTY_ABSENCE;
use crate::auth::Invites;
use crate::session::{Session, Sessions};
use crate::storage::recording::Recorder;
use crate::storage::save::{FIRST_PARTY_SESSION, Save, Tag};

/// How often parties that have left are looked for, while there is a party or a drain.
pub(super) const HOUSEKEEPING_INTERVAL: Duration = Duration::from_millis(500);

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

/// What decides when parties end and the host stops, with no command given.
#[derive(Default)]
pub(crate) struct Housekeeping {
    /// Since when each party's session has had no player.
    empty_since: BTreeMap<usize, Instant>,
    is_draining: bool,
    /// When a drain ends the sessions that are left.
    deadline: Option<Instant>,
}

/// Takes up where the last run stopped: its parties have their sessions, and all their invites work.
pub(crate) fn resume(
    sessions: &mut Sessions,
    rules: &Arc<Rules>,
    invites: &Invites,
    save: &Save,
    recorder: Option<&Recorder>,
) {
    for &number in sessions.parties().keys() {
        sessions.open.entry(number).or_insert_with(|| {
            invites.open(friends(number));
            let mut session = Session::new(rules.clone()).with_script(sessions.script.clone());
            session.restore(save, number);
            recorder.iter().for_each(|recorder| session.record_to(recorder, number));
            session
        });
    }
    sessions
        .open
        .keys()
        .for_each(|&number| invites.open_all_personal(number, &save.records(number)));
}

impl CommandExecutor {
    /// Asking again gives the same session and invite.
    pub(super) async fn open_party(&mut self, party: Tag) -> Result<Reply, Refusal> {
        let saved = self.save.read(Clone::clone);
        if let Some((&session, _)) = saved.parties.iter().find(|(_, other)| **other == party) {
            let invite = self.invites.to(friends(session)).to_string();
            return Ok(Reply::Opened { session, invite });
        }
        if saved.parties.len() >= self.room() {
            return Err(Reason::Conflict.because(format!("all {} parties are open", self.room())));
        }
        self.refuse_if_draining()?;
        self.refuse_if_full()?;

        let is_used = |n| saved.parties.contains_key(&n) || saved.sessions.contains_key(&n);
        let number = (FIRST_PARTY_SESSION..).find(|&n| !is_used(n)).expect("numbers never end");
        self.revoke_invites(number).await?;
        self.housekeeping.empty_since.remove(&number);
        let opened = self.open_numbered(number, Some(party.clone())).await?;
        tracing::info!(session = number, %party, "opened for a party");
        Ok(opened)
    }

    pub(super) async fn parties(&self) -> Result<Reply, Refusal> {
        let parties = self.on_sim(|sessions| Ok(party_statuses(sessions))).await?;
        let is_draining = self.housekeeping.is_draining;
        let free = if is_draining { 0 } else { self.room().saturating_sub(parties.len()) };
        Ok(Reply::Parties { parties, free, unsettled: self.unsettled(), is_draining })
    }

    fn room(&self) -> usize {
        self.policy.room.unwrap_or(MAX_SESSIONS)
    }

    /// A second drain can bring the deadline nearer, and never puts it off.
    pub(super) async fn drain(&mut self, within_s: Option<u32>) -> Result<Reply, Refusal> {
        let deadline = within_s.map(|seconds| Instant::now() + Duration::from_secs(seconds.into()));
        self.housekeeping.deadline = self.housekeeping.deadline.into_iter().chain(deadline).min();
        self.housekeeping.is_draining = true;
        tracing::info!(within_s, "draining");
        self.parties().await
    }

    pub(super) fn refuse_if_draining(&self) -> Result<(), Refusal> {
        let refusal = || Reason::Conflict.because("the host is draining, and opens no session");
        if self.housekeeping.is_draining { Err(refusal()) } else { Ok(()) }
    }

    pub(super) fn needs_housekeeping(&self) -> bool {
        self.housekeeping.is_draining || self.save.read(|contents| !contents.parties.is_empty())
    }

    /// Ends the parties that have left, and stops a host that has drained.
    pub(super) async fn housekeep(&mut self) -> Result<(), Refusal> {
        let population = self.on_sim(|sessions| {
            let parties = sessions.parties();
            let count = |(&number, session): (&usize, &Session)| {
                (number, parties.contains_key(&number), session.head_count().0)
            };
            Ok(sessions.open.iter().map(count).collect::<Vec<_>>())
        });
        let (population, now) = (population.await?, Instant::now());
        let is_time_up = self.housekeeping.deadline.is_some_and(|deadline| deadline <= now);
        let is_idle = population.iter().all(|&(_, is_party, players)| !is_party && players == 0);

        for (number, is_party, players) in population {
            let has_left = if is_party && players == 0 {
                now - *self.housekeeping.empty_since.entry(number).or_insert(now)
                    >= self.policy.absence
            } else {
                self.housekeeping.empty_since.remove(&number);
                false
            };
            if has_left || is_time_up {
                self.end(Within::session(number)).await?;
            }
        }
        if self.housekeeping.is_draining && is_idle && self.unsettled() == 0 {
            tracing::info!("drained");
            self.stop.notify_one();
        }
        Ok(())
    }
}

fn party_statuses(sessions: &Sessions) -> Vec<PartyStatus> {
    let status = |(&session, party): (&usize, &Tag)| {
        let (players, _) = sessions.open.get(&session)?.head_count();
        Some(PartyStatus { party: party.clone(), session, players })
    };
    sessions.parties().iter().filter_map(status).collect()
}
