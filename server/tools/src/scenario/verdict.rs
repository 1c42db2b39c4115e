//! How what a run found compares with what was expected.

use std::fmt;

use serde::Serialize;
use tidehost_config::scenario::{Claim, Expectation, Fact, Subject};
use tidehost_protocol::TICK_MS;

use super::run::{Results, Run};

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
        let is_open_name =
            matches!(of.who, Subject::Camp(_) | Subject::Door(_) | Subject::Object(_));
        if is_open_name && !self.is_live && !results.known.contains(&of.who) {
            return key_of(of.who).map(|sort| format!("no {sort} of that name"));
        }
        let (wanted, found) = match (&of.claim, &results.facts[index]) {
            (Claim::Count { count, .. } | Claim::Heard { count, .. }, _) => {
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
        let named = |key, subject| format!(", {key} = {:?}", self.name(subject));
        let own = key_of(*who).map(|key| named(key, *who)).unwrap_or_default();
        let asked = seen_by.map(|part| named("seen_by", Subject::Player(part)));
        let names = own.clone() + &asked.unwrap_or_default();
        match claim {
            Claim::State { at, facts } => {
                format!("{{ at_ms = {}{names}, {} }}", at * TICK_MS, list(facts))
            }
            Claim::Heard { message, count } => {
                let value =
                    message.value.as_ref().map(|it| format!(", value = {}", Fact::typed(it)));
                let (value, count) = (value.unwrap_or_default(), Fact::show_range(count));
                format!("{{ message = {:?}{own}{value}, count = {count} }}", message.name)
            }
            Claim::Count { event, count } => {
                format!(
                    "{{ event = {:?}{names}, count = {} }}",
                    event.name(),
                    Fact::show_range(count)
                )
            }
        }
    }
}

/// The key that names it in a file.
fn key_of(subject: Subject) -> Option<&'static str> {
    match subject {
        Subject::Player(_) | Subject::Enemy(_) | Subject::Foe(_) => Some("who"),
        Subject::Kind(_) => Some("enemies"),
        Subject::Camp(_) => Some("camp"),
        Subject::Door(_) => Some("door"),
        Subject::Object(_) => Some("object"),
        Subject::Session => None,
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
