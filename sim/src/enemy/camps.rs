//! Camps: who lives where, how many for a party of this size, and when the fallen are replaced.

use serde::{Deserialize, Serialize};
use tidehost_protocol::{KindId, LandId, TICKS_PER_S, Tick};

use super::alerts::Report;
use super::spots::{Crowded, Spiral};
use super::{Commons, Enemies};
use crate::world::Moment;
use crate::{Camp, Rules};

/// How long a camp waits when it has no room, or has heads to send away that are in view.
const RETRY_TICKS: Tick = TICKS_PER_S / 2;

/// The place in a camp that an enemy holds.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Post {
    muster: u32,
    place: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
enum Place {
    Held,
    OpenFrom(Tick),
    Closed,
}

/// The state of one camp.
#[derive(Default, Serialize, Deserialize)]
struct Muster {
    land: LandId,
    camp: usize,
    is_docked: bool,
    /// First the camp's `kinds`, then its extras for each further player.
    places: Vec<Place>,
    /// Nothing needs doing before this tick.
    due: Option<Tick>,
    spiral: Spiral,
    report: Option<Report>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Camps {
    musters: Vec<Muster>,
    party_size: usize,
}

impl Camp {
    pub(crate) fn heads(&self, party_size: usize) -> usize {
        self.kinds.len() + self.extra_per_player.len() * party_size.saturating_sub(1)
    }

    fn kind_at(&self, place: usize) -> KindId {
        match place.checked_sub(self.kinds.len()) {
            None => self.kinds[place],
            Some(extra) => self.extra_per_player[extra % self.extra_per_player.len()],
        }
    }
}

impl Camps {
    pub(super) fn new(rules: &Rules) -> Self {
        let musters = rules.lands_by_id().flat_map(|(land, site)| {
            (0..site.camps.len()).map(move |camp| Muster { land, camp, ..Muster::default() })
        });
        Self { musters: musters.collect(), party_size: 0 }
    }

    /// Starts the camps of a land afresh, as it docks or closes.
    pub(super) fn reset(&mut self, land: LandId, is_docked: bool) {
        for muster in self.musters.iter_mut().filter(|muster| muster.land == land) {
            muster.places.clear();
            (muster.is_docked, muster.due) = (is_docked, Some(0));
            (muster.spiral, muster.report) = (Spiral::default(), None);
        }
    }

    /// Frees the place of one who has died.
    pub(super) fn mourn(&mut self, post: Post, now: &Moment) {
        let Muster { land, camp, .. } = self.musters[post.muster as usize];
        let refill_ticks = now.rules.land(land).camps[camp].refill_ticks;
        self.vacate(post, refill_ticks.map(|ticks| now.tick + ticks));
    }

    /// Frees a place, to be filled from the tick `refill`, or else never.
    pub(super) fn vacate(&mut self, post: Post, refill: Option<Tick>) {
        let muster = &mut self.musters[post.muster as usize];
        muster.places[post.place as usize] = refill.map_or(Place::Closed, Place::OpenFrom);
        muster.due = muster.due.into_iter().chain(refill).min();
    }

    pub(super) fn tell(&mut self, post: Post, report: Report) {
        self.musters[post.muster as usize].report = Some(report);
    }

    /// The latest report in this camp.
    pub(super) fn report(&self, post: Post) -> Option<Report> {
        self.musters[post.muster as usize].report
    }

    /// The latest report in each camp of a land.
    pub(super) fn reports(&self, land: LandId) -> impl Iterator<Item = Report> {
        self.musters.iter().filter(move |muster| muster.land == land).filter_map(|m| m.report)
    }
}

/// Brings each camp to the head count that is due.
pub(super) fn muster(enemies: &mut Enemies, now: &Moment) {
    let Commons { camps, party, .. } = &mut enemies.commons;
    let has_party_changed = std::mem::replace(&mut camps.party_size, party.size()) != party.size();
    for at in 0..camps.musters.len() {
        let Muster { is_docked, due, .. } = enemies.commons.camps.musters[at];
        if is_docked && (has_party_changed || due.is_some_and(|due| due <= now.tick)) {
            let due = [fill(enemies, at, now), thin(enemies, at, now)].into_iter().flatten().min();
            enemies.commons.camps.musters[at].due = due;
        }
    }
}

/// Fills the places that are open, and returns when to try again.
fn fill(enemies: &mut Enemies, at: usize, now: &Moment) -> Option<Tick> {
    let Muster { land, camp, ref mut places, mut spiral, .. } = enemies.commons.camps.musters[at];
    let camp = &now.rules.land(land).camps[camp];
    let heads = camp.heads(enemies.commons.party.size());
    let base = &places[..places.len().min(camp.kinds.len())];
    // A camp that was wiped out for good does not come back for a player who joins.
    if !base.is_empty()
        && base.iter().all(|&p| p == Place::Closed)
        && !places.contains(&Place::Held)
    {
        return None;
    }
    places.resize(heads.max(places.len()), Place::OpenFrom(now.tick));

    let mut due = None;
    for place in 0..heads {
        let Place::OpenFrom(mut from) = enemies.commons.camps.musters[at].places[place] else {
            continue;
        };
        if from <= now.tick {
            let kind = camp.kind_at(place);
            from = match spiral.find(
                enemies,
                (land, camp.pos),
                heads,
                now.rules.kind(kind).radius,
                now,
            ) {
                Ok(pos) => {
                    let enemy = enemies.enlist(kind, land, pos, now);
                    enemy.post = Some(Post { muster: at as u32, place: place as u32 });
                    enemies.commons.camps.musters[at].places[place] = Place::Held;
                    continue;
                }
                Err(Crowded::TryNextTick) => {
                    enemies.commons.camps.musters[at].spiral = spiral;
                    return Some(now.tick + 1);
                }
                Err(Crowded::NoRoom) => now.tick + RETRY_TICKS,
            };
            enemies.commons.camps.musters[at].places[place] = Place::OpenFrom(from);
        }
        due = Some(from.min(due.unwrap_or(from)));
    }
    enemies.commons.camps.musters[at].spiral = Spiral::default();
    due
}

/// Sends away the extra heads of players who have left, once nobody can see them go.
fn thin(enemies: &mut Enemies, at: usize, now: &Moment) -> Option<Tick> {
    let Enemies { all, commons, .. } = enemies;
    let Muster { land, camp, .. } = commons.camps.musters[at];
    let heads = now.rules.land(land).camps[camp].heads(commons.party.size());
    let has_surplus =
        |camps: &Camps| camps.musters[at].places.iter().skip(heads).any(|&p| p == Place::Held);
    has_surplus(&commons.camps).then_some(())?;
    for enemy in all {
        if let Some(post) =
            enemy.post.filter(|p| p.muster as usize == at && p.place as usize >= heads)
            && !commons.party.could_see(land, enemy.pos, enemy.traits(now).radius, now)
        {
            commons.camps.vacate(post, Some(now.tick));
            enemy.post = None;
            enemy.depart(0, commons, now);
        }
    }
    has_surplus(&commons.camps).then_some(now.tick + RETRY_TICKS)
}
