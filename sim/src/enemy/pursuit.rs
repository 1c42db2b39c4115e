//! Taking up a chase, changing target, and breaking off.

use serde::{Deserialize, Serialize};
use tidehost_protocol::{PlayerId, Tick};

use super::errands::Errand;
use super::party::Member;
use super::sidestep::Sidesteps;
use super::stranded::Progress;
use super::{Commons, Enemy};
use crate::world::Moment;

/// It leaves a target that it sees only for a player nearer than this share of the distance.
const LOYALTY: f64 = 0.6;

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
        self.mind.chase.as_ref().map(|chase| chase.target)
    }

    /// Looks around, and returns whom it chases now.
    pub(super) fn pursue(&mut self, commons: &mut Commons, now: &Moment) -> Option<Member> {
        let chase = self.mind.chase.as_ref();
        let held = chase.and_then(|chase| commons.party.quarry(chase.target, self.land));
        let seen = held.filter(|target| self.sees(target.pos, now));
        let limit = match seen {
            _ if held.is_some() && chase.is_some_and(|chase| chase.is_fixed) => 0.0,
            Some(target) => target.pos.distance(self.pos) * LOYALTY,
            None => f64::INFINITY,
        };
        match self.nearest_seen(limit, &commons.party, now).or(seen) {
            Some(target) => Some(self.keep_in_sight(target, commons, now)),
            None => self.follow_trail(held, now),
        }
    }

    fn keep_in_sight(&mut self, target: Member, commons: &mut Commons, now: &Moment) -> Member {
        if self.mind.chase.is_none() {
            self.report(target.pos, &mut commons.camps, now);
            self.mind.progress = Progress::new(self.pos, now.tick);
        }
        let chase = self.mind.chase.get_or_insert_with(|| Chase {
            target: target.id,
            began: now.tick,
            last_seen: now.tick,
            seen_since: None,
            is_fixed: false,
            sidesteps: Sidesteps::default(),
        });
        if chase.target != target.id {
            (chase.target, chase.seen_since, chase.is_fixed) = (target.id, None, false);
        }
        chase.last_seen = now.tick;
        chase.seen_since.get_or_insert(now.tick);
        self.mind.glance = None;
        target
    }

    /// Only sight renews a chase. When it ends the enemy walks back, unhealed.
    fn follow_trail(&mut self, target: Option<Member>, now: &Moment) -> Option<Member> {
        let pursuit_ticks = self.traits(now).senses.pursuit_ticks;
        let chase = self.mind.chase.as_mut()?;
        chase.seen_since = None;
        let target = target.filter(|_| now.tick < chase.last_seen + pursuit_ticks);
        if target.is_none() {
            self.mind.chase = None;
            self.set_errand(Errand::GoHome { from: now.tick }, now);
        }
        target
    }
}
