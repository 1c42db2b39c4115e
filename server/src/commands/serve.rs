//! `tidehost serve`

use clap::Args;
use tidehost_protocol::limits::MAX_SESSIONS;

use super::hosting::HostOptions;
use super::{Failure, Output, runtime};

/// Run a dedicated session until it is stopped, and print its invite
///
/// Settings layer as built-in defaults, the file, TIDEHOST_SECTION__KEY variables, and these flags.
#[derive(Args)]
pub(super) struct Serve {
    #[command(flatten)]
    options: HostOptions,
    /// How many sessions to hold, each with its own invite [default: 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=MAX_SESSIONS as i64))]
    sessions: Option<u32>,
}

impl Serve {
    pub(super) fn run(self, output: Output) -> Result<(), Failure> {
        runtime()?.block_on(async {
            let hosting = self.options.start(self.sessions.map(|count| count as usize), output)?;
            hosting.announce([]);
            hosting.run_until(std::future::pending()).await
        })
    }
}
