//! The state that changes seldom and travels on the stream: the rules, maps, objects and
//! properties.
//!
//! A client is sent the difference between what it has and the present, whenever its stream has
//! room. So a game that changes things quickly makes for fewer updates, and never for a backlog.

use std::sync::Arc;

use bytes::Bytes;
use tidehost_protocol::{
    Control, Fixtures, Message, PackedMap, Rulebook, TICKS_PER_S, Tick, Welcome,
};

use super::Transport;
use super::interest::changed_maps;
use super::limits::{CONTROL_QUEUE_DEPTH, STATE_BYTES_PER_S};

/// A session's, or one client's copy of it.
#[derive(Clone)]
pub(super) struct SlowState {
    pub rulebook: Arc<Rulebook>,
    pub fixtures: Fixtures,
}

/// What one client has been sent.
pub(super) struct Follower {
    has: SlowState,
    /// The tick by which what it was sent is paid for.
    paid: Tick,
}

/// Brings clients up to one state. Most have the same before it, and so share one encoding.
pub(super) struct Update {
    now: SlowState,
    last: Option<(SlowState, Vec<Bytes>)>,
}

impl SlowState {
    fn is_same_as(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.rulebook, &other.rulebook) && self.fixtures.is_same_as(&other.fixtures)
    }

    fn messages_since(&self, old: &Self) -> Vec<Bytes> {
        let has_new_rules = !Arc::ptr_eq(&self.rulebook, &old.rulebook);
        let rules = has_new_rules.then(|| Control::Rules(self.rulebook.without_obstacles().into()));
        let maps = changed_maps(&old.rulebook, &self.rulebook).into_iter();
        let maps = maps.map(|(land, map)| Control::Map(PackedMap::new(land, map)));
        let changes = Some(self.fixtures.changes_since(&old.fixtures));
        let changes = changes.filter(|changes| !changes.is_empty()).map(Control::Changes);
        rules
            .into_iter()
            .chain(maps)
            .chain(changes)
            .map(|control| control.encode_prefixed().into())
            .collect()
    }
}

impl Update {
    pub(super) fn to(now: SlowState) -> Self {
        Self { now, last: None }
    }

    /// Puts the objects and properties into a welcome.
    pub(super) fn begin(&self, welcome: &mut Welcome) -> Follower {
        let fixtures = self.now.fixtures.clone();
        welcome.changes = fixtures.changes_since(&Fixtures::default());
        Follower { has: SlowState { rulebook: welcome.rulebook.clone(), fixtures }, paid: 0 }
    }

    /// Whether a client has something coming, and has no more than a second's worth unpaid.
    pub(super) fn is_due(&self, follower: &Follower, tick: Tick) -> bool {
        !follower.has.is_same_as(&self.now) && follower.paid <= tick + TICKS_PER_S
    }

    pub(super) fn send(
        &mut self,
        follower: &mut Follower,
        tick: Tick,
        to: &mut (impl Transport + ?Sized),
    ) {
        if to.is_sending_welcome() || to.unsent_messages() >= CONTROL_QUEUE_DEPTH / 32 {
            return;
        }
        let old = std::mem::replace(&mut follower.has, self.now.clone());
        self.last.take_if(|(from, _)| !from.is_same_as(&old));
        let (_, messages) =
            self.last.get_or_insert_with(|| (old.clone(), self.now.messages_since(&old)));
        let bytes: usize = messages.iter().map(Bytes::len).sum();
        follower.paid = follower.paid.max(tick) + bytes as Tick * TICKS_PER_S / STATE_BYTES_PER_S;
        messages.iter().for_each(|message| to.send_on_stream(message.clone()));
    }
}
