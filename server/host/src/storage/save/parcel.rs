//! Materials on their way from a player to the game's backend.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tidehost_protocol::Name;

use super::{PlayerKey, Record, Tag};
use crate::secrets::random;

/// What was taken from one player at one time. It never changes, and is kept until it is settled.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Parcel {
    /// 128 random bits, by which a backend knows a parcel that it has seen before.
    pub id: Tag,
    /// None for a session that was no party's.
    pub party: Option<Tag>,
    /// None for a player who came by the shared invite.
    pub account: Option<Tag>,
    /// Whose it was.
    pub player: PlayerKey,
    /// What that player was called.
    pub name: Name,
    /// How much of each.
    pub materials: BTreeMap<String, u32>,
}

impl Parcel {
    /// Takes all the materials out of `record`, if it has any.
    pub(crate) fn pack(
        player: PlayerKey,
        record: &mut Record,
        party: Option<&Tag>,
    ) -> Option<Self> {
        (!record.materials.is_empty()).then(|| Self {
            id: hex::encode(random::<16>()).try_into().expect("hex digits make a tag"),
            party: party.cloned(),
            account: record.account.clone(),
            player,
            name: record.name.clone(),
            materials: std::mem::take(&mut record.materials),
        })
    }
}
