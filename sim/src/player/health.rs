//! Losing HP, going down, dying, and healing at home.

use tidehost_protocol::{Angle, EpochCause, Event, FinePoint, LandId, Span, TICKS_PER_S};

use super::{Player, Players, revive};
use crate::Rules;
use crate::blows::BlowOnPlayer;
use crate::knockback::Shove;
use crate::world::Moment;

/// A revive that ends on the same tick as the bleed-out wins.
pub(crate) fn run_timers(players: &mut Players, now: &mut Moment) {
    revive::run_channels(players, now);
    for player in players.iter_mut() {
        if player.downed.is_some_and(|timer| timer.end <= now.tick) {
            player.die(now);
        }
        if player.land == LandId::HOME && player.is_present() {
            player.heal(now.rules);
        }
    }
    revive::break_channels(players, now.rules);
}

/// What the blows of this tick lead to: a knockback, a down or a death.
pub(crate) fn settle(players: &mut Players, now: &mut Moment) {
    for at in 0..players.all.len() {
        let Player { id, land, hp, downed, .. } = players.all[at];
        let falls = hp == 0 && downed.is_none();
        let has_ally = falls && players.iter().any(|p| p.id != id && p.stood_on == Some(land));
        let player = &mut players.all[at];
        let shove = player.shove.take();
        match (falls, land) {
            (false, _) => player.knock_back(shove, now),
            (true, LandId::HOME) => {
                player.stand_up(now.rules);
                player.knock_back(shove, now);
            }
            (true, _) if has_ally => player.go_down(now),
            (true, _) => player.die(now),
        }
    }
    for player in players.iter_mut() {
        player.swings.retain(|swing| swing.resolves > now.tick);
        player.stood_on = player.is_standing().then_some(player.land);
    }
}

impl Player {
    /// Being hit locks no input and breaks no swing.
    pub(crate) fn take_blow(&mut self, blow: &BlowOnPlayer, now: &mut Moment) {
        let damage = now.rules.armor[self.gear.armor.index()].taken(blow.damage);
        self.hp = self.hp.saturating_sub(damage);
        self.channel = None;
        self.remember_hit(now.tick);
        blow.shove.compete(&mut self.shove);
        now.events.push(Event::PlayerHit { player: self.id, by: blow.by, damage });
    }

    pub(crate) fn hp(&self) -> u32 {
        self.hp
    }

    pub(crate) fn set_hp(&mut self, hp: u32) {
        (self.hp, self.healing, self.downed) = (hp, 0, None);
    }

    pub(crate) fn cap_hp(&mut self, max_hp: u32) {
        self.hp = self.hp.min(max_hp);
    }

    pub(super) fn stand_up(&mut self, rules: &Rules) {
        self.set_hp(rules.downed.revive_hp_fraction.times(rules.player.max_hp).max(1));
    }

    /// The owner moves its own body, so this is an order and the distance to carry it out.
    fn knock_back(&mut self, shove: Option<Shove>, now: &mut Moment) {
        let Some(Shove { direction, knockback, .. }) = shove else { return };
        let distance = FinePoint::steps(knockback.distance);
        self.allowance.grant_knockback(now.tick, FinePoint::units(distance));
        now.events.push(Event::Knockback {
            player: self.id,
            direction: Angle::of(direction),
            distance: distance.unsigned_abs(),
            ticks: knockback.ticks,
        });
    }

    fn go_down(&mut self, now: &mut Moment) {
        self.downed = Some(Span::new(now.tick, now.rules.downed.bleed_out_ticks));
        now.events.push(Event::Downed { player: self.id });
        self.start_epoch(EpochCause::Downed, now);
    }

    /// Gear and materials are never lost.
    pub(crate) fn die(&mut self, now: &mut Moment) {
        self.set_hp(now.rules.player.max_hp);
        now.events.push(Event::Died { player: self.id });
        self.arrive(LandId::HOME, EpochCause::Respawn, now);
    }

    fn heal(&mut self, rules: &Rules) {
        let healing = self.healing + u64::from(rules.home_heal_per_s);
        self.hp = self.hp.saturating_add((healing / TICKS_PER_S) as u32).min(rules.player.max_hp);
        self.healing = if self.hp < rules.player.max_hp { healing % TICKS_PER_S } else { 0 };
    }
}
