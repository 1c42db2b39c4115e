//! A session's script, and how the scripts of all sessions share a tick.

use std::sync::Arc;

use tidehost_config::{Config, Fault, Faults};
use tidehost_protocol::{GameMessage, Identity, Name, PlayerId, Tick};
use tidehost_script::limits::STEPS_PER_TICK;
use tidehost_script::{Declined, Runner, Script, ScriptError};
use tidehost_sim::{Outcome, World};

use super::{ConnectionId, Join, OrderError, Request, Session, Sessions};
use crate::panic::catch_panic;

/// When scripts have to wait, one that took this many more steps in its last turn waits a tick more.
const STEPS_PER_TICK_OF_WAITING: usize = 100;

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
    runner.run(&mut session, None, 0);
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
    pub(super) fn run_script(&mut self, number: usize, budget: usize) -> usize {
        let Some(mut runner) = self.scripting.runner.take() else { return 0 };
        let steps = runner.run(self, Some(number), budget);
        self.scripting =
            Scripting { runner: Some(runner), waited: 0, last_steps: steps, ..self.scripting };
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
        let mut budget = STEPS_PER_TICK;
        for (_, number) in due {
            let Some(session) = self.open.get_mut(&number).filter(|_| budget > 0) else { continue };
            match catch_panic(|| session.run_script(number, budget)) {
                Some(steps) => budget = budget.saturating_sub(steps),
                None => self.fail(number),
            }
        }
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
    use tidehost_protocol::Holder;

    use super::*;
    use crate::storage::save::Save;

    #[test]
    fn greedy_sessions_take_turns_and_keep_a_cheap_one_from_nothing() {
        const GREEDY: usize = 20;
        let toml = "game.script = [{ name = 'game.luau', text = '''
            game.on('message', function(_, name)
                while name == 'loop' do end
                game.set(game.session, name, true)
            end)''' }]";
        let config = Config::for_scenario(toml.parse().unwrap(), "test.toml".as_ref()).unwrap();
        let script = load_script(&config).unwrap();
        let all = Session::many(config.rules.into(), GREEDY + 1).into_iter();
        let all = all.map(|session| session.with_script(script.clone())).collect();
        let (mut sessions, connection) = (Sessions::new(all, Save::default()), ConnectionId(0));
        let send = |sessions: &mut Sessions, number, name: &str| {
            let message = GameMessage { name: name.into(), value: None };
            sessions.handle(number, Request::Message { connection, message });
        };
        let loops = |sessions: &Sessions| -> Vec<u64> {
            let count = |it: &Session| it.script_errors().iter().map(|error| error.count).sum();
            sessions.open.values().take(GREEDY).map(count).collect()
        };
        for number in 0..=GREEDY {
            let join = Join::player(connection, Identity([0; 32]), "Ana".parse().unwrap());
            sessions.handle(number, Request::Join(join));
        }
        (0..GREEDY).for_each(|_| sessions.step());

        (0..3 * GREEDY).for_each(|at| send(&mut sessions, at % GREEDY, "loop"));
        (0..GREEDY).for_each(|_| sessions.step());
        assert_eq!(loops(&sessions), [1; GREEDY]);

        send(&mut sessions, GREEDY, "served");
        sessions.step();
        assert!(sessions.open[&GREEDY].world().property(Holder::Session, "served").is_some());
        assert_eq!(loops(&sessions).iter().sum::<u64>(), GREEDY as u64 + 1);
    }
}
