//! The `order` command, which gives any order that a script could.

use clap::{Arg, ArgMatches, Args, FromArgMatches};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tidehost_config::order::NAMES;
use tidehost_sim::Outcome;

use super::{Reason, Refusal, Reply, Who, Within};
use crate::session::{OrderError, Sessions};

/// An order's table: its name under `order`, and its other keys.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct OrderTable(pub Map<String, Value>);

impl OrderTable {
    pub(super) fn changes_the_save(&self) -> bool {
        self.0.get("order").is_some_and(|name| name == "trade" || name == "set")
    }
}

impl Args for OrderTable {
    fn augment_args(command: clap::Command) -> clap::Command {
        let keys =
            Arg::new("keys").value_name("KEY=VALUE").num_args(1..).value_parser(key_and_value);
        command
            .arg(Arg::new("order").value_name("ORDER").required(true).value_parser(NAMES.to_vec()))
            .arg(keys.help("Such as kind=rusher or pos=[3,4]; a value is TOML, or else a string"))
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for OrderTable {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let name =
            matches.get_one::<String>("order").map(|name| ("order".into(), name.as_str().into()));
        let keys = matches.get_many::<(String, Value)>("keys").into_iter().flatten().cloned();
        Ok(Self(keys.chain(name).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|table| *self = table)
    }
}

fn key_and_value(word: &str) -> Result<(String, Value), &'static str> {
    let (key, text) = word.split_once('=').ok_or("write a key and a value, such as kind=rusher")?;
    let value = Value::deserialize(toml::de::ValueDeserializer::new(text));
    Ok((key.into(), value.ok().filter(|value| !value.is_null()).unwrap_or_else(|| text.into())))
}

pub(super) fn give(
    OrderTable(mut table): OrderTable,
    within: Within,
    sessions: &mut Sessions,
) -> Result<Reply, Refusal> {
    let session = match table.get_mut("player") {
        Some(player @ Value::String(_)) => {
            let who = Who { player: player.as_str().unwrap_or_default().into(), within };
            let (person, number) = who.find_in_one(sessions)?;
            let absent = || Reason::Conflict.because(format!("{person} has not joined"));
            *player = sessions.numbered(number).id_of(person.id).ok_or_else(absent)?.0.into();
            number
        }
        _ => within.one(sessions)?,
    };
    table.retain(|_, value| !value.is_null());
    let table = toml::Table::try_from(table).map_err(|error| Reason::Invalid.because(error))?;
    let outcome = sessions.numbered(session).give(table).map_err(|error| match error {
        OrderError::Mistake(_) => Reason::Invalid.because(error),
        OrderError::NotEnough(_) => Reason::NotEnough.because(error),
        OrderError::Refused(_)
        | OrderError::TooFast
        | OrderError::TooManyMaps(_)
        | OrderError::TooManyTides => Reason::Conflict.because(error),
    })?;
    let (enemy, object) = match outcome {
        Outcome::Done => (None, None),
        Outcome::Enemy(id) => (Some(id.0), None),
        Outcome::Object(id) => (None, Some(id.0)),
    };
    Ok(Reply::Ordered { session, enemy, object })
}
