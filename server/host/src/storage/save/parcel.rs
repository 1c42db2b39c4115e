//! Materials on their way from a player to the game's backend.

use serde::{Deserialize, Serialize};
use tidehost_protocol::Name;

use super::{Materials, PlayerKey, Record, Tag};
use crate::secrets::random;

const ID_BYTES: usize = 16;

/// What one player has gained and spent since their last parcel. It never changes, and is kept
/// until it is settled.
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
    /// What to add to their account.
    pub materials: Materials,
    /// What to take from it: materials that a checkpoint reported, and that were then spent.
    #[serde(default, skip_serializing_if = "Materials::is_empty")]
    pub spent: Materials,
}

impl Parcel {
    /// How the materials in `record` differ from those that it has reported. None if they do not.
    pub(crate) fn of(player: PlayerKey, record: &Record, party: Option<&Tag>) -> Option<Self> {
        let materials = excess(&record.materials, &record.reported);
        let spent = excess(&record.reported, &record.materials);
        (!materials.is_empty() || !spent.is_empty()).then(|| Self {
            id: hex::encode(random::<ID_BYTES>()).try_into().expect("hex digits make a tag"),
            party: party.cloned(),
            account: record.account.clone(),
            player,
            name: record.name.clone(),
            materials,
            spent,
        })
    }

    /// Whether a host can have given this id to a parcel.
    pub(crate) fn is_id(id: &Tag) -> bool {
        let is_digit = |byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f');
        id.as_str().len() == 2 * ID_BYTES && id.as_str().bytes().all(is_digit)
    }
}

/// Each material of which `a` has more than `b`, and by how much.
fn excess(a: &Materials, b: &Materials) -> Materials {
    let over = |(name, amount): (&String, &u32)| {
        let over = amount.saturating_sub(b.get(name).copied().unwrap_or(0));
        (over > 0).then(|| (name.clone(), over))
    };
    a.iter().filter_map(over).collect()
}
