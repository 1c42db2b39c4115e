//! `tidehost bench`

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::builder::RangedU64ValueParser as Within;
use clap::{Args, ValueEnum};
use serde_json::json;
use tidehost_config::Config;
use tidehost_host::session::load_script;
use tidehost_protocol::limits::{MAX_ENEMIES, MAX_PLAYERS, MAX_SESSIONS};
use tidehost_sim::{Land, Rules};
use tidehost_tools::bench::{
    Arena, BenchReport, Bots, HostMessage, HostProcess, Phase, Size, Stopwatch,
};
use tidehost_tools::bots::BotPool;
use tidehost_tools::limits::{MAX_BENCH_BOTS, MAX_BENCH_TIME};

use super::link_options::{LinkOptions, duration};
use super::progress_bar::ProgressBar;
use super::{Failure, Output, runtime, signals};

/// Measure what a fight costs the host, with the host and the bots in separate processes
///
/// It fails unless the fight was a real one and every bot saw all of it, 30 times a second and to
/// within 0.02 u. It uses loopback and a throwaway key, and never touches the data folder.
#[derive(Args)]
pub(super) struct Bench {
    /// The size of the fight
    #[arg(value_enum)]
    workload: Workload,
    /// How many sessions [default: the workload's]
    #[arg(long, value_name = "N", value_parser = count(MAX_SESSIONS))]
    sessions: Option<usize>,
    /// How many clients in each session [default: the workload's]
    #[arg(long, value_name = "N", value_parser = count(MAX_PLAYERS))]
    clients: Option<usize>,
    /// How many enemies in each session [default: the workload's]
    #[arg(long, value_name = "N", value_parser = count(MAX_ENEMIES))]
    enemies: Option<usize>,
    /// The seed of the land, the camps, the bots' choices and the simulated link
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Fight among the walls and water of a land in this config [default: a generated land]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Which land of the config, or of the built-in world [default: the first after home]
    #[arg(long, value_name = "NAME")]
    land: Option<String>,
    /// Play the config's own game: its tuning, its enemies, and its script in every session
    #[arg(long)]
    game: bool,
    /// The kinds that fight, in turn [default: those in the game's camps that attack]
    #[arg(long, value_name = "KIND", value_delimiter = ',', requires = "game")]
    kinds: Vec<String>,
    /// The same game without its script, to see what that costs
    #[arg(long, requires = "game")]
    no_script: bool,
    /// Have the host record as `serve` does by default, to a folder that is then removed
    #[arg(long)]
    recording: bool,
    #[command(flatten)]
    measure: MeasureOptions,
    #[command(flatten)]
    link: LinkOptions,
}

/// What `bench` hands on to its host.
#[derive(Args)]
pub(super) struct MeasureOptions {
    /// How long to fight before measuring, once everyone has joined
    #[arg(long, value_name = "TIME", default_value = "2s", value_parser = time::<0>)]
    pub warm_up: Duration,
    /// How long to measure
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = time::<1>)]
    pub duration: Duration,
    /// Do not check the clients' views against the truth, which costs the host a little
    #[arg(long)]
    pub no_proof: bool,
    /// Write the measured motion and events here, as JSON Lines. The host's CPU includes the writing
    #[arg(long, value_name = "FILE")]
    pub trace: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Workload {
    /// One session of 5 clients and 24 enemies
    Party,
    /// One session of 64 clients and 512 enemies
    Horde,
    /// 50 sessions, each of 4 clients and 24 enemies
    Fleet,
    /// One large land, with 16 separate groups of 4 clients and 24 enemies, and 7,000 enemies elsewhere
    World,
}

impl Bench {
    pub(super) fn run(self, output: Output) -> Result<(), Failure> {
        let size = self.size()?;
        let config = self.host_config(size)?;
        if let Some(path) = &self.measure.trace {
            std::fs::File::create(path).map_err(|error| {
                Failure::input(format!("cannot write the trace {}: {error}", path.display()))
            })?;
        }
        let report = runtime()?.block_on(async {
            let stop = signals::stop_requested()?;
            tokio::select! {
                biased;
                () = stop => Err(Failure::run("stopped before the end")),
                report = self.fight(size, &config, output) => report,
            }
        })?;
        output.say("summary", &report, &report);
        if report.unmet.is_empty() { Ok(()) } else { Err(Failure::run(report.unmet.join("; "))) }
    }

    fn size(&self) -> Result<Size, Failure> {
        let (sessions, clients, enemies) = match self.workload {
            Workload::Party => (1, 5, 24),
            Workload::Horde => (1, 64, 512),
            Workload::Fleet => (50, 4, 24),
            Workload::World => (1, 64, 16 * 24),
        };
        let sessions = self.sessions.unwrap_or(sessions);
        let clients = self.clients.unwrap_or(clients);
        if sessions * clients > MAX_BENCH_BOTS {
            let rule = format!("{sessions} sessions of {clients} is over {MAX_BENCH_BOTS} clients");
            return Err(Failure::input(rule));
        }
        let enemies_elsewhere = if let Workload::World = self.workload { 7000 } else { 0 };
        Ok(Size { sessions, clients, enemies: self.enemies.unwrap_or(enemies), enemies_elsewhere })
    }

    /// The whole config of the host, as TOML.
    fn host_config(&self, size: Size) -> Result<String, Failure> {
        let arena = |map| {
            Arena::new(size, self.seed, map)
                .ok_or(Failure::input("the land has no open ground for a camp"))
        };
        if self.config.is_none() && self.land.is_none() && !self.game {
            return Ok(arena(None)?.config());
        }
        let game = Config::load(self.config.as_deref())?;
        let land = self.land(&game.rules)?;
        if !self.game {
            return Ok(arena(Some(land.map.clone()))?.config());
        }
        // A game's own land may be too small for the workload, so it is taken only if it is named.
        let arena = arena(self.land.as_ref().map(|_| land.map.clone()))?;
        let config = arena.config_of(&game, &self.kinds(&game.rules)?, !self.no_script);
        load_script(&Config::from_toml(&config, Path::new("the benchmark's config"))?)?;
        Ok(config)
    }

    fn land<'a>(&self, rules: &'a Rules) -> Result<&'a Land, Failure> {
        let names: Vec<_> = rules.lands.iter().map(|land| &land.map.name).collect();
        let at = match &self.land {
            None => 1.min(names.len() - 1),
            Some(name) => names.iter().position(|&known| known == name).ok_or_else(|| {
                Failure::input(format!("there is no land {name:?}, only {names:?}"))
            })?,
        };
        Ok(&rules.lands[at])
    }

    fn kinds<'a>(&'a self, rules: &'a Rules) -> Result<Vec<&'a str>, Failure> {
        let names = Vec::from_iter(rules.kinds.iter().map(|kind| kind.name.as_str()));
        if let Some(unknown) = self.kinds.iter().find(|kind| !names.contains(&kind.as_str())) {
            return Err(Failure::input(format!("there is no kind {unknown:?}, only {names:?}")));
        }
        let is_meant = |land: &&Land| self.land.as_ref().is_none_or(|name| *name == land.map.name);
        let camps = rules.lands.iter().filter(is_meant).flat_map(|land| &land.camps);
        let in_camps = camps.flat_map(|camp| &camp.kinds).map(|&kind| rules.kind(kind));
        let fighters = in_camps.filter(|kind| !kind.attacks.is_empty());
        let choices = [
            self.kinds.iter().map(String::as_str).collect(),
            Vec::from_iter(fighters.map(|kind| kind.name.as_str())),
        ];
        let chosen = choices.into_iter().find(|kinds| !kinds.is_empty());
        chosen.ok_or(Failure::input("no camp has an enemy that attacks; name some with --kinds"))
    }

    async fn fight(
        &self,
        size: Size,
        config: &str,
        output: Output,
    ) -> Result<BenchReport, Failure> {
        let MeasureOptions { warm_up, duration, no_proof, ref trace } = self.measure;
        let mut host = HostProcess::start(config, |command| {
            command.arg(format!("--warm-up={}ms", warm_up.as_millis()));
            command.arg(format!("--duration={}ms", duration.as_millis()));
            command.args((!self.recording).then_some("--no-record"));
            command.args(no_proof.then_some("--no-proof"));
            command.args(trace.iter().flat_map(|path| ["--trace".into(), path.clone()]));
        })?;
        let HostMessage::Ready { addr, invites } = host.next_message().await? else {
            return Err(Failure::run("the host did not say that it was ready"));
        };
        output.data("ready", &json!({ "addr": addr, "host_pid": host.id() }));

        let invites: Result<Vec<_>, _> = invites.iter().map(|invite| invite.parse()).collect();
        let links = self.link.links().unwrap_or_default();
        let pool = BotPool {
            links,
            seed: self.seed,
            ..BotPool::of(size.sessions * size.clients, duration)
        };
        let mut bots = Bots::start(&pool, size, &invites.map_err(Failure::run)?);
        let lost = |error| Failure::run(format!("a bot was refused or lost its session: {error}"));

        let mut bar = ProgressBar::new(output, warm_up + duration);
        let mut stopwatch = Stopwatch::start();
        let results = loop {
            tokio::select! {
                biased;
                line = host.next_message() => match line? {
                    HostMessage::Ready { .. } => {}
                    HostMessage::Playing => {
                        output.data("playing", &json!({}));
                        (bar.doing, bar.began) = ("warming up", Some(Instant::now()));
                    }
                    HostMessage::Measuring => {
                        output.data("measuring", &json!({}));
                        (bar.doing, stopwatch) = ("measuring", Stopwatch::start());
                        bots.enter(Phase::Measuring);
                    }
                    HostMessage::Results(results) => break results,
                    HostMessage::Error { message } => return Err(Failure::Run(message)),
                },
                Some(Err(error)) = bots.next() => return Err(lost(error)),
                () = tokio::time::sleep(Duration::from_millis(200)) => bar.draw(),
            }
        };

        let (bots_cpu_percent, mut records) = (stopwatch.cpu_percent(), Vec::new());
        bots.enter(Phase::Over);
        while let Some(record) = bots.next().await {
            records.push(record.map_err(lost)?);
        }
        Ok(BenchReport::new(size, self.game, &pool.links, &results, records, bots_cpu_percent))
    }
}

fn count(most: usize) -> Within<usize> {
    (1..=most as u64).into()
}

fn time<const LEAST_S: u64>(text: &str) -> Result<Duration, String> {
    let range = Duration::from_secs(LEAST_S)..=MAX_BENCH_TIME;
    let rule = format!("give from {LEAST_S}s to {}", humantime::format_duration(MAX_BENCH_TIME));
    Some(duration(text)?).filter(|time| range.contains(time)).ok_or(rule)
}
