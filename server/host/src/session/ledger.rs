//! What a session saves, by name. The world holds a copy, by id, of the part that it knows.

use std::collections::BTreeSet;

use tidehost_protocol::{ArmorId, PlayerId, WeaponId};
use tidehost_sim::Rules;

use crate::storage::Order;
use crate::storage::save::{Contents, PlayerKey, Properties, Record, Records};

#[derive(Default)]
pub(crate) struct Ledger {
    records: Records,
    /// Those that the save has yet to hear of.
    changed: BTreeSet<PlayerKey>,
    /// The session's own.
    properties: Properties,
    have_properties_changed: bool,
}

impl Ledger {
    pub(super) fn new(records: Records, properties: Properties) -> Self {
        Self { records, properties, ..Self::default() }
    }

    pub(crate) fn records(&self) -> &Records {
        &self.records
    }

    pub(crate) fn set(&mut self, key: PlayerKey, record: Record) {
        let record = Some(record).filter(|record| !record.is_empty());
        if record.as_ref() != self.records.get(&key) {
            self.records.remove(&key);
            self.records.extend(record.map(|record| (key, record)));
            self.changed.insert(key);
        }
    }

    pub(super) fn properties(&self) -> &Properties {
        &self.properties
    }

    pub(super) fn set_properties(&mut self, properties: Properties) {
        self.have_properties_changed |= self.properties != properties;
        self.properties = properties;
    }

    pub(super) fn has_changes(&self) -> bool {
        !self.changed.is_empty() || self.have_properties_changed
    }

    /// Brings the save up to date for session `number`, which is this one.
    pub(super) fn write_changes(&mut self, number: usize, contents: &mut Contents) {
        let changed = std::mem::take(&mut self.changed).into_iter();
        contents.update(number, changed.map(|key| (key, self.records.get(&key).cloned())));
        if std::mem::take(&mut self.have_properties_changed) {
            contents.properties.remove(&number);
            let kept = (!self.properties.is_empty()).then(|| (number, self.properties.clone()));
            contents.properties.extend(kept);
        }
    }
}

/// Gear that the rules do not name stays in the record, and the starting gear stands in for it.
pub(super) fn outfit(player: PlayerId, record: &Record, rules: &Rules) -> Order {
    let weapon = rules.weapons.iter().position(|known| Some(&known.name) == record.weapon.as_ref());
    let armor = rules.armor.iter().position(|known| Some(&known.name) == record.armor.as_ref());
    let amount = |material| record.materials.get(material).copied().unwrap_or(0);
    Order::Outfit {
        player,
        weapon: weapon.map_or(rules.starting_gear.weapon, |at| WeaponId(at as u8)),
        armor: armor.map_or(rules.starting_gear.armor, |at| ArmorId(at as u8)),
        materials: rules.materials.iter().map(amount).collect(),
    }
}
