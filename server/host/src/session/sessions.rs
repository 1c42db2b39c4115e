//! All the sessions of a host, and who is kept out of every one. They share no other state,
//! so a panic in one ends only that one.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use imbl::OrdMap;
use tidehost_protocol::CloseReason;

use super::{ConnectionId, Feed, Happening, Join, JoinMode, Publisher, Request, Script, Session};
use crate::metrics::Population;
use crate::panic::catch_panic;
use crate::storage::save::{Parcel, PlayerKey, Save, Tag};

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
    /// They reach the save together with the records that they were made from.
    pub parcels: Vec<Parcel>,
    pub disconnects: Disconnects,
    /// What a session that opens later runs.
    pub script: Option<Script>,
    /// How far scripts have overrun their time in recent ticks. None unless ticks are in real time.
    pub script_overtime: Option<Duration>,
    save: Save,
    feed: Feed,
    /// The one that a task is changing.
    being_changed: Option<usize>,
}

impl Sessions {
    pub(crate) fn new(sessions: Vec<Session>, save: Save) -> Self {
        let script = sessions.first().and_then(Session::script).cloned();
        let mut open: BTreeMap<_, _> = sessions.into_iter().enumerate().collect();
        open.iter_mut().for_each(|(&number, session)| session.restore(&save, number));
        let banned = save.read(|contents| contents.bans.keys().copied().collect());
        Self {
            open,
            banned,
            parcels: Vec::new(),
            disconnects: Disconnects::default(),
            script,
            script_overtime: None,
            save,
            feed: Feed::default(),
            being_changed: None,
        }
    }

    /// The feed, to which those that are open publish from now on, as later ones will.
    pub(crate) fn connect_feed(&mut self) -> Feed {
        let parties = self.parties();
        for (&number, session) in &mut self.open {
            let (feed, party) = (self.feed.clone(), parties.get(&number).cloned());
            session.publisher = Some(Publisher { feed, session: number, party });
        }
        self.feed.clone()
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

    /// Runs a task. One that panics takes with it the session that it was changing, if any.
    pub(crate) fn run_task(&mut self, sim_task: impl FnOnce(&mut Self)) {
        let has_panicked = catch_panic(|| sim_task(self)).is_none();
        if let Some(number) = self.being_changed.take().filter(|_| has_panicked) {
            self.fail(number);
        }
    }

    /// One that is known to be open, for a task to change.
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

    /// The sessions that are a party's, by number.
    pub(crate) fn parties(&self) -> OrdMap<usize, Tag> {
        self.save.read(|contents| contents.parties.clone())
    }

    /// Puts a session in, for `party` if it is given.
    pub(crate) fn insert(&mut self, number: usize, mut session: Session, party: Option<Tag>) {
        let feed = self.feed.clone();
        session.publisher = Some(Publisher { feed, session: number, party: party.clone() });
        session.publish(|| Some(Happening::Opened));
        self.open.insert(number, session.with_script(self.script.clone()));
        if let Some(party) = party {
            self.save.edit(|contents| drop(contents.parties.insert(number, party)));
        }
    }

    /// Takes a session out, saves its last changes and has its clients told.
    pub(crate) fn end(&mut self, number: usize, reason: CloseReason) -> Option<Session> {
        self.save_changes();
        let session = self.open.remove(&number)?;
        session.publish(|| Some(Happening::Ended));
        self.disconnects.ended.push((number, reason));
        if self.parties().contains_key(&number) {
            self.save.edit(|contents| contents.end_party(number));
        }
        Some(session)
    }

    /// Ends a session that a panic has left in doubt. Its ledger changes a whole record at a time,
    /// and so is fit to save.
    pub(crate) fn fail(&mut self, number: usize) {
        // A host of parties stays for the next one, and to hand over this one's parcels.
        let was_party = self.parties().contains_key(&number);
        let Some(session) = self.end(number, CloseReason::SessionFailed) else { return };
        self.disconnects.is_host_lost |= self.open.is_empty() && !was_party;
        catch_panic(|| drop(session));
    }

    /// Takes every session out of a host that is about to stop, so that the save is final.
    /// Parties stay in the save, and clients are told when the host stops.
    pub(crate) fn stop(&mut self) -> Vec<Session> {
        self.save_changes();
        std::mem::take(&mut self.open).into_values().collect()
    }

    pub(crate) fn save_changes(&mut self) {
        let changed = self.open.iter_mut().filter(|(_, session)| session.ledger.has_changes());
        let mut changed = changed.peekable();
        if changed.peek().is_some() {
            self.save.edit(|contents| {
                contents.parcels.extend(self.parcels.drain(..));
                changed.for_each(|(&n, session)| session.ledger.write_changes(n, contents));
            });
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
}

/// It runs after a panic too.
impl Drop for Sessions {
    fn drop(&mut self) {
        self.save_changes();
    }
}

#[cfg(test)]
mod tests {
    use tidehost_config::Config;
    use tidehost_protocol::Identity;

    use super::*;
    use crate::storage::save::{FIRST_PARTY_SESSION, Record};

    #[test]
    fn a_bug_that_ends_the_last_party_leaves_its_parcels_and_the_host() {
        let (save, session) = (Save::default(), Session::new(Config::builtin().rules.into()));
        let mut sessions = Sessions::new(Vec::new(), save.clone());
        sessions.insert(FIRST_PARTY_SESSION, session, "red".parse().ok());
        let materials = [("flint".into(), 2)].into();
        let ana = Record { materials, ..Record::new("Ana".parse().unwrap()) };
        sessions.each(|_, session| {
            session.set_record(PlayerKey::of(Identity([0; 32])), ana.clone());
            panic!("a bug in the rules");
        });

        assert!(sessions.open.is_empty() && !sessions.disconnects.is_host_lost);
        save.read(|contents| {
            assert!(contents.parties.is_empty() && contents.sessions.is_empty());
            assert_eq!(
                (contents.parcels.len(), &contents.parcels[0].materials),
                (1, &ana.materials)
            );
        });
    }
}
