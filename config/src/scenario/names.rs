//! The names and times that one part of a scenario can refer to in another.

use std::collections::{BTreeMap, BTreeSet};

use tidehost_protocol::{Name, NodeId, TICK_MS, Tick, Vec2};
use tidehost_sim::Rules;
use toml::Value;

use crate::limits::MAX_SCENARIO_TICKS;
use crate::section::{Section, check_name};
use crate::value::{Parse, Parsed, expected, one_of, text, ticks, whole};

/// A player or an enemy, by its place in the file, or a foe by its place in the [`EncounterNames`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[expect(missing_docs)]
pub enum Subject {
    Player(usize),
    Enemy(usize),
    Foe(usize),
}

/// The node that a swing is for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NodeChoice {
    /// One that the scene placed.
    Exactly(NodeId),
    /// The nearest to this place, on the player's land.
    Near(Vec2),
}

/// The names of the foes and zones that a script can speak of.
#[derive(Clone, Debug, Default)]
#[expect(missing_docs)]
pub struct EncounterNames {
    pub foes: Vec<String>,
    pub zones: Vec<String>,
}

impl EncounterNames {
    /// A live host's world is not known yet, so there it holds whatever the steps name.
    fn of(root: &Section, rules: Option<&Rules>) -> Self {
        let Some(rules) = rules else {
            let players = root.peek("player").and_then(Value::as_array).into_iter().flatten();
            let steps = players.filter_map(|player| player.get("script")?.as_array()).flatten();
            let [foes, zones] = ["target", "zone"].map(|key| {
                let names = steps.clone().filter_map(|step| step.get(key)?.as_str());
                Vec::from_iter(BTreeSet::from_iter(names.map(String::from)))
            });
            return Self { foes, zones };
        };
        let fields = rules.lands.iter().filter_map(|land| land.battlefield.as_deref());
        Self {
            foes: fields.clone().flat_map(|it| &it.foes).map(|foe| foe.name.clone()).collect(),
            zones: fields.flat_map(|it| &it.zones).map(|zone| zone.name.clone()).collect(),
        }
    }
}

pub(super) struct Names {
    pub players: Vec<String>,
    /// The players, then the enemies, and then the foes.
    bodies: Vec<String>,
    pub encounter_names: EncounterNames,
    pub nodes: Vec<String>,
    pub node_choices: Vec<NodeChoice>,
    /// None for a live host, whose world is not known yet.
    pub lands: Option<Vec<String>>,
    pub materials: Option<Vec<String>>,
    last_tick: Option<Tick>,
}

impl Names {
    /// Looks ahead, since a script can name someone who comes later in the file.
    pub(super) fn of(root: &Section, last_tick: Option<Tick>, rules: Option<&Rules>) -> Self {
        let [players, enemies, nodes] = ["player", "enemy", "node"].map(|list| {
            let items = root.peek(list).and_then(Value::as_array).into_iter().flatten();
            let names = items.map(|item| item.get("name").and_then(Value::as_str).unwrap_or("?"));
            names.map(String::from).collect::<Vec<_>>()
        });
        let encounter_names = EncounterNames::of(root, rules);
        refuse_repeats(root, &[("player", &players), ("enemy", &enemies)], &encounter_names.foes);
        refuse_repeats(root, &[("node", &nodes)], &[]);

        // The scene's nodes are added after those of the lands.
        let lands = rules.into_iter().flat_map(|rules| &rules.lands);
        let first_node = lands.clone().map(|land| land.nodes.len() as u32).sum();
        let ids = (first_node..).take(nodes.len());
        Self {
            bodies: [&players[..], &enemies, &encounter_names.foes].concat(),
            encounter_names,
            players,
            nodes,
            node_choices: ids.map(|id| NodeChoice::Exactly(NodeId(id))).collect(),
            lands: rules.map(|_| lands.map(|land| land.map.name.clone()).collect()),
            materials: None,
            last_tick,
        }
    }

    pub(super) fn is_live(&self) -> bool {
        self.lands.is_none()
    }

    pub(super) fn player(&self) -> impl Parse<usize> {
        index_in("player", &self.players)
    }

    pub(super) fn subject(&self) -> impl Parse<Subject> {
        |value: &Value| {
            let index = index_in("name", &self.bodies)(value)?;
            let foe = index.checked_sub(self.bodies.len() - self.encounter_names.foes.len());
            let enemy = index.checked_sub(self.players.len());
            Ok(foe
                .map(Subject::Foe)
                .or(enemy.map(Subject::Enemy))
                .unwrap_or(Subject::Player(index)))
        }
    }

    /// A time within the run.
    pub(super) fn time(&self) -> impl Parse<Tick> {
        |value: &Value| match (duration()(value)?, self.last_tick) {
            (tick, Some(last)) if tick > last => {
                Err(format!("{value} is past the end: duration_ms is {}", last * TICK_MS))
            }
            (tick, _) => Ok(tick),
        }
    }
}

pub(super) fn name(value: &Value) -> Parsed<Name> {
    Name::try_from(text(value)?).map_err(|error| format!("{}: {error}", expected("a name", value)))
}

/// As [`one_of`], for lists of any length.
pub(super) fn index_in(sort: &str, known: &[String]) -> impl Parse<usize> {
    move |value: &Value| {
        let index = known.iter().position(|name| Some(name.as_str()) == value.as_str());
        index.map_or_else(|| one_of(sort, known)(value).map(usize::from), Ok)
    }
}

fn refuse_repeats(root: &Section, lists: &[(&str, &Vec<String>)], taken: &[String]) {
    let mut seen = BTreeSet::from_iter(taken);
    for (list, names) in lists {
        for (index, name) in names.iter().enumerate() {
            if name != "?" && !seen.insert(name) {
                let key = root.key(list).item(index).child("name");
                root.refuse(&[key], format!("the name {name:?} is used twice"));
            }
        }
    }
}

pub(super) fn duration() -> impl Parse<Tick> {
    |value: &Value| match ticks(0)(value)? {
        ticks @ ..=MAX_SCENARIO_TICKS => Ok(ticks),
        _ => Err(expected(&format!("at most {} ms", MAX_SCENARIO_TICKS * TICK_MS), value)),
    }
}

/// Any name will do if the `names` are not known.
pub(super) fn known(sort: &str, names: &Option<Vec<String>>, value: &Value) -> Parsed<String> {
    names.as_ref().map(|names| index_in(sort, names)(value)).transpose()?;
    text(value)
}

pub(super) fn materials(value: &Value) -> Parsed<BTreeMap<String, u32>> {
    let table = value.as_table().ok_or(expected("a table such as { tin = 3 }", value))?;
    let entry = |(name, amount): (&String, _)| {
        check_name(name)?;
        Ok((name.clone(), whole(0..=u32::MAX)(amount).map_err(|rule| format!("{name} {rule}"))?))
    };
    table.iter().map(entry).collect()
}
