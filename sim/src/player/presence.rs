//! Joining, leaving and arriving, and the epoch that each begins.

use serde::{Deserialize, Serialize};
use tidehost_protocol::limits::MAX_PLAYERS;
use tidehost_protocol::{EpochCause, Event, LandId, Placement, Tick, Vec2};

use super::{Player, Players};
use crate::shape::EDGE;
use crate::world::TickContext;

type Seats = u128;
const _: () = assert!(MAX_PLAYERS <= Seats::BITS as usize);

/// One bit of [`Seats`], held for as long as a player is present.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Seat(Seats);

/// The players who could see a telegraph begin, and so the only ones whom its attack can hurt.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Witnesses {
    seats: Seats,
    began: Tick,
}

impl Witnesses {
    pub(crate) fn of(players: &Players, land: LandId, enemy: Vec2, ctx: &TickContext) -> Self {
        let radius = ctx.rules.session.view_radius + EDGE;
        let near = players.iter().filter(|p| p.land == land && p.pos.distance(enemy) <= radius);
        Self { seats: seats(near), began: ctx.tick }
    }

    /// Whether `player` is one of them, has stayed since, and is open to a hit on `tick`.
    pub(crate) fn can_hurt(self, player: &Player, land: LandId, tick: Tick) -> bool {
        player.seat.is_some_and(|seat| self.seats & seat.0 != 0)
            && (player.land == land && player.arrived <= self.began)
            && (player.downed.is_none() && tick >= player.invulnerable_until)
    }
}

fn seats<'a>(players: impl Iterator<Item = &'a Player>) -> Seats {
    players.filter_map(|player| player.seat).fold(0, |seats, seat| seats | seat.0)
}

/// A takeover finds the body still there and leaves it so: it escapes no telegraph.
pub(super) fn join(players: &mut Players, at: usize, ctx: &mut TickContext) {
    let taken = seats(players.iter());
    let player = &mut players.all[at];
    if !player.is_present() {
        player.seat = Some(Seat(!taken & taken.wrapping_add(1)));
        player.arrived = ctx.tick;
    }
    player.last_swing_id = None;
    // The welcome says which doors are shut.
    player.unheard_doors = Default::default();
    player.start_epoch(EpochCause::Joined, ctx);
}

impl Player {
    /// Everything else is kept for a rejoin, and pending swings still resolve.
    pub(super) fn leave(&mut self, ctx: &mut TickContext) {
        self.seat = None;
        self.channel = None;
        ctx.events.push(Event::Left { player: self.id });
    }

    /// Puts the player at the spawn of `land`. Nobody is down at home.
    pub(crate) fn arrive(&mut self, land: LandId, cause: EpochCause, ctx: &mut TickContext) {
        self.arrive_at((land, ctx.rules.land(land).map.spawn), cause, ctx);
    }

    /// No attack that was announced before this can hit the player.
    pub(crate) fn arrive_at(
        &mut self,
        (land, pos): (LandId, Vec2),
        cause: EpochCause,
        ctx: &mut TickContext,
    ) {
        (self.land, self.pos) = (land, pos);
        self.arrived = ctx.tick;
        self.channel = None;
        if land == LandId::HOME && self.downed.is_some() {
            self.stand_up(ctx.rules);
        }
        self.start_epoch(cause, ctx);
    }

    /// Tells the owner where it is. All that it sent before hearing so will be ignored.
    pub(super) fn start_epoch(&mut self, cause: EpochCause, ctx: &mut TickContext) {
        if !self.is_present() {
            return;
        }
        // Whoever falls or is carried off gets up idle. The dash's cooldown runs on.
        if matches!(cause, EpochCause::Downed | EpochCause::Respawn | EpochCause::Deposit) {
            self.timeline.swing = None;
        }
        self.epoch = self.epoch.wrapping_add(1);
        self.allowance.restart(ctx.tick);
        let placement = Placement {
            epoch: self.epoch,
            cause,
            land: self.land,
            pos: self.pos.into(),
            downed: self.downed.is_some(),
            timeline: self.timeline,
        };
        ctx.events.push(Event::Placed { player: self.id, placement });
    }
}
