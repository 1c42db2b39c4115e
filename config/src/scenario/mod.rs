//! Scenario files: a scene, a script for it, and what must hold. `docs/scenarios.md` lists the keys.

mod expectation;
mod fact;
mod names;
mod order;
mod scene;
mod step;
mod tactics;

use std::path::Path;

use tidehost_protocol::limits::MAX_PLAYERS;
use tidehost_protocol::{Name, TICKS_PER_S, Tick};
use toml::{Table, Value};

pub use expectation::{Claim, Expectation};
pub use fact::{EventKind, Fact};
pub use names::{EncounterNames, NamedEnemy, NodeChoice, Subject};
use names::{Names, duration};
pub use order::{Effect, TimedOrder};
pub use scene::{EnemyPlacing, PlayerPlacing, Scene};
pub use step::{BotStyle, Order, Step, StepAction};
pub use tactics::{Plan, facts_of};

use crate::Config;
use crate::fault::{Fault, Faults};
use crate::keys::{self, Purpose};
use crate::layers::Layers;
use crate::limits::MAX_SCRIPT_ITEMS;
use crate::section::Section;
use crate::validator::Validator;
use crate::value::{expected, flag, text};
use crate::{file, script};

/// How long a script with no `duration_ms` goes on after the last time that it names.
const TAIL_TICKS: Tick = TICKS_PER_S;

/// A file for `tidehost scenario`, checked.
#[derive(Clone, Debug)]
pub struct Scenario {
    /// Whether it holds on a real link too.
    pub any_link: bool,
    /// What only a host in this process can set.
    pub scene: Scene,
    /// What clients can do and see.
    pub script: Script,
    /// The config of its game, if that has a script to run.
    pub scripted: Option<Config>,
}

/// The players' steps, and what must hold. Its ticks count from time 0.
#[derive(Clone, Debug, Default)]
pub struct Script {
    /// What it shows.
    pub about: String,
    /// The last tick that runs.
    pub last_tick: Tick,
    /// One for each player, in the order of the file.
    pub parts: Vec<Part>,
    /// In the order of the file.
    pub expectations: Vec<Expectation>,
    /// The foes and zones that its steps and expectations point to.
    pub encounter_names: EncounterNames,
    /// The scene's enemies, those that its orders spawn, and then the first of each kind.
    pub enemies: Vec<NamedEnemy>,
    /// The names of the kinds, camps, doors and objects that it speaks of.
    pub things: Vec<String>,
}

/// One scripted player.
#[derive(Clone, Debug)]
pub struct Part {
    /// The name that it joins with.
    pub name: Name,
    /// Whether it is away at time 0, and joins by a step.
    pub is_late: bool,
    /// By time, and then in the order of the file.
    pub steps: Vec<Step>,
}

impl Scenario {
    /// Reads a file.
    pub fn load(path: &Path) -> Result<Self, Faults> {
        Self::load_on(None, path)
    }

    /// Reads a file whose world is that of `game`, if there is one, and not two open lands.
    pub fn load_on(game: Option<&Config>, path: &Path) -> Result<Self, Faults> {
        Self::read(game, &file::read(path)?, path)
    }

    /// Reads `text`. Faults name `origin`, and maps are found from its folder.
    pub fn from_toml(text: &str, origin: &Path) -> Result<Self, Faults> {
        Self::read(None, text, origin)
    }

    /// Whether a seed changes how it goes, even with no link.
    pub fn is_seeded(&self) -> bool {
        let mut steps = self.script.parts.iter().flat_map(|part| &part.steps);
        self.scripted.is_some()
            || self.scene.rules.has_encounters()
            || steps.any(|step| matches!(step.action, StepAction::Bot(_)))
    }

    fn read(game: Option<&Config>, text: &str, origin: &Path) -> Result<Self, Faults> {
        let table = file::parse(text, origin)?;
        let overrides = table.get("config").and_then(Value::as_table).cloned();
        let layers = match game {
            Some(game) => game.layers.clone().under_scenario(overrides.unwrap_or_default(), origin),
            None => Layers::scenario(overrides.unwrap_or_default(), origin),
        };
        let validator = Validator::new(&layers);
        let mut merged = layers.merged();
        let (host, rules) =
            Section::read_root(&validator, &mut merged, |root| keys::read(root, Purpose::Scenario));
        let config_faults = validator.into_faults();
        let is_ground_sound = config_faults.is_empty();
        let files = script::named_in(&merged);
        let scripted = (!files.is_empty()).then(|| Config {
            rules: rules.clone(),
            host,
            script: files,
            merged,
            layers,
        });

        read(table, origin, config_faults, |root| {
            root.optional("config", |v: &Value| {
                v.as_table().map(drop).ok_or(expected("a table", v))
            });
            let (about, any_link) = heading(root);
            let last_tick = root.optional("duration_ms", duration());
            root.require("duration_ms");
            let mut names = Names::of(root, last_tick, Some(&rules));
            if scripted.is_some() {
                names.allow_any_site();
            }
            let mut scene = Scene::new(rules, is_ground_sound);
            scene.read_enemies_and_nodes(root, &names);
            let mut parts = parts(root, &names, |section| scene.read_player(section, &names));
            // Were they to race for the last seats, a link would decide who is refused.
            let seats = scene.rules.session.max_players;
            for part in parts.iter_mut().filter(|part| !part.is_late).skip(seats) {
                part.join_at(0);
            }
            names.materials = Some(scene.rules.materials.clone());
            scene.orders = order::read_all(root, &names);
            let expectations = expectation::read_all(root, &names);
            if expectations.is_empty() {
                root.reject("expect", "a scenario must expect something");
            }
            let (last_tick, Names { encounter_names, enemies, things, .. }) =
                (last_tick.unwrap_or_default(), names);
            let script =
                Script { about, last_tick, parts, expectations, encounter_names, enemies, things };
            Self { any_link, scene, script, scripted }
        })
    }
}

impl Script {
    /// Reads a file for a live host, where nothing can set the scene.
    pub fn load(path: &Path) -> Result<Self, Faults> {
        read(file::parse(&file::read(path)?, path)?, path, Vec::new(), |root| {
            let (about, _) = heading(root);
            scene::forbid(root, &["config", "enemy", "orders"]);
            let last_tick = root.optional("duration_ms", duration());
            let mut names = Names::of(root, last_tick, None);
            names.node_choices = root.tables("node", MAX_SCRIPT_ITEMS, scene::live_node);
            let parts = parts(root, &names, |section| scene::forbid(section, scene::PLAYER_KEYS));
            if parts.is_empty() {
                root.reject("player", "a script must have a [[player]]");
            }
            let expectations = expectation::read_all(root, &names);
            let steps = parts.iter().flat_map(|part| &part.steps).map(|step| step.at + step.delay);
            let latest = steps.chain(expectations.iter().filter_map(Expectation::at)).max();
            let last_tick = last_tick.unwrap_or(latest.unwrap_or(0) + TAIL_TICKS);
            let Names { encounter_names, enemies, things, .. } = names;
            Self { about, last_tick, parts, expectations, encounter_names, enemies, things }
        })
    }
}

impl Part {
    fn join_at(&mut self, at: Tick) {
        let place = self.steps.partition_point(|step| step.at < at);
        self.steps.insert(place, Step { at, delay: 0, action: StepAction::Join });
        self.is_late = true;
    }
}

fn read<T>(
    mut table: Table,
    origin: &Path,
    earlier: Vec<Fault>,
    read_root: impl FnOnce(&mut Section) -> T,
) -> Result<T, Faults> {
    let layers = Layers::only(table.clone(), origin);
    let validator = Validator::new(&layers);
    let read = Section::read_root(&validator, &mut table, read_root);
    Faults::check([earlier, validator.into_faults()].concat()).map(|()| read)
}

fn heading(root: &mut Section) -> (String, bool) {
    (root.or("about", "", text), root.or("any_link", false, flag))
}

fn parts(root: &mut Section, names: &Names, mut place: impl FnMut(&mut Section)) -> Vec<Part> {
    root.tables("player", MAX_PLAYERS, |section| {
        let name = section.optional("name", names::name);
        section.require("name");
        place(section);
        let mut steps = section.tables("script", MAX_SCRIPT_ITEMS, |at| step::player(at, names));
        steps.sort_by_key(|step| step.at);
        let name = name.unwrap_or_else(|| "?".parse().expect("the name is short and plain"));
        let mut part = Part { name, is_late: false, steps };
        if let Some(at) = section.optional("join_ms", names.time()) {
            part.join_at(at);
        }
        part
    })
}
