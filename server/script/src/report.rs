//! What a script has to say to its operator: its errors, and what it prints.

use std::fmt;
use std::sync::PoisonError;

use serde::{Deserialize, Serialize};
use tidehost_config::Fault;
use tidehost_protocol::{TICKS_PER_S, Tick};

use crate::Script;
use crate::limits::{MAX_ERRORS, MAX_LINE_CHARS, MAX_LINES_PER_S};
use crate::vm::Place;

/// An error at one line of a script. It displays as `game.luau:12: what went wrong`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ScriptError {
    /// The file, from the script's own folder.
    pub file: String,
    /// The line, from 1; 0 if no line is to blame.
    pub line: usize,
    /// What went wrong the first time, as one safe line.
    pub message: String,
    /// How often it has happened.
    pub count: u64,
}

impl ScriptError {
    pub(crate) fn new(file: &str, line: usize, message: &str) -> Self {
        Self { file: one_line(file), line, message: one_line(message), count: 1 }
    }

    fn place(&self) -> String {
        match self.line {
            0 => self.file.clone(),
            line => format!("{}:{line}", self.file),
        }
    }
}

impl fmt::Display for ScriptError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.place(), self.message)
    }
}

impl From<&ScriptError> for Fault {
    fn from(error: &ScriptError) -> Self {
        Self { file: error.place(), key: String::new(), rule: error.message.clone() }
    }
}

#[derive(Default)]
pub(crate) struct Report {
    /// The session's number, for the log. With none, nothing is logged.
    pub session: Option<usize>,
    pub errors: Vec<ScriptError>,
    /// What makes each of `errors` the same error when it happens again.
    causes: Vec<String>,
    /// The second of the last printed line, and the lines in it.
    printed: (Tick, usize),
}

impl Report {
    /// Notes what the script threw. Luau puts a place before most messages, and `error` can blame
    /// a caller by it. Each coroutine that passes it on adds its own, so the last is the first cause.
    pub(crate) fn thrown(&mut self, script: &Script, mut place: Option<Place>, mut message: &str) {
        while let Some((file, line, rest)) = split_place(message) {
            if script.bytecode(file).is_some() {
                place = Some((file.into(), line));
            } else if !file.is_empty() {
                break;
            }
            message = rest;
        }
        self.error(script, format!("{place:?}"), place, message);
    }

    /// Notes an error, which is the same as any other with this `cause`.
    pub(crate) fn error(
        &mut self,
        script: &Script,
        cause: String,
        place: Option<Place>,
        message: &str,
    ) {
        if let Some(at) = self.causes.iter().position(|known| *known == cause) {
            self.errors[at].count += 1;
            return;
        }
        // The newest is kept, since it may be the one that stopped the script.
        self.errors.truncate(MAX_ERRORS - 1);
        self.causes.truncate(MAX_ERRORS - 1);
        let (file, line) = place.unwrap_or_else(|| (script.main_file().into(), 0));
        let error = ScriptError::new(&file, line, message);
        if let Some(session) = self.session {
            let mut logged = script.0.logged.lock().unwrap_or_else(PoisonError::into_inner);
            if logged.len() < MAX_ERRORS && logged.insert(cause.clone()) {
                tracing::error!(session, "script error: {error}");
            }
        }
        self.errors.push(error);
        self.causes.push(cause);
    }

    pub(crate) fn print(&mut self, now: Tick, text: &str) {
        let second = now / TICKS_PER_S;
        let lines = if self.printed.0 == second { self.printed.1 + 1 } else { 1 };
        self.printed = (second, lines);
        if let Some(session) = self.session.filter(|_| lines <= MAX_LINES_PER_S) {
            tracing::info!(target: "tidehost_script::print", session, "script: {}", one_line(text));
        }
    }
}

/// The file, the line and the rest of `game.luau:12: what went wrong`.
fn split_place(message: &str) -> Option<(&str, usize, &str)> {
    let (place, rest) = message.split_once(": ")?;
    let (file, line) = place.rsplit_once(':')?;
    Some((file, line.parse().ok()?, rest))
}

/// A player may have written it, so it must not steer a terminal or forge a line of the log.
fn one_line(text: &str) -> String {
    let mut line = String::new();
    for character in text.chars().take(MAX_LINE_CHARS) {
        match character {
            '"' | '\'' | '\\' => line.push(character),
            _ => line.extend(character.escape_debug()),
        }
    }
    line + if text.chars().nth(MAX_LINE_CHARS).is_some() { "..." } else { "" }
}
