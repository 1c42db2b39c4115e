//! The order of a round. The files beside this one carry out the actions.

mod attacks;
mod moves;

use std::cmp::Reverse;

use tidehost_protocol::limits::MAX_STAMINA;
use tidehost_protocol::tactics::{Beat, Condition, FighterId, Tactic, Upshot, ZoneId};

use super::{Battlefield, CompletedAction, Dice, Fighter};

/// A round as it resolves. Fighters go by their place in `fighters`.
struct Resolution<'a> {
    field: &'a Battlefield,
    fighters: &'a mut [Fighter],
    /// By fighter.
    parts: Vec<Part>,
    dice: &'a mut Dice,
    beats: Vec<Beat>,
}

/// What lasts only as long as the round.
#[derive(Clone, Copy)]
struct Part {
    /// None if it waits, or has no stamina.
    tactic: Option<Tactic>,
    began_in: ZoneId,
    /// Whether an enemy stood in its zone as the round began.
    was_engaged: bool,
    has_acted: bool,
    is_outflanked: bool,
    /// It goes off balance once the blows are over.
    stumbles: bool,
}

impl Battlefield {
    /// Resolves round `number` from what `fighters` have declared, which must be legal, and tells
    /// how it went. One who has declared nothing waits.
    pub fn resolve(&self, fighters: &mut [Fighter], number: u32, dice: &mut Dice) -> Vec<Beat> {
        let mut order: Vec<_> = (0..fighters.len()).filter(|&at| fighters[at].hp > 0).collect();
        order.sort_by_key(|&at| (Reverse(self.build(fighters[at].id).spd), fighters[at].id));
        let parts = fighters.iter().map(|fighter| Part {
            tactic: fighter.declared.filter(|_| fighter.sp > 0 && fighter.hp > 0),
            began_in: fighter.zone,
            was_engaged: fighters.iter().any(|other| fighter.faces(other)),
            has_acted: false,
            is_outflanked: false,
            stumbles: false,
        });
        let parts = parts.collect();
        let mut round = Resolution { field: self, fighters, parts, dice, beats: Vec::new() };

        round.each(&order, Resolution::pass_if_spent);
        round.each(&order, Resolution::make_move);
        round.each(&order, Resolution::raise_guard);
        round.each(&order, Resolution::attack);
        round.each(&order, Resolution::settle_states);
        round.each(&order, Resolution::run_hooks);
        for fighter in &mut *round.fighters {
            fighter.declared = None;
            let regains = number.is_multiple_of(2) && fighter.hp > 0;
            fighter.sp = (fighter.sp + u8::from(regains)).min(MAX_STAMINA);
        }
        round.beats
    }
}

impl Resolution<'_> {
    /// Whoever has fallen by its turn does nothing.
    fn each(&mut self, order: &[usize], step: fn(&mut Self, usize)) {
        for &at in order {
            if self.fighters[at].hp > 0 {
                step(self, at);
            }
        }
    }

    fn pass_if_spent(&mut self, at: usize) {
        if self.fighters[at].sp == 0 {
            self.tell(at, Upshot::Passed);
        }
    }

    fn raise_guard(&mut self, at: usize) {
        let Part { tactic, is_outflanked: outflanked, .. } = self.parts[at];
        let Some(tactic @ (Tactic::Guard | Tactic::Brace)) = tactic else { return };
        self.pay(at);
        self.tell(at, Upshot::Guarded { braced: tactic == Tactic::Brace, outflanked });
        self.lose(at, Condition::OffBalance);
        if !outflanked {
            let bonus = self.field.bonus(&self.fighters[at], tactic, |bonus| bonus.guard);
            self.fighters[at].guard_bonus = bonus;
            self.gain(at, Condition::Guarded);
        }
    }

    fn settle_states(&mut self, at: usize) {
        if self.parts[at].stumbles {
            let (fighter, tactic) = (&self.fighters[at], self.parts[at].tactic);
            let chance = self.field.shrug_chance(fighter, tactic == Some(Tactic::Brace));
            let at_chokepoint = self.field.zone(fighter.zone).chokepoint;
            match self.dice.succeed(chance) {
                true => self.tell(at, Upshot::Shrugged { at_chokepoint }),
                false => self.gain(at, Condition::OffBalance),
            }
        }
        for state in Condition::ALL {
            if self.fighters[at].outlast(state) {
                self.tell(at, Upshot::Lost(state));
            }
        }
    }

    fn run_hooks(&mut self, at: usize) {
        let Part { tactic: Some(tactic), has_acted: true, began_in, .. } = self.parts[at] else {
            return;
        };
        let (field, Fighter { id, zone, .. }) = (self.field, &self.fighters[at]);
        let action = CompletedAction { tactic, left_zone: *zone != began_in };
        for (index, hook) in field.build(*id).hooks.iter().enumerate() {
            let fighter = &mut self.fighters[at];
            let effect = hook.after_action(&mut fighter.pools[index], action);
            fighter.sp = fighter.sp.saturating_add_signed(effect.stamina).min(MAX_STAMINA);
            if let Some(remark) = effect.remark {
                self.tell(at, Upshot::Remark(remark.into()));
            }
        }
    }

    /// Where `id` is among the fighters, if it still stands.
    fn standing(&self, id: FighterId) -> Option<usize> {
        self.fighters.iter().position(|fighter| fighter.id == id && fighter.hp > 0)
    }

    fn pay(&mut self, at: usize) {
        self.fighters[at].sp -= 1;
        self.parts[at].has_acted = true;
    }

    fn gain(&mut self, at: usize, state: Condition) {
        if !self.fighters[at].is(state) {
            self.tell(at, Upshot::Gained(state));
        }
        self.fighters[at].gain(state);
    }

    fn lose(&mut self, at: usize, state: Condition) {
        if self.fighters[at].lose(state) {
            self.tell(at, Upshot::Lost(state));
        }
    }

    fn tell(&mut self, at: usize, what: Upshot) {
        self.beats.push(Beat { who: self.fighters[at].id, what });
    }
}
