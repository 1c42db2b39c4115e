//! The proof that clients see the truth, in two halves. The host holds each tick's view against
//! its true positions, and each view that a client holds must have the digest of the host's.
//! Where a client is sent only a part of its land, the digest is of what is near its player.

use serde::{Deserialize, Serialize};
use tidehost_protocol::{Body, LandId, PlayerId, Point, Tick, Vec2, View};
use tidehost_sim::World;

use super::arena;

/// Along each axis, in units: more than a screen shows.
const NEAR: f64 = 32.0;

/// The host's half, for one session.
#[derive(Default, Serialize, Deserialize)]
pub struct Truth {
    /// By tick: one of the whole view, or one for each player.
    digests: Vec<Vec<u32>>,
    /// The farthest that a view has put a player or an enemy from where it was.
    pub max_error_u: f64,
}

impl Truth {
    /// Call it after every tick.
    pub(super) fn record(&mut self, world: &World) {
        let view = world.view();
        let error = |shown: Point, truth: Option<Vec2>| {
            truth.map_or(f64::MAX, |truth| (truth - shown.to_vec2()).length_squared())
        };
        let players = view.players.iter().map(|p| error(p.pos, world.player(p.id).map(|p| p.pos)));
        let enemies = view.enemies.iter().map(|e| error(e.pos, world.enemy(e.id).map(|e| e.pos)));
        let worst = players.chain(enemies).fold(0.0, f64::max).sqrt();
        self.max_error_u = self.max_error_u.max(worst);
        let rules = world.rules();
        let (arena, land) = arena::land(rules);
        let is_spread = land.camps.iter().any(|camp| camp.refill_ticks.is_none());
        let players =
            (0..rules.session.max_players as u32).map(|id| digest(view, arena, Some(PlayerId(id))));
        self.digests.push(if is_spread {
            players.collect()
        } else {
            vec![digest(view, arena, None)]
        });
    }

    /// Whether the host's view of `tick` had this digest; none if that tick was not noted.
    pub(super) fn confirms(
        &self,
        tick: Tick,
        focus: Option<PlayerId>,
        digest: u32,
    ) -> Option<bool> {
        Some(
            *self.digests.get(tick as usize)?.get(focus.map_or(0, |player| player.0 as usize))?
                == digest,
        )
    }
}

/// Of every body on `land`, or of those near `focus`: which it is, where, which way it faces and
/// what it is doing.
pub(super) fn digest(view: &View, land: LandId, focus: Option<PlayerId>) -> u32 {
    fn words<Id, Status>(body: &Body<Id, Status>, id: u32, state: u8) -> [u64; 2] {
        let join = |high: u32, low: u32| u64::from(high) << 32 | u64::from(low);
        let looks = u32::from(body.facing.0) << 8 | u32::from(state);
        [join(id, looks), join(body.pos.x as u32, body.pos.y as u32)]
    }
    let centre = focus.and_then(|player| view.player(player)).map(|body| body.pos);
    let reach = Point::from(Vec2::new(NEAR, NEAR)).x.unsigned_abs();
    let is_near =
        |pos: Point| centre.is_none_or(|c| pos.x.abs_diff(c.x).max(pos.y.abs_diff(c.y)) <= reach);
    let players = view
        .players
        .iter()
        .filter(|p| p.status.land == land && is_near(p.pos))
        .map(|p| words(p, p.id.0, p.status.state as u8));
    let enemies = view
        .enemies
        .iter()
        .filter(|e| e.status.land == land && is_near(e.pos))
        .map(|e| words(e, e.id.0, e.status.phase as u8));
    let bolts = view
        .bolts
        .iter()
        .filter(|bolt| bolt.status.land == land && is_near(bolt.pos))
        .map(|bolt| words(bolt, bolt.id.0, 0));
    // SipHash would cost the bots more than decoding does.
    let mix =
        |sum: u64, word: u64| (sum.rotate_left(29) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (players.chain(enemies).chain(bolts).flatten().fold(1, mix) >> 32) as u32
}

#[cfg(test)]
mod tests {
    use tidehost_protocol::{EnemyId, EnemyPhase};

    use super::*;

    #[test]
    fn a_body_that_is_missing_or_a_step_off_changes_the_digest() {
        let enemies = (0..3).map(|id| Body { id: EnemyId(id), ..Body::default() }).collect();
        let view = View { enemies, ..View::default() };
        let changes: [fn(&mut View); 5] = [
            |view| view.enemies[0].pos.x += 1,
            |view| view.enemies[2].pos.y -= 1,
            |view| view.enemies[1].status.phase = EnemyPhase::Dead,
            |view| view.enemies.truncate(2),
            |view| view.bolts.push(Body::default()),
        ];
        for change in changes {
            let mut changed = view.clone();
            change(&mut changed);
            assert_ne!(digest(&changed, LandId::HOME, None), digest(&view, LandId::HOME, None));
        }
    }
}
