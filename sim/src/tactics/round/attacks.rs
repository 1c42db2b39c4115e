//! Applying a proposal, and what its wounds do to morale.

use tidehost_protocol::tactics::{Blow, Condition, Proposal, Side, Tactic, Upshot};

use super::Resolution;

/// The morale that losing all its HP would cost a fighter.
const MORALE_PER_LIFE: u32 = 60;
/// What each fall takes from one side and gives to the other.
const MORALE_PER_FALL: i32 = 15;
const MAX_MORALE: u32 = 100;

impl Resolution<'_> {
    pub(super) fn attack(&mut self, at: usize) {
        let Some(Tactic::Attack(target)) = self.parts[at].tactic else { return };
        let Some(target) = self.standing(target) else { return self.tell(at, Upshot::Lapsed) };
        let proposal = self.field.propose(&self.fighters[at], &self.fighters[target]);
        self.pay(at);
        self.lose(at, Condition::Guarded);
        self.apply(proposal, at, target);
    }

    fn apply(&mut self, Proposal { attacker, defender }: Proposal, by: usize, on: usize) {
        let has_left = self.fighters[by].zone != self.fighters[on].zone;
        self.strike(attacker, if has_left { Blow::Parting } else { Blow::Attack }, by, on);
        if !has_left && self.fighters[on].hp > 0 {
            self.strike(defender, Blow::StrikeBack, on, by);
        }
    }

    fn strike(&mut self, side: Side, blow: Blow, by: usize, on: usize) {
        let Side { chance, stumble, topple, .. } = side;
        let damage = self.dice.succeed(chance).then_some(side.damage);
        self.tell(by, Upshot::Struck { target: self.fighters[on].id, blow, chance, damage });
        let Some(damage) = damage else { return };
        self.parts[by].stumbles |= stumble > 0 && self.dice.succeed(stumble);
        self.parts[on].stumbles |= topple > 0 && self.dice.succeed(topple);
        self.lose(on, Condition::Guarded);
        self.lose(on, Condition::Exposed);
        self.wound(on, damage);
    }

    fn wound(&mut self, at: usize, damage: u32) {
        let fighter = &mut self.fighters[at];
        let (id, lost) = (fighter.id, damage.min(fighter.hp));
        fighter.hp -= lost;
        let dismay = lost * MORALE_PER_LIFE / self.field.build(id).hp;
        fighter.morale = fighter.morale.saturating_sub(dismay);
        if fighter.hp > 0 {
            return;
        }
        for state in Condition::ALL {
            fighter.lose(state);
        }
        self.tell(at, Upshot::Fell);
        for other in &mut *self.fighters {
            let change = if other.id.opposes(id) { MORALE_PER_FALL } else { -MORALE_PER_FALL };
            other.morale = other.morale.saturating_add_signed(change).min(MAX_MORALE);
        }
    }
}
