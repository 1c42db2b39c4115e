//! The host's replies to a player in a turn-based encounter. Chances are out of 100.

use std::ffi::c_char;

use tidehost_client::protocol::tactics::{Dispatch, Forecast, Refusal, Side};

use crate::encounter::{TidehostTactic, id_of};
use crate::heap::Heap;

/// Why a declaration or a request for a forecast changed nothing.
#[repr(C)]
#[derive(Default)]
pub enum TidehostRefusal {
    /// It was not refused.
    #[default]
    None,
    /// No encounter is under way on the player's land.
    NoEncounter,
    /// That round is over.
    Late,
    /// That round has not begun.
    Early,
    /// The player has no stamina.
    NoStamina,
    /// The target is not a standing enemy in the player's zone.
    BadTarget,
    /// The zone is not a neighbour.
    BadZone,
}

/// Whether a declaration stands.
#[repr(C)]
pub struct TidehostAnswer {
    /// The round that it was for.
    round: u32,
    /// What was declared.
    tactic: TidehostTactic,
    /// None if it stands.
    refusal: TidehostRefusal,
    /// The refusal in words for the player, or else empty.
    reason: *const c_char,
}

/// One side of an exchange of blows.
#[repr(C)]
#[derive(Default)]
pub struct TidehostForecastSide {
    /// The combatant.
    id: u32,
    /// Its health.
    hp: u32,
    /// Its stamina.
    stamina: u32,
    /// Its attack.
    atk: u32,
    /// Its defence.
    def: u32,
    /// Its speed.
    spd: u32,
    /// Its accuracy less the other side's evasion.
    hit: i32,
    /// The chance that its blow lands, with states and hooks.
    chance: u32,
    /// The HP that this blow takes.
    damage: u32,
    /// The chance that landing it leaves this side off balance.
    stumble: u32,
    /// The chance that landing it leaves the other side off balance.
    topple: u32,
}

/// What each action would do, were nothing else to happen first. Chances are out of 100.
#[repr(C)]
#[derive(Default)]
pub struct TidehostForecast {
    /// As was asked.
    target: u32,
    /// Unless this is none, only `target` and `reason` are set.
    refusal: TidehostRefusal,
    /// The refusal in words for the player, or else empty.
    reason: *const c_char,
    /// The round that it is for.
    round: u32,
    /// This player's attack on the target. With no target it is all 0.
    attacker: TidehostForecastSide,
    /// The target's strike back.
    defender: TidehostForecastSide,
    /// The percentage of damage that a guard or a brace stops.
    guard: u32,
    /// The chance that a brace keeps the player from going off balance.
    shrug: u32,
    /// The chance that a disengage succeeds.
    disengage: u32,
    /// The same, if an enemy in the zone braces.
    disengage_intercepted: u32,
    /// The chance that a reposition succeeds against the target as it stands, or as a recovery.
    reposition: u32,
    /// The same, if the target guards.
    reposition_against_guard: u32,
    /// The same, if the target braces.
    reposition_against_brace: u32,
    /// The chance that a success then outflanks the target.
    outflank: u32,
}

pub(crate) fn answer(heap: &mut Heap, dispatch: &Dispatch) -> Option<TidehostAnswer> {
    let &Dispatch::Answer { declaration, refusal } = dispatch else { return None };
    let (refusal, reason) = refused(heap, refusal);
    let tactic = Some(declaration.tactic).into();
    Some(TidehostAnswer { round: declaration.round, tactic, refusal, reason })
}

pub(crate) fn forecast(heap: &mut Heap, dispatch: &Dispatch) -> Option<TidehostForecast> {
    match *dispatch {
        Dispatch::Forecast(forecast) => Some(forecast.into()),
        Dispatch::NoForecast { target, refusal } => {
            let (refusal, reason) = refused(heap, Some(refusal));
            Some(TidehostForecast { target: id_of(target), refusal, reason, ..Default::default() })
        }
        _ => None,
    }
}

fn refused(heap: &mut Heap, refusal: Option<Refusal>) -> (TidehostRefusal, *const c_char) {
    let Some(refusal) = refusal else { return (TidehostRefusal::None, c"".as_ptr()) };
    let code = match refusal {
        Refusal::NoEncounter => TidehostRefusal::NoEncounter,
        Refusal::Late => TidehostRefusal::Late,
        Refusal::Early => TidehostRefusal::Early,
        Refusal::NoStamina => TidehostRefusal::NoStamina,
        Refusal::BadTarget => TidehostRefusal::BadTarget,
        Refusal::BadZone => TidehostRefusal::BadZone,
    };
    (code, heap.text(&refusal.to_string()))
}

impl From<Forecast> for TidehostForecast {
    fn from(forecast: Forecast) -> Self {
        let sides = forecast.attack.map(|attack| (attack.attacker.into(), attack.defender.into()));
        let (attacker, defender) = sides.unwrap_or_default();
        Self {
            target: id_of(forecast.target),
            refusal: TidehostRefusal::None,
            reason: c"".as_ptr(),
            round: forecast.round,
            attacker,
            defender,
            guard: forecast.guard.into(),
            shrug: forecast.shrug.into(),
            disengage: forecast.disengage.into(),
            disengage_intercepted: forecast.disengage_intercepted.into(),
            reposition: forecast.reposition.into(),
            reposition_against_guard: forecast.reposition_against_guard.into(),
            reposition_against_brace: forecast.reposition_against_brace.into(),
            outflank: forecast.outflank.into(),
        }
    }
}

impl From<Side> for TidehostForecastSide {
    fn from(side: Side) -> Self {
        let Side { id, hp, sp, atk, def, spd, hit, chance, damage, stumble, topple } = side;
        let [stamina, chance, stumble, topple] = [sp, chance, stumble, topple].map(u32::from);
        Self { id: id_of(id), hp, stamina, atk, def, spd, hit, chance, damage, stumble, topple }
    }
}
