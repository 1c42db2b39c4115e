//! Doors. An order changes the terrain at once, and the next tick tells the clients what differs.
//! So however often a door is worked between two ticks, they hear of it once at most.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tidehost_protocol::{DoorId, Event, LandId, Tick};

use crate::world::{State, TickContext};
use crate::{DoorSet, Rules, World, tide};

/// By land, the doors that clients have been told are shut.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct AnnouncedDoors(Vec<DoorSet>);

impl AnnouncedDoors {
    /// The events that bring a joiner, for whom every door is open, up to date.
    pub(crate) fn events(&self) -> impl Iterator<Item = Event> {
        (0..).map(LandId).zip(&self.0).flat_map(|(land, shut)| {
            shut.iter().map(move |door| Event::Door { land, door, is_shut: true })
        })
    }
}

impl World {
    /// Whether a door is shut.
    pub fn is_shut(&self, land: LandId, door: DoorId) -> bool {
        self.rules.land(land).terrain.shut_doors().contains(door)
    }

    pub(crate) fn set_door(&mut self, land: LandId, door: DoorId, is_shut: bool) {
        let shut = self.rules.land(land).terrain.shut_doors().with(door, is_shut);
        set_shut_doors(&mut self.rules, land, shut);
    }
}

/// A session shares the host's rules until it needs its own, and shares the terrain even then.
pub(crate) fn set_shut_doors(rules: &mut Arc<Rules>, land: LandId, shut: DoorSet) {
    if rules.land(land).terrain.shut_doors() != shut {
        Arc::make_mut(rules).lands[land.index()].terrain.set_shut_doors(shut);
    }
}

/// Puts back the doors of each land that closes on `tick`. Orders given while it is away stand.
pub(crate) fn reset(rules: &mut Arc<Rules>, state: &State, tick: Tick) {
    for id in (0..rules.lands.len() as u8).map(LandId) {
        let land = rules.land(id);
        let shut = land.shut_at_dock;
        if shut != land.terrain.shut_doors() && tide::closes_on(tick, id, state, rules) {
            set_shut_doors(rules, id, shut);
        }
    }
}

pub(crate) fn announce(state: &mut State, ctx: &mut TickContext) {
    state.doors.0.resize(ctx.rules.lands.len(), DoorSet::NONE);
    for ((id, land), told) in ctx.rules.lands_by_id().zip(&mut state.doors.0) {
        let shut = land.terrain.shut_doors();
        for door in shut.without(*told).iter().chain(told.without(shut).iter()) {
            let is_shut = shut.contains(door);
            ctx.events.push(Event::Door { land: id, door, is_shut });
            for player in state.players.iter_mut().filter(|player| is_shut && player.is_present()) {
                player.unheard_doors.add(id, door, ctx.tick);
            }
        }
        *told = shut;
    }
}
