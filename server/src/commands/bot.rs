//! `tidehost bot`

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Args, ValueEnum};
use serde_json::json;
use tidehost_client::Profile;
use tidehost_client::bot::Behavior;
use tidehost_protocol::{Invite, TICK, Tick};
use tidehost_tools::bots::{BotPool, Outcome, Summary};
use tidehost_tools::scenario::junit::Case;
use tidehost_tools::scenario::{Script, play_live};

use super::invite_arg::InviteArg;
use super::link_options::{LinkOptions, duration};
use super::scenario::show;
use super::thresholds::Thresholds;
use super::{Failure, Output, runtime, signals};

/// Each bot has a socket of its own.
const MAX_BOTS: i64 = 1000;
const DEFAULT_DURATION: Duration = Duration::from_secs(20);

/// Join a session with bots, and sum up how it treated them
#[derive(Args)]
pub(super) struct Bot {
    #[command(flatten)]
    invite: InviteArg,
    #[command(flatten)]
    pool: PoolOptions,
    /// Play the steps of this file, and check what it expects
    #[arg(long, value_name = "FILE", conflicts_with = "behavior")]
    script: Option<PathBuf>,
    /// How many bots [default: 1, or one for each player of the script]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MAX_BOTS))]
    count: Option<u16>,
    /// Be the same players as in every other run with this text [default: new players]
    #[arg(long, value_name = "SECRET")]
    identity: Option<String>,
    #[command(flatten)]
    link: LinkOptions,
    #[command(flatten)]
    thresholds: Thresholds,
}

/// What `bot` and `demo` share.
#[derive(Args)]
pub(super) struct PoolOptions {
    /// How long to play [default: 20s]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    duration: Option<Duration>,
    /// How the bots play; with several, they take turns
    #[arg(long, value_enum, default_value = "fighter", value_delimiter = ',')]
    behavior: Vec<BehaviorName>,
    /// The seed of the bots' choices and of the simulated link
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

#[derive(Clone, Copy, ValueEnum)]
enum BehaviorName {
    /// Fights, dodges with a 250 ms reaction, harvests, revives and follows the tide
    Fighter,
    /// A fighter that never dodges
    Brawler,
    /// Runs, dashes and swings at random
    Wander,
    /// Stands still
    Idle,
}

impl PoolOptions {
    pub(super) fn pool(&self, count: usize, link: &LinkOptions) -> BotPool {
        let behaviors = self.behavior.iter().map(|name| match name {
            BehaviorName::Fighter => Behavior::Fighter,
            BehaviorName::Brawler => Behavior::Brawler,
            BehaviorName::Wander => Behavior::Wander,
            BehaviorName::Idle => Behavior::Idle,
        });
        BotPool {
            behaviors: behaviors.cycle().take(count).collect(),
            links: link.links().unwrap_or_default(),
            seed: self.seed,
            ..BotPool::of(count, self.duration.unwrap_or(DEFAULT_DURATION))
        }
    }
}

impl Bot {
    pub(super) fn run(self, output: Output) -> Result<(), Failure> {
        let invite = self.invite.read()?;
        let count = self.count.unwrap_or(1).into();
        let pool = BotPool { identity: self.identity.clone(), ..self.pool.pool(count, &self.link) };
        if let Some(path) = &self.script {
            return self.play_script(path, &pool, &invite, output);
        }
        let outcomes = runtime()?.block_on(async {
            Ok::<_, Failure>(pool.play(&[invite], signals::stop_requested()?).await)
        })?;
        print_summary(&outcomes, &self.thresholds, output)
    }

    fn play_script(
        &self,
        path: &Path,
        pool: &BotPool,
        invite: &Invite,
        output: Output,
    ) -> Result<(), Failure> {
        let mut script =
            Script::load(path).map_err(|faults| Failure::input(format!("bad input:\n{faults}")))?;
        let at_least = self.pool.duration.unwrap_or_default().div_duration_f64(TICK) as Tick;
        script.last_tick = script.last_tick.max(at_least);
        let players = script.parts.len();
        let count = self.count.map_or(players, usize::from);
        if !count.is_multiple_of(players) {
            let rule = format!("--count must be a multiple of the script's {players} players");
            return Err(Failure::input(rule));
        }

        let profile = |number, name| Profile { name, ..pool.profile(number) };
        let playing =
            play_live(&script, count / players, invite, (&pool.links, pool.seed), profile);
        let (verdicts, outcomes) = runtime()?.block_on(async {
            tokio::select! {
                played = playing => Ok(played),
                () = signals::stop_requested()? => Err(Failure::run("stopped before the script's end")),
            }
        })?;
        let (file, mut misses) = (path.display().to_string(), 0);
        for verdict in &verdicts {
            misses += verdict.misses.len();
            let (file, about) = (file.clone(), script.about.clone());
            let result = verdict.clone().into();
            show(&Case { file, about, seed: None, result, took: Duration::ZERO }, output);
        }
        print_summary(&outcomes, &self.thresholds, output)?;
        match (misses, script.expectations.len() * verdicts.len()) {
            (0, _) => Ok(()),
            (_, all) => Err(Failure::run(format!("{misses} of {all} expectations failed"))),
        }
    }
}

/// Prints the summary, and fails if any bot was refused or lost its session, or a threshold is unmet.
pub(super) fn print_summary(
    outcomes: &[Outcome],
    thresholds: &Thresholds,
    output: Output,
) -> Result<(), Failure> {
    let mut reasons = BTreeMap::<String, usize>::new();
    for error in outcomes.iter().filter_map(|outcome| outcome.error.as_ref()) {
        *reasons.entry(error.to_string()).or_default() += 1;
    }
    for (reason, bots) in &reasons {
        output.data("error", &json!({ "message": reason, "bots": bots }));
    }
    let summary = Summary::of(outcomes);
    let unmet = thresholds.unmet(&summary);
    for message in &unmet {
        output.data("unmet", &json!({ "message": message }));
    }
    output.data("summary", &summary);
    if summary.joined > 0 {
        output.words(&summary);
    }

    let of_all = |(reason, bots)| format!("{reason} ({bots} of {} bots)", outcomes.len());
    let reasons: Vec<_> = reasons.into_iter().map(of_all).chain(unmet).collect();
    if reasons.is_empty() { Ok(()) } else { Err(Failure::Run(reasons.join("; "))) }
}
