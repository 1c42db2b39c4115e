//! The files of a game's script. They are read with the config, so a running script opens none.

use std::path::Path;

use toml::{Table, Value};

use crate::fault::Fault;
use crate::file::ReadFile;
use crate::limits::{MAX_SCRIPT_BYTES, MAX_SCRIPT_FILES};
use crate::value::{Parsed, expected};

/// One file of a script.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ScriptFile {
    /// Its path from the script's folder, with `/` between the parts.
    pub name: String,
    /// Its source.
    pub text: String,
}

impl ScriptFile {
    /// The name of the file that `require(path)` means in the file `from`. None if that is not in
    /// the script's folder.
    pub fn resolve(from: &str, path: &str) -> Option<String> {
        let mut parts: Vec<_> = from.split('/').collect();
        parts.pop();
        for part in path.split('/') {
            match part {
                "." => {}
                ".." => drop(parts.pop()?),
                // Windows takes these for a drive or a separator, and drops dots and spaces at an end.
                _ if part.is_empty()
                    || part.contains([':', '\\'])
                    || part.ends_with(['.', ' ']) =>
                {
                    return None;
                }
                _ => parts.push(part),
            }
        }
        let name = parts.join("/");
        Some(if name.ends_with(".luau") { name } else { name + ".luau" })
    }

    /// The paths that it seems to require. One in a comment counts too, which does no harm.
    fn required(&self) -> impl Iterator<Item = String> {
        self.text.split("require").skip(1).filter_map(|after| {
            let argument = after.trim_start_matches(|c: char| c.is_whitespace() || c == '(');
            let quote = argument.chars().next().filter(|c| ['"', '\'', '`'].contains(c))?;
            Self::resolve(&self.name, argument[1..].split_once(quote)?.0)
        })
    }
}

/// The file at `path` and all that it requires, in the form in which `game.script` holds them.
pub(crate) fn load(path: &Path, read: ReadFile) -> Result<Value, Fault> {
    let name = path.file_name().unwrap_or_default().to_string_lossy().into();
    let mut files = vec![ScriptFile { name, text: read(path)? }];
    let mut next = 0;
    while next < files.len() && check_size(&files).is_ok() {
        for name in files[next].required().collect::<Vec<_>>() {
            let path = path.with_file_name(&name);
            // `require` names a file that is missing, if it is ever called.
            let is_new = files.iter().all(|file| file.name != name) && path.is_file();
            if is_new && check_size(&files).is_ok() {
                files.push(ScriptFile { name, text: read(&path)? });
            }
        }
        next += 1;
    }
    check_size(&files).map_err(|rule| Fault::in_file(path, "", rule))?;
    let entry = |ScriptFile { name, text }| {
        Table::from_iter([("name".into(), name.into()), ("text".into(), text.into())])
    };
    Ok(files.into_iter().map(entry).collect::<Vec<_>>().into())
}

/// Reads `game.script`, once [`load`] has replaced a path by its files.
pub(crate) fn files(value: &Value) -> Parsed<Vec<ScriptFile>> {
    let file = |entry: &Value| {
        let [name, text] = ["name", "text"].map(|key| entry.get(key).and_then(Value::as_str));
        Some(ScriptFile { name: name?.into(), text: text?.trim_start_matches('\u{feff}').into() })
    };
    let files: Option<Vec<_>> = match value {
        // The only path that is left by now is an empty one.
        Value::String(_) => Some(Vec::new()),
        Value::Array(entries) => entries.iter().map(file).collect(),
        _ => None,
    };
    let files = files.ok_or_else(|| expected("the path of a Luau file", value))?;
    // Luau would take it for the end of the file.
    if let Some(file) = files.iter().find(|file| file.text.contains('\0')) {
        return Err(format!("{:?} has a NUL byte in it; save it as UTF-8", file.name));
    }
    check_size(&files).map(|()| files)
}

/// The script of a config that has been checked.
pub(crate) fn named_in(config: &Table) -> Vec<ScriptFile> {
    let named = config.get("game").and_then(|game| game.get("script"));
    named.and_then(|value| files(value).ok()).unwrap_or_default()
}

fn check_size(files: &[ScriptFile]) -> Result<(), String> {
    let bytes: usize = files.iter().map(|file| file.text.len()).sum();
    if files.len() <= MAX_SCRIPT_FILES && bytes <= MAX_SCRIPT_BYTES {
        return Ok(());
    }
    Err(format!(
        "a script must have at most {MAX_SCRIPT_FILES} files and {} KiB, with all that it requires",
        MAX_SCRIPT_BYTES >> 10
    ))
}
