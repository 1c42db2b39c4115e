//! The state that changes seldom and travels on the stream: the rules, maps, objects and
//! properties.
//!
//! A client is sent the difference between what it has and the present, whenever its stream has
//! room. So a game that changes things quickly makes for fewer updates, and never for a backlog.
//! The rules are paced apart from the objects and properties, so that neither holds up the other.

use std::sync::Arc;

use bytes::Bytes;
use tidehost_protocol::{
    Control, Fixtures, Message, PackedMap, Rulebook, TICKS_PER_S, Tick, Welcome,
};

use super::Transport;
use super::interest::changed_maps;
use super::limits::{CONTROL_QUEUE_DEPTH, STATE_BYTES_PER_S};

/// What one client has been sent.
pub(super) struct Follower {
    rules: Sent<Arc<Rulebook>>,
    fixtures: Sent<Fixtures>,
}

/// Brings clients up to a session's present state.
pub(super) struct Update {
    rules: Present<Arc<Rulebook>>,
    fixtures: Present<Fixtures>,
}

impl Update {
    pub(super) fn to(rulebook: Arc<Rulebook>, fixtures: Fixtures) -> Self {
        Self {
            rules: Present { state: rulebook, last: None },
            fixtures: Present { state: fixtures, last: None },
        }
    }

    /// Puts the objects and properties into a welcome.
    pub(super) fn begin(&self, welcome: &mut Welcome) -> Follower {
        welcome.changes = self.fixtures.state.changes_since(&Fixtures::default());
        Follower {
            rules: Sent { state: welcome.rulebook.clone(), paid: 0 },
            fixtures: Sent { state: self.fixtures.state.clone(), paid: 0 },
        }
    }

    pub(super) fn is_due(&self, follower: &Follower, tick: Tick) -> bool {
        self.rules.is_due(&follower.rules, tick) || self.fixtures.is_due(&follower.fixtures, tick)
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
        let rules = self.rules.catch_up(&mut follower.rules, tick);
        let fixtures = self.fixtures.catch_up(&mut follower.fixtures, tick);
        rules.iter().chain(fixtures).for_each(|message| to.send_on_stream(message.clone()));
    }
}

/// A part of the state. A clone is cheap.
trait Part: Clone {
    fn is_same_as(&self, other: &Self) -> bool;
    fn messages_since(&self, old: &Self) -> Vec<Control>;
    /// Whether a client that has `old` is to be sent this whatever it has yet to pay for.
    fn is_urgent_since(&self, _old: &Self) -> bool {
        false
    }
}

impl Part for Arc<Rulebook> {
    fn is_same_as(&self, other: &Self) -> bool {
        Arc::ptr_eq(self, other)
    }

    fn messages_since(&self, old: &Self) -> Vec<Control> {
        let maps = changed_maps(old, self).into_iter();
        let maps = maps.map(|(land, map)| Control::Map(PackedMap::new(land, map)));
        [Control::Rules(self.without_obstacles().into())].into_iter().chain(maps).collect()
    }

    /// A player who moves by an old map or an old speed is corrected. Only `set_map` and a reload
    /// make the walls anew, and the session paces the one and a person the other.
    fn is_urgent_since(&self, old: &Self) -> bool {
        self.lands.iter().zip(&old.lands).any(|(new, old)| !Arc::ptr_eq(&new.walls, &old.walls))
    }
}

impl Part for Fixtures {
    fn is_same_as(&self, other: &Self) -> bool {
        Fixtures::is_same_as(self, other)
    }

    fn messages_since(&self, old: &Self) -> Vec<Control> {
        let changes = self.changes_since(old);
        Vec::from_iter((!changes.is_empty()).then_some(Control::Changes(changes)))
    }
}

struct Sent<T> {
    state: T,
    /// The tick by which it is paid for.
    paid: Tick,
}

struct Present<T> {
    state: T,
    /// Most clients have the same state before this one, and so share one encoding.
    last: Option<(T, Vec<Bytes>)>,
}

impl<T: Part> Present<T> {
    /// Whether a client has something coming, and has no more than a second's worth unpaid.
    fn is_due(&self, sent: &Sent<T>, tick: Tick) -> bool {
        !sent.state.is_same_as(&self.state)
            && (sent.paid <= tick + TICKS_PER_S || self.state.is_urgent_since(&sent.state))
    }

    /// The messages that are due to a client, which count as sent from here on.
    fn catch_up(&mut self, sent: &mut Sent<T>, tick: Tick) -> &[Bytes] {
        if !self.is_due(sent, tick) {
            return &[];
        }
        let old = std::mem::replace(&mut sent.state, self.state.clone());
        self.last.take_if(|(from, _)| !from.is_same_as(&old));
        let (_, messages) = self.last.get_or_insert_with(|| {
            let controls = self.state.messages_since(&old);
            (old, controls.iter().map(|control| control.encode_prefixed().into()).collect())
        });
        let bytes: usize = messages.iter().map(Bytes::len).sum();
        // An urgent message leaves no debt beyond its own, so that later ones are not put off for ever.
        sent.paid = sent.paid.clamp(tick, tick + TICKS_PER_S)
            + bytes as Tick * TICKS_PER_S / STATE_BYTES_PER_S;
        messages
    }
}
