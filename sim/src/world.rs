//! One session's world, the order of its tick, and the view that it publishes.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tidehost_protocol::{
    Body, Event, Fixtures, LandId, MaterialId, Node, NodeId, ObjectId, PlayerId, Stock, Tick,
    TimedEvent, View,
};

use crate::combat::{self, Hits};
use crate::doors::{self, AnnouncedDoors};
use crate::enemy::{self, Enemies};
use crate::harvest::Nodes;
use crate::hazard::PendingHazard;
use crate::objects::{self, Objects};
use crate::player::{self, Input, Players};
use crate::properties::Properties;
use crate::tactics::Encounters;
use crate::{Rules, tide};

/// The state of one session. It holds the present only: there is no history to rewind to.
pub struct World {
    pub(crate) rules: Arc<Rules>,
    pub(crate) state: State,
    pub(crate) next_tick: Tick,
    hits: Hits,
    events: Vec<Event>,
    triggers: Vec<Trigger>,
    view: View,
}

/// Something that happened which no rule acts on and no client is told of. It is for a script.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each variant's line covers its fields")]
pub enum Trigger {
    /// The last of a camp is gone. `camp` is an index into the land's camps.
    CampCleared { land: LandId, camp: usize },
    /// A player came into a region. `region` is an index into the land's regions.
    Entered { player: PlayerId, land: LandId, region: usize },
    /// A standing player began to touch an object.
    Touched { player: PlayerId, object: ObjectId },
    /// A player used an object.
    Interacted { player: PlayerId, object: ObjectId },
}

/// All that one tick leaves for the next. A snapshot and a digest hold every field of it.
#[derive(Serialize, Deserialize)]
pub(crate) struct State {
    pub players: Players,
    pub enemies: Enemies,
    pub nodes: Nodes,
    pub encounters: Encounters,
    pub fixtures: Fixtures,
    pub properties: Properties,
    pub objects: Objects,
    pub hazards: Vec<PendingHazard>,
    pub doors: AnnouncedDoors,
    /// What orders have caused since the last tick. It counts as the next tick's.
    pub early_events: Vec<Event>,
    pub early_triggers: Vec<Trigger>,
    /// Lands whose window an order has cut short. They close as the next tick begins.
    pub sent_away: Vec<LandId>,
}

/// The tick that is being run: what every rule needs besides the state.
pub(crate) struct TickContext<'a> {
    pub tick: Tick,
    pub rules: &'a Rules,
    pub events: &'a mut Vec<Event>,
    pub triggers: &'a mut Vec<Trigger>,
}

impl World {
    /// An empty world before tick 0.
    pub fn new(rules: Arc<Rules>) -> Self {
        let state = State {
            players: Players::default(),
            enemies: Enemies::new(&rules),
            nodes: Nodes::new(&rules),
            encounters: Encounters::new(),
            fixtures: Fixtures::default(),
            properties: Properties::default(),
            objects: Objects::default(),
            hazards: Vec::new(),
            doors: AnnouncedDoors::default(),
            early_events: Vec::new(),
            early_triggers: Vec::new(),
            sent_away: Vec::new(),
        };
        let (hits, events, triggers, view) = Default::default();
        Self { rules, state, next_tick: 0, hits, events, triggers, view }
    }

    /// Runs one tick, and returns what happened in it.
    ///
    /// Each player's inputs must come in the order made; the order among players does not matter.
    /// The caller keeps the number of present players within `max_players`.
    pub fn step(&mut self, inputs: impl IntoIterator<Item = (PlayerId, Input)>) -> &[Event] {
        let Self { rules, state, events, triggers, .. } = self;
        events.splice(.., state.early_events.drain(..));
        triggers.splice(.., state.early_triggers.drain(..));
        doors::reset(rules, state, self.next_tick);
        let ctx = &mut TickContext { tick: self.next_tick, rules, events, triggers };

        tide::update(state, ctx);
        doors::announce(state, ctx);
        player::take_inputs(&mut state.players, inputs, &mut state.encounters.declarations, ctx);
        advance(state, ctx);
        combat::propose(state, ctx, &mut self.hits);
        apply(state, &self.hits, ctx);
        publish(state, ctx, &mut self.view);

        self.next_tick += 1;
        &self.events
    }

    /// What happened in the last tick.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// What else happened in it.
    pub fn triggers(&self) -> &[Trigger] {
        &self.triggers
    }

    /// The earlier events that still hold, for someone who joins now.
    pub fn ongoing(&self) -> Vec<TimedEvent> {
        let doors =
            self.state.doors.events().map(|event| TimedEvent { tick: self.view.tick, event });
        self.state.hazards.iter().map(PendingHazard::announcement).chain(doors).collect()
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
fn advance(state: &mut State, ctx: &mut TickContext) {
    player::run_timers(&mut state.players, ctx);
    enemy::act(&mut state.enemies, &state.players, ctx);
}

/// What this tick's choices lead to: the hits land, and then the rounds that are due are fought.
fn apply(state: &mut State, hits: &Hits, ctx: &mut TickContext) {
    combat::apply(state, hits, ctx);
    state.hazards.retain(|hazard| hazard.falls_on() > ctx.tick);
    state.encounters.run(&mut state.players, ctx);
    enemy::report_cleared(&mut state.enemies, ctx);
    player::find_regions(&mut state.players, ctx);
    objects::meet_players(state, ctx);
    state.follow_holders(ctx.events);
}

/// The state as clients may know it, quantised once for all of them.
fn publish(state: &State, ctx: &TickContext, view: &mut View) {
    view.tick = ctx.tick;
    let players = state.players.present().map(|player| Body {
        id: player.id,
        pos: player.pos.into(),
        facing: player.facing,
        status: player.status(ctx.rules, ctx.tick),
    });
    refill(&mut view.players, players);

    let enemies = state.enemies.all.iter().map(|enemy| Body {
        id: enemy.id,
        pos: enemy.pos.into(),
        facing: enemy.facing.into(),
        status: enemy.status(ctx.rules, ctx.tick),
    });
    refill(&mut view.enemies, enemies);
    refill(&mut view.bolts, state.enemies.bolts.bodies());

    let nodes =
        (0..).zip(&state.nodes.0).filter(|(_, node)| !node.is_gone).map(|(id, node)| Node {
            id: NodeId(id),
            land: node.land,
            pos: node.site.pos.into(),
            material: node.site.material,
            charges: node.charges,
        });
    refill(&mut view.nodes, nodes);

    let stocks = state.players.present().flat_map(|player| {
        let carried = (0..).zip(&player.materials).filter(|(_, amount)| **amount > 0);
        carried.map(|(id, &amount)| Stock { player: player.id, material: MaterialId(id), amount })
    });
    refill(&mut view.stocks, stocks);
}

fn refill<T>(rows: &mut Vec<T>, with: impl Iterator<Item = T>) {
    rows.clear();
    rows.extend(with);
}
