//! `tidehost bot`

use std::collections::BTreeMap;
use std::time::Duration;

use clap::{Args, ValueEnum};
use serde_json::json;
use tidehost_client::bot::Behavior;
use tidehost_protocol::Invite;

use super::link_options::{LinkOptions, duration};
use super::{Failure, Output, runtime, signals};
use crate::squad::{Outcome, Squad, Summary};

/// Each bot has a socket of its own.
const MAX_BOTS: i64 = 1000;

/// Join a session with bots, and sum up how it treated them
#[derive(Args)]
pub(super) struct Bot {
    /// The tidehost:// line that the host printed
    invite: String,
    #[command(flatten)]
    squad: SquadOptions,
    /// How many bots
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=MAX_BOTS))]
    count: u16,
    /// Be the same players as in every other run with this text [default: new players]
    #[arg(long, value_name = "SECRET")]
    identity: Option<String>,
    #[command(flatten)]
    link: LinkOptions,
}

/// What `bot` and `demo` share.
#[derive(Args)]
pub(super) struct SquadOptions {
    /// How long to play
    #[arg(long, value_name = "TIME", default_value = "20s", value_parser = duration)]
    duration: Duration,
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

impl SquadOptions {
    pub(super) fn squad(&self, count: usize, link: &LinkOptions) -> Squad {
        let behaviors = self.behavior.iter().map(|name| match name {
            BehaviorName::Fighter => Behavior::Fighter,
            BehaviorName::Brawler => Behavior::Brawler,
            BehaviorName::Wander => Behavior::Wander,
            BehaviorName::Idle => Behavior::Idle,
        });
        Squad {
            behaviors: behaviors.cycle().take(count).collect(),
            link: link.link().unwrap_or_default(),
            seed: self.seed,
            ..Squad::of(count, self.duration)
        }
    }
}

impl Bot {
    pub(super) fn run(self, output: Output) -> Result<(), Failure> {
        // Parsed here, since clap would repeat a bad one, secret and all.
        let invite: Invite = self.invite.parse().map_err(Failure::input)?;
        let squad =
            Squad { identity: self.identity, ..self.squad.squad(self.count.into(), &self.link) };
        let outcomes = runtime()?.block_on(async {
            Ok::<_, Failure>(squad.play(&[invite], signals::stop_requested()?).await)
        })?;
        sum_up(&outcomes, output)
    }
}

/// Prints the summary, and fails if any bot was refused or lost its session.
pub(super) fn sum_up(outcomes: &[Outcome], output: Output) -> Result<(), Failure> {
    let mut reasons = BTreeMap::<String, usize>::new();
    for error in outcomes.iter().filter_map(|outcome| outcome.error.as_ref()) {
        *reasons.entry(error.to_string()).or_default() += 1;
    }
    for (reason, bots) in &reasons {
        output.data("error", &json!({ "message": reason, "bots": bots }));
    }
    let summary = Summary::of(outcomes);
    output.data("summary", &summary);
    if summary.joined > 0 {
        output.words(&summary);
    }

    let of_all = |(reason, bots)| format!("{reason} ({bots} of {} bots)", outcomes.len());
    let reasons: Vec<_> = reasons.into_iter().map(of_all).collect();
    if reasons.is_empty() { Ok(()) } else { Err(Failure::Run(reasons.join("; "))) }
}
