//! A scenario's steps and expectations in a turn-based encounter.

use tidehost_protocol::limits::MAX_STAMINA;
use tidehost_protocol::tactics::{Board, Condition, FighterRow, Phase, Tactic};
use toml::{Table, Value};

use super::fact::Fact;
use super::names::{Names, index_in, known, materials};
use crate::section::Section;
use crate::value::{Parsed, expected, one_of, whole};

const ACTIONS: [&str; 5] = ["attack", "guard", "brace", "disengage", "reposition"];
const PHASES: [&str; 3] = ["waiting", "declaring", "won"];

/// Turns a typed value into the one that a board would give.
type Reading<'a> = &'a dyn Fn(&Value) -> Parsed<Value>;

/// A declaration, legal or not. Foes and zones go by their place in a [`EncounterNames`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs)]
pub enum Plan {
    Attack(usize),
    Guard,
    Brace,
    Disengage(usize),
    Reposition(Option<usize>),
}

/// A step's `declare`, with the round that it claims to be for, if it names one.
pub(super) fn declaration(section: &mut Section, names: &Names) -> Option<(Plan, Option<u32>)> {
    let action = section.optional("declare", one_of("action", &ACTIONS));
    let target = section.optional("target", index_in("foe", &names.encounter_names.foes));
    let zone = section.optional("zone", index_in("zone", &names.encounter_names.zones));
    let round = section.optional("round", whole(0..=u32::MAX));
    if section.peek("declare").is_none() {
        for key in ["target", "zone", "round"] {
            section.forbid(key, "only a step with declare has this");
        }
    }
    let action = ACTIONS[usize::from(action?)];
    match action {
        "attack" => section.require("target"),
        "reposition" => {}
        _ => section.forbid("target", "only an attack or a reposition has a target"),
    }
    match action {
        "disengage" => section.require("zone"),
        _ => section.forbid("zone", "only a disengage has a zone"),
    }
    let plan = match action {
        "attack" => Plan::Attack(target?),
        "guard" => Plan::Guard,
        "brace" => Plan::Brace,
        "disengage" => Plan::Disengage(zone?),
        _ => Plan::Reposition(target),
    };
    Some((plan, round))
}

/// Each key that an expectation can have of a fighter, with its fact if it is there.
pub(super) fn expected_facts(
    section: &mut Section,
    names: &Names,
) -> [(&'static str, Option<Fact>); 7] {
    let zones = (!names.is_live()).then(|| names.encounter_names.zones.clone());
    let among =
        |sort, words: &[&str], value: &Value| one_of(sort, words)(value).map(|_| value.clone());
    let declared = [&ACTIONS[..], &["nothing"]].concat();
    let keys: [(_, Reading); 7] = [
        ("zone", &|value| known("zone", &zones, value).map(Value::from)),
        ("sp", &|value| whole(0..=MAX_STAMINA.into())(value).map(Value::from)),
        ("states", &states),
        ("resources", &|value| materials(value).map(pools)),
        ("declared", &|value| among("action", &declared, value)),
        ("round", &|value| whole(1..=u32::MAX)(value).map(Value::from)),
        ("encounter", &|value| among("phase", &PHASES, value)),
    ];
    keys.map(|(key, parse)| {
        (key, section.optional(key, parse).map(|value| Fact::Exact(key, value)))
    })
}

/// The same facts, as a board has them.
pub fn facts_of(row: &FighterRow, board: &Board) -> [Fact; 7] {
    let declared = row.declared.map_or("nothing", |tactic| match tactic {
        Tactic::Attack(_) => ACTIONS[0],
        Tactic::Guard => ACTIONS[1],
        Tactic::Brace => ACTIONS[2],
        Tactic::Disengage(_) => ACTIONS[3],
        Tactic::Reposition(_) => ACTIONS[4],
    });
    let phase = match board.phase {
        Phase::Waiting => PHASES[0],
        Phase::Declaring(_) => PHASES[1],
        Phase::Won => PHASES[2],
    };
    [
        ("zone", board.zones[row.zone.index()].name.as_str().into()),
        ("sp", row.sp.into()),
        ("states", Vec::from_iter(row.states.iter().map(|state| state.name())).into()),
        ("resources", pools(row.resources.iter().cloned())),
        ("declared", declared.into()),
        ("round", board.round.into()),
        ("encounter", phase.into()),
    ]
    .map(|(key, value)| Fact::Exact(key, value))
}

/// In a board's order, however they were typed.
fn states(value: &Value) -> Parsed<Value> {
    let typed = value.as_array().ok_or_else(|| expected("a list of states", value))?;
    let all = Condition::ALL.map(Condition::name);
    typed.iter().try_for_each(|state| one_of("state", &all)(state).map(drop))?;
    Ok(Vec::from_iter(all.into_iter().filter(|&name| typed.contains(&name.into()))).into())
}

/// An empty pool is as good as none.
fn pools(pools: impl IntoIterator<Item = (String, u32)>) -> Value {
    let held = pools.into_iter().filter(|&(_, pool)| pool > 0);
    held.map(|(name, pool)| (name, pool.into())).collect::<Table>().into()
}
