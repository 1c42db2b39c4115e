//! Standard output: words for a person, or JSON Lines for a program.

use std::fmt::Display;
use std::io::{self, Write};

use serde::Serialize;

use super::logging::{LogFormat, error_line};
use super::write_queue::{STDERR, STDOUT, flush_for_exit};

#[derive(Clone, Copy)]
pub(super) struct Output {
    pub json: bool,
    /// That of standard error.
    pub log_format: LogFormat,
    /// Whether it never waits for a reader, as a host must not.
    pub is_queued: bool,
    /// Whether it blanks what would let a reader into a session.
    pub hides_invites: bool,
}

impl Output {
    /// Writes `words`, or the fields of `data` after `"event": event`.
    pub(super) fn say(self, event: &str, data: &impl Serialize, words: impl Display) {
        if self.json { self.data(event, data) } else { self.words(words) }
    }

    /// For a person only.
    pub(super) fn words(self, words: impl Display) {
        if !self.json {
            self.write_line(words.to_string());
        }
    }

    /// For a program only.
    pub(super) fn data(self, event: &str, data: &impl Serialize) {
        #[derive(Serialize)]
        struct Tagged<'a, T> {
            event: &'a str,
            #[serde(flatten)]
            data: &'a T,
        }
        self.tagged(&Tagged { event, data });
    }

    /// The same, for a `line` that has its own `event` field.
    pub(super) fn tagged(self, line: &impl Serialize) {
        if self.json {
            self.write_line(serde_json::to_string(line).expect("the data is a map"));
        }
    }

    /// Writes to standard error, after what has been logged.
    pub(super) fn error(self, message: &str) {
        let line = error_line(message, self.log_format) + "\n";
        if self.is_queued {
            STDERR.push(line);
        } else {
            flush_for_exit();
            let _ = io::stderr().write_all(line.as_bytes());
        }
    }

    fn write_line(self, line: String) {
        let line = if self.hides_invites { hide_invites(&line) } else { line } + "\n";
        if self.is_queued {
            STDOUT.push(line);
        } else {
            // A reader that has had enough, as `head -1` soon has, is no failure.
            let _ = io::stdout().write_all(line.as_bytes());
        }
    }
}

/// Blanks each invite's token and each link's secrets. Addresses stay.
fn hide_invites(line: &str) -> String {
    let is_token = |c: char| c.is_ascii_alphanumeric() || "-_".contains(c);
    let fields = ["#key", "#secret", "&secret", "&player"].map(|field| (field, '='));
    let markers = fields.into_iter().chain([("tidehost://", '/')]);
    markers.fold(line.into(), |line, (marker, before_secret)| {
        let mut parts: Vec<_> = line.split(marker).map(String::from).collect();
        for part in &mut parts[1..] {
            if let Some((kept, rest)) = part.split_once(before_secret) {
                *part = format!("{kept}{before_secret}HIDDEN{}", rest.trim_start_matches(is_token));
            }
        }
        parts.join(marker)
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_owners_link_keeps_none_of_its_secrets() {
        assert_eq!(
            super::hide_invites("http://127.0.0.1:1/#key=0a&secret=1b&player=2c&name=Ana"),
            "http://127.0.0.1:1/#key=HIDDEN&secret=HIDDEN&player=HIDDEN&name=Ana"
        );
    }
}
