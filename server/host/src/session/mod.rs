//! A session as the sim thread holds it: a world, who is in it, and what they have to be told.

mod feed;
mod give;
mod happening;
mod hooks;
mod joining;
mod ledger;
pub mod limits;
mod messages;
mod orders;
mod output;
mod roster;
mod scripting;
mod sessions;
mod sim_thread;
mod tactics;

use std::collections::BTreeMap;
use std::sync::Arc;

use tidehost_protocol::{
    CloseReason, Event, Fixtures, Identity, Name, PlayerId, Rulebook, Tick, TimedEvent,
};
use tidehost_sim::{Input, Rules, World};

use feed::Publisher;
pub(crate) use feed::{Cursor, Entry, Feed, Missed};
use give::MessageDebts;
pub use give::OrderError;
pub(crate) use happening::Happening;
pub use hooks::SessionHooks;
use joining::Arrival;
use ledger::Ledger;
pub(crate) use messages::Requests;
pub use messages::{ConnectionId, Join, JoinMode, Notice, Request, SessionOutput};
use roster::Roster;
use scripting::Scripting;
pub use scripting::load_script;
pub(crate) use sessions::{Disconnects, Sessions};
pub(crate) use sim_thread::{SimLoop, SimTask, TickOutput};
pub use tidehost_script::{Script, ScriptError};

use crate::storage::recording::{Recorder, SessionRecorder};
use crate::storage::save::PlayerKey;

/// One game. It is a value: a process can hold thousands.
pub struct Session {
    world: World,
    rulebook: Arc<Rulebook>,
    /// Whether an order has changed the rules since `rulebook` was made.
    is_rulebook_stale: bool,
    message_debts: MessageDebts,
    /// The tick by which the maps that orders have brought are paid for.
    maps_paid: Tick,
    /// The same for orders that move a tide.
    tides_paid: Tick,
    roster: Roster,
    pub(crate) ledger: Ledger,
    kicked_until: BTreeMap<PlayerKey, Tick>,
    hooks: Option<Box<dyn SessionHooks>>,
    recorder: Option<SessionRecorder>,
    publisher: Option<Publisher>,
    scripting: Scripting,
    /// For the next tick.
    inputs: Vec<(PlayerId, Input)>,
    /// Since the last report.
    events: Vec<TimedEvent>,
    urgent: Vec<(ConnectionId, TimedEvent)>,
    notices: Vec<Notice>,
    arrivals: Vec<Arrival>,
    next_frame: Tick,
    /// The objects and properties as the last output had them.
    reported_fixtures: Fixtures,
}

impl Session {
    /// A session before its first tick.
    pub fn new(rules: Arc<Rules>) -> Self {
        Self::sharing(&rules, &Arc::new(rules.rulebook()))
    }

    /// `count` sessions that share one copy of the rules and maps.
    pub fn many(rules: Arc<Rules>, count: usize) -> Vec<Self> {
        let rulebook = Arc::new(rules.rulebook());
        (0..count).map(|_| Self::sharing(&rules, &rulebook)).collect()
    }

    fn sharing(rules: &Arc<Rules>, rulebook: &Arc<Rulebook>) -> Self {
        let (roster, ledger, kicked_until, hooks, inputs, events, notices) = Default::default();
        let (world, rulebook) = (World::new(rules.clone()), rulebook.clone());
        Self {
            world,
            rulebook,
            is_rulebook_stale: false,
            message_debts: MessageDebts::new(),
            maps_paid: 0,
            tides_paid: 0,
            roster,
            ledger,
            kicked_until,
            hooks,
            recorder: None,
            publisher: None,
            scripting: Scripting::default(),
            inputs,
            events,
            notices,
            arrivals: Vec::new(),
            urgent: Vec::new(),
            next_frame: 0,
            reported_fixtures: Fixtures::default(),
        }
        .secretly_seeded()
    }

    /// Has `hooks` set its scene and watch it.
    pub fn with_hooks(self, hooks: impl SessionHooks + 'static) -> Self {
        Self { hooks: Some(Box::new(hooks)), ..self }
    }

    /// Keeps one of the places for whoever has the owner's secret, whenever they are not in it.
    pub fn keeping_owners_place(mut self) -> Self {
        self.roster.keeps_owners_place = true;
        self
    }

    /// Has the session recorded from its next tick on, under this number.
    pub fn record_to(&mut self, recorder: &Recorder, number: usize) {
        self.recorder = Some(SessionRecorder::new(recorder, number));
    }

    /// Gives the next player id to someone who will join later.
    pub fn reserve(&mut self, identity: Identity, name: Name) -> PlayerId {
        self.roster.enrol(PlayerKey::of(identity), name)
    }

    /// The world after the last tick.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// Takes a request, for the next tick. Only a join can be refused.
    pub fn handle(&mut self, request: Request) -> Result<(), CloseReason> {
        self.hooks.iter_mut().for_each(|hooks| hooks.on_request(&request));
        if let Request::Message { connection, message } = &request {
            self.publish(|| Some(Happening::message(self.roster.player_on(*connection)?, message)));
        }
        match request {
            Request::Relayed { connection, payload } => {
                self.publish(|| {
                    Some(Happening::relay(self.roster.player_on(connection)?, payload))
                });
            }
            Request::Join(join) => self.join(join)?,
            Request::Play { connection, packet } => {
                let Some(player) = self.roster.player_on(connection) else { return Ok(()) };
                let actions = packet.actions.into_iter().map(Input::Act);
                let inputs = actions.chain([Input::Pose(packet.pose), Input::Heard(packet.ack)]);
                self.inputs.extend(inputs.map(|input| (player, input)));
            }
            Request::Tactics { connection, ask } => self.take_ask(connection, ask),
            Request::Message { connection, message } => self.take_message(connection, message),
            Request::Leave { connection } => self.leave(connection),
            Request::Abort => {}
        }
        Ok(())
    }

    fn leave(&mut self, connection: ConnectionId) {
        self.inputs.extend(self.roster.disconnect(connection).map(|id| (id, Input::Leave)));
    }

    /// Tells the players that the host let ticks go.
    pub fn note_stall(&mut self) {
        let players = self.roster.seats().filter_map(|(_, seat)| seat.player);
        self.inputs.extend(players.map(|player| (player, Input::Stall)));
    }

    /// Runs one tick, and then lets the script hear of it.
    pub fn step(&mut self) {
        self.step_world();
        if self.is_script_due() {
            self.run_script(0, scripting::UNTIMED_TICK);
        }
    }

    fn step_world(&mut self) {
        if let Some(mut hooks) = self.hooks.take() {
            hooks.before_tick(self);
            self.hooks = Some(hooks);
        }
        self.refresh_rulebook();
        if let Some(recorder) = &mut self.recorder {
            recorder.before_step(&self.world, &self.inputs);
        }
        self.world.step(self.inputs.drain(..));
        if let Some(hooks) = &mut self.hooks {
            hooks.after_tick(&self.world);
        }
        if let Some(recorder) = &mut self.recorder {
            recorder.after_step(&self.world, &self.rulebook, |player| self.roster.named(player));
        }
        self.publish_tick();
        self.note_events();
        self.queue_events();
        self.pass_on_dispatches();
        self.welcome_arrivals();
        self.scripting.hear(&self.world);
    }

    /// Keeps the roster and the ledger in step with the world.
    fn note_events(&mut self) {
        for at in 0..self.world.events().len() {
            match self.world.events()[at] {
                Event::Left { player } => self.roster.note_body_gone(player),
                Event::Placed { player, placement } => self.note_placement(player, placement),
                Event::Harvested { player, material, amount, .. } => {
                    self.note_harvest(player, material, amount);
                }
                _ => {}
            }
        }
    }
}
