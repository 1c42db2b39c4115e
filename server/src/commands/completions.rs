//! `tidehost completions`

use std::io::Write;

use clap::{Args, CommandFactory};
use clap_complete::Shell;
use serde_json::json;

use super::{Cli, Failure, Output};

/// Print the script with which a shell completes these commands
#[derive(Args)]
pub(super) struct Completions {
    shell: Shell,
}

impl Completions {
    pub(super) fn run(self, output: Output) -> Result<(), Failure> {
        // The generator panics if a write fails, as one to `head` does.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "tidehost", &mut script);
        if output.json {
            output.data("completions", &json!({ "script": String::from_utf8_lossy(&script) }));
            return Ok(());
        }
        match std::io::stdout().write_all(&script) {
            Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
            _ => Ok(()),
        }
    }
}
