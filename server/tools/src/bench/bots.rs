//! The benchmark's clients: fighters who never stop swinging, and who note each view they hold.

use std::time::Duration;

use tidehost_client::bot::{Behavior, Bot};
use tidehost_client::{Connection, ConnectionError};
use tidehost_protocol::{Invite, PlayerId, PlayerState, TICK, Tick, Vec2};
use tokio::sync::watch;
use tokio::task::JoinSet;
use tokio::time::{Instant, MissedTickBehavior, interval, sleep};

use super::conditions::EnemyActivity;
use super::{Size, proof, wall_clock_us};
use crate::bots::{BotPool, Outcome};

/// Real clients do not send in step, and a host that could count on it would look too cheap.
const JOINS_APART: Duration = Duration::from_micros(4300);
/// A bot that has had nothing in reach for this long swings at the air.
const LONGEST_REST_TICKS: Tick = 30;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    WarmingUp,
    Measuring,
    Over,
}

/// A view, and when a bot first found that it had it.
pub(super) struct ViewSample {
    pub tick: Tick,
    pub digest: u32,
    pub at_us: u64,
}

/// What one bot met while the fight was measured.
#[derive(Default)]
pub struct BotResults {
    pub(super) session: usize,
    /// Its player, if it is sent only what is near that.
    pub(super) focus: Option<PlayerId>,
    pub(super) outcome: Outcome,
    pub(super) views: u64,
    pub(super) view_samples: Vec<ViewSample>,
    pub(super) ended_us: u64,
    /// Only one bot in each session takes it.
    pub(super) activity: Option<EnemyActivity>,
}

pub struct Bots {
    phase: watch::Sender<Phase>,
    playing: JoinSet<Result<BotResults, ConnectionError>>,
}

impl Bots {
    /// Deals `pool` out among `invites`. It plays until it is told to stop, whatever its duration.
    pub fn start(pool: &BotPool, size: Size, invites: &[Invite]) -> Self {
        let (phase, mut playing) = (watch::Sender::new(Phase::WarmingUp), JoinSet::new());
        let mut rng = fastrand::Rng::with_seed(pool.seed);
        for number in 0..pool.behaviors.len() {
            let session = number % invites.len();
            let activity = (number == session).then(EnemyActivity::default);
            let mut record = BotResults { session, activity, ..BotResults::default() };
            let link = pool.link(number, invites.len());
            let (network, profile) = (pool.network(link, rng.u64(..)), pool.profile(number));
            let (invite, phase, seed) = (invites[session].clone(), phase.subscribe(), rng.u64(..));
            playing.spawn(async move {
                sleep(JOINS_APART * number as u32).await;
                let dialled = Instant::now();
                let connection = Connection::open_on(network, &invite, profile).await?;
                let first_view = Some(dialled.elapsed());
                record.focus = size.is_spread().then(|| connection.client().id());
                play(&connection, seed, Phase::WarmingUp, &phase, BotResults::default()).await?;
                let mut record = play(&connection, seed, Phase::Measuring, &phase, record).await?;
                record.outcome.first_view = first_view;
                Ok(record)
            });
        }
        Self { phase, playing }
    }

    pub fn enter(&self, phase: Phase) {
        self.phase.send_replace(phase);
    }

    /// The record of the next bot to end. Before the fight is over, that takes an error.
    pub async fn next(&mut self) -> Option<Result<BotResults, ConnectionError>> {
        Some(self.playing.join_next().await?.expect("a bot does not panic"))
    }
}

/// Plays through one phase.
async fn play(
    connection: &Connection,
    seed: u64,
    during: Phase,
    phase: &watch::Receiver<Phase>,
    mut record: BotResults,
) -> Result<BotResults, ConnectionError> {
    let (began, traffic) = (Instant::now(), connection.traffic());
    let views = connection.client().views_received();
    let (mut bot, mut swung, mut air_swings) = (Bot::new(Behavior::Fighter, seed), 0, 0);
    let mut ticks = interval(TICK);
    ticks.set_missed_tick_behavior(MissedTickBehavior::Skip);
    while *phase.borrow() == during {
        ticks.tick().await;
        if let Some(error) = connection.status().error() {
            return Err(error);
        }
        let mut client = connection.client();
        bot.think(&mut client, |_, _| {});
        if !matches!(client.me().state, PlayerState::Idle | PlayerState::Dashing) {
            swung = client.tick();
        } else if client.tick() >= swung + LONGEST_REST_TICKS {
            air_swings += u64::from(client.strike(Vec2::ZERO).is_some());
        }

        let view = client.view();
        if record.view_samples.last().is_none_or(|last| last.tick != view.tick) {
            let (tick, digest) = (view.tick, proof::digest(view, client.me().land, record.focus));
            record.view_samples.push(ViewSample { tick, digest, at_us: wall_clock_us() });
            record.activity.iter_mut().for_each(|activity| activity.sample(view, record.focus));
        }
    }

    record.views = connection.client().views_received().saturating_sub(views);
    record.ended_us = wall_clock_us();
    let outcome = &mut record.outcome;
    (outcome.played, outcome.traffic) = (began.elapsed(), connection.traffic() - traffic);
    outcome.tally = bot.tally().clone();
    outcome.tally.counts.strikes += air_swings;
    Ok(record)
}
