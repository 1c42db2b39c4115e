//! The 100 Hz loop. It waits for nothing but its next deadline.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tidehost_protocol::TICK;
use tidehost_protocol::limits::MAX_CATCH_UP_TICKS;
use tokio::sync::mpsc::{Receiver, Sender};

use crate::metrics::Metrics;
use crate::session::{Disconnects, Request, SessionOutput, Sessions};
use crate::suspend::SuspendWatch;

/// A pause that is longer is not made up in full.
const LONGEST_HICCUP: Duration = TICK.saturating_mul(2 * MAX_CATCH_UP_TICKS);

/// Something that the console or the edge needs done between two ticks.
pub(crate) type SimTask = Box<dyn FnOnce(&mut Sessions) + Send>;

/// What the sessions have to tell after one tick.
pub(crate) struct TickOutput {
    /// When the tick was due.
    pub at: Instant,
    /// The time that was let go since the last bulletin.
    pub stalled: Duration,
    /// These come before the reports, which may be from a session that was opened again.
    pub disconnects: Disconnects,
    /// By session number.
    pub reports: Vec<(usize, SessionOutput)>,
}

pub(crate) struct SimLoop {
    /// It is dropped first, so the last changes are in the save once `errands` has closed.
    sessions: Sessions,
    sim_tasks: Receiver<SimTask>,
    requests: Receiver<(usize, Request)>,
    outputs: Sender<TickOutput>,
    /// When the next tick is due. It is absolute, so lateness never adds up.
    deadline: Instant,
    stalled: Duration,
    suspend: SuspendWatch,
    pub metrics: Arc<Metrics>,
}

impl SimLoop {
    pub(crate) fn new(
        sessions: Sessions,
        sim_tasks: Receiver<SimTask>,
        requests: Receiver<(usize, Request)>,
        outputs: Sender<TickOutput>,
        start: Instant,
    ) -> Self {
        let (stalled, suspend, metrics) = Default::default();
        Self { sessions, sim_tasks, requests, outputs, deadline: start, stalled, suspend, metrics }
    }

    /// Runs until the edge has gone.
    pub(crate) fn run(mut self) {
        while !self.outputs.is_closed() {
            std::thread::sleep(self.deadline.saturating_duration_since(Instant::now()));
            let now = Instant::now();
            self.metrics.lateness.record(now.saturating_duration_since(self.deadline));
            self.tick(now);
            self.metrics.tick_time.record(now.elapsed());
        }
    }

    /// The same on Tokio's clock, which may be virtual.
    pub(crate) async fn run_as_task(mut self) {
        while !self.outputs.is_closed() {
            tokio::time::sleep_until(self.deadline.into()).await;
            self.tick(tidehost_quic::now());
        }
    }

    fn tick(&mut self, now: Instant) {
        self.let_stall_go(now);
        // What arrives meanwhile belongs to the next tick.
        for _ in 0..self.requests.len() {
            if let Ok((session, request)) = self.requests.try_recv() {
                self.sessions.handle(session, request);
            }
        }
        if let Ok(sim_task) = self.sim_tasks.try_recv() {
            self.sessions.run_task(sim_task);
        }
        self.sessions.each(|_, session| session.step());
        self.sessions.save_changes();
        self.publish();
        if self.metrics.note_tick(now) {
            self.sessions.count(&self.metrics.population);
        }
        self.deadline += TICK;
    }

    /// Making up a long stall would flash telegraphs past, so session time stands still instead.
    fn let_stall_go(&mut self, now: Instant) {
        let mut let_go = Some(self.suspend.take()).filter(|&slept| slept > LONGEST_HICCUP);
        let behind = now.saturating_duration_since(self.deadline);
        if behind > LONGEST_HICCUP {
            // Whole ticks, which keeps in step with the edge's beat.
            let ticks = TICK * (behind.div_duration_f64(TICK) as u32 - MAX_CATCH_UP_TICKS);
            self.deadline += ticks;
            *let_go.get_or_insert_default() += ticks;
        }
        if let Some(let_go) = let_go {
            self.stalled += let_go;
            self.sessions.each(|_, session| session.note_stall());
        }
    }

    /// If the edge is behind, the sessions keep their news for the next tick.
    fn publish(&mut self) {
        let Ok(permit) = self.outputs.try_reserve() else { return };
        let mut reports = Vec::new();
        self.sessions.each(|at, session| reports.extend(session.take_output().map(|r| (at, r))));
        let disconnects = std::mem::take(&mut self.sessions.disconnects);
        if !reports.is_empty() || !disconnects.is_empty() || !self.stalled.is_zero() {
            let stalled = std::mem::take(&mut self.stalled);
            permit.send(TickOutput { at: self.deadline, stalled, disconnects, reports });
        }
    }
}

#[cfg(test)]
mod tests {
    use tidehost_config::Config;
    use tidehost_protocol::{EpochCause, Event, Identity};
    use tokio::sync::mpsc::channel;

    use super::*;
    use crate::session::{ConnectionId, Session};
    use crate::storage::save::Save;

    #[test]
    fn a_suspend_that_stopped_the_clock_is_a_stall_too() {
        let rules = Config::for_scenario(Default::default(), "test.toml".as_ref()).unwrap().rules;
        let sessions = Sessions::new(vec![Session::new(rules.into())], Save::default());
        let (sender, mut outputs) = channel(1);
        let mut sim = SimLoop::new(sessions, channel(1).1, channel(1).1, sender, Instant::now());
        let (connection, identity) = (ConnectionId(0), Identity([0; 32]));
        sim.sessions.handle(0, Request::Join { connection, identity, name: "A".parse().unwrap() });

        let [before, nap] = [(sim.suspend.read)(), Duration::from_secs(3)];
        let mut tick = |slept| {
            sim.suspend.read = Box::new(move || before + slept);
            sim.tick(sim.deadline);
            let is_told = sim.sessions.numbered(0).world().events().iter().any(|event| {
                matches!(event, Event::Placed { placement, .. } if placement.cause == EpochCause::Stall)
            });
            let stalled = outputs.try_recv().map_or(0.0, |b| b.stalled.as_secs_f64().round());
            (stalled, is_told)
        };
        // The last two are a reading that was too low, and the next.
        let seen = [Duration::ZERO, nap, nap, Duration::ZERO, nap].map(&mut tick);
        assert_eq!(seen, [(0.0, false), (3.0, true), (0.0, false), (0.0, false), (0.0, false)]);
    }
}
