//! The 100 Hz loop. It waits for nothing but its next deadline.

use std::sync::Arc;
use std::task::{Context, Poll, Wake, Waker};
use std::time::{Duration, Instant};

use tidehost_protocol::TICK;
use tidehost_protocol::limits::MAX_CATCH_UP_TICKS;
use tokio::sync::mpsc::{Receiver, Sender};

use super::{Disconnects, Requests, SessionOutput, Sessions};
use crate::metrics::Metrics;
use crate::suspend::SuspendWatch;

/// A pause that is longer is not made up in full.
const LONGEST_HICCUP: Duration = TICK.saturating_mul(2 * MAX_CATCH_UP_TICKS);
/// While nobody is connected, ticks are run in batches of this length.
const IDLE_BATCH: Duration = Duration::from_millis(250);

/// Something that the console needs done between two ticks.
pub(crate) type SimTask = Box<dyn FnOnce(&mut Sessions) + Send>;

/// What the sessions have to tell after one tick.
pub(crate) struct TickOutput {
    /// When the tick was due.
    pub at: Instant,
    /// The time that was let go since the last output.
    pub stalled: Duration,
    /// These come before the outputs, which may be from a session that was opened again.
    pub disconnects: Disconnects,
    /// By session number.
    pub sessions: Vec<(usize, SessionOutput)>,
}

pub(crate) struct SimLoop {
    /// It is dropped first, so the last changes are in the save once `sim_tasks` has closed.
    sessions: Sessions,
    sim_tasks: Receiver<SimTask>,
    requests: Receiver<Requests>,
    outputs: Sender<TickOutput>,
    /// When the next tick is due. It is absolute, so lateness never adds up.
    deadline: Instant,
    stalled: Duration,
    suspend: SuspendWatch,
    metrics: Arc<Metrics>,
    /// What ended an idle spell, for the next tick.
    early: (Requests, Option<SimTask>),
}

impl SimLoop {
    pub(crate) fn new(
        sessions: Sessions,
        sim_tasks: Receiver<SimTask>,
        requests: Receiver<Requests>,
        outputs: Sender<TickOutput>,
        start: Instant,
        metrics: Arc<Metrics>,
    ) -> Self {
        let (stalled, suspend, early) = Default::default();
        Self {
            sessions,
            sim_tasks,
            requests,
            outputs,
            deadline: start,
            stalled,
            suspend,
            metrics,
            early,
        }
    }

    /// Runs until the network loop has gone.
    pub(crate) fn run(mut self) {
        let waker = Waker::from(Arc::new(Unparker(std::thread::current())));
        self.sessions.script_overtime = Some(Duration::ZERO);
        while !self.outputs.is_closed() {
            if self.sessions.are_empty() {
                self.idle(&waker);
            }
            std::thread::sleep(self.deadline.saturating_duration_since(Instant::now()));
            let now = Instant::now();
            self.metrics.lateness.record(now.saturating_duration_since(self.deadline));
            self.tick(now);
            self.metrics.tick_time.record(now.elapsed());
        }
    }

    /// Sleeps until there is work or a batch of ticks is due, and then runs those that are.
    fn idle(&mut self, waker: &Waker) {
        let (until, mut cx) = (self.deadline + IDLE_BATCH, Context::from_waker(waker));
        while let Some(left) = until.checked_duration_since(Instant::now()) {
            if let Poll::Ready(requests) = self.requests.poll_recv(&mut cx) {
                self.early.0 = requests.unwrap_or_default();
                break;
            } else if let Poll::Ready(task) = self.sim_tasks.poll_recv(&mut cx) {
                self.early.1 = task;
                break;
            }
            std::thread::park_timeout(left);
        }
        while self.deadline < Instant::now().min(until) {
            self.sessions.step();
            self.deadline += TICK;
        }
    }

    /// As [`Self::run`], on Tokio's clock, which may be virtual.
    pub(crate) async fn run_as_task(mut self) {
        while !self.outputs.is_closed() {
            tokio::time::sleep_until(self.deadline.into()).await;
            self.tick(tidehost_quic::now());
        }
    }

    fn tick(&mut self, now: Instant) {
        self.let_stall_go(now);
        let (early_requests, early_task) = std::mem::take(&mut self.early);
        // What arrives meanwhile belongs to the next tick.
        let batches = (0..self.requests.len()).filter_map(|_| self.requests.try_recv().ok());
        for (session, request) in early_requests.into_iter().chain(batches.flatten()) {
            self.sessions.handle(session, request);
        }
        if let Some(task) = early_task.or_else(|| self.sim_tasks.try_recv().ok()) {
            self.sessions.run_task(task);
        }
        self.sessions.step();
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
            // Whole ticks, which keeps in step with the network loop's reads.
            let ticks = TICK * (behind.div_duration_f64(TICK) as u32 - MAX_CATCH_UP_TICKS);
            self.deadline += ticks;
            *let_go.get_or_insert_default() += ticks;
        }
        if let Some(let_go) = let_go {
            self.stalled += let_go;
            self.sessions.each(|_, session| session.note_stall());
        }
    }

    /// If the network loop is behind, the sessions keep their news for the next tick.
    fn publish(&mut self) {
        let Ok(permit) = self.outputs.try_reserve() else { return };
        let mut sessions = Vec::new();
        self.sessions.each(|at, session| sessions.extend(session.take_output().map(|r| (at, r))));
        let disconnects = std::mem::take(&mut self.sessions.disconnects);
        if !sessions.is_empty() || !disconnects.is_empty() || !self.stalled.is_zero() {
            let stalled = std::mem::take(&mut self.stalled);
            permit.send(TickOutput { at: self.deadline, stalled, disconnects, sessions });
        }
    }
}

struct Unparker(std::thread::Thread);

impl Wake for Unparker {
    fn wake(self: Arc<Self>) {
        self.0.unpark();
    }
}

#[cfg(test)]
mod tests {
    use tidehost_config::Config;
    use tidehost_protocol::{EpochCause, Event, Identity};
    use tokio::sync::mpsc::channel;

    use super::*;
    use crate::session::{ConnectionId, Join, Request, Session};
    use crate::storage::save::Save;

    #[test]
    fn a_suspend_that_stopped_the_clock_is_a_stall_too() {
        let rules = Config::for_scenario(Default::default(), "test.toml".as_ref()).unwrap().rules;
        let sessions = Sessions::new(vec![Session::new(rules.into())], Save::default());
        let (sender, mut outputs) = channel(1);
        let mut sim = SimLoop::new(
            sessions,
            channel(1).1,
            channel(1).1,
            sender,
            Instant::now(),
            Arc::default(),
        );
        let (connection, identity) = (ConnectionId(0), Identity([0; 32]));
        sim.sessions
            .handle(0, Request::Join(Join::player(connection, identity, "A".parse().unwrap())));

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
