//! The core of a client: the host's messages and the time in, input packets and events out.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Instant;

use tidehost_protocol::frame::{FrameReceiver, News};
use tidehost_protocol::limits::MAX_KNOWN_PLAYERS;
use tidehost_protocol::{
    Control, DecodeError, EpochCause, Event, FinePoint, Fixtures, InputPacket, Name, PlayerId,
    Pose, Rulebook, Tick, TimedEvent, WeaponId, Welcome,
};
use tidehost_sim::{Push, Terrain};

use crate::avatar::Avatar;
use crate::clock::Clock;
use crate::game::{Hazard, follow_hazards};
use crate::messages::{Messages, Relayed};
use crate::outbox::Outbox;
use crate::playback::Playback;
use crate::recent::Recent;
use crate::tactics::Encounters;
use crate::watcher::{self, Focus};

/// A game that never polls loses the oldest events past this many.
const MAX_UNREAD_EVENTS: usize = 16_384;

/// Something that the host says happened. Only these may show damage.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Confirmed {
    /// What.
    pub event: Event,
    /// When it happened.
    pub tick: Tick,
    /// When its datagram arrived, on [`Client::clock`].
    pub arrived: f64,
}

/// One player's side of a session.
///
/// Call [`update`](Self::update) once a frame. Everything else happens at that time.
pub struct Client {
    pub(crate) frames: FrameReceiver,
    events: Recent<Confirmed, MAX_UNREAD_EVENTS>,
    pub(crate) id: PlayerId,
    pub(crate) rulebook: Arc<Rulebook>,
    pub(crate) terrains: Vec<Terrain>,
    pub(crate) names: BTreeMap<PlayerId, Name>,
    pub(crate) fixtures: Fixtures,
    pub(crate) hazards: Vec<Hazard>,
    pub(crate) playback: Playback,
    pub(crate) views_received: u64,
    pub(crate) clock: Clock,
    pub(crate) avatar: Avatar,
    /// A watcher has one.
    pub(crate) focus: Option<Focus>,
    pub(crate) outbox: Outbox,
    pub(crate) messages: Messages,
    pub(crate) encounters: Encounters,
    pub(crate) next_swing_id: u16,
    /// The weapon in the newest view as the latest swing began.
    pub(crate) swung: WeaponId,
}

impl Client {
    /// Starts from a welcome, a player's or a watcher's. The clock starts at
    /// `sent`, best taken as half a round trip before the welcome's first byte came. With a later
    /// time, such as the present, it is behind until the host has answered the first input.
    pub fn new(welcome: Welcome, sent: Instant) -> Result<Self, DecodeError> {
        let Welcome { you, names, mut rulebook, maps, view, ongoing, changes } = welcome;
        maps.iter().try_for_each(|map| Arc::make_mut(&mut rulebook).add_map(map))?;
        let (id, placement) =
            you.unwrap_or_else(|| (Self::WATCHER, watcher::first_placement(&rulebook)));
        let mut client = Self {
            id,
            fixtures: Fixtures::default(),
            hazards: Vec::new(),
            swung: view.player(id).map(|body| body.status.weapon).unwrap_or_default(),
            terrains: rulebook.lands.iter().map(Terrain::new).collect(),
            rulebook,
            names: names.into_iter().collect(),
            clock: Clock::new(view.tick, sent),
            avatar: Avatar::new(placement, view.tick),
            focus: you.is_none().then_some(Focus::Anyone),
            frames: FrameReceiver::new(view.clone()),
            playback: Playback::new(view),
            views_received: 0,
            events: Recent::default(),
            outbox: Outbox::new(sent),
            messages: Messages::new(),
            encounters: Encounters::default(),
            next_swing_id: 0,
        };
        client.receive_control(Control::Changes(changes))?;
        ongoing.into_iter().for_each(|timed| client.apply(timed));
        client.catch_up();
        Ok(client)
    }

    /// Starts again on a new connection. Unread events and mail are kept, and a `Placed` is added.
    pub fn rejoin(&mut self, welcome: Welcome, sent: Instant) -> Result<(), DecodeError> {
        let placed = welcome.you.map(|(player, placement)| Event::Placed { player, placement });
        let earlier = std::mem::replace(self, Self::new(welcome, sent)?);
        (self.events, self.messages) = (earlier.events, earlier.messages);
        self.encounters.unread = earlier.encounters.unread;
        earlier.focus.map(|focus| self.look_at(focus));
        placed.into_iter().for_each(|event| self.queue(TimedEvent { tick: self.tick(), event }));
        Ok(())
    }

    /// Moves the clock and the player on to `now`.
    pub fn update(&mut self, now: Instant) {
        self.clock.update(now);
        self.catch_up();
    }

    /// Reads a datagram that arrived at `now`. An error means that the host broke the protocol.
    pub fn receive_datagram(&mut self, datagram: &[u8], now: Instant) -> Result<(), DecodeError> {
        self.update(now);
        self.frames.receive(datagram)?;
        while let Some(news) = self.frames.poll()? {
            self.take_news(news)?;
        }
        Ok(())
    }

    /// Takes a message from the stream. An error means that the host broke the protocol.
    pub fn receive_control(&mut self, control: Control) -> Result<(), DecodeError> {
        match control {
            Control::Named { player, name } => {
                if self.names.len() >= MAX_KNOWN_PLAYERS {
                    self.names.retain(|&id, _| self.frames.view().player(id).is_some());
                }
                self.names.insert(player, name);
            }
            Control::Rules(mut new) => {
                self.rulebook.check_successor(&new)?;
                for (land, old) in
                    Arc::make_mut(&mut new).lands.iter_mut().zip(&self.rulebook.lands)
                {
                    (land.walls, land.water) = (old.walls.clone(), old.water.clone());
                }
                self.rulebook = new;
                (0..self.terrains.len()).for_each(|land| self.index_terrain(land));
            }
            Control::Map(map) => {
                Arc::make_mut(&mut self.rulebook).add_map(&map)?;
                self.index_terrain(map.land.index());
            }
            Control::Changes(changes) => self.fixtures.receive(changes, self.terrains.len())?,
            Control::Game(message) => self.messages.from_game.push(message),
            Control::Unknown => {}
            Control::Relayed { from, payload } => self.messages.receive(Relayed { from, payload }),
            Control::Tactics(dispatch) => self.encounters.receive(dispatch),
        }
        Ok(())
    }

    /// When the next [`input`](Self::input) should be sent. An action or a frame can make it due
    /// at once.
    pub fn input_due(&self) -> Instant {
        self.outbox.due
    }

    /// The packet to send now, in a datagram.
    pub fn input(&mut self) -> InputPacket {
        let (first_action, actions) = self.outbox.send(self.clock.now());
        let (probe, pose) = (self.clock.probe(), self.avatar.pose());
        // A dash lasts about two frames, so allies have only the facing to tell its direction by.
        let pose = Pose { facing: self.dash_aim().map_or(pose.facing, Into::into), ..pose };
        InputPacket { probe, first_action, actions, pose, ..self.frames.acknowledgement() }
    }

    /// Whether the host has acknowledged every action, and no message waits to be written.
    pub fn is_flushed(&self) -> bool {
        self.outbox.is_empty() && !self.messages.has_unsent()
    }

    /// The oldest event that has not been read.
    pub fn poll_event(&mut self) -> Option<Confirmed> {
        self.events.take_oldest()
    }

    fn take_news(&mut self, News { tick, receipt, events, view }: News) -> Result<(), DecodeError> {
        if events.iter().any(|timed| self.is_own_stall(timed.event)) {
            self.clock.restart(tick);
        }
        self.clock.observe(tick, receipt.and_then(|receipt| receipt.echo));
        self.catch_up();
        if let Some(receipt) = receipt {
            self.outbox.acknowledge(receipt.actions);
        }
        for timed in events {
            self.rulebook.check_event(&timed.event)?;
            self.apply(timed);
            self.queue(timed);
        }
        if let Some(view) = view {
            self.rulebook.check_view(&view)?;
            self.playback.push(view, self.clock.ticks());
            self.views_received += 1;
            self.outbox.answer_frame(self.clock.now());
        }
        Ok(())
    }

    /// Which doors are shut is the word of events alone, since those can come before a new map.
    fn index_terrain(&mut self, land: usize) {
        let shut = self.terrains[land].shut_doors();
        self.terrains[land] = Terrain::new(&self.rulebook.lands[land]);
        self.terrains[land].set_shut_doors(shut);
    }

    fn catch_up(&mut self) {
        if let Some(focus) = self.focus {
            return self.move_camera(focus);
        }
        let terrain = &self.terrains[self.avatar.land.index()];
        self.avatar.advance(self.clock.tick(), &self.rulebook.player, terrain);
    }

    /// A watcher is never placed, so anyone's placement tells it of a stall.
    fn is_own_stall(&self, event: Event) -> bool {
        matches!(event, Event::Placed { player, placement }
            if (player == self.id || self.focus.is_some()) && placement.cause == EpochCause::Stall)
    }

    /// Carries out what the host says of this player's body, its allies and its surroundings.
    fn apply(&mut self, timed: TimedEvent) {
        follow_hazards(&mut self.hazards, timed);
        match timed.event {
            Event::Placed { player, placement } if player == self.id => {
                self.avatar.place(placement, self.clock.tick());
            }
            Event::Placed { player, .. } => self.playback.note_placement(player, timed.tick),
            Event::Knockback { player, direction, distance, ticks } if player == self.id => {
                let distance = f64::from(distance) / FinePoint::STEPS_PER_UNIT;
                self.avatar.pushes.push(Push::new(direction.unit() * distance, ticks));
            }
            Event::Door { land, door, is_shut } => {
                if let Some(terrain) = self.terrains.get_mut(land.index()) {
                    terrain.set_shut_doors(terrain.shut_doors().with(door, is_shut));
                }
            }
            Event::Revived { player, .. } if player == self.id => self.avatar.downed = false,
            _ => {}
        }
    }

    fn queue(&mut self, TimedEvent { tick, event }: TimedEvent) {
        self.events.push(Confirmed { event, tick, arrived: self.clock.ticks() });
    }
}
