//! Loads and checks Tidehost's settings and maps.
//!
//! A [`Config`] is the built-in defaults, then a TOML file, then `TIDEHOST_SECTION__KEY` variables.
//! Whatever loads is safe to hand to the sim; whatever does not comes back as [`Faults`], all of
//! them at once. `docs/config.md` lists the keys.
//!
//! ```
//! use std::path::Path;
//! use tidehost_config::Config;
//!
//! let faults = Config::from_toml("dash.sped = 30", Path::new("game.toml")).unwrap_err();
//! assert_eq!(faults.to_string(), "game.toml: dash.sped: unknown key; did you mean \"speed\"?");
//! ```

#![warn(unreachable_pub)]

mod balance;
mod builtin;
mod fault;
mod file;
mod key;
mod keys;
mod layers;
pub mod limits;
pub mod order;
mod playable;
mod print;
mod reach;
pub mod scenario;
pub mod schema;
mod script;
mod section;
mod tmx;
mod validator;
mod value;
mod variable;
mod walkable;

use std::ffi::OsString;
use std::path::Path;

use tidehost_sim::Rules;
use toml::Table;

pub use playable::check_sessions;

pub use balance::{
    AttackSummary, Balance, HitsToKill, Matchup, MistakesToFall, Stagger, StaggerReach,
};
pub use fault::{Fault, Faults};
pub use keys::HostSettings;
use keys::Purpose;
use layers::Layers;
pub use script::ScriptFile;
use section::Section;
use validator::Validator;

/// Everything that a host is told, checked.
#[derive(Clone, Debug)]
pub struct Config {
    /// The rules and the world.
    pub rules: Rules,
    /// The `[host]` section.
    pub host: HostSettings,
    /// The file that `game.script` names, and then those that it requires. Empty if there is none.
    pub script: Vec<ScriptFile>,
    /// Every key that was read, with its default where no layer gave it.
    merged: Table,
    layers: Layers,
}

impl Config {
    /// The defaults, then `file`, then this process's `TIDEHOST_SECTION__KEY` variables.
    pub fn load(file: Option<&Path>) -> Result<Self, Faults> {
        Self::load_with(file, std::env::vars_os())
    }

    /// As [`Self::load`], with `variables` in place of the environment.
    pub fn load_with(
        file: Option<&Path>,
        variables: impl IntoIterator<Item = (impl Into<OsString>, impl Into<OsString>)>,
    ) -> Result<Self, Faults> {
        let mut layers = Layers::builtin();
        if let Some(path) = file {
            layers.add_file(file::parse(&file::read(path)?, path)?, path);
        }
        layers.add_variables(variables.into_iter().map(|(k, v)| (k.into(), v.into())).collect());
        Self::read(layers, Purpose::Play)
    }

    /// The defaults alone.
    pub fn builtin() -> Self {
        Self::read(Layers::builtin(), Purpose::Play).expect("the defaults are valid")
    }

    /// The defaults, then `text`. Faults name `origin`, and maps are found from its folder.
    pub fn from_toml(text: &str, origin: &Path) -> Result<Self, Faults> {
        let mut layers = Layers::builtin();
        layers.add_file(file::parse(text, origin)?, origin);
        Self::read(layers, Purpose::Play)
    }

    /// The [`Self::game_toml`] that a recording holds. It is not held to the rules that keep a
    /// config playable, since an earlier release may have run it without them. No default is under
    /// it, so it gains nothing that the built-in game gained later.
    pub fn from_recording(text: &str, origin: &Path) -> Result<Self, Faults> {
        Self::read(Layers::only(file::parse(text, origin)?, origin), Purpose::Replay)
    }

    /// The default tuning on two open 30 × 30 lands, `home` and `arena`, then a scenario's
    /// `[config]` table. A spawn that it does not set is the free spot nearest to (15, 15).
    pub fn for_scenario(overrides: Table, origin: &Path) -> Result<Self, Faults> {
        Self::read(Layers::scenario(overrides, origin), Purpose::Scenario)
    }

    /// The whole config as one TOML file that needs no other, maps and script included.
    pub fn to_toml(&self) -> String {
        print::document(&self.merged)
    }

    /// The same without the `[host]` section, which is about the machine and not the game, and
    /// without the script, since a recording holds its orders.
    pub fn game_toml(&self) -> String {
        let mut game = self.merged.clone();
        game.remove("host");
        game.get_mut("game").and_then(toml::Value::as_table_mut).map(|it| it.remove("script"));
        print::document(&game)
    }

    /// How each weapon and armor fares against each kind of enemy.
    pub fn balance(&self) -> Balance {
        Balance::of(&self.rules)
    }

    /// What a player cannot get to: a land with no gate, and a camp, node, gate or shore with no
    /// way to it from its land's spawn. Such a config still runs.
    pub fn unreachable(&self) -> Vec<Fault> {
        let faults = reach::unreachable(&self.rules).into_iter();
        faults.map(|(keys, rule)| self.layers.blame(&keys, rule)).collect()
    }

    /// Holds a count of sessions that a flag gives to the same rule as `host.sessions`.
    pub fn check_sessions(&self, sessions: usize) -> Result<(), String> {
        playable::check_sessions(&self.rules, sessions)
    }

    /// The built-in boss takes a place among the kinds and needs a wide view. It makes way for a
    /// config that has no use for it and is sound without it.
    fn read(mut layers: Layers, purpose: Purpose) -> Result<Self, Faults> {
        layers.drop_builtin_game_if_asked();
        let (host, rules, merged) = check(&layers, purpose).or_else(|faults| {
            let retry = layers.drop_builtin_boss().then(|| check(&layers, purpose).ok());
            retry.flatten().ok_or(faults)
        })?;
        let script = script::named_in(&merged);
        Ok(Self { rules, host, script, merged, layers })
    }
}

/// What `layers` give, and the table that they merge into.
fn check(layers: &Layers, purpose: Purpose) -> Result<(HostSettings, Rules, Table), Faults> {
    let mut merged = layers.merged();
    let validator = Validator::new(layers);
    let (host, rules) =
        Section::read_root(&validator, &mut merged, |root| keys::read(root, purpose));
    Faults::check(validator.into_faults())?;
    if purpose == Purpose::Play {
        let findings = playable::findings(&rules, host.sessions).into_iter();
        Faults::check(findings.map(|(keys, rule)| layers.blame(&keys, rule)).collect())?;
    }
    Ok((host, rules, merged))
}
