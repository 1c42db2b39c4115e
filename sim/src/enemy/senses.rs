//! What an enemy sees for itself, and whom it picks.

use tidehost_protocol::Vec2;

use super::Enemy;
use super::party::{Member, Party};
use crate::world::Moment;

impl Enemy {
    /// Whether `place` is within its sight and its field of view, with no wall between.
    pub(super) fn sees(&self, place: Vec2, now: &Moment) -> bool {
        let senses = &self.traits(now).senses;
        (place - self.pos).length_squared() <= senses.sight * senses.sight
            && (senses.fov_deg >= 360.0 || self.turn_to_deg(place) <= senses.fov_deg / 2.0)
            && self.terrain(now).has_sight(self.pos, place)
    }

    /// The nearest standing player whom it sees nearer than `limit`; on a tie, the lowest id.
    pub(super) fn nearest_seen(&self, limit: f64, party: &Party, now: &Moment) -> Option<Member> {
        let sight = self.traits(now).senses.sight;
        let (mut nearest, mut least) = (None, (limit * limit).min((sight * sight).next_up()));
        for member in party.standing_on(self.land) {
            let squared = (member.pos - self.pos).length_squared();
            if squared < least && self.sees(member.pos, now) {
                (nearest, least) = (Some(*member), squared);
            }
        }
        nearest
    }

    /// Whether it saw its target when it last looked.
    pub(super) fn sees_target(&self) -> bool {
        self.mind.chase.as_ref().is_some_and(|chase| chase.seen_since.is_some())
    }

    /// Whether it has seen its target at every look for its whole reaction time.
    pub(super) fn has_reacted(&self, now: &Moment) -> bool {
        let since = self.mind.chase.as_ref().and_then(|chase| chase.seen_since);
        since.is_some_and(|since| since + self.traits(now).senses.reaction_ticks <= now.tick)
    }
}
