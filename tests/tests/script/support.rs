//! A session that a test steps by hand.

use std::path::Path;
use std::sync::Arc;

use tidehost_config::Config;
use tidehost_host::session::{ConnectionId, Join, Request, Session, load_script};
use tidehost_protocol::{GameMessage, Holder, Identity, Value};

pub struct Game(pub Session);

/// The two open lands of a scenario, changed by `toml`, with `source` as the script `game.luau`.
pub fn config(toml: &str, source: &str) -> Config {
    let toml = format!("game.script = [{{ name = 'game.luau', text = '''{source}''' }}]\n{toml}");
    Config::for_scenario(toml.parse().unwrap(), Path::new("test.toml")).unwrap()
}

impl Game {
    /// Ana is in, on connection 0, and the script has started.
    pub fn new(source: &str) -> Self {
        Self::empty(&config("", source), 1).joined(0, "Ana")
    }

    pub fn empty(config: &Config, seed: u64) -> Self {
        let script = load_script(config).unwrap_or_else(|faults| panic!("{faults}"));
        Self(Session::new(Arc::new(config.rules.clone())).seeded(seed).with_script(script))
    }

    pub fn joined(mut self, number: u8, name: &str) -> Self {
        let (connection, identity) = (ConnectionId(number.into()), Identity([number; 32]));
        let join = Join::player(connection, identity, name.parse().unwrap());
        self.0.handle(Request::Join(join)).unwrap();
        self.step(3);
        self
    }

    pub fn leave(&mut self, number: u64) {
        self.0.handle(Request::Leave { connection: ConnectionId(number) }).unwrap();
    }

    pub fn step(&mut self, ticks: usize) {
        (0..ticks).for_each(|_| self.0.step());
    }

    /// A message from the client on that connection, for the next tick.
    pub fn send(&mut self, number: u64, name: &str) {
        let message = GameMessage { name: name.into(), value: None };
        self.0.handle(Request::Message { connection: ConnectionId(number), message }).unwrap();
    }

    /// One of the session's properties, in words.
    pub fn get(&self, key: &str) -> String {
        let property = self.0.world().property(Holder::Session, key);
        property.map_or("nil".into(), |it| Value::to_string(&it.value))
    }

    pub fn errors(&self) -> Vec<String> {
        self.0.script_errors().iter().map(ToString::to_string).collect()
    }
}

/// Lets a script keep a log in the property `log`, and counts in others. It is all on one line.
pub const HELPERS: &str = "local function note(...) game.set(game.session, 'log', \
    (game.get(game.session, 'log') or '') .. table.concat({ ... }, ' ') .. ';') end \
    local function count(key) game.set(game.session, key, (game.get(game.session, key) or 0) + 1) end ";
