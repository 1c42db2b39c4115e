//! Bounded reading of files, and TOML syntax.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use tidehost_protocol::limits::{MAX_FILE_BYTES, MAX_TOML_ITEMS};
use toml::Table;

use crate::Fault;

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
    if text.bytes().filter(|byte| b",.=[{".contains(byte)).count() > MAX_TOML_ITEMS {
        let rule = format!("must have at most {MAX_TOML_ITEMS} keys and values");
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
