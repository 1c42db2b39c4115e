//! `tidehost init`

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::json;
use tidehost_config::schema;
use tidehost_script::TYPE_DEFINITIONS;

use super::{Failure, Output};

macro_rules! templates {
    ($($folder:literal $name:literal),* $(,)?) => {
        &[$((concat!($folder, $name), include_bytes!(concat!("init/", $name)))),*]
    };
}

/// These only work together, so they are written only where none of them is yet.
const GAME: &[(&str, &[u8])] = templates![
    "" "game.toml",
    "" "game.luau",
    "maps/" "crypt.tmx",
    "maps/" "ground.tsx",
    "maps/" "ground.png",
    "scenarios/" "vault.toml",
];
const TOOLING: &[(&str, &[u8])] = templates![
    "maps/" "game.tiled-project",
    ".vscode/" "settings.json",
    ".github/workflows/" "test.yml",
];

/// Make a small game of your own to start from: a config, a script, a map, a scenario and CI
#[derive(Args)]
pub(super) struct Init {
    /// The folder. It is made if it is missing, and no file in it is ever replaced
    dir: PathBuf,
}

impl Init {
    pub(super) fn run(self, output: Output) -> Result<(), Failure> {
        let (config, scenario) = (schema::config(), schema::scenario());
        let for_editors = [
            ("tidehost.d.luau", TYPE_DEFINITIONS.as_bytes()),
            ("schemas/config.json", config.as_bytes()),
            ("schemas/scenario.json", scenario.as_bytes()),
        ];
        let exists = |name: &str| self.dir.join(name).symlink_metadata().is_ok();
        let has_game = exists("game.toml");
        if let Some((name, _)) = GAME.iter().find(|(name, _)| !has_game && exists(name)) {
            let path = self.dir.join(name);
            return Err(Failure::input(format!("{path:?} is in the way, so nothing was written")));
        }

        let (mut written, mut kept) = (Vec::new(), Vec::new());
        for &(name, bytes) in GAME.iter().filter(|_| !has_game).chain(TOOLING).chain(&for_editors) {
            let path = self.dir.join(name);
            let is_new = write_new(&path, bytes)
                .map_err(|error| Failure::input(format!("cannot write {path:?}: {error}")))?;
            if is_new { &mut written } else { &mut kept }.push(name);
        }

        let lines = |verb, names: &[&str]| -> String {
            names.iter().map(|name| format!("{verb} {name}\n")).collect()
        };
        let next = match has_game {
            true => "The folder has a game.toml already, so it got no new game.",
            false => {
                "In that folder, play it and test it:\n  tidehost host --config game.toml\n  \
                 tidehost scenario --config game.toml scenarios"
            }
        };
        let words = format!("{}{}\n{next}", lines("Wrote", &written), lines("Kept ", &kept));
        output.say("init", &json!({ "written": written, "kept": kept }), words);
        Ok(())
    }
}

/// False if something is at `path` already.
fn write_new(path: &Path, bytes: &[u8]) -> io::Result<bool> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    match File::create_new(path) {
        Ok(mut file) => file.write_all(bytes).map(|()| true),
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(false),
        Err(error) => Err(error),
    }
}
