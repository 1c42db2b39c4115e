//! The orders that no rule of combat reads: trades, properties and messages.

use tidehost_protocol::limits::{MAX_PLAYER_PROPERTIES, MAX_PROPERTIES};
use tidehost_protocol::{GameMessage, Holder};
use tidehost_sim::Property;

use super::{Checked, Reader, Trade};
use crate::fault::suggestion;
use crate::value::{Parse, expected, flag, game_value, name, one_of, text, whole};

impl Reader<'_, '_> {
    pub(super) fn trade(&mut self) -> Option<Trade> {
        let (player, rules) = (self.player(), self.world.rules());
        let [spend, grant] = ["spend", "grant"]
            .map(|name| self.section.optional(name, amounts(&rules.materials)).unwrap_or_default());
        let weapons = Vec::from_iter(rules.weapons.iter().map(|weapon| weapon.name.as_str()));
        let armors = Vec::from_iter(rules.armor.iter().map(|armor| armor.name.as_str()));
        let [weapon, armor] =
            self.section.optional("give", gear([&weapons, &armors])).unwrap_or_default();
        Some(Trade { player: player?, spend, grant, weapon, armor })
    }

    pub(super) fn set<R>(&mut self) -> Option<Checked<R>> {
        let holders = [
            self.has("player").then(|| self.player().map(Holder::Player)),
            self.has("enemy").then(|| self.body().map(Holder::Enemy)),
            self.has("object").then(|| self.object_id().map(Holder::Object)),
        ];
        let (section, world) = (&mut *self.section, self.world);
        let (key, value) = (section.required("key", name), section.optional("value", game_value));
        let [is_private, is_saved] = ["private", "saved"].map(|name| section.optional(name, flag));

        let mut holders = holders.into_iter().flatten();
        let holder = holders.next().unwrap_or(Some(Holder::Session))?;
        self.insist("order", holders.next().is_none(), || {
            "name at most one of player, enemy and object".into()
        })?;
        self.insist(
            "saved",
            is_saved != Some(true) || matches!(holder, Holder::Session | Holder::Player(_)),
            || "only a property of the session or of a player can be saved".into(),
        )?;
        let old = world.property(holder, &key);
        let is_private = is_private.unwrap_or(old.is_some_and(|old| old.is_private));
        let is_new = value.is_some() && old.is_none();
        self.hold("key", !is_new || world.has_room_for_property(holder), || match holder {
            Holder::Player(_) => format!("a player can have {MAX_PLAYER_PROPERTIES} properties"),
            _ => format!("a session can have {MAX_PROPERTIES} properties besides its players'"),
        })?;
        let property = value.map(|value| Property { value, is_private });
        Some(Checked::Set { holder, key, property, is_saved })
    }

    pub(super) fn send<R>(&mut self) -> Option<Checked<R>> {
        let player = self.has("player").then(|| self.player()).flatten();
        let (name, value) = (self.needed("name", name), self.section.optional("value", game_value));
        Some(Checked::Send { player, message: GameMessage { name: name?, value } })
    }
}

fn amounts(materials: &[String]) -> impl Parse<Vec<(String, u32)>> {
    move |value: &toml::Value| {
        let table = value.as_table().ok_or_else(|| expected("a table of amounts", value))?;
        let amount = |(name, amount): (&String, _)| {
            one_of("material", materials)(&name.as_str().into())?;
            Ok((name.clone(), whole(0..=u32::MAX)(amount)?))
        };
        table.iter().map(amount).collect()
    }
}

/// One name or a list, as a weapon and an armor. A name that is both takes `weapon:` or `armor:`.
fn gear(names: [&[&str]; 2]) -> impl Parse<[Option<String>; 2]> {
    const PREFIXES: [&str; 2] = ["weapon:", "armor:"];
    move |value: &toml::Value| {
        let mut slots = [None, None];
        for item in value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice) {
            let typed = text(item)?;
            let bare = |slot: usize| typed.strip_prefix(PREFIXES[slot]).unwrap_or(&typed);
            let slot = match [0, 1].map(|slot| names[slot].contains(&bare(slot))) {
                [true, true] => return Err(format!("put weapon: or armor: before {typed:?}")),
                [false, false] => {
                    return Err(format!(
                        "unknown gear {typed:?}; {}",
                        suggestion(&typed, &names.concat())
                    ));
                }
                [_, is_armor] => usize::from(is_armor),
            };
            if slots[slot].replace(bare(slot).to_owned()).is_some() {
                return Err("a player has one weapon and one armor".into());
            }
        }
        Ok(slots)
    }
}
