//! `tidehost demo`

use std::net::{Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;
use serde_json::json;
use tidehost_client::Client;
use tidehost_client::bot::Behavior;
use tidehost_config::Config;
use tidehost_host::auth::Keys;
use tidehost_host::session::{Session, load_script};
use tidehost_host::storage::recording::Recorder;
use tidehost_host::{Host, Setup};
use tidehost_protocol::limits::MAX_PLAYERS;
use tidehost_protocol::{EnemyId, EpochCause, Event, LandId, PlayerId, TICK_MS};
use tidehost_tools::bots::{BotPool, EventCallback, bot_name};
use tidehost_tools::link::{MemoryNetwork, virtual_runtime};

use super::bot::{PoolOptions, print_summary};
use super::link_options::LinkOptions;
use super::thresholds::Thresholds;
use super::{Failure, Output, runtime, signals};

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
    #[command(flatten)]
    thresholds: Thresholds,
}

impl Demo {
    pub(super) fn run(self, output: Output) -> Result<(), Failure> {
        let mut pool = self.pool.pool(self.count.into(), &self.link);
        let config = match &self.config {
            Some(file) => Config::load(Some(file)),
            None => Config::from_toml(include_str!("demo.toml"), Path::new("demo.toml")),
        }?;
        let config = with_room_for(self.count, config)?;
        let script = load_script(&config)?;
        let recorder = self.record.map(|file| Recorder::to_file(&file, config.game_toml()));
        let recorder = recorder.transpose().map_err(Failure::input)?;
        if !self.quiet {
            pool.on_event = Some(event_printer(output));
        }
        pool.network = self.virtual_clock.then(MemoryNetwork::default);

        let runtime = if self.virtual_clock { virtual_runtime() } else { runtime() }?;
        runtime.block_on(async {
            let keys = Keys::generate();
            let sessions =
                vec![Session::new(Arc::new(config.rules)).seeded(pool.seed).with_script(script)];
            let setup = Setup { recorder: recorder.clone(), ..sessions.into() };
            let host = match &pool.network {
                Some(network) => network.host(&keys, setup),
                None => Host::bind((Ipv4Addr::LOCALHOST, 0).into(), &keys, setup),
            }?;
            if !self.quiet {
                output.words(introduction(&pool, host.addr()));
            }
            let outcomes = pool.play(host.invites(), signals::stop_requested()?).await;
            host.stop().await;
            recorder.iter().for_each(Recorder::flush);
            if !self.quiet {
                output.words("");
            }
            print_summary(&outcomes, &self.thresholds, output)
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

/// Too frequent for a person to read.
const FOR_PROGRAMS_ONLY: [&str; 2] = ["telegraph", "staggered"];

/// Where the session is, and who plays how.
fn introduction(pool: &BotPool, host: SocketAddr) -> String {
    let place = match pool.network {
        Some(_) => "in memory, on a virtual clock".into(),
        None => format!("at {host}"),
    };
    let mut words = format!("A session over QUIC {place}, with {}.\n", pool.links);
    for (behavior, habit) in [
        (Behavior::Fighter, "Dodging, with a 250 ms reaction"),
        (Behavior::Brawler, "Never dodging"),
        (Behavior::Wander, "Wandering"),
        (Behavior::Idle, "Standing still"),
    ] {
        let bots = (0..pool.behaviors.len()).filter(|&bot| pool.behaviors[bot] == behavior);
        let names: Vec<_> = bots.map(bot_name).collect();
        if !names.is_empty() {
            words += &format!("  {habit}: {}\n", names.join(", "));
        }
    }
    words
}

/// Prints events as the first bot hears them. It states facts and blames nobody.
fn event_printer(output: Output) -> EventCallback {
    Arc::new(move |bot, client, confirmed| {
        let Some((kind, text)) = (bot == 0).then(|| describe(client, confirmed.event)).flatten()
        else {
            return;
        };
        let at_ms = confirmed.tick * TICK_MS;
        output.data(kind, &json!({ "at_ms": at_ms, "text": text }));
        if !FOR_PROGRAMS_ONLY.contains(&kind) {
            output.words(format_args!("{:7.2} s  {text}", at_ms as f64 / 1000.0));
        }
    })
}

fn describe(client: &Client, event: Event) -> Option<(&'static str, String)> {
    let book = client.rulebook();
    let player =
        |id: PlayerId| client.name(id).map_or(format!("player {}", id.0), ToString::to_string);
    let land = |id: LandId| book.lands[id.index()].name.escape_debug();
    let enemy = |id: EnemyId| {
        let kind = client.view().enemy(id).map(|enemy| &book.kinds[enemy.status.kind.index()].name);
        format!("{} {}", kind.map_or("enemy", String::as_str).escape_debug(), id.0)
    };
    Some(match event {
        Event::Telegraph { enemy: id, target, .. } => {
            ("telegraph", format!("{} winds up at {}", enemy(id), player(target)))
        }
        Event::EnemyHit { enemy: id, by, damage, .. } => {
            ("hit", format!("{} hits {} for {damage}", player(by), enemy(id)))
        }
        Event::PlayerHit { player: id, by, damage } => {
            ("hit", format!("{} hits {} for {damage}", enemy(by), player(id)))
        }
        Event::Staggered { enemy: id } => ("staggered", format!("{} staggers", enemy(id))),
        Event::EnemyDied { enemy: id } => ("died", format!("{} falls", enemy(id))),
        Event::Downed { player: id } => ("downed", format!("{} is down", player(id))),
        Event::Revived { player: id, by } => {
            ("revived", format!("{} gets {} up", player(by), player(id)))
        }
        Event::Died { player: id } => ("died", format!("{} washes up at home", player(id))),
        Event::Harvested { player: id, material, amount, .. } => {
            let material = book.materials[material.index()].escape_debug();
            ("harvested", format!("{} gathers {amount} {material}", player(id)))
        }
        Event::Placed { player: id, placement } => match placement.cause {
            EpochCause::Crossing => {
                ("crossed", format!("{} reaches {}", player(id), land(placement.land)))
            }
            EpochCause::Deposit => ("deposited", format!("the tide carries {} home", player(id))),
            EpochCause::Correction => ("correction", format!("{} is put back", player(id))),
            _ => return None,
        },
        Event::Docked { land: id } => ("tide", format!("{} docks", land(id))),
        Event::Closing { land: id, in_ticks } => {
            ("tide", format!("{} leaves in {} s", land(id), in_ticks * TICK_MS / 1000))
        }
        Event::Closed { land: id } => ("tide", format!("{} leaves with the tide", land(id))),
        Event::Knockback { .. } | Event::Left { .. } | Event::LateDashHit { .. } => return None,
        Event::Hazard { .. } | Event::Door { .. } => return None,
    })
}
