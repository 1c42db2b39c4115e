//! `tidehost demo`

use std::net::Ipv4Addr;
use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;
use tidehost_config::Config;
use tidehost_protocol::limits::MAX_PLAYERS;
use tidehost_protocol::{TICKS_PER_S, Tide};
use tidehost_sim::Rules;

use super::bot::{SquadOptions, sum_up};
use super::link_options::LinkOptions;
use super::{Failure, Output, narration, runtime, signals};
use crate::link::{Wires, virtual_runtime};
use crate::squad::Squad;
use crate::{Host, Keys, Session};

/// Watch bots fight in a real session on loopback, then see hits, latency and bytes
///
/// It uses a throwaway key and never touches the data folder.
#[derive(Args)]
pub(super) struct Demo {
    /// A config to play on [default: the built-in world, with a tide that fits a short run]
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
        let mut rules = Config::load(self.config.as_deref())?.rules;
        rules.session.max_players = rules.session.max_players.max(self.count.into());
        if self.config.is_none() {
            fit_tide(&mut rules, &squad);
        }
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
            let outcomes = squad.play(host.invites(), signals::stop_requested()?).await;
            host.stop().await;
            sum_up(&outcomes, output)
        })
    }
}

/// A land that would outlast the run closes just before its end, so that the bots come home too.
fn fit_tide(rules: &mut Rules, squad: &Squad) {
    const SHORTEST_WINDOW_S: u64 = 15;
    let window_ticks =
        squad.duration.as_secs().saturating_sub(1).max(SHORTEST_WINDOW_S) * TICKS_PER_S;
    let tides = rules.lands.iter_mut().filter_map(|land| land.map.tide.as_mut());
    for tide in tides.filter(|tide| tide.dock_at == 0 && tide.window_ticks > window_ticks) {
        *tide = Tide { window_ticks, ..*tide };
    }
}
