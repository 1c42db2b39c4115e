//! The doors that a player is held to: those that its client knew were shut for the whole of a move.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use tidehost_protocol::{DoorId, LandId, Tick};

use super::Player;
use crate::limits::MAX_DOOR_GRACE_TICKS;
use crate::terrain::DOOR_OVERLAP;
use crate::world::TickContext;
use crate::{DoorSet, Terrain};

/// The doors that shut too lately for a client to have known at its last accepted pose.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct UnheardDoors {
    /// Each with the tick on which it last shut.
    doors: Vec<(LandId, DoorId, Tick)>,
    /// The newest tick that the client has acknowledged.
    heard: Tick,
}

impl UnheardDoors {
    pub(crate) fn add(&mut self, land: LandId, door: DoorId, tick: Tick) {
        self.doors.retain(|&(l, d, shut_at)| (l, d) != (land, door) && is_in_grace(shut_at, tick));
        self.doors.push((land, door, tick));
    }

    pub(super) fn acknowledge(&mut self, through: Tick) {
        self.heard = self.heard.max(through);
    }

    /// Call it once the pose that came with the newest acknowledgement is accepted. The way to that
    /// pose may have begun before the client heard, but the way on from it cannot.
    pub(super) fn forget_heard(&mut self) {
        self.doors.retain(|&(.., shut_at)| shut_at > self.heard);
    }
}

fn is_in_grace(shut_at: Tick, tick: Tick) -> bool {
    tick < shut_at + MAX_DOOR_GRACE_TICKS
}

impl Player {
    /// The terrain that its next move is checked against.
    pub(super) fn known_terrain<'a>(&self, ctx: &TickContext<'a>) -> Cow<'a, Terrain> {
        let terrain = &ctx.rules.land(self.land).terrain;
        let unheard = self.unheard_doors.doors.iter();
        let unheard = unheard.filter(|it| it.0 == self.land && is_in_grace(it.2, ctx.tick));
        let unheard: DoorSet = unheard.map(|&(_, door, _)| door).collect();
        // A pose is rounded, so the host lets a body through at half the depth that its client does.
        let on_body =
            terrain.shut_doors_within(self.pos, ctx.rules.player.radius - DOOR_OVERLAP / 2.0);
        terrain.with_shut_doors(terrain.shut_doors().without(unheard).without(on_body))
    }
}
