//! Standard output: words for a person, or JSON Lines for a program.

use std::fmt::Display;
use std::io::{self, Write};

use serde::Serialize;

use super::LogFormat;

#[derive(Clone, Copy)]
pub(super) struct Output {
    pub json: bool,
    /// That of standard error.
    pub log_format: LogFormat,
}

impl Output {
    /// Writes `words`, or the fields of `data` after `"event": event`.
    pub(super) fn say(self, event: &str, data: &impl Serialize, words: impl Display) {
        if self.json { self.data(event, data) } else { self.words(words) }
    }

    /// For a person only.
    pub(super) fn words(self, words: impl Display) {
        if !self.json {
            write_line(words);
        }
    }

    /// For a program only.
    pub(super) fn data(self, event: &str, data: &impl Serialize) {
        #[derive(Serialize)]
        struct Line<'a, T> {
            event: &'a str,
            #[serde(flatten)]
            data: &'a T,
        }
        self.tagged(&Line { event, data });
    }

    /// The same, for a `line` that has its own `event` field.
    pub(super) fn tagged(self, line: &impl Serialize) {
        if self.json {
            write_line(serde_json::to_string(line).expect("the data is a map"));
        }
    }
}

/// A reader that has had enough, as `head -1` soon has, must not end a session.
fn write_line(line: impl Display) {
    let _ = writeln!(io::stdout().lock(), "{line}");
}
