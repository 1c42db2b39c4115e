//! `tidehost admin`

use std::time::{Duration, Instant};

use clap::Args;
use tidehost_host::admin::limits::ADMIN_TIMEOUT;
use tidehost_host::admin::{Command, Reason, local};
use tidehost_host::storage::DataDir;

use super::hosting::DataDirOption;
use super::{Failure, Output};

const EXIT_POLL: Duration = Duration::from_millis(20);

/// Give a console command to the host that is running on a data folder
#[derive(Args)]
#[command(mut_arg("data_dir", |option| option.global(true)))]
pub(super) struct Admin {
    #[command(flatten)]
    data_dir: DataDirOption,
    #[command(subcommand)]
    command: Command,
}

impl Admin {
    pub(super) fn run(self, output: Output) -> Result<(), Failure> {
        let folder = self.data_dir.path()?;
        let outcome = local::call(&folder, &self.command);
        let is_stopping = self.command == Command::Stop
            && outcome.as_ref().err().is_none_or(|refusal| refusal.reason == Reason::Unsaved);

        // A script can then copy the save, or start the next host.
        let asked = Instant::now();
        while is_stopping && DataDir::is_in_use(&folder)? {
            if asked.elapsed() > ADMIN_TIMEOUT {
                outcome.map_err(Failure::Refused)?;
                return Err(Failure::run("the host has not stopped yet"));
            }
            std::thread::sleep(EXIT_POLL);
        }
        let reply = outcome.map_err(Failure::Refused)?;
        output.say("reply", &reply, &reply);
        Ok(())
    }
}
