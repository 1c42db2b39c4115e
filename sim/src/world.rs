//! One session's world, and the order of its tick.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tidehost_protocol::{Event, LandId, PlayerId, Tick, View};

use crate::blows::{self, Blows};
use crate::enemy::{self, Enemies};
use crate::harvest::Nodes;
use crate::player::{self, Input, Players};
use crate::tactics::Encounters;
use crate::{Rules, publish, tide};

/// The state of one session. It holds the present only: there is no history to rewind to.
pub struct World {
    pub(crate) rules: Arc<Rules>,
    pub(crate) state: State,
    pub(crate) next_tick: Tick,
    blows: Blows,
    events: Vec<Event>,
    view: View,
}

/// All that one tick leaves for the next. A snapshot and a digest hold every field of it.
#[derive(Serialize, Deserialize)]
pub(crate) struct State {
    pub players: Players,
    pub enemies: Enemies,
    pub nodes: Nodes,
    pub encounters: Encounters,
    /// Lands whose window an order has cut short. They close as the next tick begins.
    pub sent_away: Vec<LandId>,
}

/// The tick that is being run: what every rule needs besides the state.
pub(crate) struct Moment<'a> {
    pub tick: Tick,
    pub rules: &'a Rules,
    pub events: &'a mut Vec<Event>,
}

impl World {
    /// An empty world before tick 0.
    pub fn new(rules: Arc<Rules>) -> Self {
        let state = State {
            players: Players::default(),
            enemies: Enemies::new(&rules),
            nodes: Nodes::new(&rules),
            encounters: Encounters::default(),
            sent_away: Vec::new(),
        };
        let (blows, events, view) = Default::default();
        Self { rules, state, next_tick: 0, blows, events, view }
    }

    /// Runs one tick, and returns what happened in it.
    ///
    /// Each player's inputs must come in the order made; the order among players does not matter.
    /// The caller keeps the number of present players within `max_players`.
    pub fn step(&mut self, inputs: impl IntoIterator<Item = (PlayerId, Input)>) -> &[Event] {
        self.events.clear();
        let now =
            &mut Moment { tick: self.next_tick, rules: &self.rules, events: &mut self.events };
        let state = &mut self.state;

        tide::turn(state, now);
        player::take_inputs(&mut state.players, inputs, &mut state.encounters.declarations, now);
        advance(state, now);
        blows::propose(state, now, &mut self.blows);
        apply(state, &self.blows, now);
        publish::view(state, now, &mut self.view);

        self.next_tick += 1;
        &self.events
    }

    /// What happened in the last tick.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// What clients see after the last tick.
    pub fn view(&self) -> &View {
        &self.view
    }

    /// The tick that the next [`Self::step`] runs.
    pub fn next_tick(&self) -> Tick {
        self.next_tick
    }

    /// The rules in force.
    pub fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }
}

/// What time alone does: timers run, and enemies decide and move.
fn advance(state: &mut State, now: &mut Moment) {
    player::run_timers(&mut state.players, now);
    enemy::act(&mut state.enemies, &state.players, now);
}

/// What this tick's choices lead to: the blows land, and then the rounds that are due are fought.
fn apply(state: &mut State, blows: &Blows, now: &mut Moment) {
    blows::apply(state, blows, now);
    state.encounters.run(&mut state.players, now);
}
