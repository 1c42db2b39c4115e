//! Bounded reading of files, and TOML syntax.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use tidehost_protocol::limits::MAX_FILE_BYTES;
use toml::{Table, Value};

use crate::fault::Fault;
use crate::limits::MAX_TOML_ITEMS;

// What each counts for against `MAX_TOML_ITEMS`. An item takes about 350 bytes to parse and merge.
const KEY_ITEMS: usize = 2;
const LIST_ITEMS: usize = 2;
const TABLE_ITEMS: usize = 10;

/// Where the text of a path comes from.
pub(crate) type ReadFile = fn(&Path) -> Result<String, Fault>;

/// The text of a file of at most [`MAX_FILE_BYTES`].
pub(crate) fn read(path: &Path) -> Result<String, Fault> {
    let text = || {
        let mut bytes = Vec::new();
        File::open(path)?.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > MAX_FILE_BYTES {
            return Err(io::Error::other(format!("it is over {} MiB", MAX_FILE_BYTES >> 20)));
        }
        String::from_utf8(bytes).map_err(|_| io::Error::other("it is not UTF-8 text"))
    };
    text().map_err(|error| Fault::in_file(path, "", format!("cannot be read: {error}")))
}

pub(crate) fn parse(text: &str, origin: &Path) -> Result<Table, Fault> {
    // The parser keeps hundreds of bytes for each, so a file's size alone bounds too little.
    if most_items(text) > MAX_TOML_ITEMS {
        let rule = format!(
            "must have at most {MAX_TOML_ITEMS} keys and values, with a table counting as {TABLE_ITEMS}"
        );
        return Err(Fault::in_file(origin, "", rule));
    }
    text.parse().map_err(|error: toml::de::Error| {
        let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
        let lines: Vec<_> = before.trim_start_matches('\u{feff}').split('\n').collect();
        let column = lines.last().map_or(0, |line| line.chars().count()) + 1;
        let found = text[before.len()..].chars().next().unwrap_or(' ');
        let cause = match error.message().trim() {
            "" => format!("unexpected {found:?}"),
            // A no-break space or a curly quote looks right, so the parser's words would puzzle.
            message if !found.is_ascii() || found == '\r' => {
                format!("{}; found {found:?}", message.replace('\n', "; "))
            }
            message => message.replace('\n', "; "),
        };
        let rule = format!("not valid TOML: {cause}");
        Fault::in_file(origin, format!("line {}, column {column}", lines.len()), rule)
    })
}

/// A bound on the items in `text`, taken from its punctuation before anything is allocated.
fn most_items(text: &str) -> usize {
    let in_line = |line: &str| -> usize {
        // A header closes before any comma, unless that is in a quoted name.
        let line = line.trim_start_matches([' ', '\t', '\u{feff}']);
        let is_header = line.starts_with('[')
            && line.matches([',', ']', '"', '\'']).next().is_some_and(|first| first != ",");
        let marks = line.bytes().enumerate().map(|(at, byte)| match byte {
            b',' => 1,
            b'=' => KEY_ITEMS,
            b'[' => LIST_ITEMS,
            b'.' if !is_header && is_fraction(&line[at + 1..]) => 0,
            b'.' | b'{' => TABLE_ITEMS,
            _ => 0,
        });
        marks.sum::<usize>() + if is_header { TABLE_ITEMS } else { 0 }
    };
    text.lines().map(in_line).sum()
}

/// Whether what follows a dot is the rest of a number, and not of a dotted key.
fn is_fraction(after_dot: &str) -> bool {
    let rest = after_dot.trim_start_matches(|c: char| c.is_ascii_digit() || "_eE+- ".contains(c));
    rest.is_empty() || rest.starts_with([',', ']', '}', '#'])
}

/// The same count for a value that was not typed.
pub(crate) fn items_in(value: &Value) -> usize {
    match value {
        Value::Array(items) => LIST_ITEMS + items.iter().map(items_in).sum::<usize>(),
        Value::Table(table) => {
            TABLE_ITEMS + table.values().map(|it| KEY_ITEMS + items_in(it)).sum::<usize>()
        }
        _ => 1,
    }
}
