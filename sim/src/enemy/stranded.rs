//! An enemy that can neither reach nor attack anyone is stranded, and retires when nobody is
//! looking. In doubt it stays.

use serde::{Deserialize, Serialize};
use tidehost_protocol::{TICKS_PER_S, Tick, Vec2};

use super::party::Member;
use super::{Enemy, Shared};
use crate::terrain::Destination;
use crate::world::TickContext;
use crate::{Attack, DoorSet};

/// It has stalled when it has gone less than this far in this long.
const STALL_DISTANCE: f64 = 1.0;
const STALL_TICKS: Tick = 3 * TICKS_PER_S;
const STRANDED_TICKS: Tick = 8 * TICKS_PER_S;
/// How long the finding of a check stands.
const FINDING_TICKS: Tick = TICKS_PER_S;

#[derive(Serialize, Deserialize)]
pub(super) struct Progress {
    /// Where it was at `since`. It has stayed near there.
    anchor: Vec2,
    since: Tick,
    watched: Tick,
    /// Whether it was cut off from every player, and the tick on which that was found.
    finding: Option<(bool, Tick)>,
    stranded_ticks: Tick,
}

impl Progress {
    pub(super) fn new(anchor: Vec2, since: Tick) -> Self {
        Self { anchor, since, watched: since, finding: None, stranded_ticks: 0 }
    }

    pub(super) fn is_stalled(&self, tick: Tick) -> bool {
        self.since + STALL_TICKS <= tick
    }
}

impl Enemy {
    pub(super) fn watch_progress(
        &mut self,
        attack: &Attack,
        is_free: bool,
        shared: &mut Shared,
        ctx: &TickContext,
    ) {
        let (kind, progress) = (self.kind_rules(ctx), &mut self.brain.progress);
        if self.pos.distance(progress.anchor) >= STALL_DISTANCE || self.telegraph.is_some() {
            *progress = Progress::new(self.pos, ctx.tick);
        }
        let elapsed = ctx.tick.saturating_sub(std::mem::replace(&mut progress.watched, ctx.tick));
        let is_trying = is_free && self.brain.chase.is_some() && kind.speed > 0.0;
        if !is_trying || !progress.is_stalled(ctx.tick) {
            return;
        }

        let may_retire = progress.stranded_ticks >= STRANDED_TICKS
            && !kind.protected
            && !shared.party.could_see(self.land, self.pos, kind.radius, ctx);
        let was_cut_off = progress.finding.is_some_and(|(is_cut_off, _)| is_cut_off);
        let standing = progress.finding.filter(|&(_, tick)| ctx.tick < tick + FINDING_TICKS);
        let Some(finding) =
            standing.filter(|_| !may_retire).or_else(|| self.check_cut_off(attack, shared, ctx))
        else {
            return;
        };
        let progress = &mut self.brain.progress;
        progress.finding = Some(finding);
        if !finding.0 {
            progress.stranded_ticks = 0;
        } else if may_retire {
            self.retire(shared, ctx);
        } else if was_cut_off && !self.brain.is_held_up {
            progress.stranded_ticks += elapsed;
        }
    }

    /// Finds whether it is cut off from every standing player. A tick has one check at most, and
    /// one that is put off finds nothing.
    fn check_cut_off(
        &mut self,
        attack: &Attack,
        shared: &mut Shared,
        ctx: &TickContext,
    ) -> Option<(bool, Tick)> {
        let Shared { party, router, .. } = shared;
        let radius = self.kind_rules(ctx).radius;
        if ctx.tick < std::mem::replace(&mut router.next_cut_off_check, ctx.tick + 1)
            || !router.roadmaps.is_ready(self.land, radius)
        {
            return None;
        }
        // A door can open, so nobody is stranded behind one.
        let terrain = &*self.terrain(ctx).with_shut_doors(DoorSet::NONE);
        let slack = self.reach(attack, ctx);
        let mut is_open = |player: &Member| {
            let distance = self.pos.distance(player.pos);
            let in_range = distance <= attack.range
                || self.lunge_distance(attack, distance, Tick::MAX).is_some();
            (in_range && terrain.has_sight(self.pos, player.pos))
                || router.ends.connect(
                    terrain,
                    self.pos,
                    Destination { pos: player.pos, slack },
                    radius,
                )
        };
        let target = party.standing(self.target()?, self.land)?;
        if is_open(&target) {
            return Some((false, ctx.tick));
        }
        let others = party.standing_on(self.land).filter(|player| player.id != target.id);
        let seen = others.clone().filter(|player| self.sees(player.pos, ctx)).find(|p| is_open(p));
        let is_cut_off = seen.is_none() && !others.filter(|p| !self.sees(p.pos, ctx)).any(is_open);
        if let Some(player) = seen {
            self.brain.chase.as_mut()?.fix_on(player.id);
        }
        Some((is_cut_off, ctx.tick))
    }

    /// This is no death: there is no event and no body, and its place in a camp stays empty.
    fn retire(&mut self, shared: &mut Shared, ctx: &TickContext) {
        if let Some(camp_slot) = self.camp_slot.take() {
            shared.camps.vacate(camp_slot, None);
        }
        self.leave_fight(0, shared, ctx);
    }
}
