//! Camps: who lives where, how many for a party of this size, and when the fallen are replaced.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use tidehost_protocol::{EnemyId, KindId, LandId, TICKS_PER_S, Tick};

use super::alerts::Report;
use super::spawn::{Crowded, Spiral};
use super::{Enemies, Enemy, Shared};
use crate::world::TickContext;
use crate::{Camp, Rules, Trigger, World};

/// How long a camp waits when it has no room, or has heads to send away that are in view.
const RETRY_TICKS: Tick = TICKS_PER_S / 2;

/// The place in a camp that an enemy holds.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct CampSlot {
    #[serde(rename = "muster")]
    camp: u32,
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
struct CampState {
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
    #[serde(rename = "musters")]
    states: Vec<CampState>,
    party_size: usize,
    /// The land and index of each camp that has lost its last member since the last tick ended.
    cleared: Vec<(LandId, usize)>,
}

impl World {
    /// The camp that a living enemy belongs to.
    pub fn camp_of(&self, enemy: EnemyId) -> Option<&Camp> {
        let enemies = &self.state.enemies;
        let state = &enemies.shared.camps.states[enemies.get(enemy)?.camp_slot?.camp as usize];
        self.rules.land(state.land).camps.get(state.camp)
    }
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

impl CampState {
    fn all_of(land: LandId, rules: &Rules) -> impl Iterator<Item = Self> {
        (0..rules.land(land).camps.len()).map(move |camp| Self { land, camp, ..Self::default() })
    }
}

impl World {
    /// The living members of a land's camp, which is an index into its `camps`.
    pub fn camp_members(&self, land: LandId, camp: usize) -> impl Iterator<Item = EnemyId> {
        let Enemies { all, shared, .. } = &self.state.enemies;
        let at = shared.camps.range(land).nth(camp);
        let is_member = move |enemy: &&Enemy| {
            enemy.is_alive() && enemy.camp_slot.is_some_and(|slot| Some(slot.camp as usize) == at)
        };
        all.iter().filter(is_member).map(|enemy| enemy.id)
    }

    /// How many of them there are.
    pub fn living_in_camp(&self, land: LandId, camp: usize) -> usize {
        let camps = &self.state.enemies.shared.camps;
        let places = camps.range(land).nth(camp).map_or(&[][..], |at| &camps.states[at].places);
        places.iter().filter(|&&place| place == Place::Held).count()
    }
}

/// Tells of each camp whose last member has died or gone. A land that closes clears none.
pub(crate) fn report_cleared(enemies: &mut Enemies, ctx: &mut TickContext) {
    let cleared = enemies.shared.camps.cleared.drain(..);
    ctx.triggers.extend(cleared.map(|(land, camp)| Trigger::CampCleared { land, camp }));
}

impl Camps {
    pub(super) fn new(rules: &Rules) -> Self {
        let states = rules.lands_by_id().flat_map(|(land, _)| CampState::all_of(land, rules));
        let states = Vec::from_iter(states);
        Self { cleared: Vec::with_capacity(states.len()), states, party_size: 0 }
    }

    /// Takes the camps of a new map for a land that nobody of `enemies` is on.
    pub(super) fn replace(&mut self, land: LandId, enemies: &mut [Enemy], rules: &Rules) {
        let old = self.range(land);
        let new_end = old.start + rules.land(land).camps.len();
        for slot in enemies.iter_mut().filter_map(|enemy| enemy.camp_slot.as_mut()) {
            if let Some(later) = (slot.camp as usize).checked_sub(old.end) {
                slot.camp = (new_end + later) as u32;
            }
        }
        self.states.splice(old, CampState::all_of(land, rules));
        self.cleared.retain(|cleared| cleared.0 != land);
    }

    fn range(&self, land: LandId) -> Range<usize> {
        self.states.partition_point(|state| state.land < land)
            ..self.states.partition_point(|state| state.land <= land)
    }

    /// Starts the camps of a land afresh, as it docks or closes.
    pub(super) fn reset(&mut self, land: LandId, is_docked: bool) {
        for state in self.states.iter_mut().filter(|state| state.land == land) {
            state.places.clear();
            (state.is_docked, state.due) = (is_docked, Some(0));
            (state.spiral, state.report) = (Spiral::default(), None);
        }
    }

    /// Frees the place of one who has died.
    pub(super) fn vacate_after_death(&mut self, camp_slot: CampSlot, ctx: &TickContext) {
        let CampState { land, camp, .. } = self.states[camp_slot.camp as usize];
        let refill_ticks = ctx.rules.land(land).camps[camp].refill_ticks;
        self.vacate(camp_slot, refill_ticks.map(|ticks| ctx.tick + ticks));
    }

    /// Frees a place, to be filled from the tick `refill`, or else never.
    pub(super) fn vacate(&mut self, camp_slot: CampSlot, refill: Option<Tick>) {
        let state = &mut self.states[camp_slot.camp as usize];
        state.places[camp_slot.place as usize] = refill.map_or(Place::Closed, Place::OpenFrom);
        state.due = state.due.into_iter().chain(refill).min();
        if !state.places.contains(&Place::Held) {
            self.cleared.push((state.land, state.camp));
        }
    }

    pub(super) fn tell(&mut self, camp_slot: CampSlot, report: Report) {
        self.states[camp_slot.camp as usize].report = Some(report);
    }

    /// The latest report in this camp.
    pub(super) fn report(&self, camp_slot: CampSlot) -> Option<Report> {
        self.states[camp_slot.camp as usize].report
    }

    /// The latest report in each camp of a land.
    pub(super) fn reports(&self, land: LandId) -> impl Iterator<Item = Report> {
        self.states.iter().filter(move |state| state.land == land).filter_map(|m| m.report)
    }
}

/// Brings each camp to the head count that is due.
pub(super) fn populate(enemies: &mut Enemies, ctx: &TickContext) {
    let Shared { camps, party, .. } = &mut enemies.shared;
    let has_party_changed = std::mem::replace(&mut camps.party_size, party.size()) != party.size();
    for at in 0..camps.states.len() {
        let CampState { is_docked, due, .. } = enemies.shared.camps.states[at];
        if is_docked && (has_party_changed || due.is_some_and(|due| due <= ctx.tick)) {
            let due = [fill(enemies, at, ctx), remove_surplus(enemies, at, ctx)]
                .into_iter()
                .flatten()
                .min();
            enemies.shared.camps.states[at].due = due;
        }
    }
}

/// Fills the places that are open, and returns when to try again.
fn fill(enemies: &mut Enemies, at: usize, ctx: &TickContext) -> Option<Tick> {
    let CampState { land, camp, ref mut places, mut spiral, .. } = enemies.shared.camps.states[at];
    let camp = &ctx.rules.land(land).camps[camp];
    let heads = camp.heads(enemies.shared.party.size());
    let base = &places[..places.len().min(camp.kinds.len())];
    // A camp that was wiped out for good does not come back for a player who joins.
    if !base.is_empty()
        && base.iter().all(|&p| p == Place::Closed)
        && !places.contains(&Place::Held)
    {
        return None;
    }
    places.resize(heads.max(places.len()), Place::OpenFrom(ctx.tick));

    let mut due = None;
    for place in 0..heads {
        let Place::OpenFrom(mut from) = enemies.shared.camps.states[at].places[place] else {
            continue;
        };
        if from <= ctx.tick {
            let kind = camp.kind_at(place);
            from = match spiral.find(
                enemies,
                (land, camp.pos),
                heads,
                ctx.rules.kind(kind).radius,
                ctx,
            ) {
                Ok(pos) => {
                    let enemy = enemies.spawn_with_brain(kind, land, pos, ctx);
                    enemy.camp_slot = Some(CampSlot { camp: at as u32, place: place as u32 });
                    enemies.shared.camps.states[at].places[place] = Place::Held;
                    continue;
                }
                Err(Crowded::TryNextTick) => {
                    enemies.shared.camps.states[at].spiral = spiral;
                    return Some(ctx.tick + 1);
                }
                Err(Crowded::NoRoom) => ctx.tick + RETRY_TICKS,
            };
            enemies.shared.camps.states[at].places[place] = Place::OpenFrom(from);
        }
        due = Some(from.min(due.unwrap_or(from)));
    }
    enemies.shared.camps.states[at].spiral = Spiral::default();
    due
}

/// Sends away the extra heads of players who have left, once nobody can see them go.
fn remove_surplus(enemies: &mut Enemies, at: usize, ctx: &TickContext) -> Option<Tick> {
    let Enemies { all, shared, .. } = enemies;
    let CampState { land, camp, .. } = shared.camps.states[at];
    let heads = ctx.rules.land(land).camps[camp].heads(shared.party.size());
    let has_surplus =
        |camps: &Camps| camps.states[at].places.iter().skip(heads).any(|&p| p == Place::Held);
    has_surplus(&shared.camps).then_some(())?;
    for enemy in all {
        if let Some(camp_slot) =
            enemy.camp_slot.filter(|p| p.camp as usize == at && p.place as usize >= heads)
            && !shared.party.could_see(land, enemy.pos, enemy.kind_rules(ctx).radius, ctx)
        {
            shared.camps.vacate(camp_slot, Some(ctx.tick));
            enemy.camp_slot = None;
            enemy.leave_fight(0, shared, ctx);
        }
    }
    has_surplus(&shared.camps).then_some(ctx.tick + RETRY_TICKS)
}
