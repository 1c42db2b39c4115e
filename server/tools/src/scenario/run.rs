//! One run of a script: who is who, what was found, and how that compares with what was expected.

use std::fmt;
use std::sync::{Mutex, MutexGuard, OnceLock};

use serde::Serialize;
use tidehost_config::scenario::{Claim, Expectation, Fact, Script, Subject};
use tidehost_protocol::{EnemyId, PlayerId, TICK_MS, Tick};

use super::event_log::LogEntry;

/// What the players and the hooks of one run share.
pub(super) struct Run {
    pub script: Script,
    /// A scene's enemies are the first of their session, so an id is an index into these.
    pub enemy_names: Vec<String>,
    /// By part. A live host gives them out as players join.
    pub ids: Vec<OnceLock<PlayerId>>,
    /// The host's tick at time 0.
    pub zero: OnceLock<Tick>,
    /// Whether only the clients can tell what happens.
    pub is_live: bool,
    results: Mutex<Results>,
}

pub(super) struct Results {
    /// For each expectation of a state; none if its observer was not there.
    pub facts: Vec<Option<Vec<Fact>>>,
    /// For each expectation of a count.
    pub counts: Vec<u32>,
    pub log: Vec<LogEntry>,
    /// What spoils the run whatever was expected, such as a lost session.
    pub mishaps: Vec<String>,
}

impl Run {
    pub(super) fn new(script: Script) -> Self {
        let expectations = script.expectations.len();
        Self {
            enemy_names: Vec::new(),
            ids: vec![OnceLock::new(); script.parts.len()],
            zero: OnceLock::new(),
            is_live: true,
            results: Mutex::new(Results {
                facts: vec![None; expectations],
                counts: vec![0; expectations],
                log: Vec::new(),
                mishaps: Vec::new(),
            }),
            script,
        }
    }

    /// A run in a session of this process, where players' ids follow the file.
    pub(super) fn local(script: Script, enemy_names: Vec<String>, zero: Tick) -> Self {
        let ids = (0..script.parts.len() as u32).map(|id| PlayerId(id).into()).collect();
        Self { enemy_names, ids, zero: zero.into(), is_live: false, ..Self::new(script) }
    }

    pub(super) fn results(&self) -> MutexGuard<'_, Results> {
        self.results.lock().expect("nothing panics while it holds the results")
    }

    /// The script's time on the host's `tick`, if that is within the run.
    pub(super) fn time(&self, tick: Tick) -> Option<Tick> {
        tick.checked_sub(*self.zero.get()?).filter(|&time| time <= self.script.last_tick)
    }

    pub(super) fn player(&self, id: PlayerId) -> Option<Subject> {
        self.ids.iter().position(|known| known.get() == Some(&id)).map(Subject::Player)
    }

    pub(super) fn enemy(&self, id: EnemyId) -> Option<Subject> {
        (id.index() < self.enemy_names.len()).then_some(Subject::Enemy(id.index()))
    }

    pub(super) fn name(&self, subject: Subject) -> &str {
        match subject {
            Subject::Player(part) => self.script.parts[part].name.as_str(),
            Subject::Enemy(index) => &self.enemy_names[index],
            Subject::Foe(index) => &self.script.encounter_names.foes[index],
        }
    }
}

/// How much of what led up to a miss is shown.
const LOG_LINES: usize = 20;

/// How a run went. It displays as what went wrong.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Verdict {
    /// The expectations that did not hold.
    pub misses: Vec<Miss>,
    /// What spoiled the run, such as a lost session.
    pub mishaps: Vec<String>,
}

/// An expectation that did not hold.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Miss {
    /// Its place in `expect`, from 0.
    pub index: usize,
    /// The expectation, as it would be typed.
    pub expected: String,
    /// The values that differ.
    pub found: String,
    /// The last steps and events up to then.
    pub events: Vec<String>,
}

impl Verdict {
    /// Whether everything held.
    pub fn is_pass(&self) -> bool {
        self.misses.is_empty() && self.mishaps.is_empty()
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines = self.mishaps.clone();
        for Miss { index, expected, found, events } in &self.misses {
            lines.extend([format!("expect[{index}]: {expected}"), format!("  found: {found}")]);
            lines.push(if events.is_empty() { "  after no events" } else { "  after:" }.into());
            lines.extend(events.iter().map(|event| format!("  {event}")));
        }
        let lines: Vec<_> = lines.iter().map(|line| format!("  {}", printable(line))).collect();
        f.write_str(&lines.join("\n"))
    }
}

/// `text` with nothing in it that could steer a terminal or break a report.
pub fn printable(text: &str) -> String {
    let escape = |c: char| match c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}') {
        true => c.escape_default().to_string(),
        false => c.to_string(),
    };
    text.chars().map(escape).collect()
}

impl Run {
    pub(super) fn verdict(&self) -> Verdict {
        let mut results = self.results();
        results.log.sort_by_key(|entry| entry.time);
        let miss = |(index, expectation)| {
            let found = self.difference(expectation, index, &results)?;
            let (expected, events) =
                (self.as_typed(expectation), preceding_events(expectation, &results));
            Some(Miss { index, expected, found, events })
        };
        let misses = self.script.expectations.iter().enumerate().filter_map(miss).collect();
        Verdict { misses, mishaps: results.mishaps.clone() }
    }

    fn difference(&self, of: &Expectation, index: usize, results: &Results) -> Option<String> {
        let (wanted, found) = match (&of.claim, &results.facts[index]) {
            (Claim::Count { count, .. }, _) => {
                let found = results.counts[index];
                return (!count.contains(&found)).then(|| format!("count = {found}"));
            }
            (Claim::State { facts, .. }, Some(found)) => (facts, found),
            (_, None) => {
                let asked = of.seen_by.map_or("the host", |part| self.name(Subject::Player(part)));
                return Some(format!("nothing, since {asked} was not in the session then"));
            }
        };
        let differs = |wanted: &Fact| match found.iter().find(|fact| fact.key() == wanted.key()) {
            Some(fact) => (!wanted.is_met_by(fact)).then(|| fact.to_string()),
            None => Some(format!("no {} ({})", wanted.key(), list(found.iter().take(2)))),
        };
        Some(list(wanted.iter().filter_map(differs))).filter(|list| !list.is_empty())
    }

    fn as_typed(&self, Expectation { who, seen_by, claim }: &Expectation) -> String {
        let mut names = format!("who = {:?}", self.name(*who));
        if let &Some(part) = seen_by {
            names += &format!(", seen_by = {:?}", self.name(Subject::Player(part)));
        }
        match claim {
            Claim::State { at, facts } => {
                format!("{{ at_ms = {}, {names}, {} }}", at * TICK_MS, list(facts))
            }
            Claim::Count { event, count } => {
                format!(
                    "{{ event = {:?}, {names}, count = {} }}",
                    event.name(),
                    Fact::show_range(count)
                )
            }
        }
    }
}

/// Where not all fit, the entries about the expectation's own subject come first.
fn preceding_events(expectation: &Expectation, results: &Results) -> Vec<String> {
    let end = results.log.partition_point(|n| expectation.at().is_none_or(|at| n.time <= at));
    let (own, others): (Vec<_>, Vec<_>) =
        (0..end).rev().partition(|&at| results.log[at].about.contains(&expectation.who));
    let mut shown: Vec<_> = own.into_iter().chain(others).take(LOG_LINES).collect();
    shown.sort_unstable();
    let entries = shown.into_iter().map(|at| &results.log[at]);
    entries.map(|entry| format!("{:6} ms  {}", entry.time * TICK_MS, entry.text)).collect()
}

fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}
