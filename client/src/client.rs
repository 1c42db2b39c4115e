//! The core of a client: bytes and time in, bytes and a picture of the session out.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};

use tidehost_protocol::frame::FrameReceiver;
use tidehost_protocol::limits::MAX_KNOWN_PLAYERS;
use tidehost_protocol::{
    BoltId, BoltStatus, Control, DecodeError, EnemyId, EnemyStatus, EpochCause, Event, FinePoint,
    InputPacket, Name, PlayerId, PlayerState, PlayerStatus, Rulebook, Tick, TimedEvent, View,
    Welcome,
};
use tidehost_sim::{Push, Terrain, timeline};

use crate::avatar::{Avatar, Me};
use crate::clock::Clock;
use crate::mail::{Mail, Relayed};
use crate::outbox::Outbox;
use crate::playback::{Playback, Shown};
use crate::tactics::Encounters;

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
    id: PlayerId,
    rulebook: Arc<Rulebook>,
    terrains: Vec<Terrain>,
    names: BTreeMap<PlayerId, Name>,
    frames: FrameReceiver,
    playback: Playback,
    views_received: u64,
    events: VecDeque<Confirmed>,
    pub(crate) clock: Clock,
    pub(crate) avatar: Avatar,
    pub(crate) outbox: Outbox,
    pub(crate) mail: Mail,
    pub(crate) encounters: Encounters,
    pub(crate) next_swing_id: u16,
}

impl Client {
    /// Starts from a welcome that arrived at `now`. It must be a player's, not a watcher's.
    pub fn new(welcome: Welcome, now: Instant) -> Result<Self, DecodeError> {
        let Welcome { you, names, rulebook, view } = welcome;
        let (id, placement) = you.ok_or(DecodeError::Invalid("the welcome has no player"))?;
        Ok(Self {
            id,
            terrains: rulebook.lands.iter().map(Terrain::new).collect(),
            rulebook,
            names: names.into_iter().collect(),
            clock: Clock::new(view.tick, now),
            avatar: Avatar::new(placement, view.tick),
            frames: FrameReceiver::new(view.clone()),
            playback: Playback::new(view),
            views_received: 0,
            events: VecDeque::new(),
            outbox: Outbox::new(now),
            mail: Mail::new(),
            encounters: Encounters::default(),
            next_swing_id: 0,
        })
    }

    /// Starts again on a new connection. Unread events and mail are kept, and a `Placed` is added.
    pub fn rejoin(&mut self, welcome: Welcome, now: Instant) -> Result<(), DecodeError> {
        let placed = welcome.you.map(|(player, placement)| Event::Placed { player, placement });
        let earlier = std::mem::replace(self, Self::new(welcome, now)?);
        (self.events, self.mail) = (earlier.events, earlier.mail);
        self.encounters.unread = earlier.encounters.unread;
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
        let news = self.frames.receive(datagram)?;
        if let Some((tick, receipt)) = news.receipt {
            if news.events.iter().any(|timed| self.is_own_stall(timed.event)) {
                self.clock.restart(tick);
            }
            self.clock.observe(tick, receipt.echo);
            self.outbox.acknowledge(receipt.actions);
            self.catch_up();
        }
        for timed in news.events {
            self.rulebook.check_event(&timed.event)?;
            self.obey(timed.event);
            self.queue(timed);
        }
        if let Some(view) = news.view {
            self.rulebook.check_view(&view)?;
            self.playback.push(view, self.clock.ticks());
            self.views_received += 1;
            self.outbox.answer_frame(now);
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
            Control::Rules(new) => {
                self.rulebook.check_successor(&new)?;
                self.terrains = new.lands.iter().map(Terrain::new).collect();
                self.rulebook = new;
            }
            Control::Relayed { from, payload } => self.mail.receive(Relayed { from, payload }),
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
        let (ack, probe) = (self.frames.view().tick, self.clock.probe());
        self.outbox.packet(ack, probe, self.avatar.pose(), self.clock.now())
    }

    /// Whether the host has acknowledged every action, and no message waits to be written.
    pub fn is_flushed(&self) -> bool {
        self.outbox.is_empty() && !self.mail.has_unsent()
    }

    /// The oldest event that has not been read.
    pub fn poll_event(&mut self) -> Option<Confirmed> {
        self.events.pop_front()
    }

    /// This player's id.
    pub fn id(&self) -> PlayerId {
        self.id
    }

    /// A player's name. It can come a moment after the player shows in a view.
    pub fn name(&self, player: PlayerId) -> Option<&Name> {
        self.names.get(&player)
    }

    /// The session's rules and maps.
    pub fn rulebook(&self) -> &Arc<Rulebook> {
        &self.rulebook
    }

    /// The obstacles of the land that the player is on.
    pub fn terrain(&self) -> &Terrain {
        &self.terrains[self.avatar.land.index()]
    }

    /// The host's tick at this moment, as near as can be told, with its fraction.
    pub fn clock(&self) -> f64 {
        self.clock.ticks()
    }

    /// The whole part of [`clock`](Self::clock): the stamp that an action would get.
    pub fn tick(&self) -> Tick {
        self.avatar.tick
    }

    /// The median of recent round trips; zero until one has been measured.
    pub fn round_trip(&self) -> Duration {
        self.clock.round_trip()
    }

    /// The newest view, exactly as the host had it.
    pub fn view(&self) -> &Arc<View> {
        self.playback.newest()
    }

    /// How many times a frame has brought a newer view, since the welcome.
    pub fn views_received(&self) -> u64 {
        self.views_received
    }

    /// This player, as it should be drawn.
    pub fn me(&self) -> Me {
        let (avatar, rules) = (&self.avatar, &self.rulebook.player);
        let confirmed = self.confirmed_status();
        let confirmed_span = |state| confirmed.span.filter(|_| confirmed.state == state);
        let (state, span) = match timeline::state(avatar.timeline, rules, avatar.tick) {
            _ if avatar.downed => (PlayerState::Downed, confirmed_span(PlayerState::Downed)),
            (PlayerState::Idle, _) if confirmed.reviving.is_some() => {
                (PlayerState::Reviving, confirmed.span)
            }
            predicted => predicted,
        };
        Me {
            land: avatar.land,
            pos: avatar.pos_after(self.clock().fract(), rules, self.terrain()),
            facing: avatar.facing,
            state,
            span,
            hp: confirmed.hp,
            dash_ready: timeline::dash_ready(avatar.timeline, &rules.dash),
        }
    }

    /// This player's status in the newest view.
    pub fn confirmed_status(&self) -> PlayerStatus {
        self.view().player(self.id).map(|body| body.status).unwrap_or_default()
    }

    /// The other players, on every land, as they should be drawn.
    pub fn allies(&self) -> impl Iterator<Item = Shown<PlayerId, PlayerStatus>> {
        let players = self.playback.show(self.clock(), |view| &view.players, |status| status.land);
        players.filter(|player| player.id != self.id)
    }

    /// The enemies on this land, as they should be drawn.
    pub fn enemies(&self) -> impl Iterator<Item = Shown<EnemyId, EnemyStatus>> {
        let enemies = self.playback.show(self.clock(), |view| &view.enemies, |status| status.land);
        enemies.filter(|enemy| enemy.status.land == self.avatar.land)
    }

    /// The bolts on this land, as they should be drawn.
    pub fn bolts(&self) -> impl Iterator<Item = Shown<BoltId, BoltStatus>> {
        let bolts = self.playback.show(self.clock(), |view| &view.bolts, |status| status.land);
        bolts.filter(|bolt| bolt.status.land == self.avatar.land)
    }

    fn catch_up(&mut self) {
        let terrain = &self.terrains[self.avatar.land.index()];
        self.avatar.advance(self.clock.tick(), &self.rulebook.player, terrain);
    }

    fn is_own_stall(&self, event: Event) -> bool {
        matches!(event, Event::Placed { player, placement }
            if player == self.id && placement.cause == EpochCause::Stall)
    }

    /// Carries out what the host says of this player's body.
    fn obey(&mut self, event: Event) {
        match event {
            Event::Placed { player, placement } if player == self.id => {
                self.avatar.place(placement, self.clock.tick());
            }
            Event::Knockback { player, direction, distance, ticks } if player == self.id => {
                let distance = f64::from(distance) / FinePoint::STEPS_PER_UNIT;
                self.avatar.pushes.push(Push::new(direction.unit() * distance, ticks));
            }
            Event::Revived { player, .. } if player == self.id => self.avatar.downed = false,
            _ => {}
        }
    }

    fn queue(&mut self, TimedEvent { tick, event }: TimedEvent) {
        if self.events.len() == MAX_UNREAD_EVENTS {
            self.events.pop_front();
        }
        self.events.push_back(Confirmed { event, tick, arrived: self.clock.ticks() });
    }
}
