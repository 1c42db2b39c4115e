//! Where an enemy may appear.

use serde::{Deserialize, Serialize};
use tidehost_protocol::{KindId, LandId, Vec2};

use super::{Enemies, Shared};
use crate::terrain::{Destination, Ends};
use crate::world::TickContext;
use crate::{DoorSet, Land, Rules, Terrain, World};

/// Steps of this angle spread any number of spots evenly, as in a sunflower.
const GOLDEN_ANGLE: f64 = 2.399_963_229_728_653;
/// Nobody appears with its edge nearer than this to a player.
const PLAYER_CLEARANCE: f64 = 2.0;
const PITCH_RADII: f64 = 1.75;
const LEAST_PITCH: f64 = 0.7;
/// A camp can be marked in a corner, where a body gets only this many radii near.
const CORNER_RADII: f64 = 1.5;
/// The spots of a camp, and those added for each head.
const SPOTS: u32 = 256;
const SPOTS_PER_HEAD: u32 = 16;
/// The spots that can be tried in one tick for one head.
const TRIES: u32 = 64;
/// A reinforcement's spots lie up to this many whole units beyond a player's view.
const OFF_SCREEN_DEPTH: u32 = 5;
/// How near a reinforcement must be able to get to the player whom it comes for.
const PLAYER_SLACK: f64 = 1.0;

pub(super) enum Crowded {
    TryNextTick,
    NoRoom,
}

/// How far outward the search for spots around a camp has come.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Spiral(u32);

impl World {
    /// The free spot for an enemy of this kind that is nearest to `pos`, if there is one near it.
    pub fn free_spot(&self, kind: KindId, land: LandId, pos: Vec2) -> Option<Vec2> {
        let (terrain, radius) = (&self.rules.land(land).terrain, self.rules.kind(kind).radius);
        let spots = (0..SPOTS).map(|spot| camp_spot(pos, radius, spot).0);
        std::iter::once(pos).chain(spots).find(|&spot| {
            self.state.enemies.shared.crowd.has_room(land, spot, radius, None)
                && terrain.fits(spot, radius)
                && terrain.is_clear(pos, spot, 0.0)
        })
    }
}

impl Spiral {
    /// The next spot for a body of `radius` in a camp of this many `heads`.
    pub(super) fn find(
        &mut self,
        enemies: &mut Enemies,
        (land, camp): (LandId, Vec2),
        heads: usize,
        radius: f64,
        ctx: &TickContext,
    ) -> Result<Vec2, Crowded> {
        for _ in 0..TRIES {
            if self.0 >= SPOTS + SPOTS_PER_HEAD * heads as u32 || !enemies.has_room() {
                self.0 = 0;
                return Err(Crowded::NoRoom);
            }
            let (pos, centre) = camp_spot(camp, radius, self.0);
            self.0 += 1;
            // A generated map can have many camps with too little room, which all try again and
            // again. Ruling out a spot by its route would cost those too much.
            let Land { terrain, is_replaced, .. } = ctx.rules.land(land);
            if (!is_replaced || terrain.is_direct(pos, centre, radius))
                && enemies.shared.can_enter(land, pos, radius, centre, ctx)
            {
                return Ok(pos);
            }
        }
        Err(Crowded::TryNextTick)
    }
}

/// The `nth` spot around a camp, and where a body must be able to walk from it.
fn camp_spot(camp: Vec2, radius: f64, nth: u32) -> (Vec2, Destination) {
    let (pitch, nth) = ((PITCH_RADII * radius).max(LEAST_PITCH), f64::from(nth));
    let pos = camp + Vec2::from_radians(GOLDEN_ANGLE * nth) * (pitch * nth.sqrt());
    (pos, Destination { pos: camp, slack: CORNER_RADII * radius })
}

/// The `nth` spot just beyond a player's view, and where a body must be able to walk from it.
pub(super) fn off_screen_spot(
    player: Vec2,
    radius: f64,
    nth: u32,
    rules: &Rules,
) -> (Vec2, Destination) {
    let distance = rules.session.view_radius + radius + f64::from(1 + nth % OFF_SCREEN_DEPTH);
    let pos = player + Vec2::from_radians(GOLDEN_ANGLE * f64::from(nth)) * distance;
    (pos, Destination { pos: player, slack: radius + PLAYER_SLACK })
}

/// These build no roadmap for a map that an order gave, since a tick is waiting on the answer.
impl Land {
    /// Whether a body of `radius` can appear in a camp at `pos`, with nobody else about.
    pub fn has_camp_spot(&self, pos: Vec2, radius: f64) -> bool {
        let (terrain, mut ends) = (&self.terrain, Ends::default());
        spots(terrain, radius, |nth| camp_spot(pos, radius, nth)).any(|(pos, to)| {
            terrain.is_direct(pos, to, radius)
                || (!self.is_replaced && ends.connect(terrain, pos, to, radius))
        })
    }

    /// Whether a reinforcement of `radius` can appear for a lone player at `pos`, with the doors open.
    pub fn has_reinforcement_spot(&self, pos: Vec2, radius: f64, rules: &Rules) -> bool {
        let (terrain, mut ends) = (self.terrain.with_shut_doors(DoorSet::NONE), Ends::default());
        spots(&terrain, radius, |nth| off_screen_spot(pos, radius, nth, rules))
            .any(|(pos, to)| self.is_replaced || ends.connect(&terrain, pos, to, radius))
    }
}

fn spots(
    terrain: &Terrain,
    radius: f64,
    spot: impl Fn(u32) -> (Vec2, Destination),
) -> impl Iterator<Item = (Vec2, Destination)> {
    (0..SPOTS).map(spot).filter(move |&(pos, _)| terrain.fits(pos, radius))
}

impl Shared {
    /// Whether a body of `radius` fits at `pos`, is on top of nobody, and can walk from there `to`.
    pub(super) fn can_enter(
        &mut self,
        land: LandId,
        pos: Vec2,
        radius: f64,
        to: Destination,
        ctx: &TickContext,
    ) -> bool {
        let terrain = &ctx.rules.land(land).terrain;
        terrain.fits(pos, radius)
            && self.crowd.has_room(land, pos, radius, None)
            && !self.party.is_within(PLAYER_CLEARANCE + radius, land, pos)
            && match self.router.roadmaps.is_ready(land, radius) {
                true => self.router.ends.connect(terrain, pos, to, radius),
                false => terrain.is_direct(pos, to, radius),
            }
    }
}
