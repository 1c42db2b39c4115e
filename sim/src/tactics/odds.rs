//! Every chance and every sum of damage. A forecast and a round both read them here, and nothing
//! here changes a fighter.

use tidehost_protocol::tactics::Condition::{Exposed, Fleeing, Guarded, OffBalance};
use tidehost_protocol::tactics::{FighterId, Forecast, Proposal, Refusal, Side, Tactic};

use super::{Battlefield, Bonus, Fighter, Hook};

/// That a reposition which succeeds outflanks its target.
pub(super) const OUTFLANK_CHANCE: u8 = 60;

/// How the target of a reposition meets it.
#[derive(Clone, Copy)]
pub(super) enum Stance {
    Open,
    Guarding,
    Braced,
}

impl Stance {
    /// `tactic` is what `fighter` does in this round.
    pub(super) fn of(fighter: &Fighter, tactic: Option<Tactic>) -> Self {
        match tactic {
            Some(Tactic::Brace) => Self::Braced,
            _ if tactic == Some(Tactic::Guard) || fighter.is(Guarded) => Self::Guarding,
            _ => Self::Open,
        }
    }
}

/// `points` if something `holds`.
pub(super) fn when(holds: bool, points: i32) -> i32 {
    if holds { points } else { 0 }
}

fn percent(points: i32) -> u8 {
    points.clamp(0, 100) as u8
}

impl Battlefield {
    /// What an attack would do. The attacker meets the strike back with its own guard dropped.
    pub fn propose(&self, attacker: &Fighter, defender: &Fighter) -> Proposal {
        let mut unguarded = attacker.clone();
        unguarded.lose(Guarded);
        Proposal {
            attacker: self.side(attacker, defender, Some(Tactic::Attack(defender.id))),
            defender: self.side(defender, &unguarded, None),
        }
    }

    /// What each action would do for `who` in `round`, among `fighters`.
    pub fn forecast<'a>(
        &self,
        mut fighters: impl Iterator<Item = &'a Fighter> + Clone,
        who: &Fighter,
        target: Option<FighterId>,
        round: u32,
    ) -> Result<Forecast, Refusal> {
        let is_engaged = fighters.clone().any(|other| who.faces(other));
        let find = |id| fighters.find(|f| f.id == id && who.faces(f)).ok_or(Refusal::BadTarget);
        let enemy = target.map(find).transpose()?;
        let disengage = |intercepted| match is_engaged {
            true => self.disengage_chance(who, intercepted),
            false => 100,
        };
        let reposition = |stance| {
            let stance = if enemy.is_some() { stance } else { Stance::Open };
            self.reposition_chance(who, target, stance)
        };
        Ok(Forecast {
            round,
            target,
            attack: enemy.map(|enemy| self.propose(who, enemy)),
            guard: self.guard_percent(who, self.bonus(who, Tactic::Guard, |bonus| bonus.guard)),
            shrug: self.shrug_chance(who, true),
            disengage: disengage(false),
            disengage_intercepted: disengage(true),
            reposition: reposition(enemy.map_or(Stance::Open, |enemy| Stance::of(enemy, None))),
            reposition_against_guard: reposition(Stance::Guarding),
            reposition_against_brace: reposition(Stance::Braced),
            outflank: enemy.map_or(0, |_| OUTFLANK_CHANCE),
        })
    }

    fn side(&self, striker: &Fighter, target: &Fighter, action: Option<Tactic>) -> Side {
        let (own, other) = (self.build(striker.id), self.build(target.id));
        let bonus = |part| action.map_or(0, |tactic| self.bonus(striker, tactic, part));
        let hit = own.hit as i32 - other.eva as i32;
        let openings = when(target.is(OffBalance), 10)
            + when(target.is(Exposed), 20)
            + when(target.is(Fleeing), 10);

        let is_guarded = target.is(Guarded);
        let stopped = if is_guarded { self.guard_percent(target, target.guard_bonus) } else { 0 };
        let through = own.atk.saturating_sub(other.def) * u32::from(100 - stopped) / 100;
        let added = when(target.is(OffBalance), 1) + when(target.is(Exposed), 2);
        let spared = self.total(target, |hook, pool| hook.on_defence(pool).less_damage);
        Side {
            id: striker.id,
            hp: striker.hp,
            sp: striker.sp,
            atk: own.atk,
            def: own.def,
            spd: own.spd,
            hit,
            chance: percent(hit + openings - when(striker.is(OffBalance), 15) + bonus(|b| b.hit)),
            damage: through.saturating_add_signed(added + bonus(|b| b.damage) - spared),
            stumble: percent(when(is_guarded, (28 + 2 * other.resolve as i32).clamp(30, 48))),
            topple: percent(bonus(|b| b.topple)),
        }
    }

    fn guard_percent(&self, of: &Fighter, bonus: i32) -> u8 {
        let steadiness = 3 * self.build(of.id).resolve.saturating_sub(3) as i32;
        percent((50 + steadiness + bonus).min(75))
    }

    pub(super) fn shrug_chance(&self, of: &Fighter, is_braced: bool) -> u8 {
        let braced = when(is_braced, if self.zone(of.zone).chokepoint { 85 } else { 70 });
        percent(braced + self.total(of, |hook, pool| hook.on_defence(pool).resistance))
    }

    pub(super) fn disengage_chance(&self, of: &Fighter, is_intercepted: bool) -> u8 {
        let build = self.build(of.id);
        let own = (40 + 5 * build.spd + 2 * build.resolve).clamp(15, 90) as i32;
        percent(own - when(is_intercepted, 20) + self.footwork(of))
    }

    pub(super) fn reposition_chance(&self, of: &Fighter, on: Option<FighterId>, met: Stance) -> u8 {
        let hindrance = when(of.is(OffBalance), 20) + when(self.zone(of.zone).chokepoint, 15);
        let own = (45 + 5 * self.build(of.id).spd as i32 - hindrance).clamp(10, 90);
        let stance = match met {
            Stance::Open => 0,
            Stance::Guarding => 15,
            Stance::Braced => -20,
        };
        let bonus = self.bonus(of, Tactic::Reposition(on), |bonus| bonus.reposition);
        percent(own + stance + bonus + self.footwork(of))
    }

    /// That a move which fails does not leave it exposed.
    pub(super) fn cover_chance(&self, of: &Fighter) -> u8 {
        percent(self.total(of, |hook, pool| hook.on_movement(pool).cover))
    }

    pub(super) fn bonus(&self, of: &Fighter, tactic: Tactic, part: fn(Bonus) -> i32) -> i32 {
        self.total(of, |hook, pool| part(hook.before_action(pool, tactic)))
    }

    fn footwork(&self, of: &Fighter) -> i32 {
        self.total(of, |hook, pool| hook.on_movement(pool).chance)
    }

    fn total(&self, of: &Fighter, points: impl Fn(&dyn Hook, u32) -> i32) -> i32 {
        self.hooks(of).map(|(hook, pool)| points(hook, pool)).sum()
    }
}
