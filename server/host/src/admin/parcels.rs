//! Handing materials to a backend, so that a lost reply loses none and a repeat doubles none.
//!
//! A parcel holds how a player's materials have changed since their last one, and enters the save in
//! the same write as their record. It is listed until the backend, having booked it under its id,
//! settles it.

use std::collections::BTreeSet;

use super::executor::CommandExecutor;
use super::{Reason, Refusal, Reply, Within};
use crate::admin::limits::{MAX_LISTED_PARCELS, MAX_PARCELS};
use crate::session::Sessions;
use crate::storage::save::{Materials, Parcel, Record, Tag};

/// What players are left with once their parcels are made.
#[derive(Clone, Copy)]
pub(super) enum Players {
    Keep,
    Lose,
}

impl CommandExecutor {
    /// `checkpoint` and `collect`. Past the limit, players wait until some parcels are settled.
    pub(super) async fn pack(&self, within: Within, players: Players) -> Result<Reply, Refusal> {
        let room = MAX_PARCELS.saturating_sub(self.unsettled());
        let skipped = self.on_sim(move |sessions| pack(&within, players, room, sessions)).await?;
        Ok(self.parcels(None, skipped))
    }

    pub(super) fn parcels(&self, settled: Option<usize>, skipped: usize) -> Reply {
        self.save.read(|contents| Reply::Parcels {
            parcels: contents.parcels.iter().take(MAX_LISTED_PARCELS).cloned().collect(),
            unsettled: contents.parcels.len(),
            settled,
            skipped,
        })
    }

    /// An id that is not there may have been settled before, so the reply counts those that were.
    pub(super) fn settle(&self, ids: Vec<Tag>) -> Result<Reply, Refusal> {
        let ids = BTreeSet::from_iter(ids);
        let found: BTreeSet<_> = self.save.read(|contents| {
            contents.parcels.iter().filter_map(|parcel| ids.get(&parcel.id)).collect()
        });
        if let Some(id) = ids.iter().find(|id| !found.contains(id) && !Parcel::is_id(id)) {
            let why = format!("nothing was settled: {id} is no parcel's id; see `parcels`");
            return Err(Reason::Invalid.because(why));
        }
        if !found.is_empty() {
            self.save.edit(|contents| contents.parcels.retain(|parcel| !ids.contains(&parcel.id)));
        }
        Ok(self.parcels(Some(found.len()), 0))
    }

    pub(super) fn unsettled(&self) -> usize {
        self.save.read(|contents| contents.parcels.len())
    }
}

/// Returns how many players there was no room for.
fn pack(
    within: &Within,
    players: Players,
    room: usize,
    sessions: &mut Sessions,
) -> Result<usize, Refusal> {
    let is_due = |record: &Record| match players {
        Players::Keep => record.materials != record.reported,
        Players::Lose => !record.materials.is_empty() || !record.reported.is_empty(),
    };
    let mut due = within.each(sessions)?.flat_map(|(number, session)| {
        let records = session.ledger.records().iter().filter(|(_, record)| is_due(record));
        records.map(move |(&key, record)| (number, key, record))
    });
    let taken = due.by_ref().take(room).map(|(number, key, record)| (number, key, record.clone()));
    let (taken, skipped, parties) = (Vec::from_iter(taken), due.count(), sessions.parties());

    for (number, key, record) in taken {
        sessions.parcels.extend(Parcel::of(key, &record, parties.get(&number)));
        let session = sessions.numbered(number);
        match players {
            // Nothing changes in the world, so it gets no order.
            Players::Keep => {
                session.ledger.set(key, Record { reported: record.materials.clone(), ..record });
            }
            Players::Lose => {
                let (materials, reported) = (Materials::new(), Materials::new());
                session.set_record(key, Record { materials, reported, ..record });
            }
        }
    }
    Ok(skipped)
}
