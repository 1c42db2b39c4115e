//! What the host does to a session, as opposed to what its players do.

use std::sync::Arc;

use tidehost_protocol::{CloseReason, Holder, MaterialId, Name, PlayerId, Rulebook};
use tidehost_sim::{Outcome, Stage};

use super::ledger::{self, Ledger};
use super::{ConnectionId, Happening, Notice, Session};
use crate::session::limits::KICK_TICKS;
use crate::storage::save::{PlayerKey, Properties, Record, Save};
use crate::storage::{Order, Tuning};

impl Session {
    /// The one way in which a world changes other than by its inputs. It acts before the next tick.
    pub fn order(&mut self, order: Order) -> Outcome {
        self.hooks.iter_mut().for_each(|hooks| hooks.on_order(&order));
        if let Some(recorder) = &mut self.recorder {
            recorder.note_order(&order);
        }
        if let Order::Set { holder, key, property } = &order {
            self.publish(|| Some(Happening::property(*holder, key, property.as_ref())));
        }
        let outcome = self.world.apply(&order);
        match order {
            Order::Retune(tuning) if Arc::ptr_eq(&tuning.rules, self.world.rules()) => {
                self.set_rulebook(tuning.rulebook);
            }
            Order::Retune(_) | Order::Dock(_) | Order::Close(_) | Order::SetMap { .. } => {
                self.is_rulebook_stale = true
            }
            _ => {}
        }
        outcome
    }

    /// Gives the orders that set a scene.
    pub fn stage(&mut self) -> Stage<'_> {
        Stage::new(|staging| self.order(Order::Stage(staging)))
    }

    /// It is made once a tick at most, however many orders there were.
    pub(super) fn refresh_rulebook(&mut self) {
        if self.is_rulebook_stale {
            self.set_rulebook(Arc::new(self.world.rules().rulebook()));
        }
    }

    fn set_rulebook(&mut self, rulebook: Arc<Rulebook>) {
        if let Some(recorder) = &mut self.recorder {
            recorder.note_rules(&rulebook);
        }
        (self.rulebook, self.is_rulebook_stale) = (rulebook, false);
    }

    /// Those who carry the starting gear get the new one, as they would after a restart.
    pub(crate) fn retune(&mut self, tuning: Tuning) {
        let has_new_start = tuning.rules.starting_gear != self.world.rules().starting_gear;
        self.order(Order::Retune(tuning));
        if has_new_start {
            let keys: Vec<_> = self.roster.known().map(|(key, _)| key).collect();
            keys.into_iter().for_each(|key| self.outfit(key));
        }
    }

    /// Takes what the save has for session `number`. Each player gets their own on joining.
    pub(crate) fn restore(&mut self, save: &Save, number: usize) {
        let properties = save.read(|contents| contents.properties.get(&number).cloned());
        let properties = properties.unwrap_or_default();
        self.restore_properties(Holder::Session, &properties);
        self.ledger = Ledger::new(save.records(number), properties);
    }

    pub(super) fn restore_properties(&mut self, holder: Holder, saved: &Properties) {
        for (key, property) in saved {
            if self.world.has_room_for_property(holder)
                && self.world.property(holder, key).is_none()
            {
                self.order(Order::Set {
                    holder,
                    key: key.clone(),
                    property: Some(property.into()),
                });
            }
        }
    }

    /// Everyone who has joined or has a record.
    pub(crate) fn known(&self) -> impl Iterator<Item = (PlayerKey, &Name)> {
        let kept = self.ledger.records().iter().map(|(&key, record)| (key, &record.name));
        self.roster.known().chain(kept.filter(|&(key, _)| self.roster.id(key).is_none()))
    }

    pub(crate) fn key_of(&self, player: PlayerId) -> Option<PlayerKey> {
        self.roster.key(player)
    }

    pub(crate) fn record(&self, key: PlayerKey) -> Option<Record> {
        let joined = || Some(Record::new(self.roster.named(self.roster.id(key)?)?.1));
        self.ledger.records().get(&key).cloned().or_else(joined)
    }

    pub(super) fn record_of(&self, player: PlayerId) -> Option<(PlayerKey, Record)> {
        self.key_of(player).and_then(|key| Some((key, self.record(key)?)))
    }

    pub(crate) fn set_record(&mut self, key: PlayerKey, record: Record) {
        let dropped =
            self.ledger.records().get(&key).into_iter().flat_map(|old| old.properties.keys());
        let dropped =
            Vec::from_iter(dropped.filter(|&name| !record.properties.contains_key(name)).cloned());
        self.ledger.set(key, record);
        self.outfit(key);
        if let Some(holder) = self.roster.id(key).map(Holder::Player) {
            for key in dropped {
                self.order(Order::Set { holder, key, property: None });
            }
        }
    }

    /// The connection on which this player plays.
    pub(crate) fn seat_of(&self, key: PlayerKey) -> Option<(ConnectionId, PlayerId)> {
        let mut seats = self.roster.seats().filter(|(_, seat)| seat.key == key);
        seats.find_map(|(connection, seat)| Some((connection, seat.player?)))
    }

    /// How many are playing, and how many only watch.
    pub(crate) fn head_count(&self) -> (usize, usize) {
        let players = self.roster.seats().filter(|(_, seat)| seat.player.is_some()).count();
        (players, self.roster.seats().count() - players)
    }

    /// A client that never hears of its kick takes it for a drop and joins again. It is told then.
    pub(crate) fn kick(&mut self, key: PlayerKey) {
        let now = self.world.next_tick();
        self.kicked_until.retain(|_, until| *until > now);
        self.kicked_until.insert(key, now + KICK_TICKS);
        self.put_out(|other| other == key, CloseReason::Kicked);
    }

    pub(super) fn is_kicked(&self, key: PlayerKey) -> bool {
        self.kicked_until.get(&key).is_some_and(|&until| self.world.next_tick() < until)
    }

    pub(crate) fn put_out(&mut self, goes: impl Fn(PlayerKey) -> bool, reason: CloseReason) {
        let seats = self.roster.seats().filter(|(_, seat)| goes(seat.key));
        for connection in seats.map(|(connection, _)| connection).collect::<Vec<_>>() {
            if let Some((recorder, player)) =
                self.recorder.as_mut().zip(self.roster.player_on(connection))
            {
                recorder.note_put_out(player, reason);
            }
            self.notices.push(Notice::Dismissed { connection, reason });
            self.leave(connection);
        }
    }

    pub(super) fn note_harvest(&mut self, player: PlayerId, material: MaterialId, amount: u32) {
        let Some((key, mut record)) = self.record_of(player) else { return };
        let name = self.world.rules().materials[material.index()].clone();
        let stock = record.materials.entry(name).or_default();
        *stock = stock.saturating_add(amount);
        self.ledger.set(key, record);
    }

    fn outfit(&mut self, key: PlayerKey) {
        if let Some((player, record)) = self.roster.id(key).zip(self.record(key)) {
            self.order(ledger::outfit(player, &record, self.world.rules()));
            self.restore_properties(Holder::Player(player), &record.properties);
        }
    }
}
