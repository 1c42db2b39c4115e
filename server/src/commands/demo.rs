//! `tidehost demo`

use std::net::Ipv4Addr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;
use tidehost_config::Config;
use tidehost_host::auth::Keys;
use tidehost_host::session::Session;
use tidehost_host::storage::recording::Recorder;
use tidehost_host::{Host, Setup};
use tidehost_protocol::limits::MAX_PLAYERS;
use tidehost_tools::link::{MemoryNetwork, virtual_runtime};

use super::bot::{PoolOptions, print_summary};
use super::link_options::LinkOptions;
use super::{Failure, Output, narration, runtime, signals};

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
    pool: PoolOptions,
    /// Run in memory on a virtual clock: an hour takes seconds, and a seed repeats exactly
    #[arg(long)]
    virtual_clock: bool,
    /// Record the session to this new file
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Print the summary only
    #[arg(long, short)]
    quiet: bool,
    #[command(flatten)]
    link: LinkOptions,
}

impl Demo {
    pub(super) fn run(self, output: Output) -> Result<(), Failure> {
        let mut pool = self.pool.pool(self.count.into(), &self.link);
        let config = match &self.config {
            Some(file) => Config::load(Some(file)),
            None => Config::from_toml(include_str!("demo.toml"), Path::new("demo.toml")),
        }?;
        let config = with_room_for(self.count, config)?;
        let recorder = self.record.map(|file| Recorder::to_file(&file, config.game_toml()));
        let recorder = recorder.transpose().map_err(Failure::input)?;
        if !self.quiet {
            pool.on_event = Some(narration::event_printer(output));
        }
        pool.network = self.virtual_clock.then(MemoryNetwork::default);

        let runtime = if self.virtual_clock { virtual_runtime() } else { runtime() }?;
        runtime.block_on(async {
            let keys = Keys::generate();
            let sessions = vec![Session::new(Arc::new(config.rules)).seeded(pool.seed)];
            let setup = Setup { recorder: recorder.clone(), ..sessions.into() };
            let host = match &pool.network {
                Some(network) => network.host(&keys, setup),
                None => Host::bind((Ipv4Addr::LOCALHOST, 0).into(), &keys, setup),
            }?;
            if !self.quiet {
                output.words(narration::introduction(&pool, host.addr()));
            }
            let outcomes = pool.play(host.invites(), signals::stop_requested()?).await;
            host.stop().await;
            recorder.iter().for_each(Recorder::flush);
            if !self.quiet {
                output.words("");
            }
            print_summary(&outcomes, output)
        })
    }
}

/// It changes the config and not just its rules, since a recording holds the config.
fn with_room_for(bots: u8, config: Config) -> Result<Config, Failure> {
    if usize::from(bots) <= config.rules.session.max_players {
        return Ok(config);
    }
    let mut table: toml::Table = config.to_toml().parse().map_err(Failure::run)?;
    table["session"]["max_players"] = bots.into();
    Ok(Config::from_toml(&table.to_string(), Path::new("demo.toml"))?)
}
