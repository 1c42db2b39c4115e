//! How a genre adds a resource of its own. A hook holds no state: each fighter keeps a pool for it.

use std::fmt::Debug;

use serde::{Serialize, Serializer};
use tidehost_protocol::tactics::Tactic;

/// Those that a config can name.
pub const HOOKS: [&dyn Hook; 2] = [&Ki, &Bloodlust];

/// Four points at which to bend the rules. What a fighter's hooks give is added up.
///
/// Only the last can change anything, so that a forecast can call the other three.
pub trait Hook: Debug + Sync {
    /// What the config and players call it.
    fn name(&self) -> &'static str;

    /// What a fighter starts with.
    fn pool(&self) -> u32 {
        0
    }

    /// Before its fighter acts. A strike back is no action.
    fn before_action(&self, _pool: u32, _tactic: Tactic) -> Bonus {
        Bonus::default()
    }

    /// When its fighter is struck at.
    fn on_defence(&self, _pool: u32) -> Defence {
        Defence::default()
    }

    /// When its fighter disengages or repositions.
    fn on_movement(&self, _pool: u32) -> Footwork {
        Footwork::default()
    }

    /// At the end of a round in which its fighter acted.
    fn after_action(&self, _pool: &mut u32, _action: CompletedAction) -> HookEffect {
        HookEffect::default()
    }
}

impl Serialize for dyn Hook {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// What is added to an action.
#[derive(Clone, Copy, Debug, Default)]
pub struct Bonus {
    /// To an attack's chance.
    pub hit: i32,
    /// To its damage, after any guard.
    pub damage: i32,
    /// The chance that its hit puts the defender off balance.
    pub topple: i32,
    /// To the percentage that a guard stops.
    pub guard: i32,
    /// To a reposition's chance.
    pub reposition: i32,
}

/// What a fighter is spared.
#[derive(Clone, Copy, Debug, Default)]
pub struct Defence {
    /// Taken off each hit, last of all.
    pub less_damage: i32,
    /// Added to its chance to shrug off `off_balance`, braced or not.
    pub resistance: i32,
}

/// What is added to a move.
#[derive(Clone, Copy, Debug, Default)]
pub struct Footwork {
    /// To its chance.
    pub chance: i32,
    /// The chance that a failure does not leave it exposed.
    pub cover: i32,
}

/// An action that was carried out.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs)]
pub struct CompletedAction {
    pub tactic: Tactic,
    pub left_zone: bool,
}

/// What follows from a [`CompletedAction`].
#[derive(Clone, Copy, Debug, Default)]
pub struct HookEffect {
    /// Gained or, below 0, lost.
    pub stamina: i8,
    /// An event for the round: words that follow the fighter's name.
    pub remark: Option<&'static str>,
}

/// A pool of 3. While it lasts, each reposition, guard and brace spends a point and is the better.
#[derive(Debug)]
pub struct Ki;

impl Hook for Ki {
    fn name(&self) -> &'static str {
        "ki"
    }

    fn pool(&self) -> u32 {
        3
    }

    fn before_action(&self, pool: u32, _: Tactic) -> Bonus {
        match pool {
            0 => Bonus::default(),
            _ => Bonus { guard: 10, reposition: 15, ..Bonus::default() },
        }
    }

    fn after_action(&self, pool: &mut u32, action: CompletedAction) -> HookEffect {
        let helped = matches!(action.tactic, Tactic::Guard | Tactic::Brace | Tactic::Reposition(_));
        let is_spent = helped && *pool > 0;
        *pool -= u32::from(is_spent);
        HookEffect { stamina: 0, remark: is_spent.then_some("spends ki") }
    }
}

/// Each attack in a row adds 1 to the next, up to 3. Leaving the zone costs 1 more stamina.
#[derive(Debug)]
pub struct Bloodlust;

impl Hook for Bloodlust {
    fn name(&self) -> &'static str {
        "bloodlust"
    }

    fn before_action(&self, pool: u32, _: Tactic) -> Bonus {
        Bonus { damage: pool as i32, ..Bonus::default() }
    }

    fn after_action(&self, pool: &mut u32, action: CompletedAction) -> HookEffect {
        let streak =
            if matches!(action.tactic, Tactic::Attack(_)) { (*pool + 1).min(3) } else { 0 };
        let before = std::mem::replace(pool, streak);
        let remark = match () {
            () if action.left_zone => Some("pays for bloodlust with 1 stamina"),
            () if streak > before => Some("grows in bloodlust"),
            () if streak < before => Some("loses bloodlust"),
            () => None,
        };
        HookEffect { stamina: -i8::from(action.left_zone), remark }
    }
}
