//! Hazards: damage that the game orders on an area. They keep the contract of any telegraph.

use serde::{Deserialize, Serialize};
use tidehost_protocol::{Area, EnemyId, Event, LandId, TICK_MS, Tick, TimedEvent, Vec2};

use crate::combat::{HitOnPlayer, PendingKnockback};
use crate::player::Witnesses;
use crate::world::{State, TickContext};
use crate::{Attack, Knockback, shape};

/// What to announce.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs)]
pub struct Hazard {
    pub land: LandId,
    pub area: Area,
    /// It is never shorter than any other telegraph can be.
    pub warning_ticks: Tick,
    /// Before armor.
    pub damage: u32,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct PendingHazard {
    id: EnemyId,
    pub hazard: Hazard,
    began: Tick,
    witnesses: Witnesses,
}

impl PendingHazard {
    pub(crate) fn announcement(&self) -> TimedEvent {
        let Hazard { land, area, warning_ticks, .. } = self.hazard;
        let event = Event::Hazard { id: self.id, land, area, warning_ticks };
        TimedEvent { tick: self.began, event }
    }

    pub(crate) fn falls_on(&self) -> Tick {
        self.began + self.hazard.warning_ticks
    }
}

pub(crate) fn announce(state: &mut State, mut hazard: Hazard, ctx: &mut TickContext) {
    hazard.warning_ticks = hazard.warning_ticks.max(Tick::from(Attack::MIN_TELEGRAPH_MS) / TICK_MS);
    let witnesses = Witnesses::of(&state.players, hazard.land, hazard.area.origin.to_vec2(), ctx);
    let pending =
        PendingHazard { id: state.enemies.spare_id(), hazard, began: ctx.tick, witnesses };
    ctx.events.push(pending.announcement().event);
    state.hazards.push(pending);
}

pub(crate) fn propose(state: &State, ctx: &TickContext, hits: &mut Vec<HitOnPlayer>) {
    for due in state.hazards.iter().filter(|pending| pending.falls_on() == ctx.tick) {
        let Hazard { land, area, damage, .. } = due.hazard;
        let struck = state.players.iter().filter(|player| {
            due.witnesses.can_hurt(player, land, ctx.tick) && shape::gap(area, player.pos) <= 0.0
        });
        let none = PendingKnockback::new(due.id.0, Vec2::ZERO, Vec2::ZERO, Knockback::default());
        hits.extend(struck.map(|player| HitOnPlayer {
            player: player.id,
            by: due.id,
            damage,
            pending_knockback: none,
        }));
    }
}
