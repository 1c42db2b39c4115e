//! Camps: who lives where, how many for a party of this size, and when the fallen are replaced.

use tidehost_protocol::limits::MAX_ENEMIES;
use tidehost_protocol::{KindId, LandId, Tick, Vec2};

use super::Enemies;
use crate::Camp;
use crate::player::Players;
use crate::world::Moment;

const PLAYER_BERTH: f64 = 2.0;
const SPOTS_PER_TRY: u32 = 64;
const GOLDEN_ANGLE: f64 = 2.399_963_229_728_653;

/// One camp of a docked land.
pub(super) struct Muster {
    pub land: LandId,
    camp: usize,
    /// For each place, the tick from which it is to be filled; none while it is held.
    places: Vec<Option<Tick>>,
}

/// The place in a camp that an enemy holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Post {
    camp: usize,
    place: usize,
}

impl Camp {
    fn kind_at(&self, place: usize) -> KindId {
        match place.checked_sub(self.kinds.len()) {
            None => self.kinds[place],
            Some(extra) => self.extra_per_player[extra % self.extra_per_player.len()],
        }
    }
}

impl Enemies {
    pub(crate) fn dock(&mut self, land: LandId, now: &Moment) {
        let camps = 0..now.rules.land(land).camps.len();
        self.musters.extend(camps.map(|camp| Muster { land, camp, places: Vec::new() }));
    }

    pub(super) fn vacate(&mut self, land: LandId, post: Post, now: &Moment) {
        let refill = now.rules.land(land).camps[post.camp].refill_ticks;
        for muster in self.musters.iter_mut().filter(|m| (m.land, m.camp) == (land, post.camp)) {
            muster.places[post.place] = refill.map(|ticks| now.tick + ticks);
        }
    }

    pub(super) fn muster(&mut self, players: &Players, now: &Moment) {
        let others = players.present().count().saturating_sub(1);
        for at in 0..self.musters.len() {
            let Muster { land, camp: index, ref mut places } = self.musters[at];
            let camp = &now.rules.land(land).camps[index];
            let heads = camp.kinds.len() + camp.extra_per_player.len() * others;
            places.resize(heads.max(places.len()), Some(now.tick));
            for place in 0..heads {
                let is_due = self.musters[at].places[place].is_some_and(|due| due <= now.tick);
                if !is_due || self.all.len() >= MAX_ENEMIES {
                    continue;
                }
                let kind = camp.kind_at(place);
                let radius = now.rules.kind(kind).radius;
                let spot = (place as u32..).take(SPOTS_PER_TRY as usize).find_map(|nth| {
                    let out = 1.4 * radius * f64::from(nth).sqrt();
                    let pos = camp.pos + Vec2::from_radians(GOLDEN_ANGLE * f64::from(nth)) * out;
                    let terrain = &now.rules.land(land).terrain;
                    let mut near = players.present().filter(|p| p.land == land);
                    let mut others = self.all.iter().filter(|e| e.land == land && e.is_alive());
                    (terrain.fits(pos, radius)
                        && near.all(|p| p.pos.distance(pos) >= PLAYER_BERTH)
                        && others
                            .all(|e| e.pos.distance(pos) >= radius + now.rules.kind(e.kind).radius))
                    .then_some(pos)
                });
                self.musters[at].places[place] = spot.is_none().then_some(now.tick + 25);
                if let Some(pos) = spot {
                    let enemy = self.spawn(kind, land, pos, now.rules);
                    (enemy.has_brain, enemy.post) = (true, Some(Post { camp: index, place }));
                }
            }
        }
    }
}
