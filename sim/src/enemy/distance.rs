//! Keeping distance: where an enemy wants to be while it fights. Those who wait for a turn circle.

use tidehost_protocol::{TICKS_PER_S, Tick, Vec2};

use super::choice::Choice;
use super::party::Member;
use super::routes::Way;
use super::steering::Leg;
use super::{Enemy, Shared};
use crate::Attack;
use crate::terrain::Destination;
use crate::world::TickContext;

/// It attacks from this share of its range, so that the least step is no dodge.
const REACH: f64 = 0.9;
/// It closes in to this share of its reach.
const CLOSE: f64 = 0.9;
/// How far beyond its reach a close fighter waits for its turn.
const WAITING_GAP: f64 = 1.2;
/// How far from the distance that it wants is still near enough.
const LEEWAY: f64 = 1.0;
/// A target that is too near is given this long a retreat, and then attacked anyway.
const RETREAT_TICKS: Tick = TICKS_PER_S;
/// It starts to close in this long before its cooldown is over.
const EAGER_TICKS: Tick = TICKS_PER_S / 4;
const CIRCLING_SPEED: f64 = 2.5;

impl Enemy {
    /// The distance from which it likes to attack.
    pub(super) fn reach(&self, attack: &Attack, ctx: &TickContext) -> f64 {
        attack.range.min(self.kind_rules(ctx).senses.sight) * REACH
    }

    /// Whether it would attack a target at `place` from here.
    pub(super) fn likes_range(&self, choice: Choice, place: Vec2, ctx: &TickContext) -> bool {
        let (attack, distance) = (choice.attack, self.pos.distance(place));
        let fight_began = self.brain.chase.as_ref().map_or(0, |chase| chase.began());
        let reacted = fight_began + self.kind_rules(ctx).senses.reaction_ticks;
        let has_retreated = self.recovery.end.max(reacted) + RETREAT_TICKS <= ctx.tick;
        let is_too_near = distance < self.preferred_distance(choice, ctx) - LEEWAY;
        // One that can get no nearer uses all of its range.
        let is_stopped = self.stride == Vec2::ZERO;
        let range = if is_stopped { attack.range } else { self.reach(attack, ctx) };
        (distance <= range || self.lunge_distance(attack, distance, ctx.tick).is_some())
            && distance >= choice.min_range
            && (!is_too_near || has_retreated)
    }

    pub(super) fn keep_distance(
        &mut self,
        choice: Choice,
        target: Member,
        shared: &mut Shared,
        ctx: &TickContext,
    ) -> Option<Leg> {
        let (speed, reach) = (self.kind_rules(ctx).speed, self.reach(choice.attack, ctx));
        let offset = target.pos - self.pos;
        let short_of_target = |gap: f64| Leg::new(offset - offset.at_most(gap), speed);
        let to = Destination { pos: target.pos, slack: reach };
        match self.way_to(to, Some(target.id), &mut shared.router, ctx) {
            Way::Via(waypoint) => return Some(Leg::new(waypoint - self.pos, speed)),
            Way::Unknown => return Some(Leg::new(offset, speed)),
            Way::Closed => return Some(Leg { goes_round: false, ..Leg::new(offset, speed) }),
            Way::Direct if !self.sees_target() => return Some(short_of_target(reach * CLOSE)),
            Way::Direct => {}
        }

        let (distance, preferred) = (offset.length(), self.preferred_distance(choice, ctx));
        if preferred > 0.0 {
            return if distance > reach.min(preferred + LEEWAY).max(choice.min_range) {
                Some(short_of_target(preferred * CLOSE))
            } else if shared.tokens.is_full(self.id, target.id, ctx.tick) {
                self.circle(target.pos, preferred, ctx)
            } else if distance < choice.min_range.max(preferred - LEEWAY) && self.has_reacted(ctx) {
                // Backing off sooner could break its sight again and again, and so its reaction.
                let away = -offset.direction().unwrap_or(self.facing.unit());
                self.in_sight_of(target.pos, Leg::new(away * LEEWAY, speed), ctx)
            } else {
                None
            };
        }
        let ring = reach + WAITING_GAP;
        let is_cooling = choice.ready > ctx.tick + EAGER_TICKS;
        if distance > ring + LEEWAY {
            Some(short_of_target(reach * CLOSE))
        } else if is_cooling || shared.tokens.is_full(self.id, target.id, ctx.tick) {
            self.circle(target.pos, ring, ctx)
        } else {
            shared.tokens.take_token(self.id, target.id, ctx.tick);
            (distance > reach).then(|| short_of_target(reach * CLOSE))
        }
    }

    fn preferred_distance(&self, choice: Choice, ctx: &TickContext) -> f64 {
        let wanted = self.kind_rules(ctx).preferred_distance.max(choice.min_range);
        wanted.min(self.reach(choice.attack, ctx))
    }

    /// Goes round `centre` and drifts toward `ring`. At a wall or a blind spot it turns back.
    fn circle(&mut self, centre: Vec2, ring: f64, ctx: &TickContext) -> Option<Leg> {
        let (kind, offset) = (self.kind_rules(ctx), centre - self.pos);
        let inward = offset.direction().unwrap_or(self.facing.unit());
        let drift = inward * ((offset.length() - ring) / LEEWAY).clamp(-1.0, 1.0);
        [self.brain.passing_side, self.brain.passing_side.other()].into_iter().find_map(
            |passing_side| {
                let way = (passing_side.of(inward) + drift).at_most(LEEWAY);
                let leg = Leg::new(way, kind.speed.min(CIRCLING_SPEED));
                let is_open =
                    self.terrain(ctx).is_clear(self.pos, self.pos + leg.step(), kind.radius);
                let leg = is_open.then(|| self.in_sight_of(centre, leg, ctx))??;
                self.brain.passing_side = passing_side;
                Some(leg)
            },
        )
    }

    /// The leg, unless a wall would hide `place` at the end of its next step.
    pub(super) fn in_sight_of(&self, place: Vec2, leg: Leg, ctx: &TickContext) -> Option<Leg> {
        let terrain = self.terrain(ctx);
        let end = terrain.slide(self.pos, leg.step(), self.kind_rules(ctx).radius);
        terrain.has_sight(end, place).then_some(leg)
    }
}
