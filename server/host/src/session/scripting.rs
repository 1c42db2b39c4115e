//! A session's script, and how the scripts of all sessions share a tick.

use std::sync::Arc;
use std::time::Instant;

use tidehost_config::{Config, Fault, Faults};
use tidehost_protocol::{GameMessage, Identity, Name, PlayerId, Tick};
use tidehost_script::limits::{STEPS_PER_TICK, TIME_PER_TICK, WATCHDOG};
use tidehost_script::{Budget, Declined, Runner, Script, ScriptError};
use tidehost_sim::{Outcome, World};

use super::{ConnectionId, Join, OrderError, Request, Session, Sessions};
use crate::panic::catch_panic;

/// When scripts have to wait, one that took this many more steps in its last turn waits a tick more.
const STEPS_PER_TICK_OF_WAITING: usize = 100;

pub(super) const UNTIMED_TICK: Budget = Budget { steps: STEPS_PER_TICK, deadline: None };

/// Compiles the script that `config` names, if any, and has it start once in a session of its own, so
/// that a mistake in its first lines is found before anyone plays.
pub fn load_script(config: &Config) -> Result<Option<Script>, Faults> {
    let Some(script) = Script::compile(config)? else { return Ok(None) };
    let mut session = Session::new(Arc::new(config.rules.clone()));
    // A script starts when somebody joins, and may count on that.
    let name = "Player".parse().expect("it is a name");
    _ = session.handle(Request::Join(Join::player(ConnectionId(0), Identity([0; 32]), name)));
    session.step();
    let mut runner = Runner::new(script.clone());
    runner.run(&mut session, None, Budget { steps: 0, ..UNTIMED_TICK });
    Faults::check(runner.errors().iter().map(Fault::from).collect())?;
    Ok(Some(script))
}

#[derive(Default)]
pub(super) struct Scripting {
    /// It is out of here while it runs.
    runner: Option<Box<Runner>>,
    seed: i32,
    held_until: Tick,
    /// The ticks for which it has had work and no turn.
    waited: usize,
    last_steps: usize,
}

impl Scripting {
    pub(super) fn seed(&mut self, seed: i32) {
        self.seed = seed;
        self.runner.iter_mut().for_each(|runner| runner.seed(seed));
    }

    pub(super) fn hear(&mut self, world: &World) {
        self.runner.iter_mut().for_each(|runner| runner.hear(world));
    }
}

impl Session {
    /// Has it run a game's script, from when the first player joins.
    pub fn with_script(mut self, script: Option<Script>) -> Self {
        self.set_script(script);
        self
    }

    /// Keeps the script from starting before `tick`. It then hears of all that it has missed.
    pub fn script_held_until(mut self, tick: Tick) -> Self {
        self.scripting.held_until = tick;
        self
    }

    /// What has gone wrong in its script since that was loaded.
    pub fn script_errors(&self) -> &[ScriptError] {
        self.scripting.runner.as_deref().map_or(&[], Runner::errors)
    }

    pub(crate) fn script(&self) -> Option<&Script> {
        self.scripting.runner.as_deref().map(Runner::script)
    }

    pub(crate) fn set_script(&mut self, script: Option<Script>) {
        let scripting = &mut self.scripting;
        match (&mut scripting.runner, script) {
            (Some(runner), Some(script)) => runner.replace(script),
            (runner, script) => *runner = script.map(|script| Box::new(Runner::new(script))),
        }
        scripting.seed(scripting.seed);
    }

    pub(super) fn take_message(&mut self, connection: ConnectionId, message: GameMessage) {
        let sender = self.roster.player_on(connection);
        if let Some((runner, player)) = self.scripting.runner.as_mut().zip(sender) {
            runner.hear_message(player, message, &self.world);
        }
    }

    pub(super) fn is_script_due(&self) -> bool {
        let Scripting { runner, held_until, .. } = &self.scripting;
        runner.as_ref().is_some_and(|runner| runner.is_due())
            && *held_until <= self.world.next_tick()
    }

    /// Gives the steps that it took, which can pass `budget` by one event's.
    pub(super) fn run_script(&mut self, number: usize, budget: Budget) -> usize {
        let Some(mut runner) = self.scripting.runner.take() else { return 0 };
        let steps = runner.run(self, Some(number), budget);
        // One that used up the time is as greedy as one that used up the steps.
        let last_steps = if budget.has_room(0) { steps } else { steps.max(budget.steps) };
        self.scripting =
            Scripting { runner: Some(runner), waited: 0, last_steps, ..self.scripting };
        steps
    }
}

impl Sessions {
    /// Runs one tick of every session. Their scripts share one budget, so that hundreds of greedy
    /// ones delay their own work and not the tick. The cheap ones, and those that have waited, go first.
    pub(crate) fn step(&mut self) {
        let mut due = Vec::new();
        self.each(|number, session| {
            session.step_world();
            if session.is_script_due() {
                let Scripting { waited, last_steps, .. } = &mut session.scripting;
                *waited += 1;
                due.push((
                    (*last_steps / STEPS_PER_TICK_OF_WAITING) as isize - *waited as isize,
                    number,
                ));
            }
        });
        due.sort_unstable();
        self.run_scripts(due.into_iter().map(|(_, number)| number));
    }

    /// Time that they overrun comes out of the next ticks, so that no script keeps a host late.
    fn run_scripts(&mut self, numbers: impl Iterator<Item = usize>) {
        let started = Instant::now();
        let deadline =
            self.script_overtime.map(|over| started + TIME_PER_TICK.saturating_sub(over));
        let mut budget = Budget { deadline, ..UNTIMED_TICK };
        for number in numbers {
            if !budget.has_room(0) {
                break;
            }
            let Some(session) = self.open.get_mut(&number) else { continue };
            match catch_panic(|| session.run_script(number, budget)) {
                Some(steps) => budget.steps = budget.steps.saturating_sub(steps),
                None => self.fail(number),
            }
        }
        // More than the watchdog allows is the machine's doing, and not a script's.
        self.script_overtime = (self.script_overtime)
            .map(|over| (over + started.elapsed()).saturating_sub(TIME_PER_TICK).min(WATCHDOG));
    }
}

impl tidehost_script::Host for Session {
    fn world(&self) -> &World {
        &self.world
    }

    fn give(&mut self, order: toml::Table) -> Result<Option<u32>, Declined> {
        match Session::give(self, order) {
            Ok(Outcome::Enemy(id)) => Ok(Some(id.0)),
            Ok(Outcome::Object(id)) => Ok(Some(id.0)),
            Ok(_) => Ok(None),
            Err(error @ OrderError::Mistake(_)) => Err(Declined::Mistake(error.to_string())),
            Err(error) => Err(Declined::Refusal(error.to_string())),
        }
    }

    fn person(&self, player: PlayerId) -> Option<(Name, String)> {
        Some((self.roster.named(player)?.1, self.roster.key(player)?.to_string()))
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use tidehost_protocol::Holder;

    use super::*;
    use crate::storage::save::Save;

    const CONNECTION: ConnectionId = ConnectionId(0);

    /// Each has one player, and has started `source`.
    fn sessions(count: usize, source: &str) -> Sessions {
        let toml = format!("game.script = [{{ name = 'game.luau', text = '''{source}''' }}]");
        let config = Config::for_scenario(toml.parse().unwrap(), "test.toml".as_ref()).unwrap();
        let script = load_script(&config).unwrap();
        let all = Session::many(config.rules.into(), count).into_iter();
        let all = all.map(|session| session.with_script(script.clone())).collect();
        let mut sessions = Sessions::new(all, Save::default());
        for number in 0..count {
            let join = Join::player(CONNECTION, Identity([0; 32]), "Ana".parse().unwrap());
            sessions.handle(number, Request::Join(join));
        }
        (0..=count).for_each(|_| sessions.step());
        sessions
    }

    fn send(sessions: &mut Sessions, number: usize, name: &str) {
        let message = GameMessage { name: name.into(), value: None };
        sessions.handle(number, Request::Message { connection: CONNECTION, message });
    }

    /// `SLOW` in `handler` compares 100 MB, and takes no step.
    fn slow_session(handler: &str) -> Sessions {
        let slow = format!("local _ = {} true", "a < b and ".repeat(500));
        let mut sessions = sessions(
            1,
            &format!(
                "local a, b = string.rep('x', 2e5) .. 'a', string.rep('x', 2e5) .. 'b'
                game.on('message', function(_, name) {} end)",
                handler.replace("SLOW", &slow)
            ),
        );
        sessions.script_overtime = Some(Duration::ZERO);
        sessions
    }

    #[test]
    fn what_steps_do_not_measure_is_cut_short_and_made_up_for() {
        let mut sessions = slow_session("while true do SLOW end");
        (0..2).for_each(|_| send(&mut sessions, 0, "go"));
        while sessions.open[&0].script_errors().is_empty() {
            sessions.step();
        }
        sessions.step();
        let errors = sessions.open[&0].script_errors();
        assert_eq!(errors[0].to_string(), "game.luau:2: took too much processor time at once");
        assert_eq!(errors[0].count, 1);
    }

    #[test]
    fn slow_events_that_take_few_steps_are_spread_over_ticks() {
        let mut sessions = slow_session("SLOW game.set(game.session, name, true)");
        (0..60).for_each(|at| send(&mut sessions, 0, &format!("m{at}")));
        let mut ticks = 0;
        while sessions.open[&0].world().property(Holder::Session, "m59").is_none() {
            sessions.step();
            ticks += 1;
            assert_eq!(sessions.open[&0].script_errors(), []);
        }
        assert!(ticks > 3, "{ticks}");
    }

    #[test]
    fn greedy_sessions_take_turns_and_keep_a_cheap_one_from_nothing() {
        const GREEDY: usize = 20;
        let mut sessions = sessions(
            GREEDY + 1,
            "game.on('message', function(_, name)
                while name == 'loop' do end
                game.set(game.session, name, true)
            end)",
        );
        let loops = |sessions: &Sessions| -> Vec<u64> {
            let count = |it: &Session| it.script_errors().iter().map(|error| error.count).sum();
            sessions.open.values().take(GREEDY).map(count).collect()
        };
        (0..3 * GREEDY).for_each(|at| send(&mut sessions, at % GREEDY, "loop"));
        (0..GREEDY).for_each(|_| sessions.step());
        assert_eq!(loops(&sessions), [1; GREEDY]);

        send(&mut sessions, GREEDY, "served");
        sessions.step();
        assert!(sessions.open[&GREEDY].world().property(Holder::Session, "served").is_some());
        assert_eq!(loops(&sessions).iter().sum::<u64>(), GREEDY as u64 + 1);
    }
}
