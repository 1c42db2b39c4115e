//! All the sessions of a host, and who is kept out of every one. They share no other state,
//! so a panic in one ends only that one.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::Ordering::Relaxed;

use tidehost_protocol::CloseReason;

use super::{ConnectionId, Join, JoinMode, Request, Session};
use crate::metrics::Population;
use crate::panic::catch_panic;
use crate::storage::save::{Contents, Parcel, PlayerKey, Save, Tag};

/// What the network loop has to do for sessions that are gone, and for joins that are refused.
#[derive(Default)]
pub(crate) struct Disconnects {
    pub ended: Vec<(usize, CloseReason)>,
    /// A panic has ended the last session that was open.
    pub is_host_lost: bool,
    pub refused: Vec<(ConnectionId, CloseReason)>,
}

impl Disconnects {
    pub(crate) fn is_empty(&self) -> bool {
        self.ended.is_empty() && self.refused.is_empty()
    }
}

pub(crate) struct Sessions {
    /// By number.
    pub open: BTreeMap<usize, Session>,
    pub banned: BTreeSet<PlayerKey>,
    /// Those that are a party's, by number.
    pub parties: BTreeMap<usize, Tag>,
    /// They reach the save together with the records that they were taken from.
    pub parcels: Vec<Parcel>,
    pub disconnects: Disconnects,
    save: Save,
    /// The one that an errand is changing.
    being_changed: Option<usize>,
}

impl Sessions {
    pub(crate) fn new(sessions: Vec<Session>, save: Save) -> Self {
        let mut open: BTreeMap<_, _> = sessions.into_iter().enumerate().collect();
        open.iter_mut().for_each(|(&number, session)| session.restore(save.records(number)));
        let banned = save.read(|contents| contents.bans.keys().copied().collect());
        let parties = save.read(|contents| contents.parties.clone());
        Self {
            open,
            banned,
            parties,
            parcels: Vec::new(),
            disconnects: Disconnects::default(),
            save,
            being_changed: None,
        }
    }

    /// Does `work` on each session, with its number.
    pub(crate) fn each(&mut self, mut work: impl FnMut(usize, &mut Session)) {
        let panicked = self.open.iter_mut().filter_map(|(&number, session)| {
            catch_panic(|| work(number, session)).is_none().then_some(number)
        });
        for number in panicked.collect::<Vec<_>>() {
            self.fail(number);
        }
    }

    /// Runs an errand. One that panics takes with it the session that it was changing, if any.
    pub(crate) fn run_task(&mut self, sim_task: impl FnOnce(&mut Self)) {
        let has_panicked = catch_panic(|| sim_task(self)).is_none();
        if let Some(number) = self.being_changed.take().filter(|_| has_panicked) {
            self.fail(number);
        }
    }

    /// One that is known to be open, for an errand to change.
    pub(crate) fn numbered(&mut self, number: usize) -> &mut Session {
        self.being_changed = Some(number);
        self.open.get_mut(&number).expect("the session is open")
    }

    pub(crate) fn handle(&mut self, number: usize, request: Request) {
        let (connection, admitted) = match &request {
            Request::Join(join) => (Some(join.connection), self.check_join(number, join)),
            Request::Abort => return self.fail(number),
            _ => (None, Ok(())),
        };
        let session = self.open.get_mut(&number).ok_or(CloseReason::SessionEnded);
        match catch_panic(|| admitted.and(session)?.handle(request)) {
            Some(Ok(())) => {}
            Some(Err(reason)) => self.disconnects.refused.extend(connection.map(|id| (id, reason))),
            None => self.fail(number),
        }
    }

    /// What keeps someone out whichever session they ask for.
    fn check_join(&self, number: usize, join: &Join) -> Result<(), CloseReason> {
        let key = PlayerKey::of(join.identity);
        let is_new = self.open.get(&number).is_some_and(|session| session.record(key).is_none());
        if self.banned.contains(&key) {
            Err(CloseReason::Banned)
        } else if is_new && join.mode != JoinMode::Watch && self.save.is_full() {
            Err(CloseReason::Full)
        } else {
            Ok(())
        }
    }

    /// Whether nobody is connected to any.
    pub(crate) fn are_empty(&self) -> bool {
        self.open.values().all(|session| !session.roster.has_seats())
    }

    /// Takes a session out and has its clients told. The caller saves its last changes.
    pub(crate) fn end(&mut self, number: usize) -> Option<Session> {
        self.parties.remove(&number);
        let session = self.open.remove(&number)?;
        self.disconnects.ended.push((number, CloseReason::SessionEnded));
        Some(session)
    }

    /// Ends a session that a panic has left in doubt. Its ledger changes a whole record at a time,
    /// and so is fit to save. That may wait for the save's lock, which no other tick does.
    pub(crate) fn fail(&mut self, number: usize) {
        let Some(mut session) = self.open.remove(&number) else { return };
        self.disconnects.ended.push((number, CloseReason::SessionFailed));
        // A host of parties stays for the next one, and to hand over this one's parcels.
        let was_party = self.parties.remove(&number).is_some();
        self.disconnects.is_host_lost |= self.open.is_empty() && !was_party;
        catch_panic(|| {
            self.save.edit(|contents| contents.end(number, session.ledger.take_changes()));
            drop(session);
        });
    }

    /// If the save is busy, the changes wait for the next tick.
    pub(crate) fn save_changes(&mut self) {
        if self.has_changes() {
            self.save
                .try_edit(|contents| copy_changes(&mut self.open, &mut self.parcels, contents));
        }
    }

    pub(crate) fn count(&self, population: &Population) {
        let all = || self.open.values();
        population.sessions.store(self.open.len(), Relaxed);
        population.players.store(all().map(|session| session.head_count().0).sum(), Relaxed);
        population.watchers.store(all().map(|session| session.head_count().1).sum(), Relaxed);
        let enemies = all().map(|session| session.world().view().enemies.len());
        population.enemies.store(enemies.sum(), Relaxed);
    }

    pub(crate) fn has_changes(&self) -> bool {
        self.open.values().any(|session| session.ledger.has_changes())
    }
}

/// No tick is left to hold up, so this waits its turn. It runs after a panic too.
impl Drop for Sessions {
    fn drop(&mut self) {
        if self.has_changes() {
            self.save.edit(|contents| copy_changes(&mut self.open, &mut self.parcels, contents));
        }
    }
}

fn copy_changes(
    sessions: &mut BTreeMap<usize, Session>,
    parcels: &mut Vec<Parcel>,
    contents: &mut Contents,
) {
    contents.parcels.append(parcels);
    for (&number, session) in sessions.iter_mut().filter(|(_, s)| s.ledger.has_changes()) {
        contents.update(number, session.ledger.take_changes());
    }
}
