//! Whole fights between bots and camps, for the tests and the benchmark.

mod bot;
pub mod workload;

use std::path::Path;
use std::sync::Arc;

use tidehost_config::Config;
use tidehost_protocol::{Event, LandId, PlayerId, Vec2};
use tidehost_sim::{Input, Rules, World};

use bot::Bot;

pub const ARENA: LandId = LandId(1);

/// The default tuning on the lands `home` and `arena`, with these keys changed.
pub fn rules(config: &str) -> Arc<Rules> {
    let overrides = config.parse().unwrap_or_else(|error| panic!("{error}"));
    let config = Config::for_scenario(overrides, Path::new("test.toml"));
    Arc::new(config.unwrap_or_else(|faults| panic!("{faults}")).rules)
}

pub struct Fight {
    pub world: World,
    /// What the next tick will take.
    pub inputs: Vec<(PlayerId, Input)>,
    /// What the last tick gave.
    pub events: Vec<Event>,
    bots: Vec<Bot>,
}

impl Fight {
    /// A bot joins at each of `posts`, and fights near it.
    pub fn new(rules: Arc<Rules>, posts: &[Vec2], seed: u64) -> Self {
        let (gear, mut world) = (rules.starting_gear, World::new(rules));
        let (mut bots, mut inputs) = (Vec::new(), Vec::with_capacity(4 * posts.len()));
        for (id, &post) in (0..).map(PlayerId).zip(posts) {
            world.stage().add_player(id, ARENA, post, gear);
            bots.push(Bot::new(id, post, seed));
            inputs.push((id, Input::Join));
        }
        Self { world, inputs, events: Vec::with_capacity(32 + 4 * posts.len()), bots }
    }

    /// Runs the sim's tick, and nothing else.
    pub fn step(&mut self) {
        self.events.clear();
        self.events.extend(self.world.step(self.inputs.drain(..)));
    }

    /// Lets the bots answer the last tick.
    pub fn play(&mut self) {
        for bot in &mut self.bots {
            bot.play(&self.world, &self.events, &mut self.inputs);
        }
    }

    pub fn run(&mut self, ticks: u64) {
        for _ in 0..ticks {
            self.step();
            self.play();
        }
    }
}
