//! What the console can be told. These definitions are also its grammar and its help.
#![expect(missing_docs, reason = "each variant's line covers its fields")]

use std::str::FromStr;

use clap::{Args, Parser, Subcommand};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value};
use tidehost_protocol::Name;

use super::OrderTable;
use crate::storage::save::Tag;

/// A console command.
#[derive(Clone, Debug, PartialEq, Eq, Subcommand, Serialize, Deserialize)]
#[serde(tag = "command", rename_all = "kebab-case")]
pub enum Command {
    /// Show the sessions, their lands and the save
    Status,
    /// List the players and watchers, with their ids and ping
    Players {
        /// Those who are away too
        #[arg(long)]
        #[serde(default)]
        all: bool,
        #[command(flatten)]
        #[serde(flatten)]
        within: Within,
    },
    /// Put a player or a watcher out, who can come back after 20 seconds
    Kick(Who),
    /// Put a player or a watcher out of every session, and keep them out
    Ban(Who),
    /// Let a banned player in again
    Unban {
        /// A name, in quotes if it has spaces, or an id from `bans`
        #[serde(deserialize_with = "text_or_number")]
        player: String,
    },
    /// List the bans
    Bans,
    /// Show the invite
    Invite(Within),
    /// Make a new invite; the old one stops working, and those who are in stay
    NewInvite(Within),
    /// Let friends elsewhere join, and show the invite that works from anywhere
    Online {
        /// A relay of your own; repeat it for several [default: iroh's public relays]
        #[arg(long = "relay", value_name = "URL")]
        #[serde(default)]
        relays: Vec<String>,
    },
    /// Open and show a link for friends who install nothing
    GuestLink {
        /// Make a new link; the old one stops working, and those who are in stay
        #[arg(long)]
        #[serde(default)]
        renew: bool,
        /// The same, with no new link
        #[arg(long, conflicts_with = "renew")]
        #[serde(default)]
        revoke: bool,
        #[command(flatten)]
        #[serde(flatten)]
        within: Within,
    },
    /// Give a player a weapon or armor, in place of what they carry
    Give {
        #[command(flatten)]
        #[serde(flatten)]
        who: Who,
        /// A name from the config; weapon:NAME or armor:NAME if both have it
        #[arg(required = true)]
        gear: Vec<String>,
    },
    /// Show a player's gear and materials
    Materials(Who),
    /// Take materials from a player: all of them, or none if one is short
    Spend {
        #[command(flatten)]
        #[serde(flatten)]
        who: Who,
        #[arg(required = true, value_name = "MATERIAL=N")]
        materials: Vec<Amount>,
        /// Gear that the player gets if, and only if, the materials are taken
        #[arg(long, value_name = "GEAR")]
        #[serde(default)]
        give: Vec<String>,
        /// Do nothing if this player has had this trade with this key, so that it is safe to repeat
        #[arg(long, value_name = "KEY")]
        once: Option<Tag>,
    },
    /// Add to a player's materials
    Grant {
        #[command(flatten)]
        #[serde(flatten)]
        who: Who,
        #[arg(required = true, value_name = "MATERIAL=N")]
        materials: Vec<Amount>,
        /// Do nothing if this player has had this trade with this key, so that it is safe to repeat
        #[arg(long, value_name = "KEY")]
        once: Option<Tag>,
    },
    /// Delete the gear and materials of a player who is away
    Forget(Who),
    /// Name a player before they join, and show an invite that is theirs alone
    Admit {
        /// What the game's backend calls them
        account: Tag,
        /// What others call them
        name: Name,
        /// Gear that they get
        #[arg(long, value_name = "GEAR")]
        #[serde(default)]
        give: Vec<String>,
        #[command(flatten)]
        #[serde(flatten)]
        within: Within,
    },
    /// Put what players have gained and spent since the last checkpoint into parcels, and list the parcels; players keep their materials
    Checkpoint(Within),
    /// Move the players' materials into parcels, and list the parcels
    Collect(Within),
    /// List the parcels that are not settled
    Parcels,
    /// Delete parcels that the game's backend has credited, and list the rest
    Settle {
        /// Ids from `parcels`
        #[arg(required = true, value_name = "ID")]
        parcels: Vec<Tag>,
    },
    /// Dock a land now, for a whole window
    Dock(Where),
    /// Send a land away now, which puts everyone on it down at home
    Close(Where),
    /// Give any order that a script could, such as `order spawn kind=rusher land=marsh pos=[9,9]`
    Order {
        #[command(flatten)]
        #[serde(flatten)]
        within: Within,
        #[command(flatten)]
        #[serde(flatten)]
        table: OrderTable,
    },
    /// Open a session; with --party, one with a new invite and nothing in it
    Open(Within),
    /// End a session; gear and materials are kept for its next opening, but a party's materials become parcels
    End(Within),
    /// List the parties, and say how many more there is room for
    Parties,
    /// Open no more sessions, and stop once all have left and every parcel is settled
    Drain {
        /// End the sessions that are left after this many seconds
        #[arg(long = "within", value_name = "SECONDS")]
        within_s: Option<u32>,
    },
    /// Read the config again; a bad file changes nothing
    Reload,
    /// Save and stop the host
    Stop,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Args, Serialize, Deserialize)]
pub struct Within {
    /// Which session, if there are several
    #[arg(long, short, value_name = "N")]
    pub session: Option<usize>,
    /// The same, by the party that it is open for
    #[arg(long, value_name = "PARTY")]
    pub party: Option<Tag>,
}

impl Within {
    /// The session with this number.
    pub const fn session(number: usize) -> Self {
        Self { session: Some(number), party: None }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Args, Serialize, Deserialize)]
pub struct Who {
    /// A name, in quotes if it has spaces, or an id or a number from `players`
    #[serde(deserialize_with = "text_or_number")]
    pub player: String,
    #[command(flatten)]
    #[serde(flatten)]
    pub within: Within,
}

fn text_or_number<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    match Value::deserialize(deserializer)? {
        Value::String(text) => Ok(text),
        Value::Number(number) => Ok(number.to_string()),
        _ => Err(serde::de::Error::custom("a player is a string or a number")),
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Args, Serialize, Deserialize)]
pub struct Where {
    /// A name from `status`
    pub land: String,
    #[command(flatten)]
    #[serde(flatten)]
    pub within: Within,
}

/// So much of one material.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Amount {
    pub material: String,
    pub amount: u32,
}

impl FromStr for Amount {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (material, amount) = text.rsplit_once('=').unwrap_or((text, ""));
        let amount = amount.parse().or(Err("write a name and a whole number, such as iron=3"))?;
        Ok(Self { material: material.into(), amount })
    }
}

impl Command {
    /// Serde lets unknown fields pass beside flattened ones, and a mistyped `once` must not.
    pub(crate) fn from_json(given: &Map<String, Value>) -> serde_json::Result<Self> {
        let command = Self::deserialize(given).map_err(|error| Self::name_field(given, error))?;
        let known = serde_json::to_value(&command)?;
        match given.keys().find(|field| known.get(field).is_none()) {
            Some(field) => Err(serde::de::Error::custom(format!("unknown field {field:?}"))),
            None => Ok(command),
        }
    }

    /// Serde forgets which field of a tagged enum it was reading, so this tries each by itself.
    fn name_field(given: &Map<String, Value>, error: serde_json::Error) -> serde_json::Error {
        let fails_alike = |field: &str| {
            let alone = ["command", field].map(|key| Some((key.into(), given.get(key)?.clone())));
            let read = Self::deserialize(Map::from_iter(alone.into_iter().flatten()));
            read.is_err_and(|other| other.to_string() == error.to_string())
        };
        // Only then is it the fault of one field, and not of the command or of one that is missing.
        let is_of_a_field = !fails_alike("command") && !error.to_string().starts_with("missing");
        match given.keys().find(|field| is_of_a_field && fails_alike(field)) {
            Some(field) => serde::de::Error::custom(format!("{field}: {error}")),
            None => error,
        }
    }
}

#[derive(Parser)]
#[command(multicall = true, help_template = "{all-args}\n\n`help COMMAND` says more.")]
struct CommandLine {
    #[command(subcommand)]
    command: Command,
}

/// A line of text that is not a command.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NotACommand {
    /// It asks for this help.
    Help(String),
    /// It has this mistake.
    Mistake(String),
}

/// Words are split as a POSIX shell splits them, and nothing is expanded.
impl FromStr for Command {
    type Err = NotACommand;

    fn from_str(line: &str) -> Result<Self, NotACommand> {
        let unclosed = "a quote is not closed; put a name such as O'Brien in double quotes";
        let mut words = shlex::split(line).ok_or_else(|| NotACommand::Mistake(unclosed.into()))?;
        if words.get(..2).is_some_and(|start| start == ["tidehost", "admin"]) {
            words.drain(..2);
        }
        if let Some(first) = words.first_mut() {
            first.make_ascii_lowercase();
        }
        CommandLine::try_parse_from(words).map(|line| line.command).map_err(|error| {
            let text = error.to_string();
            let text = text.trim_start_matches("error: ").trim_end().to_owned();
            if error.use_stderr() { NotACommand::Mistake(text) } else { NotACommand::Help(text) }
        })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_field_of_the_wrong_type_is_named() {
        let fault = |call: Value| Command::from_json(call.as_object().unwrap()).unwrap_err();
        let call = json!({ "command": "grant", "player": "Ana", "materials": { "flint": 2 } });
        assert_eq!(fault(call).to_string(), "materials: invalid type: map, expected a sequence");
        let call = json!({ "command": "grant", "player": "Ana" });
        assert_eq!(fault(call).to_string(), "missing field `materials`");
    }

    #[test]
    fn a_line_that_was_meant_for_a_shell_is_understood() {
        assert_eq!("tidehost admin status".parse(), Ok(Command::Status));
    }
}
