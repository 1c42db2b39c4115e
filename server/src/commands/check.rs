//! `tidehost check`

use std::path::PathBuf;

use clap::Args;
use serde_json::json;
use tidehost_config::{Config, Faults};
use tidehost_host::session::load_script;

use super::{Failure, Output};

/// Validate a config, its maps and its script, then show how each weapon and armor fares against each enemy
#[derive(Args)]
pub(super) struct Check {
    /// A TOML file that holds what it changes [default: the built-in config]
    config: Option<PathBuf>,
    /// Print the whole merged config as TOML instead
    #[arg(long)]
    print: bool,
}

impl Check {
    pub(super) fn run(self, output: Output) -> Result<(), Failure> {
        let config = Config::load(self.config.as_deref())?;
        if self.print {
            let toml = config.to_toml();
            output.say("config", &json!({ "toml": toml }), toml.trim_end());
            return Ok(());
        }
        Faults::check(config.unreachable())?;
        load_script(&config)?;
        let balance = config.balance();
        output.say("balance", &balance, format_args!("The config is valid.\n\n{balance}"));
        Ok(())
    }
}
