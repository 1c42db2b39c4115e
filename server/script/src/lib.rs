//! A game's own logic, in sandboxed Luau. `docs/scripting.md` is its reference.
//!
//! A [`Script`] is compiled once for a host, and each session has a [`Runner`] of it. The runner
//! stands outside the sim: it hears of a tick afterwards, and changes the world only by the orders
//! that it gives to its [`Host`].

#![warn(unreachable_pub)]

mod api;
mod convert;
mod handlers;
mod inbox;
pub mod limits;
mod meter;
mod present;
mod query;
mod report;
mod runner;
mod timers;
mod turn;
mod vm;
mod watchdog;

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use tidehost_config::{Config, Fault, Faults, ScriptFile};
use tidehost_protocol::{Name, PlayerId};
use tidehost_sim::World;

pub use report::ScriptError;
pub use runner::{Budget, Runner};

/// The types of all that a script can use, as a definition file for luau-lsp.
pub const TYPE_DEFINITIONS: &str = include_str!("../tidehost.d.luau");

/// The session that a script runs in.
pub trait Host {
    /// The present.
    fn world(&self) -> &World;
    /// Carries out an order. It gives the id of an enemy or object that the order made.
    fn give(&mut self, order: toml::Table) -> Result<Option<u32>, Declined>;
    /// A player's name, and the id that the console and the admin API show.
    fn person(&self, player: PlayerId) -> Option<(Name, String)>;
}

/// Why an order was not carried out.
#[derive(Debug)]
pub enum Declined {
    /// It could never be. The script gets an error.
    Mistake(String),
    /// The present does not allow it. The script gets `false`.
    Refusal(String),
}

/// A compiled script. Its clones share the bytecode.
#[derive(Clone)]
pub struct Script(Arc<Compiled>);

struct Compiled {
    /// The bytecode of each file, by name. The first is the one that the config names.
    files: Vec<(String, Vec<u8>)>,
    meta: serde_json::Value,
    /// The errors that some session has logged, so that hundreds do not log the same one.
    logged: Mutex<BTreeSet<String>>,
}

impl Script {
    /// Compiles the script that `config` names, if it names one.
    pub fn compile(config: &Config) -> Result<Option<Self>, Faults> {
        if config.script.is_empty() {
            return Ok(None);
        }
        let (mut files, mut faults) = (Vec::new(), Vec::new());
        for ScriptFile { name, text } in &config.script {
            match vm::compile(text) {
                Ok(bytecode) => files.push((name.clone(), bytecode)),
                Err((line, why)) => faults.push(Fault::from(&ScriptError::new(name, line, &why))),
            }
        }
        Faults::check(faults)?;
        let meta = serde_json::from_str(&config.rules.rulebook().meta).unwrap_or_default();
        Ok(Some(Self(Arc::new(Compiled { files, meta, logged: Mutex::default() }))))
    }

    fn main_file(&self) -> &str {
        &self.0.files[0].0
    }

    fn bytecode(&self, file: &str) -> Option<&[u8]> {
        self.0.files.iter().find(|(name, _)| name == file).map(|(_, bytecode)| &bytecode[..])
    }
}

/// Two are equal if a session could not tell them apart.
impl PartialEq for Script {
    fn eq(&self, other: &Self) -> bool {
        (&self.0.files, &self.0.meta) == (&other.0.files, &other.0.meta)
    }
}
