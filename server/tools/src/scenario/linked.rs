//! Runs over QUIC: against a host of this process on a virtual clock, or against a live one.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use tidehost_client::Profile;
use tidehost_config::scenario::{Scenario, Script};
use tidehost_host::auth::Keys;
use tidehost_protocol::{Invite, Name, TICK};
use tokio::time::{Instant, sleep_until};

use super::actor::Actor;
use super::performance::Performance;
use super::remote::RemoteActor;
use super::{Verdict, staging};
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
    let (session, performance) = staging::stage(scenario, zero.into(), seed, identity);

    let network = MemoryNetwork::default();
    let host = network.host(keys, vec![session])?;
    let (started, mut rng) = (Instant::from(host.started()), fastrand::Rng::with_seed(seed));
    let actors =
        Actor::cast(&performance).zip(profiles).enumerate().map(|(number, (actor, profile))| {
            let link = SimulatedLink::new(Some(&network), links.nth(number), rng.u64(..));
            RemoteActor::new(actor, host.invites()[0].clone(), profile, link)
        });
    let actors = together(actors.map(RemoteActor::arrive)).await;
    if actors.iter().any(RemoteActor::has_failed) {
        return Ok(Ok(Verdict { misses: Vec::new(), ..performance.verdict() }));
    }
    if started.elapsed() > join_time {
        return Ok(Err(started.elapsed()));
    }

    let start = started + TICK * zero;
    // They stay in until the host has run the last tick.
    let _actors = together(actors.into_iter().map(|actor| actor.play(start))).await;
    sleep_until(start + TICK * (scenario.script.last_tick as u32 + 1)).await;
    Ok(Ok(performance.verdict()))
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
    let performances: Vec<_> =
        (0..copies).map(|_| Arc::new(Performance::new(script.clone()))).collect();
    let mut rng = fastrand::Rng::with_seed(seed);
    let actors = performances.iter().flat_map(Actor::cast).enumerate().map(|(number, actor)| {
        let profile = profile(number, actor.profile().name);
        RemoteActor::new(
            actor,
            invite.clone(),
            profile,
            SimulatedLink::new(None, links.nth(number), rng.u64(..)),
        )
    });
    let mut actors = together(actors.map(RemoteActor::arrive)).await;
    let mut verdicts = Vec::new();
    if !actors.iter().any(RemoteActor::has_failed) {
        // The real link's delay is not known, so allow for a slow one.
        let start = Instant::now() + settling_time(links).max(Duration::from_secs(1));
        actors = together(actors.into_iter().map(|actor| actor.play(start))).await;
        verdicts = performances.iter().map(|performance| performance.verdict()).collect();
    }
    (verdicts, together(actors.into_iter().map(RemoteActor::leave)).await)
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
        outputs.push(task.await.expect("an actor does not panic"));
    }
    outputs
}
