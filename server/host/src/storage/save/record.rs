//! What is kept of a player, and the key that it is kept under.

use std::collections::BTreeMap;
use std::fmt;

use imbl::OrdMap;
use ring::digest::{SHA256, digest};
use serde::{Deserialize, Serialize};
use tidehost_protocol::{Identity, Name};

use super::{Properties, Tag};
use crate::storage::limits::MAX_ONCE_KEYS;

/// The digits of a [`PlayerKey`] that the console shows, and the fewest that it accepts.
const SHORT_DIGITS: usize = 8;

/// A player's public id: a hash of the identity, so it lets nobody pose as the player.
///
/// Its 40 hex digits are more than a name can hold, so no name can pass for one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct PlayerKey([u8; 20]);

impl PlayerKey {
    /// The key of the player who joins with `identity`.
    pub fn of(identity: Identity) -> Self {
        Self(*digest(&SHA256, &identity.0).as_ref().first_chunk().expect("SHA-256 gives 32 bytes"))
    }

    /// Enough of it for a person.
    pub fn short(self) -> String {
        self.digits().take(SHORT_DIGITS).collect()
    }

    /// Whether `typed` is its [`short`](Self::short) form or more of it.
    pub(crate) fn starts_with(self, typed: &str) -> bool {
        let lowered = typed.chars().map(|digit| digit.to_ascii_lowercase());
        typed.len() >= SHORT_DIGITS && self.digits().take(typed.len()).eq(lowered)
    }

    fn digits(self) -> impl Iterator<Item = char> {
        let nibbles = self.0.into_iter().flat_map(|byte| [byte >> 4, byte & 15]);
        nibbles.filter_map(|nibble| char::from_digit(nibble.into(), 16))
    }
}

impl fmt::Display for PlayerKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&String::from(*self))
    }
}

impl From<PlayerKey> for String {
    fn from(key: PlayerKey) -> Self {
        hex::encode(key.0)
    }
}

impl TryFrom<String> for PlayerKey {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        hex::FromHex::from_hex(text).map(Self).or(Err("a player's id is 40 hex digits"))
    }
}

/// What one player owns in one session. All is by name, so it outlasts any change of config.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Record {
    /// What the player was last called.
    pub name: Name,
    /// What the backend that admitted the player calls them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub account: Option<Tag>,
    /// The last that they were given. With none, they carry the config's starting weapon.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub weapon: Option<String>,
    /// The same for armor.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub armor: Option<String>,
    /// How much of each.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub materials: Materials,
    /// What they had at the last checkpoint, which parcels have told the backend of.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub reported: Materials,
    /// The newest `--once` keys, oldest first: the hash of each, and then that of its trade.
    /// Being here, they are saved with their trades.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub once: Vec<String>,
    /// Those that the game has asked to keep.
    #[serde(default, skip_serializing_if = "OrdMap::is_empty")]
    pub properties: Properties,
}

impl Record {
    /// That of a player who owns nothing.
    pub fn new(name: Name) -> Self {
        let (account, weapon, armor, materials, reported, once, properties) = Default::default();
        Self { name, account, weapon, armor, materials, reported, once, properties }
    }

    /// Whether there is nothing to keep.
    pub fn is_empty(&self) -> bool {
        let has_gear = self.weapon.is_some() || self.armor.is_some();
        let has_materials = !self.materials.is_empty() || !self.reported.is_empty();
        let has_notes = self.account.is_some() || !self.once.is_empty();
        !has_gear && !has_materials && !has_notes && self.properties.is_empty()
    }

    /// Takes `amount` of a material, or says that there is too little.
    pub(crate) fn spend(&mut self, material: &str, amount: u32) -> Result<(), String> {
        let stock = self.stock(material);
        let short = || format!("nothing was spent: {amount} {material:?} needed, {stock} left");
        stock.checked_sub(amount).map(|left| self.set_stock(material, left)).ok_or_else(short)
    }

    /// Adds `amount` of a material, or says that it would be too much.
    pub(crate) fn grant(&mut self, material: &str, amount: u32) -> Result<(), String> {
        let over = || format!("nobody can hold over {} {material:?}", u32::MAX);
        let total = self.stock(material).checked_add(amount);
        total.map(|total| self.set_stock(material, total)).ok_or_else(over)
    }

    fn stock(&self, material: &str) -> u32 {
        self.materials.get(material).copied().unwrap_or(0)
    }

    fn set_stock(&mut self, material: &str, amount: u32) {
        self.materials.remove(material);
        self.materials.extend((amount > 0).then(|| (material.to_owned(), amount)));
    }

    /// Notes that `key` stands for `trade`, unless the key is known.
    pub(crate) fn note_once(&mut self, key: &Tag, trade: &str) -> KeyUse {
        let hash = |text: &str| hex::encode(&digest(&SHA256, text.as_bytes()).as_ref()[..8]);
        let (key, trade) = (hash(key.as_str()), hash(trade));
        match self.once.iter().find_map(|entry| entry.strip_prefix(&key)) {
            // Version 1 of the save kept only the key.
            Some(known) if known == trade || known.is_empty() => KeyUse::Repeat,
            Some(_) => KeyUse::OtherTrade,
            None => {
                self.once.push(key + &trade);
                self.once.drain(..self.once.len().saturating_sub(MAX_ONCE_KEYS));
                KeyUse::First
            }
        }
    }
}

/// How a trade's `--once` key compares with those that its player has had.
pub(crate) enum KeyUse {
    First,
    Repeat,
    OtherTrade,
}

/// How much of each, by name.
pub type Materials = BTreeMap<String, u32>;
/// Those of one session.
pub type Records = OrdMap<PlayerKey, Record>;
/// Who is banned from every session, and what each was called.
pub type Bans = OrdMap<PlayerKey, Name>;
