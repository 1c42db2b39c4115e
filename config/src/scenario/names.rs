//! The names and times that one part of a scenario can refer to in another.

use std::collections::BTreeSet;

use tidehost_protocol::{Name, NodeId, TICK_MS, Tick};
use tidehost_sim::Rules;
use toml::Value;

use super::{Lexicon, NodeChoice, duration};
use crate::section::Section;
use crate::value::{Parse, Parsed, expected, one_of, text};

/// A player or an enemy, by its place in the file, or a foe by its place in the [`Lexicon`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[expect(missing_docs)]
pub enum Subject {
    Player(usize),
    Enemy(usize),
    Foe(usize),
}

pub(super) struct Names {
    pub players: Vec<String>,
    /// The players, then the enemies, and then the foes.
    bodies: Vec<String>,
    pub lexicon: Lexicon,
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
        let lexicon = Lexicon::of(root, rules);
        refuse_repeats(root, &[("player", &players), ("enemy", &enemies)], &lexicon.foes);
        refuse_repeats(root, &[("node", &nodes)], &[]);

        // The scene's nodes are added after those of the lands.
        let lands = rules.into_iter().flat_map(|rules| &rules.lands);
        let first_node = lands.clone().map(|land| land.nodes.len() as u32).sum();
        let ids = (first_node..).take(nodes.len());
        Self {
            bodies: [&players[..], &enemies, &lexicon.foes].concat(),
            lexicon,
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
            let foe = index.checked_sub(self.bodies.len() - self.lexicon.foes.len());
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
