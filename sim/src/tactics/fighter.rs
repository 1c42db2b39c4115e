//! What changes about a fighter, and how long its states last.

use serde::{Deserialize, Serialize};
use tidehost_protocol::tactics::{Condition, FighterId, FighterRow, FoeInfo, Tactic, ZoneId};

use super::{Battlefield, Hook};
use crate::limits::MAX_HOOKS;

const STARTING_MORALE: u32 = 70;

/// A player or a foe. Its numbers stay in its [`Build`](super::Build).
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs)]
pub struct Fighter {
    pub id: FighterId,
    pub zone: ZoneId,
    pub hp: u32,
    pub sp: u8,
    /// From 0 to 100. Only foes act on it.
    pub morale: u32,
    /// Its action for this round.
    pub declared: Option<Tactic>,
    /// By hook.
    pub pools: [u32; MAX_HOOKS],
    /// The points that hooks added to its guard as that went up.
    pub guard_bonus: i32,
    /// By [`Condition`]: how many more times a round can end with the state still on.
    rounds_left: [Option<u8>; Condition::ALL.len()],
}

impl Fighter {
    /// Whether it is in this state.
    pub fn is(&self, state: Condition) -> bool {
        self.rounds_left[state as usize].is_some()
    }

    /// Puts it in `state` during a round, from the end of which the state's rounds count.
    pub fn gain(&mut self, state: Condition) {
        self.rounds_left[state as usize] = Some(match state {
            Condition::OffBalance => 1,
            Condition::Guarded | Condition::Fleeing | Condition::Exposed => 2,
        });
    }

    /// Returns whether it was in `state`.
    pub fn lose(&mut self, state: Condition) -> bool {
        self.rounds_left[state as usize].take().is_some()
    }

    /// Counts the end of a round against `state`, and returns whether that ended it.
    pub(super) fn outlast(&mut self, state: Condition) -> bool {
        let left = &mut self.rounds_left[state as usize];
        if left.is_none() || state == Condition::Exposed {
            return false;
        }
        *left = left.and_then(|rounds| rounds.checked_sub(1));
        left.is_none()
    }

    /// Whether `other` stands against it, in whichever zone.
    pub(super) fn opposes(&self, other: &Self) -> bool {
        other.hp > 0 && self.id.opposes(other.id)
    }

    /// Whether `other` stands against it in its own zone.
    pub(super) fn faces(&self, other: &Self) -> bool {
        self.opposes(other) && self.zone == other.zone
    }
}

impl Battlefield {
    /// A fighter as it first takes the field.
    pub fn new_fighter(&self, id: FighterId) -> Fighter {
        let build = self.build(id);
        Fighter {
            id,
            zone: self.foe(id).map_or(ZoneId::ENTRY, |foe| foe.zone),
            hp: build.hp,
            sp: build.sp,
            morale: STARTING_MORALE,
            declared: None,
            pools: std::array::from_fn(|at| build.hooks.get(at).map_or(0, |hook| hook.pool())),
            guard_bonus: 0,
            rounds_left: Default::default(),
        }
    }

    pub(super) fn foe(&self, id: FighterId) -> Option<&super::Foe> {
        let FighterId::Foe(index) = id else { return None };
        self.foes.get(usize::from(index))
    }

    /// Each of a fighter's hooks, with its pool.
    pub(super) fn hooks(&self, of: &Fighter) -> impl Iterator<Item = (&'static dyn Hook, u32)> {
        self.build(of.id).hooks.iter().copied().zip(of.pools)
    }

    /// Its HP, in percent.
    pub(super) fn health(&self, of: &Fighter) -> u32 {
        of.hp * 100 / self.build(of.id).hp
    }

    pub(super) fn row(&self, fighter: &Fighter) -> FighterRow {
        let Fighter { id, zone, hp, sp, declared, .. } = *fighter;
        let foe = self.foe(id);
        FighterRow {
            id,
            foe: foe.map(|foe| FoeInfo { name: foe.name.clone(), pack: foe.pack.name.clone() }),
            zone,
            hp,
            max_hp: self.build(id).hp,
            sp,
            states: Condition::ALL.into_iter().filter(|&state| fighter.is(state)).collect(),
            resources: self.hooks(fighter).map(|(hook, pool)| (hook.name().into(), pool)).collect(),
            declared: declared.filter(|_| foe.is_none()),
        }
    }
}
