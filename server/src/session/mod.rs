//! A session as the sim thread holds it: a world, who is in it, and what they have to be told.

mod ledger;
mod messages;
mod roster;
mod sessions;
mod stewardship;
mod tactics;
mod tuning;
mod urgency;

use std::collections::BTreeMap;
use std::sync::Arc;

use tidehost_protocol::limits::MAX_UNREPORTED_EVENTS;
use tidehost_protocol::{
    CloseReason, Event, Identity, Name, PlayerId, Rulebook, Tick, TimedEvent, Welcome,
};
use tidehost_sim::{Input, Rules, World};

use ledger::Ledger;
pub use messages::{ConnectionId, Notice, Report, Request};
use roster::Roster;
pub(crate) use sessions::{Farewells, Sessions};
pub use tuning::Tuning;

use crate::recording::{Recorder, Tap};
use crate::save::PlayerKey;

/// An order in a form that can be stored whole.
pub type Order = tidehost_sim::Order<Tuning>;

/// 33 regular frames a second.
pub(crate) const FRAME_INTERVAL_TICKS: Tick = 3;

/// Sets a scene and watches it, from inside the process. Nothing on the network can reach one.
pub trait Director: Send {
    /// Called as each request is taken.
    fn on_request(&mut self, _request: &Request) {}
    /// Called as each order is taken.
    fn on_order(&mut self, _order: &Order) {}
    /// Called before each tick.
    fn before_tick(&mut self, _world: &mut World) {}
    /// Called after each tick.
    fn after_tick(&mut self, _world: &World) {}
}

/// One game. It is a value: a process can hold thousands.
pub struct Session {
    world: World,
    rulebook: Arc<Rulebook>,
    roster: Roster,
    pub(crate) ledger: Ledger,
    kicked_until: BTreeMap<PlayerKey, Tick>,
    director: Option<Box<dyn Director>>,
    tap: Option<Tap>,
    /// For the next tick.
    inputs: Vec<(PlayerId, Input)>,
    /// Since the last report.
    events: Vec<TimedEvent>,
    notices: Vec<Notice>,
    next_regular_frame: Tick,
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
        let (roster, ledger, kicked_until, director, inputs, events, notices) = Default::default();
        let (world, rulebook) = (World::new(rules.clone()), rulebook.clone());
        Self {
            world,
            rulebook,
            roster,
            ledger,
            kicked_until,
            director,
            tap: None,
            inputs,
            events,
            notices,
            next_regular_frame: 0,
        }
        .secretly_seeded()
    }

    /// Hands the session to a director.
    pub fn directed_by(self, director: impl Director + 'static) -> Self {
        Self { director: Some(Box::new(director)), ..self }
    }

    /// Keeps one of the places for whoever has the owner's secret, whenever they are not in it.
    pub fn keeping_owners_place(mut self) -> Self {
        self.roster.keeps_owners_place = true;
        self
    }

    /// Has the session recorded from its next tick on, under this number.
    pub fn record_to(&mut self, recorder: &Recorder, number: usize) {
        self.tap = Some(Tap::new(recorder, number));
    }

    /// Gives the next player id to someone who will join later.
    pub fn reserve(&mut self, identity: Identity, name: Name) -> PlayerId {
        self.roster.enrol(PlayerKey::of(identity), name)
    }

    /// The world after the last tick.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// Takes a request, for the next tick.
    pub fn handle(&mut self, request: Request) {
        self.director.iter_mut().for_each(|director| director.on_request(&request));
        match request {
            Request::Join { connection, identity, name } => {
                self.join(connection, PlayerKey::of(identity), name);
            }
            Request::Watch { connection, identity } => {
                if !self.roster.admit_watcher(connection, PlayerKey::of(identity)) {
                    self.notices.push(Notice::Dismissed { connection, reason: CloseReason::Full });
                }
            }
            Request::Knock { connection, identity } => {
                let has_room = self
                    .roster
                    .has_room_for(PlayerKey::of(identity), self.world.rules().session.max_players);
                let reason = if has_room { CloseReason::Left } else { CloseReason::Full };
                self.notices.push(Notice::Dismissed { connection, reason });
            }
            Request::Owner { identity } => self.roster.owner = Some(PlayerKey::of(identity)),
            Request::Play { connection, packet } => {
                let Some(player) = self.roster.player_on(connection) else { return };
                let actions = packet.actions.into_iter().map(Input::Act);
                let inputs = actions.chain([Input::Pose(packet.pose), Input::Heard(packet.ack)]);
                self.inputs.extend(inputs.map(|input| (player, input)));
            }
            Request::Tactics { connection, ask } => self.take_ask(connection, ask),
            Request::Leave { connection } => {
                self.inputs.extend(self.roster.disconnect(connection).map(|id| (id, Input::Leave)));
            }
        }
    }

    /// Tells the players that the host let ticks go.
    pub fn note_stall(&mut self) {
        let players = self.roster.seats().filter_map(|(_, seat)| seat.player);
        self.inputs.extend(players.map(|player| (player, Input::Stall)));
    }

    /// Runs one tick.
    pub fn step(&mut self) {
        if let Some(director) = &mut self.director {
            director.before_tick(&mut self.world);
        }
        if let Some(tap) = &mut self.tap {
            tap.before_step(&self.world, &self.inputs);
        }
        self.world.step(self.inputs.drain(..));
        if let Some(director) = &mut self.director {
            director.after_tick(&self.world);
        }
        if let Some(tap) = &mut self.tap {
            tap.after_step(&self.world, &self.rulebook, |player| self.roster.named(player));
        }
        self.note_events();
        self.pass_on_dispatches();
        self.welcome_joiners();
    }

    /// What the edge should know and send now; none if no frame is due.
    pub fn take_report(&mut self) -> Option<Report> {
        self.report(self.roster.has_seats() && self.next_regular_frame <= self.world.view().tick)
    }

    /// A report with a frame for everyone, due or not.
    pub fn take_full_report(&mut self) -> Option<Report> {
        self.report(true)
    }

    fn report(&mut self, is_regular: bool) -> Option<Report> {
        let view = self.world.view();
        if is_regular {
            self.next_regular_frame = view.tick + FRAME_INTERVAL_TICKS;
        }
        let seats = self.roster.seats_mut();
        let due = Vec::from_iter(seats.filter_map(|(connection, seat)| {
            (std::mem::take(&mut seat.has_urgent_news) || is_regular).then_some(connection)
        }));
        (!due.is_empty() || !self.notices.is_empty()).then(|| Report {
            view: Arc::new(view.clone()),
            events: std::mem::take(&mut self.events),
            notices: std::mem::take(&mut self.notices),
            due,
            is_regular,
        })
    }

    fn join(&mut self, connection: ConnectionId, key: PlayerKey, name: Name) {
        let max_players = self.world.rules().session.max_players;
        let dismissed = |connection, reason| Notice::Dismissed { connection, reason };
        let Some(admission) = self.roster.admit(connection, key, name.clone(), max_players) else {
            return self.notices.push(dismissed(connection, CloseReason::Full));
        };
        self.notices.extend(admission.replaces.map(|old| dismissed(old, CloseReason::TakenOver)));
        self.inputs.extend(admission.forgets.map(|player| (player, Input::Forget)));
        self.inputs.push((admission.player, Input::Join));
        self.unpack(key, name);
    }

    fn note_events(&mut self) {
        for at in 0..self.world.events().len() {
            let event = self.world.events()[at];
            match event {
                Event::Left { player } => self.roster.note_body_gone(player),
                Event::Harvested { player, material, amount, .. } => {
                    self.note_harvest(player, material, amount);
                }
                _ => {}
            }
            let view = self.world.view();
            let is_urgent = urgency::test(event, view, &self.rulebook.player);
            for (_, seat) in
                self.roster.seats_mut().filter(|(_, seat)| seat.player.is_some_and(&is_urgent))
            {
                seat.has_urgent_news = true;
            }
            if self.roster.has_seats() {
                self.events.push(TimedEvent { tick: view.tick, event });
            }
        }
        // Only an edge that has stopped for good lets this many pile up.
        if self.events.len() > MAX_UNREPORTED_EVENTS {
            self.events.clear();
            self.put_out(|_| true, CloseReason::NotReading);
        }
    }

    fn welcome_joiners(&mut self) {
        while let Some((connection, joiner)) = self.roster.next_unwelcomed() {
            let you = self.world.events().iter().rev().find_map(|event| match *event {
                Event::Placed { player, placement } if Some(player) == joiner => {
                    Some((player, placement))
                }
                _ => None,
            });
            let view = self.world.view();
            let welcome = Box::new(Welcome {
                you,
                names: view.players.iter().filter_map(|body| self.roster.named(body.id)).collect(),
                rulebook: self.rulebook.clone(),
                view: Arc::new(view.clone()),
            });
            self.notices.push(Notice::Admitted { connection, welcome });
            self.show_boards(connection);
        }
    }
}
