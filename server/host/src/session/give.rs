//! Orders by name, from a script, the console or a scenario: checked, and then carried out whole.

use std::collections::BTreeMap;

use tidehost_config::order::{self, Checked, Rejection, Trade};
use tidehost_protocol::{Control, GameMessage, Holder, PlayerId, TICK_MS, TICKS_PER_S, Tick};
use tidehost_sim::{Outcome, Property};

use super::limits::{
    GAME_MESSAGE_BURST, GAME_MESSAGES_PER_S, MAP_ITEMS_PER_S, MAP_OVERHEAD_ITEMS, TIDE_ORDER_BURST,
    TIDE_ORDERS_PER_S,
};
use super::{Happening, Notice, Session};
use crate::storage::Order;
use crate::storage::save::{Properties, Record};

/// Why an order was not carried out. Nothing has changed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum OrderError {
    /// It could never be carried out. Every other error is about the present.
    #[error("{0}")]
    Mistake(tidehost_config::Faults),
    /// The world does not allow it now.
    #[error("{0}")]
    Refused(tidehost_config::Faults),
    /// The player is short of a material, or would hold too much.
    #[error("trade: {0}")]
    NotEnough(String),
    /// Too many messages have been sent.
    #[error("send: at most {GAME_MESSAGES_PER_S} messages a second go to one player, or to all")]
    TooFast,
    /// Too many maps have been given, whether or not they were taken.
    #[error("set_map: a session takes about one full map a second; try again in {0} ms")]
    TooManyMaps(u64),
    /// Too many tides have been moved.
    #[error("a session takes {TIDE_ORDERS_PER_S} orders a second that dock or close a land")]
    TooManyTides,
}

/// For each player, and for all of them together, the tick by which its messages are paid for.
pub(super) type MessageDebts = BTreeMap<Option<PlayerId>, Tick>;

impl Session {
    /// Carries out the order that `table` names, before the next tick.
    pub fn give(&mut self, table: toml::Table) -> Result<Outcome, OrderError> {
        self.pay_for_map(&table)?;
        let checked = order::read(table, &self.world).map_err(|rejection| match rejection {
            Rejection::Mistake(faults) => OrderError::Mistake(faults),
            Rejection::Refused(faults) => OrderError::Refused(faults),
        });
        match checked? {
            Checked::World(order @ (Order::Dock(_) | Order::Close(_))) => {
                let (now, cost) = (self.world.next_tick(), TICKS_PER_S / TIDE_ORDERS_PER_S);
                pay(&mut self.tides_paid, now, cost, TIDE_ORDER_BURST * cost)
                    .or(Err(OrderError::TooManyTides))?;
                self.order(order);
            }
            Checked::World(order) => return Ok(self.order(order)),
            Checked::Set { holder, key, property, is_saved } => {
                self.save_property(holder, &key, property.clone(), is_saved);
                if self.world.property(holder, &key) != property.as_ref() {
                    self.order(Order::Set { holder, key, property });
                }
            }
            Checked::Trade(trade) => self.trade(trade).map_err(OrderError::NotEnough)?,
            Checked::Send { player, message } => self.send(player, message)?,
        }
        Ok(Outcome::Done)
    }

    /// Checking a map is most of its cost, so one that is refused is paid for too.
    fn pay_for_map(&mut self, order: &toml::Table) -> Result<(), OrderError> {
        let Some(map) = order.get("map").and_then(toml::Value::as_table) else { return Ok(()) };
        let items = order::count_map_items(map, self.world.rules()) as u64 + MAP_OVERHEAD_ITEMS;
        let cost = (items.min(MAP_ITEMS_PER_S) * TICKS_PER_S).div_ceil(MAP_ITEMS_PER_S);
        pay(&mut self.maps_paid, self.world.next_tick(), cost, TICKS_PER_S)
            .map_err(|wait| OrderError::TooManyMaps(wait * TICK_MS))
    }

    fn save_property(
        &mut self,
        holder: Holder,
        key: &str,
        new: Option<Property>,
        is_saved: Option<bool>,
    ) {
        let with_new = |saved: &Properties| match new.clone() {
            Some(new) if is_saved.unwrap_or(saved.contains_key(key)) => {
                saved.update(key.into(), new.into())
            }
            _ => saved.without(key),
        };
        match holder {
            Holder::Session => self.ledger.set_properties(with_new(self.ledger.properties())),
            Holder::Player(player) => {
                let Some((id, record)) = self.record_of(player) else { return };
                self.ledger.set(id, Record { properties: with_new(&record.properties), ..record });
            }
            Holder::Enemy(_) | Holder::Object(_) => {}
        }
    }

    /// It is worked out on a copy, so it is all or nothing.
    fn trade(
        &mut self,
        Trade { player, spend, grant, weapon, armor }: Trade,
    ) -> Result<(), String> {
        let (key, mut record) = self.record_of(player).ok_or("the player has never joined")?;
        spend.iter().try_for_each(|(material, amount)| record.spend(material, *amount))?;
        grant.iter().try_for_each(|(material, amount)| record.grant(material, *amount))?;
        (record.weapon, record.armor) = (weapon.or(record.weapon), armor.or(record.armor));
        self.set_record(key, record);
        Ok(())
    }

    /// One for a player who is away goes nowhere.
    fn send(&mut self, player: Option<PlayerId>, message: GameMessage) -> Result<(), OrderError> {
        let (now, cost) = (self.world.next_tick(), TICKS_PER_S / GAME_MESSAGES_PER_S);
        self.message_debts.retain(|_, paid| *paid > now);
        let paid = self.message_debts.entry(player).or_insert(now);
        pay(paid, now, cost, GAME_MESSAGE_BURST * cost).or(Err(OrderError::TooFast))?;
        self.recorder.iter_mut().for_each(|recorder| recorder.note_message(player, &message));
        self.publish(|| Some(Happening::sent(player, &message)));
        let seat = self.roster.seats().find(|(_, seat)| player.is_some() && seat.player == player);
        if seat.is_some() || (player.is_none() && self.roster.has_seats()) {
            let connection = seat.map(|(connection, _)| connection);
            self.notices.push(Notice::Told { connection, control: Control::Game(message) });
        }
        Ok(())
    }
}

/// A rate limit in ticks. `paid` is when all that was done so far is paid for, and it can be `credit`
/// ahead of `now`. The error is how long to wait.
fn pay(paid: &mut Tick, now: Tick, cost: Tick, credit: Tick) -> Result<(), Tick> {
    let due = now.max(*paid) + cost;
    if due > now + credit {
        return Err(due - now - credit);
    }
    *paid = due;
    Ok(())
}
