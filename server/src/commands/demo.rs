//! `tidehost demo`

use std::net::Ipv4Addr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;
use tidehost_config::Config;
use tidehost_protocol::limits::MAX_PLAYERS;

use super::bot::{SquadOptions, sum_up};
use super::link_options::LinkOptions;
use super::{Failure, Output, narration, runtime, signals};
use crate::link::{Wires, virtual_runtime};
use crate::{Host, Keys, Session};

/// Watch bots fight in a real session on loopback, then see hits, latency and bytes
///
/// It uses a throwaway key and never touches the data folder.
#[derive(Args)]
#[command(mut_arg("behavior", |arg| arg.default_value("fighter,brawler")))]
pub(super) struct Demo {
    /// A config to play on [default: a small land with a tide of 20 s]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// How many bots
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u8).range(1..=MAX_PLAYERS as i64))]
    count: u8,
    #[command(flatten)]
    squad: SquadOptions,
    /// Run in memory on a virtual clock: an hour takes seconds, and a seed repeats exactly
    #[arg(long)]
    virtual_clock: bool,
    /// Print the summary only
    #[arg(long, short)]
    quiet: bool,
    #[command(flatten)]
    link: LinkOptions,
}

impl Demo {
    pub(super) fn run(self, output: Output) -> Result<(), Failure> {
        let mut squad = self.squad.squad(self.count.into(), &self.link);
        let Config { mut rules, .. } = match &self.config {
            Some(file) => Config::load(Some(file)),
            None => Config::from_toml(include_str!("demo.toml"), Path::new("demo.toml")),
        }?;
        rules.session.max_players = rules.session.max_players.max(self.count.into());
        if !self.quiet {
            squad.watcher = Some(narration::watcher(output));
        }
        squad.wires = self.virtual_clock.then(Wires::default);

        let runtime = if self.virtual_clock { virtual_runtime() } else { runtime() }?;
        runtime.block_on(async {
            let (keys, sessions) = (Keys::generate(), vec![Session::new(Arc::new(rules))]);
            let host = match &squad.wires {
                Some(wires) => Host::simulated(wires, &keys, sessions),
                None => Host::bind((Ipv4Addr::LOCALHOST, 0).into(), &keys, sessions),
            }?;
            if !self.quiet {
                output.words(narration::opening(&squad, host.addr()));
            }
            let outcomes = squad.play(host.invites(), signals::stop_requested()?).await;
            host.stop().await;
            if !self.quiet {
                output.words("");
            }
            sum_up(&outcomes, output)
        })
    }
}
