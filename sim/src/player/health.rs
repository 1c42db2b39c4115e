//! Losing HP, going down, dying, and healing at home.

use tidehost_protocol::{Angle, EpochCause, Event, FinePoint, LandId, Span, TICKS_PER_S};

use super::{Player, Players, revive};
use crate::Rules;
use crate::combat::{HitOnPlayer, PendingKnockback};
use crate::world::TickContext;

/// A revive that ends on the same tick as the bleed-out wins.
pub(crate) fn run_timers(players: &mut Players, ctx: &mut TickContext) {
    revive::run_channels(players, ctx);
    for player in players.iter_mut() {
        if player.downed.is_some_and(|timer| timer.end <= ctx.tick) {
            player.die(ctx);
        }
        if player.land == LandId::HOME && player.is_present() {
            player.heal(ctx.rules);
        }
    }
    revive::break_channels(players, ctx.rules);
}

/// What the hits of this tick lead to: a knockback, a down or a death.
pub(crate) fn settle(players: &mut Players, ctx: &mut TickContext) {
    for at in 0..players.all.len() {
        let Player { id, land, hp, downed, .. } = players.all[at];
        let falls = hp == 0 && downed.is_none();
        let has_ally = falls && players.iter().any(|p| p.id != id && p.stood_on == Some(land));
        let player = &mut players.all[at];
        let pending_knockback = player.pending_knockback.take();
        match (falls, land) {
            (false, _) => player.knock_back(pending_knockback, ctx),
            (true, LandId::HOME) => {
                player.stand_up(ctx.rules);
                player.knock_back(pending_knockback, ctx);
            }
            (true, _) if has_ally => player.go_down(ctx),
            (true, _) => player.die(ctx),
        }
    }
    for player in players.iter_mut() {
        player.swings.retain(|swing| swing.resolves > ctx.tick);
        player.stood_on = player.is_standing().then_some(player.land);
    }
}

impl Player {
    /// Being hit locks no input and breaks no swing.
    pub(crate) fn take_hit(&mut self, hit: &HitOnPlayer, ctx: &mut TickContext) {
        let damage = ctx.rules.armor[self.gear.armor.index()].taken(hit.damage);
        self.hp = self.hp.saturating_sub(damage);
        self.channel = None;
        self.remember_hit(ctx.tick);
        hit.pending_knockback.compete(&mut self.pending_knockback);
        ctx.events.push(Event::PlayerHit { player: self.id, by: hit.by, damage });
    }

    pub(crate) fn hp(&self) -> u32 {
        self.hp
    }

    pub(crate) fn set_hp(&mut self, hp: u32) {
        (self.hp, self.healing, self.downed) = (hp, 0, None);
    }

    /// Only an ally gets the downed up.
    pub(crate) fn heal_by(&mut self, hp: u32, rules: &Rules) {
        if self.downed.is_none() {
            self.hp = self.hp.saturating_add(hp).min(rules.player.max_hp);
        }
    }

    pub(crate) fn cap_hp(&mut self, max_hp: u32) {
        self.hp = self.hp.min(max_hp);
    }

    pub(super) fn stand_up(&mut self, rules: &Rules) {
        self.set_hp(rules.downed.revive_hp_fraction.times(rules.player.max_hp).max(1));
    }

    /// The owner moves its own body, so this is an order and the distance to carry it out.
    fn knock_back(&mut self, pending_knockback: Option<PendingKnockback>, ctx: &mut TickContext) {
        let Some(PendingKnockback { direction, knockback, .. }) = pending_knockback else { return };
        let distance = FinePoint::steps(knockback.distance);
        self.allowance.grant_knockback(ctx.tick, FinePoint::units(distance));
        ctx.events.push(Event::Knockback {
            player: self.id,
            direction: Angle::of(direction),
            distance: distance.unsigned_abs(),
            ticks: knockback.ticks,
        });
    }

    fn go_down(&mut self, ctx: &mut TickContext) {
        self.downed = Some(Span::new(ctx.tick, ctx.rules.downed.bleed_out_ticks));
        ctx.events.push(Event::Downed { player: self.id });
        self.start_epoch(EpochCause::Downed, ctx);
    }

    /// Gear and materials are never lost.
    pub(crate) fn die(&mut self, ctx: &mut TickContext) {
        self.set_hp(ctx.rules.player.max_hp);
        ctx.events.push(Event::Died { player: self.id });
        self.arrive(LandId::HOME, EpochCause::Respawn, ctx);
    }

    fn heal(&mut self, rules: &Rules) {
        let healing = self.healing + u64::from(rules.home_heal_per_s);
        self.hp = self.hp.saturating_add((healing / TICKS_PER_S) as u32).min(rules.player.max_hp);
        self.healing = if self.hp < rules.player.max_hp { healing % TICKS_PER_S } else { 0 };
    }
}
