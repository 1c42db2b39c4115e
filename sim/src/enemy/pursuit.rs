//! What an enemy sees, and whom it chases: taking up a chase, changing target and breaking off.

use serde::{Deserialize, Serialize};
use tidehost_protocol::{PlayerId, Tick, Vec2};

use super::idle::IdleTask;
use super::party::{Member, Party};
use super::sidestep::Sidesteps;
use super::stranded::Progress;
use super::{Enemy, Shared};
use crate::world::TickContext;

/// It leaves a target that it sees only for a player nearer than this share of the distance.
const RETARGET_SHARE: f64 = 0.6;

/// One fight. It outlasts a change of target.
#[derive(Serialize, Deserialize)]
pub(super) struct Chase {
    target: PlayerId,
    began: Tick,
    last_seen: Tick,
    /// None while the target is out of sight.
    pub seen_since: Option<Tick>,
    /// The target was picked because a route leads there, so no nearer player tempts it.
    is_fixed: bool,
    pub sidesteps: Sidesteps,
}

impl Chase {
    pub(super) fn began(&self) -> Tick {
        self.began
    }

    pub(super) fn fix_on(&mut self, target: PlayerId) {
        (self.target, self.seen_since, self.is_fixed) = (target, None, true);
    }
}

impl Enemy {
    pub(crate) fn target(&self) -> Option<PlayerId> {
        self.brain.chase.as_ref().map(|chase| chase.target)
    }

    /// Looks around, and returns whom it chases now.
    pub(super) fn pursue(&mut self, shared: &mut Shared, ctx: &TickContext) -> Option<Member> {
        let chase = self.brain.chase.as_ref();
        let held = chase.and_then(|chase| shared.party.standing(chase.target, self.land));
        let seen = held.filter(|target| self.sees(target.pos, ctx));
        let limit = match seen {
            _ if held.is_some() && chase.is_some_and(|chase| chase.is_fixed) => 0.0,
            Some(target) => target.pos.distance(self.pos) * RETARGET_SHARE,
            None => f64::INFINITY,
        };
        match self.nearest_seen(limit, &shared.party, ctx).or(seen) {
            Some(target) => Some(self.keep_in_sight(target, shared, ctx)),
            None => self.chase_unseen(held, ctx),
        }
    }

    fn keep_in_sight(&mut self, target: Member, shared: &mut Shared, ctx: &TickContext) -> Member {
        if self.brain.chase.is_none() {
            self.report(target.pos, &mut shared.camps, ctx);
            self.brain.progress = Progress::new(self.pos, ctx.tick);
        }
        let chase = self.brain.chase.get_or_insert_with(|| Chase {
            target: target.id,
            began: ctx.tick,
            last_seen: ctx.tick,
            seen_since: None,
            is_fixed: false,
            sidesteps: Sidesteps::default(),
        });
        if chase.target != target.id {
            (chase.target, chase.seen_since, chase.is_fixed) = (target.id, None, false);
        }
        chase.last_seen = ctx.tick;
        chase.seen_since.get_or_insert(ctx.tick);
        self.brain.alert_turn = None;
        target
    }

    /// Only sight renews a chase. When it ends the enemy walks back, unhealed.
    fn chase_unseen(&mut self, target: Option<Member>, ctx: &TickContext) -> Option<Member> {
        let pursuit_ticks = self.kind_rules(ctx).senses.pursuit_ticks;
        let chase = self.brain.chase.as_mut()?;
        chase.seen_since = None;
        let target = target.filter(|_| ctx.tick < chase.last_seen + pursuit_ticks);
        if target.is_none() {
            self.brain.chase = None;
            self.set_idle_task(IdleTask::GoHome { from: ctx.tick }, ctx);
        }
        target
    }

    /// Whether `place` is within its sight and its field of view, with no wall between.
    pub(super) fn sees(&self, place: Vec2, ctx: &TickContext) -> bool {
        let senses = &self.kind_rules(ctx).senses;
        (place - self.pos).length_squared() <= senses.sight * senses.sight
            && (senses.fov_deg >= 360.0 || self.turn_to_deg(place) <= senses.fov_deg / 2.0)
            && self.terrain(ctx).has_sight(self.pos, place)
    }

    /// The nearest standing player whom it sees nearer than `limit`; on a tie, the lowest id.
    fn nearest_seen(&self, limit: f64, party: &Party, ctx: &TickContext) -> Option<Member> {
        let sight = self.kind_rules(ctx).senses.sight;
        let (mut nearest, mut least) = (None, (limit * limit).min((sight * sight).next_up()));
        for member in party.standing_on(self.land) {
            let squared = (member.pos - self.pos).length_squared();
            if squared < least && self.sees(member.pos, ctx) {
                (nearest, least) = (Some(*member), squared);
            }
        }
        nearest
    }

    /// Whether it saw its target when it last looked.
    pub(super) fn sees_target(&self) -> bool {
        self.brain.chase.as_ref().is_some_and(|chase| chase.seen_since.is_some())
    }

    /// Whether it has seen its target at every look for its whole reaction time.
    pub(super) fn has_reacted(&self, ctx: &TickContext) -> bool {
        let since = self.brain.chase.as_ref().and_then(|chase| chase.seen_since);
        since.is_some_and(|since| since + self.kind_rules(ctx).senses.reaction_ticks <= ctx.tick)
    }
}
