//! Choosing among a kind's attacks, each of which has its own conditions and cooldown.

use tidehost_protocol::{Tick, Vec2};

use super::Enemy;
use crate::world::TickContext;
use crate::{Attack, KindAttack};

/// The attack that an enemy means to make next.
#[derive(Clone, Copy)]
pub(super) struct Choice<'a> {
    /// Its place in the kind's list.
    pub index: u8,
    pub attack: &'a Attack,
    pub min_range: f64,
    /// The tick on which its cooldown is over.
    pub ready: Tick,
}

impl Enemy {
    /// The attacks that its HP allows, in the order of the list.
    fn choices<'a>(&self, ctx: &TickContext<'a>) -> impl Iterator<Item = Choice<'a>> {
        let listed = (0..).zip(&self.kind_rules(ctx).attacks);
        listed.filter(|(_, it)| it.hp.contains(&self.hp)).map(|(index, it): (u8, &KindAttack)| {
            let ready = match usize::from(index).checked_sub(1) {
                None => self.brain.attack_ready,
                Some(later) => self.brain.later_attacks_ready.get(later).copied().unwrap_or(0),
            };
            Choice { index, attack: &it.attack, min_range: it.min_range, ready }
        })
    }

    /// The attack with which it could get at a player from farthest away.
    pub(super) fn longest_attack<'a>(&self, ctx: &TickContext<'a>) -> Option<&'a Attack> {
        self.choices(ctx).map(|choice| choice.attack).max_by(|a, b| a.range.total_cmp(&b.range))
    }

    /// The first attack that it could start at `place` now, or else the one to get in place for.
    pub(super) fn choose_attack<'a>(
        &self,
        place: Vec2,
        ctx: &TickContext<'a>,
    ) -> Option<Choice<'a>> {
        let kind = self.kind_rules(ctx);
        if kind.attacks.len() == 1 {
            return self.choices(ctx).next();
        }
        self.choices(ctx).min_by_key(|&choice| {
            let has_to_wait = ctx.tick < choice.ready || !self.likes_range(choice, place, ctx);
            has_to_wait.then(|| {
                let is_too_near = self.pos.distance(place) < choice.min_range;
                // One that keeps its distance does not run in just because a short attack is ready.
                let is_too_short = choice.attack.range < kind.preferred_distance;
                (is_too_near, is_too_short, choice.ready.max(ctx.tick))
            })
        })
    }

    pub(super) fn start_cooldown(&mut self, choice: Choice, tick: Tick) {
        let ready = tick + choice.attack.cooldown_ticks;
        let Some(later) = usize::from(choice.index).checked_sub(1) else {
            self.brain.attack_ready = ready;
            return;
        };
        let readies = &mut self.brain.later_attacks_ready;
        readies.resize(readies.len().max(later + 1), 0);
        readies[later] = ready;
    }
}
