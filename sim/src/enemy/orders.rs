//! What the game can order of an enemy. None of it changes an attack that has been announced.

use serde::{Deserialize, Serialize};
use tidehost_protocol::{EnemyId, KindId, LandId, Tick, Vec2};

use super::routes::Route;
use super::{Enemies, Enemy, Shared, take_id};
use crate::world::TickContext;

/// A share of its speed, for a time.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Slow {
    pub share: f64,
    pub until: Tick,
}

impl Enemies {
    /// Adds one that fights for itself and belongs to no camp.
    pub(crate) fn spawn_by_order(
        &mut self,
        kind: KindId,
        (land, pos): (LandId, Vec2),
        ctx: &TickContext,
    ) -> EnemyId {
        if !self.has_room() {
            return self.spare_id();
        }
        self.shared.router.roadmaps.request(land, ctx.rules.kind(kind).radius, ctx.rules);
        let enemy = self.spawn_with_brain(kind, land, pos, ctx);
        enemy.is_by_order = true;
        enemy.id
    }

    /// An id that no enemy has, or will have until the count wraps.
    pub(crate) fn spare_id(&mut self) -> EnemyId {
        EnemyId(take_id(&mut self.next_id.0, &self.all, |enemy| enemy.id.0).0)
    }

    /// It leaves no body and no event. Its camp takes it as a death.
    pub(crate) fn remove(&mut self, id: EnemyId, ctx: &mut TickContext) {
        let Some((enemy, shared)) = self.living(id) else { return };
        if let Some(camp_slot) = enemy.camp_slot.take() {
            shared.camps.vacate_after_death(camp_slot, ctx);
        }
        enemy.leave_fight(0, shared, ctx);
    }

    /// Changes its kind, as soon as no attack of its is under way.
    pub(crate) fn transform(&mut self, id: EnemyId, kind: KindId, ctx: &TickContext) {
        let Some((enemy, shared)) = self.living(id) else { return };
        enemy.next_kind = Some(kind);
        if enemy.telegraph.is_none() {
            enemy.take_next_kind(shared, ctx);
        }
    }

    /// This takes the place of any earlier slow. One that cannot walk cannot start a leap either.
    pub(crate) fn slow(&mut self, id: EnemyId, share: f64, until: Tick) {
        let Some((enemy, _)) = self.living(id) else { return };
        enemy.slow = Slow { share, until };
        if share == 0.0 {
            enemy.brain.lunge_ready = enemy.brain.lunge_ready.max(until);
        }
    }

    fn living(&mut self, id: EnemyId) -> Option<(&mut Enemy, &mut Shared)> {
        let at = super::place(&self.all, id).filter(|&at| self.all[at].is_alive())?;
        Some((&mut self.all[at], &mut self.shared))
    }
}

impl Enemy {
    /// It keeps its place and its share of HP, rounded up.
    pub(super) fn take_next_kind(&mut self, shared: &mut Shared, ctx: &TickContext) {
        let Some(id) = self.next_kind.take().filter(|&id| id != self.kind) else { return };
        let (old, new) = (self.kind_rules(ctx), ctx.rules.kind(id));
        let hp = (u64::from(self.hp) * u64::from(new.hp)).div_ceil(old.hp.into());
        (self.kind, self.hp) = (id, hp.min(new.hp.into()) as u32);
        shared.crowd.remove(self.disc);
        self.disc = shared.crowd.add(self.land, self.pos, new.radius);
        // A route belongs to the roadmap of one size of body.
        shared.router.forget(self.id);
        shared.router.roadmaps.request(self.land, new.radius, ctx.rules);
        self.brain.route = Route::default();
        // These go by places in the old kind's list of attacks.
        (self.last_attack, self.brain.attack_ready) = (0, 0);
        self.brain.later_attacks_ready.clear();
        self.halt();
    }
}
