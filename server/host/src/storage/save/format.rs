//! The save as bytes. `docs/storage.md` describes them.

use imbl::{OrdMap, Vector};
use serde::{Deserialize, Serialize};
use tidehost_protocol::limits::MAX_SESSIONS;

use super::property::have_sound_keys;
use super::{Bans, Parcel, PlayerKey, Properties, Record, Records, Tag};
use crate::storage::data_dir;
use crate::storage::limits::MAX_SAVE_BYTES;

/// Version 2 only adds to version 1, apart from [`Contents::renumber_party`].
const FORMAT_VERSION: u32 = 2;

/// Parties have the session numbers from this one on, and ordinary sessions those below it. Gear,
/// invites and guest links all go by number, so the two share none of them.
pub const FIRST_PARTY_SESSION: usize = 4096;
const _: () = assert!(MAX_SESSIONS <= FIRST_PARTY_SESSION);

/// All that a save holds. A field that it does not know is refused, since a write would drop it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Contents {
    version: u32,
    /// Who is kept out.
    pub bans: Bans,
    /// By session number, whether or not that session is open.
    pub sessions: OrdMap<usize, Records>,
    /// What sessions themselves have saved, by number.
    #[serde(default, skip_serializing_if = "OrdMap::is_empty")]
    pub properties: OrdMap<usize, Properties>,
    /// The sessions that are open for a party, by number.
    #[serde(default, skip_serializing_if = "OrdMap::is_empty")]
    pub parties: OrdMap<usize, Tag>,
    /// Those that are not settled, oldest first.
    #[serde(default, skip_serializing_if = "Vector::is_empty")]
    pub parcels: Vector<Parcel>,
}

/// Why some bytes are not a save, or why a save cannot become bytes.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each variant's message says it")]
pub enum FormatError {
    #[error("the save is damaged ({}); restore it from a backup or mend it, or move it away to start with no gear and no bans", .0.to_string().escape_debug())]
    Damaged(#[from] serde_json::Error),
    #[error(
        "the save has format version {0}, and this Tidehost reads 1 to {FORMAT_VERSION}; run the Tidehost that wrote it"
    )]
    Version(u32),
    #[error("the save is over the limit of {} MiB", MAX_SAVE_BYTES >> 20)]
    TooLarge,
}

impl Default for Contents {
    fn default() -> Self {
        let (bans, sessions, properties, parties, parcels) = Default::default();
        Self { version: FORMAT_VERSION, bans, sessions, properties, parties, parcels }
    }
}

impl Contents {
    /// Reads a whole file.
    pub fn decode(bytes: &[u8]) -> Result<Self, FormatError> {
        #[derive(Deserialize)]
        struct Header {
            version: u32,
        }
        check_size(bytes)?;
        let contents = match data_dir::json::<Header>(bytes)?.version {
            1..=FORMAT_VERSION => Self { version: FORMAT_VERSION, ..data_dir::json(bytes)? },
            other => return Err(FormatError::Version(other)),
        };
        let records = contents.sessions.values().flat_map(Records::values);
        let all = records.map(|record| &record.properties).chain(contents.properties.values());
        if !all.into_iter().all(have_sound_keys) {
            let why = "the key of a property is empty or too long";
            return Err(FormatError::Damaged(serde::de::Error::custom(why)));
        }
        Ok(contents)
    }

    /// It never makes a file that [`Self::decode`] would refuse.
    pub fn encode(&self) -> Result<Vec<u8>, FormatError> {
        let mut bytes = serde_json::to_vec_pretty(self)?;
        bytes.push(b'\n');
        check_size(&bytes).map(|()| bytes)
    }

    /// How many records it holds.
    pub fn players(&self) -> usize {
        self.sessions.values().map(Records::len).sum()
    }

    /// Moves a party and its players to another session number. Version 1 numbered parties among
    /// the ordinary sessions.
    pub(crate) fn renumber_party(&mut self, old: usize, new: usize) {
        let (party, records) = (self.parties.remove(&old), self.sessions.remove(&old));
        self.parties.extend(party.map(|party| (new, party)));
        self.sessions.extend(records.map(|records| (new, records)));
    }

    /// Of a party that has ended, only parcels are kept.
    pub(crate) fn end_party(&mut self, session: usize) {
        let Some(party) = self.parties.remove(&session) else { return };
        self.properties.remove(&session);
        for (key, record) in self.sessions.remove(&session).unwrap_or_default() {
            self.parcels.extend(Parcel::of(key, &record, Some(&party)));
        }
    }

    /// None drops a record.
    pub(crate) fn update(
        &mut self,
        session: usize,
        changes: impl Iterator<Item = (PlayerKey, Option<Record>)>,
    ) {
        let records = self.sessions.entry(session).or_default();
        for (key, record) in changes {
            match record {
                Some(record) => records.insert(key, record),
                None => records.remove(&key),
            };
        }
        if records.is_empty() {
            self.sessions.remove(&session);
        }
    }
}

fn check_size(bytes: &[u8]) -> Result<(), FormatError> {
    if bytes.len() > MAX_SAVE_BYTES { Err(FormatError::TooLarge) } else { Ok(()) }
}
