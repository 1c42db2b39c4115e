//! Properties: a game's own small values. No rule reads them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tidehost_protocol::limits::{MAX_PLAYER_PROPERTIES, MAX_PROPERTIES};
use tidehost_protocol::{Change, Event, Fixtures, Holder, PlayerId, Value};

use crate::World;
use crate::world::State;

/// A value, and who can see it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Property {
    /// What it holds.
    pub value: Value,
    /// Whether clients are kept from it.
    pub is_private: bool,
}

/// Every property. Clients see a copy of those that are neither private nor an absent player's.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Properties {
    by_holder: BTreeMap<Holder, BTreeMap<String, Property>>,
    /// How many are not a player's.
    count: usize,
}

impl State {
    pub(crate) fn set_property(&mut self, holder: Holder, key: &str, property: Option<Property>) {
        let Properties { by_holder, count } = &mut self.properties;
        let (own, is_set) = (by_holder.entry(holder).or_default(), property.is_some());
        let was_set = match property {
            Some(property) => own.insert(key.into(), property).is_some(),
            None => own.remove(key).is_some(),
        };
        if own.is_empty() {
            by_holder.remove(&holder);
        }
        if !matches!(holder, Holder::Player(_)) {
            *count = *count + usize::from(is_set) - usize::from(was_set);
        }
        self.publish_property(holder, key);
    }

    pub(crate) fn drop_properties(&mut self, holder: Holder) {
        self.keys_of(holder).iter().for_each(|key| self.set_property(holder, key, None));
    }

    /// Keeps up with the bodies that came and went in the tick that had these `events`.
    pub(crate) fn follow_holders(&mut self, events: &[Event]) {
        let has_lost_any = std::mem::take(&mut self.enemies.has_lost_any)
            | std::mem::take(&mut self.players.has_lost_any);
        if self.properties.by_holder.is_empty() {
            return;
        }
        for event in events {
            if let Event::Placed { player, .. } | Event::Left { player } = *event {
                let holder = Holder::Player(player);
                self.keys_of(holder).iter().for_each(|key| self.publish_property(holder, key));
            }
        }
        if has_lost_any {
            let holders = self.properties.by_holder.keys().copied();
            let gone = Vec::from_iter(holders.filter(|&holder| !self.has(holder)));
            gone.into_iter().for_each(|holder| self.drop_properties(holder));
        }
    }

    fn has(&self, holder: Holder) -> bool {
        match holder {
            Holder::Session => true,
            Holder::Player(id) => self.players.get(id).is_some(),
            Holder::Enemy(id) => self.enemies.get(id).is_some(),
            Holder::Object(id) => self.fixtures.objects.contains_key(&id),
        }
    }

    fn keys_of(&self, holder: Holder) -> Vec<String> {
        self.properties
            .by_holder
            .get(&holder)
            .into_iter()
            .flat_map(BTreeMap::keys)
            .cloned()
            .collect()
    }

    /// A value that is set to what it was is no change, and so costs clients nothing.
    fn publish_property(&mut self, holder: Holder, key: &str) {
        let is_away = |id: PlayerId| !self.players.get(id).is_some_and(|p| p.is_present());
        let is_hidden = matches!(holder, Holder::Player(id) if is_away(id));
        let property = self.properties.by_holder.get(&holder).and_then(|own| own.get(key));
        let shown = property.filter(|property| !property.is_private && !is_hidden);
        let value = shown.map(|property| &property.value);
        if self.fixtures.property(holder, key) != value {
            self.fixtures.apply(Change::Property {
                holder,
                key: key.into(),
                value: value.cloned(),
            });
        }
    }
}

impl World {
    /// The objects, and the properties that clients see.
    pub fn fixtures(&self) -> &Fixtures {
        &self.state.fixtures
    }

    /// One property, private or not.
    pub fn property(&self, holder: Holder, key: &str) -> Option<&Property> {
        self.state.properties.by_holder.get(&holder)?.get(key)
    }

    /// All the properties of one holder, by key.
    pub fn properties(&self, holder: Holder) -> impl Iterator<Item = (&str, &Property)> {
        let own = self.state.properties.by_holder.get(&holder).into_iter().flatten();
        own.map(|(key, property)| (key.as_str(), property))
    }

    /// Whether `holder` can be given one more property.
    pub fn has_room_for_property(&self, holder: Holder) -> bool {
        match holder {
            Holder::Player(_) => self.properties(holder).count() < MAX_PLAYER_PROPERTIES,
            _ => self.state.properties.count < MAX_PROPERTIES,
        }
    }
}
