//! The benchmark's hand in each session: it places the players, and watches from the sim thread.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use cpu_time::ThreadTime;
use tidehost_host::session::{Session, SessionHooks};
use tidehost_protocol::{PlayerId, Span, Tick};
use tidehost_sim::World;
use tokio::sync::mpsc::UnboundedSender;

use super::proof::Truth;
use super::trace::{Step, Tracer};
use super::{arena, wall_clock_us};

/// Reading a thread's CPU time is a system call, so with this many sessions or more each times
/// only one tick in this many. It is a prime, to keep out of step with frames and thinking.
const SAMPLING: usize = 7;

/// What to measure, and when.
#[derive(Clone, Copy)]
pub struct Plan {
    /// From when every session is full.
    pub warm_up_ticks: Tick,
    pub measured_ticks: Tick,
    pub proves: bool,
    pub traces: bool,
}

/// From a probe to the meter.
pub enum ProbeMessage {
    AllJoined,
    Began,
    Step(Step),
    Ended(usize, Log),
}

/// What one probe saw.
#[derive(Default)]
pub struct Log {
    /// The CPU time of the measured ticks inside [`World::step`].
    pub sim_time: Duration,
    pub truth: Truth,
    /// The first error of the game's script.
    pub script_error: Option<String>,
    /// When each tick ended, from tick 0. Only the first session keeps these.
    pub tick_ends_us: Vec<u64>,
}

struct Shared {
    plan: Plan,
    sessions: usize,
    full_sessions: AtomicUsize,
    window: OnceLock<Span>,
    messages: UnboundedSender<ProbeMessage>,
}

struct Probe {
    shared: Arc<Shared>,
    session: usize,
    was_full: bool,
    /// Two readings in a row, whose difference is what a reading costs.
    clock: Option<(Duration, Duration)>,
    clock_cost: Duration,
    tracer: Tracer,
    /// None once it has been handed in.
    log: Option<Log>,
}

/// Puts a probe in each session.
pub fn attach_probes(
    sessions: Vec<Session>,
    plan: Plan,
    messages: UnboundedSender<ProbeMessage>,
) -> Vec<Session> {
    let (full_sessions, window) = Default::default();
    let shared =
        Arc::new(Shared { plan, sessions: sessions.len(), full_sessions, window, messages });
    let probe = |session| {
        let (was_full, clock, clock_cost, tracer) = Default::default();
        let log = Some(Log::default());
        Probe { shared: shared.clone(), session, was_full, clock, clock_cost, tracer, log }
    };
    (0..).zip(sessions).map(|(number, session)| session.with_hooks(probe(number))).collect()
}

impl Shared {
    fn send(&self, message: ProbeMessage) {
        // The meter is gone only when the host is stopping.
        let _ = self.messages.send(message);
    }

    fn stride(&self) -> u32 {
        if self.sessions < SAMPLING { 1 } else { SAMPLING as u32 }
    }
}

impl SessionHooks for Probe {
    fn before_tick(&mut self, session: &mut Session) {
        let tick = session.world().next_tick();
        if tick == 0 {
            place_players(session);
        }
        if let Some((log, error)) = self.log.as_mut().zip(session.script_errors().first()) {
            log.script_error.get_or_insert_with(|| error.to_string());
        }
        let Some(window) = self.shared.window.get() else { return };
        if tick == window.start && self.session == 0 {
            self.shared.send(ProbeMessage::Began);
        }
        let is_sampled = (tick + self.session as Tick).is_multiple_of(self.shared.stride().into());
        if window.contains(tick) && is_sampled {
            self.clock = Some((thread_time(), thread_time()));
        }
    }

    fn after_tick(&mut self, world: &World) {
        let (shared, view) = (&self.shared, world.view());
        let Some(log) = &mut self.log else { return };
        if let Some((first, second)) = self.clock.take() {
            log.sim_time += thread_time() - second;
            self.clock_cost += second - first;
        }
        if self.session == 0 {
            log.tick_ends_us.push(wall_clock_us());
        }
        if shared.plan.proves {
            log.truth.record(world);
        }
        if !self.was_full && view.players.len() == world.rules().session.max_players {
            self.was_full = true;
            if shared.full_sessions.fetch_add(1, Ordering::Relaxed) + 1 == shared.sessions {
                let start = view.tick + 1 + shared.plan.warm_up_ticks;
                shared.window.get_or_init(|| Span::new(start, shared.plan.measured_ticks));
                shared.send(ProbeMessage::AllJoined);
            }
        }

        let Some(window) = shared.window.get().filter(|w| w.contains(view.tick)) else { return };
        if shared.plan.traces
            && let Some(step) = self.tracer.follow(world, self.session, view.tick - window.start)
        {
            shared.send(ProbeMessage::Step(step));
        }
        if let Some(mut log) = self.log.take_if(|_| view.tick + 1 == window.end) {
            log.sim_time = log.sim_time.saturating_sub(self.clock_cost) * shared.stride();
            shared.send(ProbeMessage::Ended(self.session, log));
        }
    }
}

fn thread_time() -> Duration {
    ThreadTime::now().as_duration()
}

/// Ids are given in the order of joining, so each player can be dealt to a camp beforehand.
/// The camps that are refilled are those of the fights.
fn place_players(session: &mut Session) {
    let rules = session.world().rules().clone();
    let (arena, land) = arena::land(&rules);
    let camps = land.camps.iter().filter(|camp| camp.refill_ticks.is_some()).cycle();
    for (id, camp) in (0..rules.session.max_players as u32).map(PlayerId).zip(camps) {
        session.stage().add_player(id, arena, camp.pos, rules.starting_gear);
    }
}
