//! One session's run of a script: what it has yet to hear, and its turns.

use std::time::{Duration, Instant};

use tidehost_protocol::{GameMessage, PlayerId, Tick};
use tidehost_sim::World;

use crate::api::{Api, Callbacks};
use crate::inbox::{Inbox, News};
use crate::limits::{MAX_WAITING_EVENTS, OFFLINE_WATCHDOG, WATCHDOG};
use crate::report::Report;
use crate::turn::Turn;
use crate::vm::{self, Vm};
use crate::{Host, Script, ScriptError};

// What the host's own work costs, in steps.
const NEW_STATE_STEPS: usize = 8000;
const TURN_STEPS: usize = 20;

/// Unoptimised Luau is this much slower.
const SLOWNESS: u32 = if cfg!(debug_assertions) { 20 } else { 1 };

/// How far a turn goes. Its last event or timer can take it past this.
#[derive(Clone, Copy)]
pub struct Budget {
    /// The steps after which it ends.
    pub steps: usize,
    /// When it ends, on a live host. With none, a turn does the same on any machine.
    pub deadline: Option<Instant>,
}

impl Budget {
    /// Whether there is more, after `steps`.
    pub fn has_room(self, steps: usize) -> bool {
        steps < self.steps && self.deadline.is_none_or(|deadline| Instant::now() < deadline)
    }

    fn watchdog(self) -> Duration {
        if self.deadline.is_some() { SLOWNESS * WATCHDOG } else { OFFLINE_WATCHDOG }
    }
}

/// A script in one session. It has no Luau state until somebody plays.
pub struct Runner {
    script: Script,
    seed: i32,
    stage: Stage,
    state: Option<(Vm, Callbacks)>,
    inbox: Inbox,
    report: Report,
    /// The ticks in which somebody has played.
    clock: Tick,
    /// Whether somebody plays, or the script has yet to hear that the last one left.
    is_awake: bool,
    /// Timers and requests take turns, so that neither can keep the other waiting.
    is_timer_next: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    New,
    /// It is another script than the one that has run so far.
    Replaced,
    Running,
    Stopped,
}

impl Runner {
    /// One that has not started.
    pub fn new(script: Script) -> Self {
        let (inbox, report) = Default::default();
        Self {
            script,
            seed: 0,
            stage: Stage::New,
            state: None,
            inbox,
            report,
            clock: 0,
            is_awake: false,
            is_timer_next: false,
        }
    }

    /// Its script.
    pub fn script(&self) -> &Script {
        &self.script
    }

    /// What has gone wrong since the script was loaded.
    pub fn errors(&self) -> &[ScriptError] {
        &self.report.errors
    }

    /// Sets what `math.random` follows from, before the script starts.
    pub fn seed(&mut self, seed: i32) {
        self.seed = seed;
    }

    /// Has `script` take over at the next turn. One that runs already, and has not changed, goes on.
    pub fn replace(&mut self, script: Script) {
        if self.stage == Stage::Running && script == self.script {
            return;
        }
        (self.script, self.report) = (script, Report::default());
        self.stage = if self.stage == Stage::New { Stage::New } else { Stage::Replaced };
    }

    /// Takes in the tick that `world` has just run.
    pub fn hear(&mut self, world: &World) {
        let has_players = self.inbox.has_players() || !world.view().players.is_empty();
        if !has_players {
            self.is_awake &= !self.inbox.is_empty();
            return self.inbox.hear_tides(world);
        }
        self.is_awake = true;
        self.clock += Tick::from(self.stage == Stage::Running);
        let (stage, state) = (self.stage, &self.state);
        self.inbox.hear(world, |news| wants(stage, state.as_ref(), news, world));
    }

    /// Takes in a client's message.
    pub fn hear_message(&mut self, player: PlayerId, message: GameMessage, world: &World) {
        let news = News::Message(player, message);
        if wants(self.stage, self.state.as_ref(), &news, world) {
            self.inbox.add_request(player, news);
        }
    }

    /// Whether a turn would have anything to do.
    pub fn is_due(&self) -> bool {
        let has_timer =
            || self.state.as_ref().is_some_and(|(_, it)| it.timers.is_any_due(self.clock));
        self.is_awake
            && self.stage != Stage::Stopped
            && (self.stage != Stage::Running || !self.inbox.is_empty() || has_timer())
    }

    /// Runs handlers and timers until none is left or `budget` is spent, and gives the steps
    /// that they took. It logs under the number `session`, if there is one.
    pub fn run(&mut self, host: &mut dyn Host, session: Option<usize>, budget: Budget) -> usize {
        self.report.session = session;
        if std::mem::take(&mut self.inbox.has_overflowed) {
            self.fail(&format!("it fell over {MAX_WAITING_EVENTS} events behind, and missed some"));
        }
        let mut steps = TURN_STEPS;
        match self.try_run(host, budget, &mut steps) {
            Ok(true) => self.stage = Stage::Running,
            Ok(false) => self.stop(),
            Err(error) => {
                self.fail(&format!(
                    "{}, so the script has stopped until a reload",
                    vm::cause(&error)
                ));
                self.stop();
            }
        }
        steps
    }

    /// False if the script has to stop.
    fn try_run(
        &mut self,
        host: &mut dyn Host,
        budget: Budget,
        steps: &mut usize,
    ) -> mlua::Result<bool> {
        let is_starting = self.stage != Stage::Running;
        if is_starting {
            *steps += NEW_STATE_STEPS;
            // A reloaded script should not roll what the last one did.
            let seed = self.seed.wrapping_add(self.clock as i32);
            self.state = Some((Vm::new(&self.script, seed)?, Callbacks::default()));
            self.inbox.add_first(if self.stage == Stage::New { News::Start } else { News::Reload });
        }
        let Self {
            script, state: Some((vm, callbacks)), inbox, report, clock, is_timer_next, ..
        } = self
        else {
            return Ok(false);
        };
        let api = Api { host, script, meter: &vm.meter, callbacks, report, clock: *clock };
        Turn::take(vm, api, budget.watchdog(), |turn| {
            if is_starting {
                let (file, bytecode) = &script.0.files[0];
                turn.run_file(file, bytecode)?;
            }
            // The first is done whatever the budget, so that every turn gets somewhere.
            let mut is_first = true;
            while !turn.is_out_of_memory && (is_first || budget.has_room(*steps + turn.steps)) {
                is_first = false;
                if let Some(news) = inbox.take_event() {
                    turn.deliver(&news)?;
                    continue;
                }
                *is_timer_next = !*is_timer_next;
                if *is_timer_next && turn.run_timer() {
                    continue;
                }
                match inbox.take_request() {
                    Some(news) => turn.deliver(&news)?,
                    None if turn.run_timer() => {}
                    None => break,
                }
            }
            *steps += turn.steps;
            Ok(!turn.is_out_of_memory)
        })
    }

    fn fail(&mut self, message: &str) {
        self.report.error(&self.script, message.into(), None, message);
    }

    fn stop(&mut self) {
        (self.stage, self.state) = (Stage::Stopped, None);
        self.inbox.clear();
    }
}

/// Before a script has run, there is no telling what it will want.
fn wants(stage: Stage, state: Option<&(Vm, Callbacks)>, news: &News, world: &World) -> bool {
    match stage {
        Stage::New | Stage::Replaced => true,
        Stage::Running => state
            .is_some_and(|(_, callbacks)| callbacks.handlers.wanting(news, world).next().is_some()),
        Stage::Stopped => false,
    }
}
