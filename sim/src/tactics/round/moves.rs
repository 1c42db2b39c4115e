//! Disengaging and repositioning. Their states hold at once, for the blows of the same round.

use tidehost_protocol::tactics::Condition::{Exposed, Fleeing, Guarded, OffBalance};
use tidehost_protocol::tactics::{FighterId, Tactic, Upshot, ZoneId};

use super::Resolution;
use crate::tactics::odds::{OUTFLANK_CHANCE, Stance};

impl Resolution<'_> {
    pub(super) fn make_move(&mut self, at: usize) {
        match self.parts[at].tactic {
            Some(Tactic::Disengage(to)) if self.parts[at].was_engaged => self.disengage(at, to),
            Some(Tactic::Disengage(to)) => self.walk(at, to),
            Some(Tactic::Reposition(target)) => self.reposition(at, target),
            _ => {}
        }
    }

    fn disengage(&mut self, at: usize, to: ZoneId) {
        let fighter = &self.fighters[at];
        let mut others = self.fighters.iter().zip(&self.parts);
        let intercepted =
            others.any(|(other, part)| fighter.faces(other) && part.tactic == Some(Tactic::Brace));
        let chance = self.field.disengage_chance(fighter, intercepted);
        let success = self.dice.succeed(chance);
        self.pay(at);
        self.tell(at, Upshot::Disengaged { to, chance, intercepted, success });
        if !success {
            return self.falter(at);
        }
        self.fighters[at].zone = to;
        self.gain(at, Fleeing);
    }

    /// With nobody to break away from there is no roll. Two who would swap zones meet instead.
    fn walk(&mut self, at: usize, to: ZoneId) {
        let mut others = self.fighters.iter().zip(&self.parts);
        if others.any(|(other, part)| self.fighters[at].faces(other) && part.began_in == to) {
            return self.tell(at, Upshot::Lapsed);
        }
        self.pay(at);
        self.tell(at, Upshot::Disengaged { to, chance: 100, intercepted: false, success: true });
        self.fighters[at].zone = to;
    }

    fn reposition(&mut self, at: usize, target: Option<FighterId>) {
        let enemy = target.and_then(|id| self.standing(id));
        let enemy = enemy.filter(|&enemy| self.fighters[at].faces(&self.fighters[enemy]));
        if target.is_some() && enemy.is_none() {
            return self.tell(at, Upshot::Lapsed);
        }
        let stance = |enemy: usize| Stance::of(&self.fighters[enemy], self.parts[enemy].tactic);
        let stance = enemy.map_or(Stance::Open, stance);
        let chance = self.field.reposition_chance(&self.fighters[at], target, stance);
        let success = self.dice.succeed(chance);
        let outflanked = success && enemy.is_some() && self.dice.succeed(OUTFLANK_CHANCE);
        self.pay(at);
        self.tell(at, Upshot::Repositioned { target, chance, success, outflanked });
        match enemy {
            _ if !success => self.falter(at),
            Some(enemy) if outflanked => {
                self.parts[enemy].is_outflanked = true;
                self.lose(enemy, Guarded);
                self.gain(enemy, Exposed);
            }
            Some(_) => {}
            None => [Exposed, OffBalance].into_iter().for_each(|state| self.lose(at, state)),
        }
    }

    fn falter(&mut self, at: usize) {
        if !self.dice.succeed(self.field.cover_chance(&self.fighters[at])) {
            self.gain(at, Exposed);
        }
    }
}
