//! The files of `defaults/`, compiled in.

use std::path::Path;

use crate::fault::Fault;

/// What faults show as the folder of these files.
pub(crate) const FOLDER: &str = "(built-in)";

macro_rules! files {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../defaults/", $name)))),*] };
}

pub(crate) fn read(path: &Path) -> Result<String, Fault> {
    let files = files![
        "tuning.toml",
        "tactics.toml",
        "scenario.toml",
        "world.toml",
        "workbench.luau",
        "home.tmx",
        "marsh.tmx",
        "ruins.tmx",
        "crag.tmx",
        "ground.tsx"
    ];
    let found = files.into_iter().find(|(name, _)| path.ends_with(name));
    found.map(|(_, text)| text.into()).ok_or_else(|| Fault::in_file(path, "", "is not built in"))
}
