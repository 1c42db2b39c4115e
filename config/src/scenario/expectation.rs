//! The `expect` list.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use tidehost_protocol::{GameMessage, Tick};
use tidehost_sim::Decimal;
use toml::Value;

use super::fact::{ENEMY_PHASES, EventKind, Fact, PLAYER_STATES};
use super::names::{Names, Subject, game_value, known, materials, message};
use super::tactics;
use crate::limits::MAX_SCRIPT_ITEMS;
use crate::section::Section;
use crate::value::{Parse, Parsed, expected, flag, number, one_of, point, text, ticks, whole};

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
    /// The player's client got the `message` `count` times. One with no value stands for any.
    Heard { message: GameMessage, count: RangeInclusive<u32> },
}

impl Expectation {
    /// The tick that it is about, unless it is about the whole run.
    pub fn at(&self) -> Option<Tick> {
        match self.claim {
            Claim::State { at, .. } => Some(at),
            Claim::Count { .. } | Claim::Heard { .. } => None,
        }
    }
}

pub(super) fn read_all(root: &mut Section, names: &Names) -> Vec<Expectation> {
    root.tables("expect", MAX_SCRIPT_ITEMS, |section| {
        let (who, message) = (subject(section, names), message(section, "message"));
        let is_message = section.peek("message").is_some();
        // Only clients can be asked about a live host.
        let own = match who {
            Some(Subject::Player(player)) if names.is_live() || is_message => Some(player),
            _ => names.is_live().then_some(0),
        };
        let seen_by = section.optional("seen_by", names.player()).or(own);
        if let Some(Subject::Camp(_)) = who {
            section.forbid("seen_by", "no client is told of camps");
        }
        let has_count = section.peek("count").is_some() && section.peek("object").is_none();
        let claim = if is_message {
            if who.is_some_and(|who| !matches!(who, Subject::Player(_))) {
                section.refuse_whole("a message needs `who`, the player who gets it");
            }
            section.forbid("seen_by", "a message is counted by the client of `who`");
            let message = message.unwrap_or(GameMessage { name: String::new(), value: None });
            Claim::Heard { message, count: count(section) }
        } else if has_count || section.peek("event").is_some() {
            Claim::Count { event: event(section, who), count: count(section) }
        } else {
            let at = section.required("at_ms", names.time());
            Claim::State { at, facts: state(section, names, who, seen_by.is_some()) }
        };
        Expectation { who: who.unwrap_or(Subject::Player(0)), seen_by, claim }
    })
}

/// None if it is faulty.
fn subject(section: &mut Section, names: &Names) -> Option<Subject> {
    let subjects = [
        ("who", section.optional("who", names.subject())),
        ("enemies", section.optional("enemies", names.kind())),
        ("camp", section.optional("camp", names.camp())),
        ("door", section.optional("door", names.door())),
        ("object", section.optional("object", names.object())),
    ];
    for key in ["enemies", "camp"].into_iter().filter(|_| names.is_live()) {
        section.forbid(key, "only `tidehost scenario` can check this");
    }
    let mut given = subjects.into_iter().filter(|(key, _)| section.peek(key).is_some());
    match (given.next(), given.next()) {
        (Some((_, subject)), None) => return subject,
        (Some((first, _)), Some((second, _))) => {
            section.refuse_whole(format!("is about one thing, not both {first} and {second}"));
        }
        _ if section.peek("properties").or(section.peek("unset")).is_some() => {
            return Some(Subject::Session);
        }
        _ => section.require("who"),
    }
    None
}

fn event(section: &mut Section, who: Option<Subject>) -> EventKind {
    let events = EventKind::ALL.into_iter().filter(|event| who.is_none_or(|who| event.suits(who)));
    let (events, names): (Vec<_>, Vec<_>) = events.map(|event| (event, event.name())).unzip();
    let index = section.required("event", |value: &Value| match events[..] {
        [] => Err("only players, enemies and camps have events".into()),
        _ => one_of("event", &names)(value),
    });
    events.get(usize::from(index)).copied().unwrap_or(EventKind::Hit)
}

fn count(section: &mut Section) -> RangeInclusive<u32> {
    section.require("count");
    section.optional("count", range).unwrap_or(0..=0)
}

fn state(section: &mut Section, names: &Names, who: Option<Subject>, is_seen: bool) -> Vec<Fact> {
    let states = match who {
        Some(Subject::Player(_)) => PLAYER_STATES.to_vec(),
        Some(Subject::Enemy(_)) => ENEMY_PHASES.to_vec(),
        _ => [&PLAYER_STATES[..], &ENEMY_PHASES[1..]].concat(),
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
        ("alive", section.optional("alive", range).map(|range| Fact::Count("alive", range))),
        ("count", section.optional("count", range).map(|range| Fact::Count("count", range))),
        exact(section, "kind", |value: &Value| known("kind of enemy", &names.kinds, value)),
        exact(section, "weapon", |value: &Value| known("weapon", &names.weapons, value)),
        exact(section, "armor", |value: &Value| known("armor", &names.armor, value)),
        exact(section, "label", text),
        exact(section, "shut", flag),
        ("properties", properties(section)),
        ("unset", None),
    ];
    let tactical = tactics::expected_facts(section, names);
    let facts = [&facts[..], &tactical].concat();
    let has = |key: &&str| who.is_none_or(|who| lacks(who, key, is_seen).is_none());
    if facts.iter().all(|(key, _)| section.peek(key).is_none()) {
        let keys = Vec::from_iter(facts.iter().map(|(key, _)| *key).filter(has)).join(", ");
        section.refuse_whole(format!("checks nothing; give an event, or some of {keys}"));
    }
    for (key, _) in &facts {
        who.and_then(|who| lacks(who, key, is_seen)).inspect(|rule| section.forbid(key, rule));
    }
    facts.into_iter().filter_map(|(_, fact)| fact).collect()
}

/// Why `key` cannot be expected of `who`, if it cannot.
fn lacks(who: Subject, key: &str, is_seen: bool) -> Option<&'static str> {
    const BODY: &str = "state hp land pos present phase_ends_ms properties unset";
    const FIGHTER: &str = "zone sp states resources round encounter";
    let is_in = |lists: &[&str]| lists.iter().flat_map(|list| list.split(' ')).any(|k| k == key);
    let (keys, rule): (&[&str], _) = match (who, key) {
        (Subject::Player(_), "meter") => (&[], "only an enemy has a meter"),
        (Subject::Player(_), _) => {
            (&[BODY, FIGHTER, "declared materials weapon armor"], "a player does not have this")
        }
        (Subject::Enemy(_), "materials") => (&[], "only a player has materials"),
        (Subject::Enemy(_), "meter") if is_seen => (&[], "no client is told this of an enemy"),
        (Subject::Enemy(_), _) if is_in(&[FIGHTER, "declared"]) => {
            (&[], "only a player or a foe in an encounter has this")
        }
        (Subject::Enemy(_), _) => (&[BODY, "meter kind"], "an enemy does not have this"),
        (Subject::Foe(_), _) => {
            (&[FIGHTER, "hp present"], "a foe in an encounter does not have this")
        }
        (Subject::Kind(_) | Subject::Camp(_), _) => (&["alive"], "a kind or a camp has only alive"),
        (Subject::Door(_), _) => (&["shut land"], "a door has only shut and land"),
        (Subject::Object(_), _) => {
            (&["count present land pos label properties unset"], "an object does not have this")
        }
        (Subject::Session, _) => (&["properties unset"], "the session does not have this; add who"),
    };
    (!is_in(keys)).then_some(rule)
}

fn exact<T: Into<Value>>(
    section: &mut Section,
    key: &'static str,
    parse: impl Parse<T>,
) -> (&'static str, Option<Fact>) {
    (key, section.optional(key, parse).map(|value| Fact::Exact(key, value.into())))
}

fn properties(section: &mut Section) -> Option<Fact> {
    let set = section.optional("properties", |value: &Value| {
        let table = value.as_table().filter(|table| !table.is_empty());
        let table = table.ok_or_else(|| expected("a table such as { skin = \"red\" }", value))?;
        let entry = |(key, value): (&String, _)| match game_value(value) {
            Ok(value) => Ok((key.clone(), Some(value))),
            Err(rule) => Err(format!("{key} {rule}")),
        };
        table.iter().map(entry).collect::<Parsed<BTreeMap<_, _>>>()
    });
    if section.peek("unset").and_then(Value::as_array).is_some_and(Vec::is_empty) {
        section.reject("unset", "checks nothing; list the keys that must not be set");
    }
    let mut all = set.unwrap_or_default();
    for key in section.list("unset", MAX_SCRIPT_ITEMS, text) {
        if let Some(Some(_)) = all.insert(key, None) {
            section.reject("unset", "names a key that is in properties too");
        }
    }
    (!all.is_empty()).then_some(Fact::Properties(all))
}

fn range(value: &Value) -> Parsed<RangeInclusive<u32>> {
    let bound = |value| whole(0..=u32::MAX)(value).ok();
    let range = match value.as_array().map(Vec::as_slice) {
        Some([low, high]) => bound(low).zip(bound(high)).filter(|(low, high)| low <= high),
        _ => bound(value).map(|exact| (exact, exact)),
    };
    range.map(|(low, high)| low..=high).ok_or(expected("a whole number, or [low, high]", value))
}
