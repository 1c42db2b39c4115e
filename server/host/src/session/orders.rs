//! What the host does to a session, as opposed to what its players do.

use std::sync::Arc;

use tidehost_protocol::{CloseReason, MaterialId, Name, PlayerId};

use super::ledger::{self, Ledger};
use super::{ConnectionId, Notice, Session};
use crate::session::limits::KICK_TICKS;
use crate::storage::save::{PlayerKey, Record, Records};
use crate::storage::{Order, Tuning};

impl Session {
    /// The one way in which a world changes other than by its inputs. It acts before the next tick.
    pub fn order(&mut self, order: Order) {
        self.hooks.iter_mut().for_each(|hooks| hooks.on_order(&order));
        if let Some(recorder) = &mut self.recorder {
            recorder.note_order(&order);
        }
        self.world.apply(&order);
        self.rulebook = match order {
            Order::Outfit { .. } | Order::Seed(_) => return,
            Order::Retune(tuning) if Arc::ptr_eq(&tuning.rules, self.world.rules()) => {
                tuning.rulebook
            }
            _ => Arc::new(self.world.rules().rulebook()),
        };
        if let Some(recorder) = &mut self.recorder {
            recorder.note_rules(&self.rulebook);
        }
        self.notices.push(Notice::Rules(self.rulebook.clone()));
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

    /// Takes what players owned before. Each gets its own on joining.
    pub(crate) fn restore(&mut self, records: Records) {
        self.ledger = Ledger::new(records);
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

    pub(crate) fn set_record(&mut self, key: PlayerKey, record: Record) {
        self.ledger.set(key, record);
        self.outfit(key);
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
        let Some(key) = self.roster.key(player) else { return };
        let Some(mut record) = self.record(key) else { return };
        let name = self.world.rules().materials[material.index()].clone();
        let stock = record.materials.entry(name).or_default();
        *stock = stock.saturating_add(amount);
        self.ledger.set(key, record);
    }

    fn outfit(&mut self, key: PlayerKey) {
        if let Some((player, record)) = self.roster.id(key).zip(self.record(key)) {
            self.order(ledger::outfit(player, &record, self.world.rules()));
        }
    }
}
