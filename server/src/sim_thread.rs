//! The 100 Hz loop. It waits for nothing but its next deadline.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tidehost_protocol::TICK;
use tidehost_protocol::limits::MAX_CATCH_UP_TICKS;
use tokio::sync::mpsc::{Receiver, Sender};

use crate::session::{Farewells, Report, Request, Session, Sessions};
use crate::vitals::Vitals;

/// Something that the console needs done between two ticks.
pub(crate) type Errand = Box<dyn FnOnce(&mut Sessions) + Send>;

/// What the sessions have to tell after one tick.
pub(crate) struct Bulletin {
    /// When the tick was due.
    pub at: Instant,
    /// The time that was let go since the last bulletin.
    pub stalled: Duration,
    /// These come before the reports, which may be from a session that was opened again.
    pub farewells: Farewells,
    /// By session number.
    pub reports: Vec<(usize, Report)>,
}

pub(crate) struct SimLoop {
    /// It is dropped first, so the last changes are in the save once `errands` has closed.
    sessions: Sessions,
    errands: Receiver<Errand>,
    requests: Receiver<(usize, Request)>,
    bulletins: Sender<Bulletin>,
    /// When the next tick is due. It is absolute, so lateness never adds up.
    deadline: Instant,
    stalled: Duration,
    pub vitals: Arc<Vitals>,
}

impl SimLoop {
    pub(crate) fn new(
        sessions: Sessions,
        errands: Receiver<Errand>,
        requests: Receiver<(usize, Request)>,
        bulletins: Sender<Bulletin>,
        start: Instant,
    ) -> Self {
        let (stalled, vitals) = Default::default();
        Self { sessions, errands, requests, bulletins, deadline: start, stalled, vitals }
    }

    /// Runs until the edge has gone.
    pub(crate) fn run(mut self) {
        while !self.bulletins.is_closed() {
            std::thread::sleep(self.deadline.saturating_duration_since(Instant::now()));
            let now = Instant::now();
            self.vitals.lateness.record(now.saturating_duration_since(self.deadline));
            self.tick(now);
            self.vitals.tick_time.record(now.elapsed());
        }
    }

    /// The same on Tokio's clock, which may be virtual.
    pub(crate) async fn run_as_task(mut self) {
        while !self.bulletins.is_closed() {
            tokio::time::sleep_until(self.deadline.into()).await;
            self.tick(tidehost_client::quic::now());
        }
    }

    fn tick(&mut self, now: Instant) {
        // Making up a long stall would flash telegraphs past, so session time stands still instead.
        let behind = now.saturating_duration_since(self.deadline);
        if behind > 2 * MAX_CATCH_UP_TICKS * TICK {
            // Whole ticks, which keeps in step with the edge's beat.
            let let_go = TICK * (behind.div_duration_f64(TICK) as u32 - MAX_CATCH_UP_TICKS);
            (self.deadline, self.stalled) = (self.deadline + let_go, self.stalled + let_go);
            self.sessions.iter_mut().for_each(Session::note_stall);
        }
        // What arrives meanwhile belongs to the next tick.
        for _ in 0..self.requests.len() {
            if let Ok((session, request)) = self.requests.try_recv() {
                self.sessions.handle(session, request);
            }
        }
        if let Ok(errand) = self.errands.try_recv() {
            errand(&mut self.sessions);
        }
        self.sessions.iter_mut().for_each(Session::step);
        self.sessions.save_changes();
        self.publish();
        self.deadline += TICK;
    }

    /// If the edge is behind, the sessions keep their news for the next tick.
    fn publish(&mut self) {
        let Ok(permit) = self.bulletins.try_reserve() else { return };
        let numbered = self.sessions.open.iter_mut();
        let reports: Vec<_> =
            numbered.filter_map(|(&at, s)| Some((at, s.take_report()?))).collect();
        let farewells = std::mem::take(&mut self.sessions.farewells);
        if !reports.is_empty() || !farewells.is_empty() || !self.stalled.is_zero() {
            let stalled = std::mem::take(&mut self.stalled);
            permit.send(Bulletin { at: self.deadline, stalled, farewells, reports });
        }
    }
}
