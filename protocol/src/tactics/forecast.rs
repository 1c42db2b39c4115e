//! What each action would do, were nothing else to happen first. Chances are out of 100.

use serde::{Deserialize, Serialize};

use super::FighterId;

/// One side of an exchange of blows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs)]
pub struct Side {
    pub id: FighterId,
    pub hp: u32,
    pub sp: u8,
    pub atk: u32,
    pub def: u32,
    pub spd: u32,
    /// Its `hit` less the other side's `eva`.
    pub hit: i32,
    /// That its blow lands, with states and hooks.
    pub chance: u8,
    /// What that blow takes, with states and hooks.
    pub damage: u32,
    /// That landing it leaves this side off balance: 0 unless the other is guarded.
    pub stumble: u8,
    /// That landing it leaves the other side off balance: 0 without a hook that says so.
    pub topple: u8,
}

/// An attack, and the strike back of a defender who lives through it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs)]
pub struct Proposal {
    pub attacker: Side,
    pub defender: Side,
}

/// All five actions at once. It follows from the board and the rules, and gives no choice away.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Forecast {
    /// The round that it is for.
    pub round: u32,
    /// As was asked.
    pub target: Option<FighterId>,
    /// An attack on the target.
    pub attack: Option<Proposal>,
    /// The percentage of damage that a guard or a brace stops.
    pub guard: u8,
    /// That a brace shrugs off `off_balance`.
    pub shrug: u8,
    /// That a disengage succeeds.
    pub disengage: u8,
    /// The same, if an enemy in the zone braces.
    pub disengage_intercepted: u8,
    /// That a reposition succeeds against the target as it stands or, with none, as a recovery.
    pub reposition: u8,
    /// The same, if the target guards.
    pub reposition_against_guard: u8,
    /// The same, if the target braces.
    pub reposition_against_brace: u8,
    /// That a success then outflanks the target.
    pub outflank: u8,
}
