//! The names and times that one part of a scenario can refer to in another.

use std::collections::{BTreeMap, BTreeSet};

use tidehost_protocol::limits::MAX_TEXT_BYTES;
use tidehost_protocol::{GameMessage, Name, NodeId, TICK_MS, Tick, Value as GameValue, Vec2};
use tidehost_sim::Rules;
use toml::Value;

use crate::limits::MAX_SCENARIO_TICKS;
use crate::section::{Section, check_name};
use crate::value::{Parse, Parsed, expected, one_of, text, ticks, whole};

/// What an expectation or an order is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    /// By its place in the file.
    Player(usize),
    /// By its place in [`Script::enemies`](super::Script::enemies).
    Enemy(usize),
    /// By its place in the [`EncounterNames`].
    Foe(usize),
    /// All the enemies of a kind. This and the rest index [`Script::things`](super::Script::things).
    Kind(usize),
    /// A camp, with its members.
    Camp(usize),
    /// A door.
    Door(usize),
    /// The objects that have this as their kind, their label or the name that an order gave.
    Object(usize),
    /// The session, for its properties.
    Session,
}

/// An enemy that a scenario can name.
#[derive(Clone, Debug)]
pub struct NamedEnemy {
    /// Its name.
    pub name: String,
    /// Whether it is the first enemy to be of the kind that has this name.
    pub is_first_of_kind: bool,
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
    /// The scene's enemies, those that orders spawn, and then the first of each kind.
    pub enemies: Vec<NamedEnemy>,
    /// What `who` can name. Of two that have one name, it means the first.
    bodies: (Vec<String>, Vec<Subject>),
    pub things: Vec<String>,
    pub encounter_names: EncounterNames,
    pub nodes: Vec<String>,
    pub node_choices: Vec<NodeChoice>,
    /// None for a live host, whose world is not known yet.
    pub lands: Option<Vec<String>>,
    pub materials: Option<Vec<String>>,
    pub kinds: Option<Vec<String>>,
    pub weapons: Option<Vec<String>>,
    pub armor: Option<Vec<String>>,
    camps: Option<Vec<String>>,
    doors: Option<Vec<String>>,
    last_tick: Option<Tick>,
}

impl Names {
    /// Looks ahead, since a script can name someone who comes later in the file.
    pub(super) fn of(root: &Section, last_tick: Option<Tick>, rules: Option<&Rules>) -> Self {
        let items = |list| root.peek(list).and_then(Value::as_array).into_iter().flatten();
        let word = |item: &Value, key| item.get(key).and_then(Value::as_str).map(String::from);
        let words = |list, key| -> Vec<_> {
            items(list).map(|item| word(item, key).unwrap_or("?".into())).collect()
        };
        let [players, placed, nodes] = ["player", "enemy", "node"].map(|list| words(list, "name"));
        let encounter_names = EncounterNames::of(root, rules);
        let made = words("orders", "as");
        let lists =
            [("player", "name", &players), ("enemy", "name", &placed), ("orders", "as", &made)];
        refuse_repeats(root, &lists, &encounter_names.foes);
        refuse_repeats(root, &[("node", "name", &nodes)], &[]);

        let listed = |names: fn(&Rules) -> Vec<&String>| {
            rules.map(|rules| Vec::from_iter(names(rules).into_iter().cloned()))
        };
        let kinds = listed(|rules| rules.kinds.iter().map(|kind| &kind.name).collect());
        let spawns =
            items("orders").filter(|order| word(order, "order").as_deref() == Some("spawn"));
        let named = placed.into_iter().chain(spawns.filter_map(|order| word(order, "as")));
        let firsts = kinds.iter().flatten().map(|kind| (kind.clone(), true));
        let enemies: Vec<_> = (named.map(|name| (name, false)).chain(firsts))
            .map(|(name, is_first_of_kind)| NamedEnemy { name, is_first_of_kind })
            .collect();
        let bodies = (players.iter().zip((0..).map(Subject::Player)))
            .chain(encounter_names.foes.iter().zip((0..).map(Subject::Foe)))
            .chain(enemies.iter().map(|enemy| &enemy.name).zip((0..).map(Subject::Enemy)));
        let things = items("expect").chain(items("orders")).flat_map(|item| {
            ["enemies", "camp", "door", "object"].into_iter().filter_map(|key| word(item, key))
        });

        // The scene's nodes are added after those of the lands.
        let lands = rules.into_iter().flat_map(|rules| &rules.lands);
        let first_node = lands.clone().map(|land| land.nodes.len() as u32).sum();
        let ids = (first_node..).take(nodes.len());
        Self {
            bodies: bodies.map(|(name, subject)| (name.clone(), subject)).unzip(),
            things: BTreeSet::from_iter(things).into_iter().collect(),
            enemies,
            kinds,
            weapons: listed(|rules| rules.weapons.iter().map(|weapon| &weapon.name).collect()),
            armor: listed(|rules| rules.armor.iter().map(|armor| &armor.name).collect()),
            camps: listed(|rules| {
                let camps = rules.lands.iter().flat_map(|land| &land.camps);
                camps.filter_map(|camp| camp.name.as_ref()).collect()
            }),
            doors: listed(|rules| {
                rules.lands.iter().flat_map(|land| &land.map.doors).map(|door| &door.name).collect()
            }),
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
        |value: &Value| Ok(self.bodies.1[index_in("name", &self.bodies.0)(value)?])
    }

    pub(super) fn kind(&self) -> impl Parse<Subject> {
        |value: &Value| self.thing("kind of enemy", &self.kinds, value).map(Subject::Kind)
    }

    pub(super) fn camp(&self) -> impl Parse<Subject> {
        |value: &Value| self.thing("camp", &self.camps, value).map(Subject::Camp)
    }

    pub(super) fn door(&self) -> impl Parse<Subject> {
        |value: &Value| self.thing("door", &self.doors, value).map(Subject::Door)
    }

    /// A script can make objects of any kind, so any name will do.
    pub(super) fn object(&self) -> impl Parse<Subject> {
        |value: &Value| self.thing("object", &None, value).map(Subject::Object)
    }

    /// A script's new map can bring camps and doors that the config does not have.
    pub(super) fn allow_any_site(&mut self) {
        (self.camps, self.doors) = (None, None);
    }

    fn thing(&self, sort: &str, names: &Option<Vec<String>>, value: &Value) -> Parsed<usize> {
        known(sort, names, value)?;
        index_in(sort, &self.things)(value)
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

fn refuse_repeats(root: &Section, lists: &[(&str, &str, &Vec<String>)], taken: &[String]) {
    let mut seen = BTreeSet::from_iter(taken);
    for (list, key, names) in lists {
        for (index, name) in names.iter().enumerate() {
            if name != "?" && !seen.insert(name) {
                let key = root.key(list).item(index).child(key);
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

/// What a property or a message can hold.
pub(super) fn game_value(value: &Value) -> Parsed<GameValue> {
    let found = match *value {
        Value::Boolean(flag) => Some(GameValue::Flag(flag)),
        Value::Integer(whole) => Some(GameValue::Number(whole as f64)),
        Value::Float(number) => Some(GameValue::Number(number)),
        Value::String(ref text) => Some(GameValue::Text(text.clone())),
        _ => None,
    };
    let rule =
        format!("true, false, a finite number or a string of at most {MAX_TEXT_BYTES} bytes");
    found.filter(|found| found.check().is_ok()).ok_or_else(|| expected(&rule, value))
}

/// A message whose name is under `key`, with the section's `value`.
pub(super) fn message(section: &mut Section, key: &'static str) -> Option<GameMessage> {
    let name = section.optional(key, |value: &Value| {
        text(value).and_then(|name| check_name(&name).map(|()| name))
    });
    let value = section.optional("value", game_value);
    if section.peek(key).is_none() {
        section.forbid("value", &format!("goes only with {key}"));
    }
    Some(GameMessage { name: name?, value })
}
