//! Why a config is refused.

use std::fmt::{self, Write};
use std::ops::Deref;
use std::path::Path;

use serde::Serialize;

/// One broken rule.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Fault {
    /// The file, or the environment variable, that gave the value.
    pub file: String,
    /// The dotted key; for a syntax error, the line and column; empty if it is the whole file.
    pub key: String,
    /// What must hold, and what was found.
    pub rule: String,
}

impl Fault {
    pub(crate) fn in_file(path: &Path, key: impl Into<String>, rule: impl fmt::Display) -> Self {
        Self { file: path.display().to_string(), key: key.into(), rule: rule.to_string() }
    }
}

/// One line. Control characters from the user's text are escaped.
impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = [&self.file, &self.key, &self.rule].map(String::as_str);
        let line = parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(": ");
        line.chars().try_for_each(|c| match c.is_control() {
            true => write!(f, "{}", c.escape_default()),
            false => f.write_char(c),
        })
    }
}

/// Every fault of a config; never empty. It displays as one fault a line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Faults(Vec<Fault>);

impl Faults {
    /// An error if there are any `faults`.
    pub fn check(faults: Vec<Fault>) -> Result<(), Self> {
        if faults.is_empty() { Ok(()) } else { Err(Self(faults)) }
    }
}

impl From<Fault> for Faults {
    fn from(fault: Fault) -> Self {
        Self(vec![fault])
    }
}

impl Deref for Faults {
    type Target = [Fault];
    fn deref(&self) -> &[Fault] {
        &self.0
    }
}

impl IntoIterator for Faults {
    type Item = Fault;
    type IntoIter = std::vec::IntoIter<Fault>;
    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<'a> IntoIterator for &'a Faults {
    type Item = &'a Fault;
    type IntoIter = std::slice::Iter<'a, Fault>;
    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}

impl fmt::Display for Faults {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.iter().map(Fault::to_string).collect::<Vec<_>>().join("\n"))
    }
}

impl std::error::Error for Fault {}
impl std::error::Error for Faults {}

/// What to tell someone who wrote `typed` where one of `known` belongs.
pub(crate) fn suggestion(typed: &str, known: &[impl AsRef<str>]) -> String {
    const LEAST_LIKENESS: f64 = 0.8;
    const MOST_COMPARED_CHARS: usize = 64;
    // A script can give one of any length, and the tick waits for this.
    let typed = shortened(typed, MOST_COMPARED_CHARS).to_lowercase();
    let known = known.iter().map(AsRef::as_ref);
    let scored = known.clone().map(|name| (strsim::jaro_winkler(&typed, name), name));
    match scored.max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((likeness, name)) if likeness >= LEAST_LIKENESS => format!("did you mean {name:?}?"),
        Some(_) => format!("expected one of {}", known.collect::<Vec<_>>().join(", ")),
        None => "none is expected here".into(),
    }
}

/// `text`, or its first `most_chars` and an ellipsis.
pub(crate) fn shortened(text: &str, most_chars: usize) -> String {
    match text.char_indices().nth(most_chars) {
        Some((cut, _)) => format!("{}...", &text[..cut]),
        None => text.into(),
    }
}
