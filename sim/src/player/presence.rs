//! Joining, leaving and arriving, and the epoch that each begins.

use serde::{Deserialize, Serialize};
use tidehost_protocol::limits::MAX_PLAYERS;
use tidehost_protocol::{EpochCause, Event, LandId, Placement, Tick, Vec2};

use super::{Player, Players};
use crate::shape::EDGE;
use crate::world::Moment;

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
    pub(crate) fn of(players: &Players, land: LandId, enemy: Vec2, now: &Moment) -> Self {
        let radius = now.rules.session.view_radius + EDGE;
        let near = players.iter().filter(|p| p.land == land && p.pos.distance(enemy) <= radius);
        Self { seats: seats(near), began: now.tick }
    }

    /// Whether `player` is one of them, has stayed since, and is open to a blow on `tick`.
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
pub(super) fn join(players: &mut Players, at: usize, now: &mut Moment) {
    let taken = seats(players.iter());
    let player = &mut players.all[at];
    if !player.is_present() {
        player.seat = Some(Seat(!taken & taken.wrapping_add(1)));
        player.arrived = now.tick;
    }
    player.last_swing_id = None;
    player.start_epoch(EpochCause::Joined, now);
}

impl Player {
    /// Everything else is kept for a rejoin, and pending swings still resolve.
    pub(super) fn leave(&mut self, now: &mut Moment) {
        self.seat = None;
        self.channel = None;
        now.events.push(Event::Left { player: self.id });
    }

    /// Puts the player at the spawn of `land`. Nobody is down at home.
    pub(crate) fn arrive(&mut self, land: LandId, cause: EpochCause, now: &mut Moment) {
        (self.land, self.pos) = (land, now.rules.land(land).map.spawn);
        self.arrived = now.tick;
        self.channel = None;
        if land == LandId::HOME && self.downed.is_some() {
            self.stand_up(now.rules);
        }
        self.start_epoch(cause, now);
    }

    /// Tells the owner where it is. All that it sent before hearing so will be ignored.
    pub(super) fn start_epoch(&mut self, cause: EpochCause, now: &mut Moment) {
        if !self.is_present() {
            return;
        }
        // Whoever falls or is carried off gets up idle. The dash's cooldown runs on.
        if matches!(cause, EpochCause::Downed | EpochCause::Respawn | EpochCause::Deposit) {
            self.timeline.swing = None;
        }
        self.epoch = self.epoch.wrapping_add(1);
        self.allowance.restart(now.tick);
        let placement = Placement {
            epoch: self.epoch,
            cause,
            land: self.land,
            pos: self.pos.into(),
            downed: self.downed.is_some(),
            timeline: self.timeline,
        };
        now.events.push(Event::Placed { player: self.id, placement });
    }
}
