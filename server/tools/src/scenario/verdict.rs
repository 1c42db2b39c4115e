//! Holding what was found against what was expected.

use std::fmt;

use serde::Serialize;
use tidehost_config::scenario::{Claim, Expectation, Fact, Subject};
use tidehost_protocol::TICK_MS;

use super::performance::{Findings, Performance};

/// How much of what led up to a miss is shown.
const TRAIL_LINES: usize = 20;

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

impl Performance {
    pub(super) fn verdict(&self) -> Verdict {
        let mut findings = self.findings();
        findings.trail.sort_by_key(|note| note.time);
        let miss = |(index, expectation)| {
            let found = self.difference(expectation, index, &findings)?;
            let (expected, events) = (self.as_typed(expectation), lead_up(expectation, &findings));
            Some(Miss { index, expected, found, events })
        };
        let misses = self.script.expectations.iter().enumerate().filter_map(miss).collect();
        Verdict { misses, mishaps: findings.mishaps.clone() }
    }

    fn difference(&self, of: &Expectation, index: usize, findings: &Findings) -> Option<String> {
        let (wanted, found) = match (&of.claim, &findings.facts[index]) {
            (Claim::Count { count, .. }, _) => {
                let found = findings.counts[index];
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

/// Where not all fit, the notes about the expectation's own subject come first.
fn lead_up(expectation: &Expectation, findings: &Findings) -> Vec<String> {
    let end = findings.trail.partition_point(|n| expectation.at().is_none_or(|at| n.time <= at));
    let (own, others): (Vec<_>, Vec<_>) =
        (0..end).rev().partition(|&at| findings.trail[at].about.contains(&expectation.who));
    let mut shown: Vec<_> = own.into_iter().chain(others).take(TRAIL_LINES).collect();
    shown.sort_unstable();
    let notes = shown.into_iter().map(|at| &findings.trail[at]);
    notes.map(|note| format!("{:6} ms  {}", note.time * TICK_MS, note.text)).collect()
}

fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}
