//! The `expect` list.

use std::ops::RangeInclusive;

use tidehost_protocol::Tick;
use tidehost_sim::Decimal;
use toml::Value;

use super::fact::{ENEMY_PHASES, EventKind, Fact, PLAYER_STATES};
use super::names::{Names, Subject, known, materials};
use super::tactics;
use crate::limits::MAX_SCRIPT_ITEMS;
use crate::section::Section;
use crate::value::{Parsed, expected, flag, number, one_of, point, ticks, whole};

/// Something that must hold.
#[derive(Clone, Debug, PartialEq)]
pub struct Expectation {
    /// Whom it is about.
    pub who: Subject,
    /// The player whose client is asked; the host, if none.
    pub seen_by: Option<usize>,
    /// What.
    pub claim: Claim,
}

/// What an [`Expectation`] says.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "each variant's line covers its fields")]
pub enum Claim {
    /// These `facts` hold after the tick `at`.
    State { at: Tick, facts: Vec<Fact> },
    /// The `event` happened `count` times in the run.
    Count { event: EventKind, count: RangeInclusive<u32> },
}

impl Expectation {
    /// The tick that it is about, unless it is about the whole run.
    pub fn at(&self) -> Option<Tick> {
        match self.claim {
            Claim::State { at, .. } => Some(at),
            Claim::Count { .. } => None,
        }
    }
}

pub(super) fn read_all(root: &mut Section, names: &Names) -> Vec<Expectation> {
    root.tables("expect", MAX_SCRIPT_ITEMS, |section| {
        let who = section.optional("who", names.subject());
        section.require("who");
        // Only clients can be asked about a live host.
        let own = match who {
            Some(Subject::Player(player)) if names.is_live() => Some(player),
            Some(Subject::Foe(_)) if names.is_live() => Some(0),
            _ => None,
        };
        let seen_by = section.optional("seen_by", names.player()).or(own);
        let claim = match section.peek("event").or(section.peek("count")) {
            Some(_) => count(section, who),
            None => state(section, names, who, seen_by.is_some()),
        };
        Expectation { who: who.unwrap_or(Subject::Player(0)), seen_by, claim }
    })
}

fn count(section: &mut Section, who: Option<Subject>) -> Claim {
    let events = EventKind::ALL.into_iter().filter(|event| who.is_none_or(|who| event.suits(who)));
    let (events, names): (Vec<_>, Vec<_>) = events.map(|event| (event, event.name())).unzip();
    let event = events[usize::from(section.required("event", one_of("event", &names)))];
    section.require("count");
    Claim::Count { event, count: section.optional("count", range).unwrap_or(0..=0) }
}

fn state(section: &mut Section, names: &Names, who: Option<Subject>, is_seen: bool) -> Claim {
    let at = section.required("at_ms", names.time());
    let states = match who {
        Some(Subject::Player(_)) => PLAYER_STATES.to_vec(),
        Some(Subject::Enemy(_)) => ENEMY_PHASES.to_vec(),
        Some(Subject::Foe(_)) | None => [&PLAYER_STATES[..], &ENEMY_PHASES[1..]].concat(),
    };
    let state = section.optional("state", one_of("state", &states));
    let land = |value: &Value| known("land", &names.lands, value);
    let carried = |value: &Value| {
        let carried = materials(value)?.into_iter().filter(|(_, amount)| *amount > 0);
        let check =
            |(name, n): (String, u32)| Ok((known("material", &names.materials, &name.into())?, n));
        carried.map(check).collect::<Parsed<_>>()
    };
    let facts = [
        ("state", state.map(|index| Fact::State(states[usize::from(index)]))),
        ("hp", section.optional("hp", range).map(Fact::Hp)),
        ("land", section.optional("land", land).map(Fact::Land)),
        ("pos", section.optional("pos", point).map(Fact::Pos)),
        ("meter", section.optional("meter", number(0.0..=Decimal::MAX)).map(Fact::Meter)),
        ("materials", section.optional("materials", carried).map(Fact::Materials)),
        ("present", section.optional("present", flag).map(Fact::Present)),
        ("phase_ends_ms", section.optional("phase_ends_ms", ticks(0)).map(Fact::PhaseEnds)),
    ];
    let tactical = tactics::expected_facts(section, names);
    let facts = [&facts[..], &tactical].concat();
    if facts.iter().all(|(key, _)| section.peek(key).is_none()) {
        let keys = Vec::from_iter(facts.iter().map(|(key, _)| *key)).join(", ");
        section.refuse_whole(format!("checks nothing; give an event, or some of {keys}"));
    }
    match who {
        Some(Subject::Player(_)) => section.forbid("meter", "only an enemy has a meter"),
        Some(Subject::Enemy(_)) => {
            section.forbid("materials", "only a player has materials");
            for key in ["hp", "meter"].into_iter().filter(|_| is_seen) {
                section.forbid(key, "no client is told this of an enemy; remove seen_by");
            }
            for (key, _) in tactical {
                section.forbid(key, "only a player or a foe in an encounter has this");
            }
        }
        Some(Subject::Foe(_)) => {
            for key in ["state", "land", "pos", "meter", "materials", "phase_ends_ms", "declared"] {
                section.forbid(key, "a foe in an encounter does not have this");
            }
        }
        None => {}
    }
    Claim::State { at, facts: facts.into_iter().filter_map(|(_, fact)| fact).collect() }
}

fn range(value: &Value) -> Parsed<RangeInclusive<u32>> {
    let bound = |value| whole(0..=u32::MAX)(value).ok();
    let range = match value.as_array().map(Vec::as_slice) {
        Some([low, high]) => bound(low).zip(bound(high)).filter(|(low, high)| low <= high),
        _ => bound(value).map(|exact| (exact, exact)),
    };
    range.map(|(low, high)| low..=high).ok_or(expected("a whole number, or [low, high]", value))
}
