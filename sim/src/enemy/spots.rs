//! Where an enemy may appear.

use serde::{Deserialize, Serialize};
use tidehost_protocol::{LandId, Vec2};

use super::{Commons, Enemies};
use crate::terrain::Destination;
use crate::world::Moment;

/// Steps of this angle spread any number of spots evenly, as in a sunflower.
pub(super) const GOLDEN_ANGLE: f64 = 2.399_963_229_728_653;
/// Nobody appears with its edge nearer than this to a player.
const PLAYER_BERTH: f64 = 2.0;
const PITCH_RADII: f64 = 1.75;
const LEAST_PITCH: f64 = 0.7;
/// A camp can be marked in a corner, where a body gets only this many radii near.
const CORNER_RADII: f64 = 1.5;
/// The spots of a camp, and those added for each head.
const SPOTS: u32 = 256;
const SPOTS_PER_HEAD: u32 = 16;
/// The spots that can be tried in one tick for one head.
const TRIES: u32 = 64;

pub(super) enum Crowded {
    TryNextTick,
    NoRoom,
}

/// How far outward the search for spots around a camp has come.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Spiral(u32);

impl Spiral {
    /// The next spot for a body of `radius` in a camp of this many `heads`.
    pub(super) fn find(
        &mut self,
        enemies: &mut Enemies,
        (land, camp): (LandId, Vec2),
        heads: usize,
        radius: f64,
        now: &Moment,
    ) -> Result<Vec2, Crowded> {
        let pitch = (PITCH_RADII * radius).max(LEAST_PITCH);
        let centre = Destination { pos: camp, slack: CORNER_RADII * radius };
        for _ in 0..TRIES {
            if self.0 >= SPOTS + SPOTS_PER_HEAD * heads as u32 || !enemies.has_room() {
                self.0 = 0;
                return Err(Crowded::NoRoom);
            }
            let nth = f64::from(self.0);
            self.0 += 1;
            let pos = camp + Vec2::from_radians(GOLDEN_ANGLE * nth) * (pitch * nth.sqrt());
            if enemies.commons.can_enter(land, pos, radius, centre, now) {
                return Ok(pos);
            }
        }
        Err(Crowded::TryNextTick)
    }
}

impl Commons {
    /// Whether a body of `radius` fits at `pos`, is on top of nobody, and can walk from there `to`.
    pub(super) fn can_enter(
        &mut self,
        land: LandId,
        pos: Vec2,
        radius: f64,
        to: Destination,
        now: &Moment,
    ) -> bool {
        let terrain = &now.rules.land(land).terrain;
        terrain.fits(pos, radius)
            && self.crowd.has_room(land, pos, radius, None)
            && !self.party.is_within(PLAYER_BERTH + radius, land, pos)
            && self.router.ends.connect(terrain, pos, to, radius)
    }
}
