//! Runs over QUIC: against a host of this process on a virtual clock, or against a live one.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use tidehost_client::Profile;
use tidehost_config::scenario::{Scenario, Script};
use tidehost_host::auth::Keys;
use tidehost_protocol::{Invite, Name, TICK};
use tokio::time::{Instant, sleep_until};

use super::player::ScriptedPlayer;
use super::remote::RemotePlayer;
use super::run::Run;
use super::{Verdict, setup};
use crate::bots::Outcome;
use crate::link::{Link, Links, MemoryNetwork, SimulatedLink, virtual_runtime};

/// The time to join in, besides the round trips that it takes.
const JOIN_MARGIN: Duration = Duration::from_millis(100);

pub(super) fn run(scenario: &Scenario, links: &Links, seed: u64) -> io::Result<Verdict> {
    let keys = Keys::generate();
    // Tides are told in the welcome, so time 0 is fixed before anyone dials. If a lossy handshake
    // overruns it, the run starts again with the time that it turned out to need.
    let mut join_time = JOIN_MARGIN + 4 * slowest_round_trip(links);
    loop {
        match virtual_runtime()?.block_on(attempt(scenario, &keys, links, seed, join_time))? {
            Ok(verdict) => return Ok(verdict),
            Err(needed) => join_time += needed,
        }
    }
}

async fn attempt(
    scenario: &Scenario,
    keys: &Keys,
    links: &Links,
    seed: u64,
    join_time: Duration,
) -> io::Result<Result<Verdict, Duration>> {
    let profiles: Vec<_> =
        scenario.script.parts.iter().map(|part| Profile::new(part.name.clone())).collect();
    let invite = Invite {
        address: String::new(),
        pin: keys.pin(),
        secret: keys.join_secret(0),
        online: None,
    };
    let zero = (join_time + settling_time(links)).div_duration_f64(TICK).ceil() as u32;
    let identity = |part: usize| profiles[part].hello(&invite).identity;
    let (session, run) = setup::set_up(scenario, zero.into(), seed, identity);

    let network = MemoryNetwork::default();
    let host = network.host(keys, vec![session])?;
    let (started, mut rng) = (Instant::from(host.started()), fastrand::Rng::with_seed(seed));
    let players =
        ScriptedPlayer::all(&run).zip(profiles).enumerate().map(|(number, (player, profile))| {
            let link = SimulatedLink::new(Some(&network), links.nth(number), rng.u64(..));
            RemotePlayer::new(player, host.invites()[0].clone(), profile, Some(link))
        });
    let players = together(players.map(RemotePlayer::arrive)).await;
    if players.iter().any(RemotePlayer::has_failed) {
        return Ok(Ok(Verdict { misses: Vec::new(), ..run.verdict() }));
    }
    if started.elapsed() > join_time {
        return Ok(Err(started.elapsed()));
    }

    let start = started + TICK * zero;
    // They stay in until the host has run the last tick, and its script has heard of that.
    let _players = together(players.into_iter().map(|player| player.play(start))).await;
    sleep_until(start + TICK * (scenario.script.last_tick as u32 + 2)).await;
    Ok(Ok(run.verdict()))
}

/// Plays `copies` of `script` side by side on a live host. `profile` makes each player from its
/// number and name. There is a verdict for each copy, unless someone could not join for time 0.
pub async fn play_live(
    script: &Script,
    copies: usize,
    invite: &Invite,
    (links, seed): (&Links, u64),
    profile: impl Fn(usize, Name) -> Profile,
) -> (Vec<Verdict>, Vec<Outcome>) {
    let runs: Vec<_> = (0..copies).map(|_| Arc::new(Run::new(script.clone(), seed))).collect();
    let mut rng = fastrand::Rng::with_seed(seed);
    let players = runs.iter().flat_map(ScriptedPlayer::all).enumerate().map(|(number, player)| {
        let profile = profile(number, player.profile().name);
        let (link, seed) = (links.nth(number), rng.u64(..));
        let has_delays = script.parts[player.part].steps.iter().any(|step| step.delay > 0);
        let is_simulated = has_delays || link != Link::default();
        let link = is_simulated.then(|| SimulatedLink::new(None, link, seed));
        RemotePlayer::new(player, invite.clone(), profile, link)
    });
    let mut players = together(players.map(RemotePlayer::arrive)).await;
    let mut verdicts = Vec::new();
    if !players.iter().any(RemotePlayer::has_failed) {
        // The real link's delay is not known, so allow for a slow one.
        let start = Instant::now() + settling_time(links).max(Duration::from_secs(1));
        players = together(players.into_iter().map(|player| player.play(start))).await;
        verdicts = runs.iter().map(|run| run.verdict()).collect();
    }
    (verdicts, together(players.into_iter().map(RemotePlayer::leave)).await)
}

fn slowest_round_trip(links: &Links) -> Duration {
    links.iter().map(|link| link.rtt + 2 * link.jitter).max().unwrap_or_default()
}

/// How long a client takes to set its clock: one echo, or with jitter enough of them to average.
fn settling_time(links: &Links) -> Duration {
    const STEADY_TICKS: u32 = 20;
    const UNSTEADY_TICKS: u32 = 150;
    let is_steady = links.iter().all(|link| link == Link { rtt: link.rtt, ..Link::default() });
    2 * slowest_round_trip(links) + TICK * if is_steady { STEADY_TICKS } else { UNSTEADY_TICKS }
}

/// Runs the futures side by side, and returns their outputs in order.
async fn together<T: Send + 'static>(
    futures: impl Iterator<Item = impl Future<Output = T> + Send + 'static>,
) -> Vec<T> {
    let tasks: Vec<_> = futures.map(tokio::spawn).collect();
    let mut outputs = Vec::new();
    for task in tasks {
        outputs.push(task.await.expect("a player does not panic"));
    }
    outputs
}
