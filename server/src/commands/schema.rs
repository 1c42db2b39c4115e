//! `tidehost schema`

use std::io::Write;

use clap::{Args, ValueEnum};
use serde_json::{Value, json};
use tidehost_config::schema;

use super::{Failure, Output};

/// Print the JSON Schema with which an editor completes the keys of a config or a scenario
#[derive(Args)]
pub(super) struct Schema {
    of: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Config,
    Scenario,
}

impl Schema {
    pub(super) fn run(self, output: Output) -> Result<(), Failure> {
        let text = match self.of {
            Format::Config => schema::config(),
            Format::Scenario => schema::scenario(),
        };
        if output.json {
            let schema: Value = text.parse().expect("the schema is JSON");
            output.data("schema", &json!({ "schema": schema }));
            return Ok(());
        }
        match std::io::stdout().write_all(text.as_bytes()) {
            Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
            _ => Ok(()),
        }
    }
}
