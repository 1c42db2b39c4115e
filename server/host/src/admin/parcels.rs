//! Handing materials to a backend, so that a lost reply loses none and a repeat doubles none.
//!
//! Materials leave a player and enter a parcel in one write of the save. The parcel is listed
//! until the backend, having credited it under its id, settles it.

use std::collections::BTreeSet;

use super::executor::CommandExecutor;
use super::{Refusal, Reply, Within};
use crate::admin::limits::{MAX_LISTED_PARCELS, MAX_PARCELS};
use crate::session::Sessions;
use crate::storage::save::{Parcel, Tag};

impl CommandExecutor {
    /// Past the limit, materials stay with their players until some parcels are settled.
    pub(super) async fn collect(&self, within: Within) -> Result<Reply, Refusal> {
        let room = MAX_PARCELS.saturating_sub(self.unsettled());
        self.on_sim(move |sessions| pack(&within, room, sessions)).await?;
        Ok(self.parcels())
    }

    pub(super) fn parcels(&self) -> Reply {
        self.save.read(|contents| Reply::Parcels {
            parcels: contents.parcels.iter().take(MAX_LISTED_PARCELS).cloned().collect(),
            unsettled: contents.parcels.len(),
        })
    }

    /// An id that is not there is taken for one that was settled before.
    pub(super) fn settle(&self, ids: Vec<Tag>) -> Reply {
        let ids = BTreeSet::from_iter(ids);
        self.save.edit(|contents| contents.parcels.retain(|parcel| !ids.contains(&parcel.id)));
        self.parcels()
    }

    pub(super) fn unsettled(&self) -> usize {
        self.save.read(|contents| contents.parcels.len())
    }
}

fn pack(within: &Within, room: usize, sessions: &mut Sessions) -> Result<(), Refusal> {
    let owners = within.each(sessions)?.flat_map(|(number, session)| {
        let laden = session.ledger.records().iter().filter(|(_, r)| !r.materials.is_empty());
        laden.map(move |(&key, record)| (number, key, record.clone()))
    });
    for (number, key, mut record) in owners.take(room).collect::<Vec<_>>() {
        sessions.parcels.extend(Parcel::pack(key, &mut record, sessions.parties.get(&number)));
        sessions.numbered(number).set_record(key, record);
    }
    Ok(())
}
