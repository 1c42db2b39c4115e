//! Turn-based encounters: the board, and what a player can do on it. `docs/tactics.md` has the rules.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use tidehost_client::protocol::PlayerId;
use tidehost_client::protocol::tactics::{
    Board, Condition, FighterId, FighterRow, Phase, Tactic, Zone, ZoneId,
};

use crate::bodies::TIDEHOST_NONE;
use crate::boundary::{Fault, TidehostResult, variant};
use crate::client::TidehostClient;
use crate::controls::act;
use crate::geometry::TidehostPeriod;
use crate::heap::Heap;

/// The id of an encounter's first foe. The others count on from it, and players keep their own ids.
pub const TIDEHOST_FIRST_FOE: u32 = 0x8000_0000;

/// One of the five actions of a round.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum TidehostTacticKind {
    /// Nothing is declared.
    None,
    /// Attacks `target`, an enemy in the zone.
    Attack,
    /// Softens the next hit.
    Guard,
    /// A guard that also hinders the enemies in the zone.
    Brace,
    /// Goes to the neighbouring zone whose index is `target`.
    Disengage,
    /// Outflanks `target`, an enemy in the zone, or with none recovers.
    Reposition,
}

/// What a player does in a round.
#[repr(C)]
pub struct TidehostTactic {
    /// The action.
    kind: MaybeUninit<TidehostTacticKind>,
    /// A combatant's id, a zone's index or none, as the action says.
    target: u32,
}

/// How an encounter stands.
#[repr(C)]
pub enum TidehostEncounterPhase {
    /// No player is on the land.
    Waiting,
    /// Players choose their actions.
    Declaring,
    /// Every foe has fallen.
    Won,
}

/// A place in an encounter.
#[repr(C)]
pub struct TidehostZone {
    /// As in the config.
    name: *const c_char,
    /// The indexes of its neighbours.
    links: *const u32,
    link_count: u32,
    /// Whether bracing is stronger here, and repositioning harder.
    is_chokepoint: bool,
    /// Whether foes seek out those who stand here.
    is_backline: bool,
}

/// The number that one of a combatant's hooks keeps.
#[repr(C)]
pub struct TidehostPool {
    /// The hook's.
    name: *const c_char,
    /// How much it holds.
    amount: u32,
}

/// A player or a foe in an encounter.
#[repr(C)]
pub struct TidehostCombatant {
    /// A player's own id, or one from `FIRST_FOE` up.
    id: u32,
    /// Whether it stands against the players.
    is_foe: bool,
    /// A foe's name, which no other on its land has. A player's is empty here.
    name: *const c_char,
    /// A foe's pack. A player's is empty.
    pack: *const c_char,
    /// An index into the encounter's zones.
    zone: u32,
    /// Health, which is 0 once it has fallen.
    hp: u32,
    /// Full health.
    max_hp: u32,
    /// An action costs 1.
    stamina: u32,
    /// Whether the next hit on it is softened.
    is_guarded: bool,
    /// Whether it hits less often and is hit more.
    is_off_balance: bool,
    /// Whether it is hit more often and harder.
    is_exposed: bool,
    /// Whether it has lately left a fight.
    is_fleeing: bool,
    /// What a player has declared for this round.
    declared: TidehostTactic,
    /// One for each of its hooks.
    pools: *const TidehostPool,
    pool_count: u32,
}

/// One land's turn-based encounter.
#[repr(C)]
pub struct TidehostEncounter {
    /// An index into the rules' lands.
    land: u32,
    /// The round to declare for. Each docking starts at 1.
    round: u32,
    /// How it stands.
    phase: TidehostEncounterPhase,
    /// The time to declare in. The round resolves sooner once all have.
    turn: TidehostPeriod,
    /// Players arrive in the first.
    zones: *const TidehostZone,
    /// The players on the land and then all its foes, the fallen included.
    combatants: *const TidehostCombatant,
    zone_count: u32,
    combatant_count: u32,
}

/// Declares for the round of the last poll's `encounter`, in place of any earlier declaration. One
/// of a later frame's `answers` says whether it stands.
#[unsafe(no_mangle)]
pub extern "C" fn tidehost_declare(
    client: TidehostClient,
    tactic: TidehostTactic,
) -> TidehostResult {
    act(client, |client, polled| {
        let tactic = tactic.checked()?;
        let round = polled.round(client.land()).ok_or_else(no_encounter)?;
        Ok(client.declare_for(round, tactic)?)
    })
}

/// Asks what each action would do against `target`, or against none. It changes nothing, and comes
/// in a later frame's `forecasts`.
#[unsafe(no_mangle)]
pub extern "C" fn tidehost_ask_forecast(client: TidehostClient, target: u32) -> TidehostResult {
    act(client, |client, _| {
        client.board().ok_or_else(no_encounter)?;
        Ok(client.ask_forecast(fighter(target)?)?)
    })
}

fn no_encounter() -> Fault {
    TidehostResult::NotNow.because("there is no encounter on this land")
}

pub(crate) fn id_of(fighter: impl Into<Option<FighterId>>) -> u32 {
    match fighter.into() {
        None => TIDEHOST_NONE,
        Some(FighterId::Player(player)) => player.0,
        Some(FighterId::Foe(foe)) => TIDEHOST_FIRST_FOE + u32::from(foe),
    }
}

fn fighter(id: u32) -> Result<Option<FighterId>, Fault> {
    Ok(Some(match id.checked_sub(TIDEHOST_FIRST_FOE) {
        _ if id == TIDEHOST_NONE => return Ok(None),
        None => FighterId::Player(PlayerId(id)),
        Some(foe) => FighterId::Foe(foe.try_into().map_err(|_| no_such("combatant", id))?),
    }))
}

fn no_such(thing: &str, id: u32) -> Fault {
    TidehostResult::Invalid.because(format_args!("no {thing} can have the id {id}"))
}

impl TidehostTactic {
    fn checked(self) -> Result<Tactic, Fault> {
        use TidehostTacticKind as Kind;
        let Self { kind, target } = self;
        Ok(match unsafe { variant(kind, Kind::Reposition, "kind") }? {
            Kind::None => return Err(TidehostResult::Invalid.because("the tactic has no action")),
            Kind::Attack => Tactic::Attack(fighter(target)?.ok_or(no_such("target", target))?),
            Kind::Guard => Tactic::Guard,
            Kind::Brace => Tactic::Brace,
            Kind::Disengage => {
                Tactic::Disengage(ZoneId(target.try_into().map_err(|_| no_such("zone", target))?))
            }
            Kind::Reposition => Tactic::Reposition(fighter(target)?),
        })
    }
}

impl From<Option<Tactic>> for TidehostTactic {
    fn from(tactic: Option<Tactic>) -> Self {
        use TidehostTacticKind as Kind;
        let (kind, target) = match tactic {
            None => (Kind::None, TIDEHOST_NONE),
            Some(Tactic::Attack(target)) => (Kind::Attack, id_of(target)),
            Some(Tactic::Guard) => (Kind::Guard, TIDEHOST_NONE),
            Some(Tactic::Brace) => (Kind::Brace, TIDEHOST_NONE),
            Some(Tactic::Disengage(zone)) => (Kind::Disengage, zone.0.into()),
            Some(Tactic::Reposition(target)) => (Kind::Reposition, id_of(target)),
        };
        Self { kind: MaybeUninit::new(kind), target }
    }
}

impl TidehostEncounter {
    pub(crate) fn new(heap: &mut Heap, board: &Board) -> Self {
        let (zones, zone_count) = heap.each(&board.zones, zone);
        let (combatants, combatant_count) = heap.each(&board.fighters, combatant);
        let (phase, turn) = match board.phase {
            Phase::Waiting => (TidehostEncounterPhase::Waiting, None),
            Phase::Declaring(turn) => (TidehostEncounterPhase::Declaring, Some(turn)),
            Phase::Won => (TidehostEncounterPhase::Won, None),
        };
        let (land, round, turn) = (board.land.0.into(), board.round, turn.into());
        Self { land, round, phase, turn, zones, combatants, zone_count, combatant_count }
    }
}

fn zone(heap: &mut Heap, zone: &Zone) -> TidehostZone {
    let (links, link_count) = heap.list(zone.links.iter().map(|link| link.0.into()));
    let (name, is_chokepoint, is_backline) =
        (heap.text(&zone.name), zone.chokepoint, zone.backline);
    TidehostZone { name, links, link_count, is_chokepoint, is_backline }
}

fn combatant(heap: &mut Heap, row: &FighterRow) -> TidehostCombatant {
    let (name, pack) = row.foe.as_ref().map_or(("", ""), |foe| (&foe.name, &foe.pack));
    let (pools, pool_count) = heap.each(&row.resources, |heap, (name, amount)| TidehostPool {
        name: heap.text(name),
        amount: *amount,
    });
    TidehostCombatant {
        id: id_of(row.id),
        is_foe: matches!(row.id, FighterId::Foe(_)),
        name: heap.text(name),
        pack: heap.text(pack),
        zone: row.zone.0.into(),
        hp: row.hp,
        max_hp: row.max_hp,
        stamina: row.sp.into(),
        is_guarded: row.states.contains(&Condition::Guarded),
        is_off_balance: row.states.contains(&Condition::OffBalance),
        is_exposed: row.states.contains(&Condition::Exposed),
        is_fleeing: row.states.contains(&Condition::Fleeing),
        declared: row.declared.into(),
        pools,
        pool_count,
    }
}
