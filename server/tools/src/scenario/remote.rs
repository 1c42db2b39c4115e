//! A scripted player on a QUIC connection. It keeps time by its client's clock, as a game does.

use std::sync::Arc;
use std::time::Duration;

use tidehost_client::quic::{Network, Udp};
use tidehost_client::{Connection, ConnectionError, Profile};
use tidehost_config::scenario::{Step, StepAction};
use tidehost_protocol::{Invite, TICK, Tick};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep};

use super::player::ScriptedPlayer;
use crate::bots::Outcome;
use crate::link::SimulatedLink;

pub(super) struct RemotePlayer {
    player: ScriptedPlayer,
    invite: Invite,
    profile: Profile,
    /// None for the real network as it is, which an online invite needs.
    link: Option<SimulatedLink>,
    connection: Option<Connection>,
    /// Connections that are closing, which the script does not wait for.
    leaving: JoinSet<()>,
    outcome: Outcome,
}

impl RemotePlayer {
    pub(super) fn new(
        player: ScriptedPlayer,
        invite: Invite,
        profile: Profile,
        link: Option<SimulatedLink>,
    ) -> Self {
        let (connection, leaving, outcome) = Default::default();
        Self { player, invite, profile, link, connection, leaving, outcome }
    }

    /// Joins, unless the script does that later.
    pub(super) async fn arrive(mut self) -> Self {
        if !self.player.is_late() {
            self.dial(0).await;
        }
        self
    }

    pub(super) fn has_failed(&self) -> bool {
        self.outcome.error.is_some()
    }

    /// Runs the script, whose time 0 is at about `start`.
    pub(super) async fn play(mut self, start: Instant) -> Self {
        let last_tick = self.player.run.script.last_tick;
        loop {
            let clock = self.clock(start);
            if clock >= 0.0 {
                let time = (clock as Tick).min(last_tick);
                self.check_connection(time);
                while let Some(step) = self.player.next_step(time, self.connection.is_some()) {
                    self.take(step, start).await;
                }
                match &self.connection {
                    Some(connection) => self.player.watch(time, &mut connection.client()),
                    None => self.player.observer.skip_to(time + 1),
                }
                if time == last_tick {
                    self.outcome.played = start.elapsed();
                    return self;
                }
            }
            let rest = 1.0 - self.clock(start).rem_euclid(1.0);
            sleep(TICK.mul_f64(rest).max(Duration::from_micros(1))).await;
        }
    }

    pub(super) async fn leave(mut self) -> Outcome {
        self.disconnect();
        self.leaving.join_all().await;
        Outcome { tally: self.player.tally, ..self.outcome }
    }

    /// The script's time in ticks, with its fraction.
    fn clock(&self, start: Instant) -> f64 {
        let now = Instant::now();
        let local = (now - start).div_duration_f64(TICK) - (start - now).div_duration_f64(TICK);
        let Some(connection) = &self.connection else { return local };
        let clock = connection.client().clock();
        clock - *self.player.run.zero.get_or_init(|| (clock - local).ceil() as Tick) as f64
    }

    async fn take(&mut self, step: Step, start: Instant) {
        let Step { at, delay, ref action } = step;
        if let Some(link) = self.link.as_ref().filter(|_| delay > 0) {
            link.hold_upstream(Instant::now() + TICK * delay as u32);
        }
        match (action, &self.connection) {
            (StepAction::Join, _) => {
                self.dial(at).await;
                self.player.observer.skip_to(self.clock(start) as Tick);
            }
            (StepAction::Disconnect, _) => self.disconnect(),
            (_, Some(connection)) => self.player.act(&step, &mut connection.client()),
            (_, None) => {}
        }
    }

    /// A connection that is still open stays so until the new one has taken over.
    async fn dial(&mut self, time: Tick) {
        let network: Arc<dyn Network> = match &self.link {
            Some(link) => Arc::new(link.clone()),
            None => Arc::new(Udp),
        };
        let dialled = Instant::now();
        match Connection::open_on(network, &self.invite, self.profile.clone()).await {
            Ok(connection) => {
                self.disconnect();
                self.outcome.first_view.get_or_insert(dialled.elapsed());
                self.player.run.ids[self.player.part].get_or_init(|| connection.client().id());
                self.connection = Some(connection);
            }
            Err(error) => self.fail(time, error),
        }
    }

    fn disconnect(&mut self) {
        if let Some(connection) = self.connection.take() {
            self.outcome.traffic = self.outcome.traffic + connection.traffic();
            self.leaving.spawn(connection.leave());
        }
    }

    fn check_connection(&mut self, time: Tick) {
        if let Some(error) = self.connection.as_ref().and_then(|open| open.status().error()) {
            self.disconnect();
            self.fail(time, error);
        }
    }

    fn fail(&mut self, time: Tick, error: ConnectionError) {
        match error {
            ConnectionError::Closed(reason) => self.player.handle_close(time, reason),
            _ => self.player.lose_session(time, &error, false),
        }
        self.outcome.error = Some(error);
    }
}
