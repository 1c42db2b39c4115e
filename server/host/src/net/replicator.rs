//! One session's connections, with no I/O: datagrams become requests, and its output becomes frames.
//!
//! The session decides when a frame is due. Here one is only ever skipped, for a link that is full.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::time::Instant;

use bytes::Bytes;
use tidehost_protocol::frame::{Broadcast, FrameSender, Receipt};
use tidehost_protocol::limits::MAX_ACK_AGE_TICKS;
use tidehost_protocol::{
    CloseReason, Control, InputPacket, Interest, Message, Name, Pace, PlayerId, Probe, Tick,
    Welcome,
};

use super::interest::{Focus, Lands};
use super::limits::{
    CONTROL_QUEUE_DEPTH, MAX_INPUT_BURST, MAX_INPUTS_PER_S, RELAY_BYTES_PER_S,
    RELAY_OVERHEAD_BYTES, WELCOME_TIMEOUT,
};
use super::slow_state::{Follower, Update};
use super::{Transport, Transports};
use crate::session::{ConnectionId, Notice, Request, SessionOutput};

/// The connections of one session.
pub struct Replicator {
    broadcast: Broadcast,
    /// From the first welcome on.
    lands: Option<Lands>,
    interest_radius: f64,
    peers: BTreeMap<ConnectionId, Peer>,
    /// Players' messages that wait their turn, one from each at most. Every client receives them
    /// all, so their pace is the session's and does not grow with the number of senders.
    relays: VecDeque<(ConnectionId, PlayerId, Vec<u8>)>,
    relay_pace: Pace,
}

struct Peer {
    input: InputDecoder,
    /// From the welcome on.
    member: Option<Member>,
}

struct Member {
    name: Name,
    /// None for a watcher.
    player: Option<PlayerId>,
    focus: Focus,
    frames: FrameSender,
    slow_state: Follower,
    /// The last tick on which the welcome was still leaving, so that no frame could be acknowledged.
    welcomed_tick: Tick,
}

impl Default for Replicator {
    fn default() -> Self {
        let (broadcast, lands, interest_radius, peers, relays) = Default::default();
        let relay_pace = Pace::new(RELAY_BYTES_PER_S, RELAY_BYTES_PER_S / 2);
        Self { broadcast, lands, interest_radius, peers, relays, relay_pace }
    }
}

impl Replicator {
    /// Adds a connection whose [`Request::Join`] is about to be sent.
    pub fn add(&mut self, connection: ConnectionId, now: Instant) {
        self.peers.insert(connection, Peer { input: InputDecoder::new(now), member: None });
    }

    /// Forgets a connection that has ended.
    pub fn remove(&mut self, connection: ConnectionId) {
        if let Some(Member { name, player: Some(_), .. }) = self.take(connection) {
            tracing::info!(name = name.as_str(), "left");
        }
    }

    /// Reads a datagram. A client that breaks the protocol or floods is to be [put out](Self::dismiss).
    pub fn receive(
        &mut self,
        connection: ConnectionId,
        datagram: &[u8],
        now: Instant,
    ) -> Result<Option<Request>, CloseReason> {
        let Some(peer) = self.peers.get_mut(&connection) else { return Ok(None) };
        let mut packet = peer.input.read(datagram, now)?;
        let Some(Member { player, focus, frames, .. }) = &mut peer.member else { return Ok(None) };
        packet.ack = packet.ack.min(self.broadcast.view().tick);
        frames.acknowledge(&packet);
        if let (None, Some(lands)) = (player, &self.lands) {
            *focus = lands.gaze(packet.pose).unwrap_or(*focus);
        }
        Ok(Some(Request::Play { connection, packet }))
    }

    /// Sends what the tick that was due at `tick_at` calls for, and says how many frames it skipped.
    pub fn deliver(
        &mut self,
        output: SessionOutput,
        tick_at: Instant,
        to: &mut impl Transports,
    ) -> u64 {
        let SessionOutput {
            view,
            rulebook,
            fixtures,
            events,
            notices,
            urgent,
            is_frame,
            interest_radius,
        } = output;
        self.interest_radius = interest_radius;
        let tick = view.tick;
        self.broadcast.advance(view, events);
        self.lands.iter_mut().for_each(|lands| lands.update(&rulebook));
        // This comes first, so that a game's message finds the changes made before it.
        let mut update = Update::to(rulebook, fixtures);
        for (&id, peer) in &mut self.peers {
            let Some(Member { slow_state, .. }) = &mut peer.member else { continue };
            if update.is_due(slow_state, tick)
                && let Some(transport) = to.get(id)
            {
                update.send(slow_state, tick, transport);
            }
        }
        for notice in notices {
            match notice {
                Notice::Admitted { connection, name, player, mut welcome } => {
                    let slow_state = update.begin(&mut welcome);
                    self.admit(connection, name, player, (*welcome, slow_state), to);
                }
                Notice::Dismissed { connection, reason } => self.dismiss(connection, reason, to),
                Notice::Told { connection, control } => self.tell(connection, &control, to),
            }
        }
        let mut due = BTreeSet::new();
        for (connection, timed) in urgent {
            if let Some(Peer { member: Some(member), .. }) = self.peers.get_mut(&connection) {
                member.frames.mark_urgent(timed);
                due.insert(connection);
            }
        }
        let due =
            if is_frame { Vec::from_iter(self.peers.keys().copied()) } else { Vec::from_iter(due) };
        let mut skipped = 0;
        for connection in due {
            match self.send(connection, is_frame, tick_at, to) {
                Ok(is_skipped) => skipped += u64::from(is_skipped && is_frame),
                Err(reason) => self.dismiss(connection, reason, to),
            }
        }
        let acked = self.members().map(|(_, member)| member.frames.acked_tick()).min();
        self.broadcast.forget_through(acked.unwrap_or(tick));
        skipped
    }

    /// Puts one connection out.
    pub fn dismiss(
        &mut self,
        connection: ConnectionId,
        reason: CloseReason,
        to: &mut impl Transports,
    ) {
        if let Some(peer) = self.peers.get(&connection) {
            let name = peer.member.as_ref().map(|member| member.name.as_str());
            tracing::info!(name, ?reason, "put out");
            self.take(connection);
            to.get(connection).into_iter().for_each(|transport| transport.close(reason));
        }
    }

    /// Puts everyone out, and starts afresh for the next session of this number.
    pub(super) fn end(&mut self, reason: CloseReason, to: &mut impl Transports) {
        for connection in std::mem::take(self).peers.into_keys() {
            to.get(connection).into_iter().for_each(|transport| transport.close(reason));
        }
    }

    /// Queues a player's bytes for the whole session. A watcher is not heard.
    pub(super) fn relay(&mut self, connection: ConnectionId, payload: Vec<u8>) {
        let player = self.peers.get(&connection).and_then(|peer| peer.member.as_ref()?.player);
        self.relays.extend(player.map(|player| (connection, player, payload)));
    }

    /// Sends the relays whose turn has come, and says whether this client's next message can be
    /// taken. Until its welcome a client is nobody, so what it writes waits.
    pub(super) fn may_speak(
        &mut self,
        connection: ConnectionId,
        to: &mut impl Transports,
        now: Instant,
    ) -> bool {
        while let Some((_, from, payload)) = self.relays.pop_front_if(|(.., payload)| {
            self.relay_pace.spend(payload.len() as u32 + RELAY_OVERHEAD_BYTES, now).is_ok()
        }) {
            let message = Bytes::from(Control::Relayed { from, payload }.encode_prefixed());
            for (id, _) in self.members() {
                // The other half of the queue is kept for what a client would be put out for missing.
                let transport =
                    to.get(id).filter(|t| t.unsent_messages() < CONTROL_QUEUE_DEPTH / 2);
                transport
                    .into_iter()
                    .for_each(|transport| transport.send_on_stream(message.clone()));
            }
        }
        self.peers.get(&connection).is_some_and(|peer| peer.member.is_some())
            && self.relays.iter().all(|&(sender, ..)| sender != connection)
    }

    /// Sends a frame, or else only urgent events. True if it was skipped.
    fn send(
        &mut self,
        connection: ConnectionId,
        is_frame: bool,
        tick_at: Instant,
        to: &mut impl Transports,
    ) -> Result<bool, CloseReason> {
        let (Some(Peer { input, member: Some(member) }), Some(transport)) =
            (self.peers.get_mut(&connection), to.get(connection))
        else {
            return Ok(false);
        };
        let (tick, frames) = (self.broadcast.view().tick, &mut member.frames);
        if tick == frames.sent_tick() {
            return Ok(false);
        }
        if transport.is_sending_welcome() {
            member.welcomed_tick = tick;
            let is_in_time = tick_at < input.opened + WELCOME_TIMEOUT;
            return is_in_time.then_some(true).ok_or(CloseReason::NotReading);
        }
        if tick - frames.acked_tick().max(member.welcomed_tick) > MAX_ACK_AGE_TICKS {
            return Err(CloseReason::NotReading);
        }
        if transport.is_backed_up() {
            frames.note_congestion(tick);
            return Ok(true);
        }
        if let Some(lands) = &self.lands {
            let view = self.broadcast.view();
            frames.interest =
                lands.follow(frames.interest, member.focus, view, self.interest_radius);
        }
        let send = |datagram| transport.send_datagram(datagram);
        if !is_frame {
            frames.send_receipt(&self.broadcast, input.receipt(tick_at), send);
            return Ok(false);
        }
        let sent = frames.send_frame(&mut self.broadcast, input.receipt(tick_at), send);
        sent.map(|()| false).or(Err(CloseReason::NotReading))
    }

    fn admit(
        &mut self,
        connection: ConnectionId,
        name: Name,
        player: Option<PlayerId>,
        (mut welcome, slow_state): (Welcome, Follower),
        to: &mut impl Transports,
    ) {
        if let Some(player) = player {
            tracing::info!(name = name.as_str(), player = player.0, "joined");
            self.tell(None, &Control::Named { player, name: name.clone() }, to);
        }
        if let Some((peer, transport)) = self.peers.get_mut(&connection).zip(to.get(connection)) {
            let lands = self.lands.get_or_insert_with(|| Lands::new(welcome.rulebook.clone()));
            lands.update(&welcome.rulebook);
            let focus = lands.first_focus(player, &welcome.view);
            let interest =
                lands.follow(Interest::EVERYTHING, focus, &welcome.view, self.interest_radius);
            let maps = lands.trim(&mut welcome, focus, interest);
            transport.send_on_stream(welcome.encode_prefixed().into());
            maps.iter().for_each(|map| transport.send_on_stream(map.encode_prefixed().into()));
            let mut frames = FrameSender::new(welcome.view.clone());
            frames.interest = interest;
            peer.member = Some(Member {
                name,
                player,
                focus,
                frames,
                slow_state,
                welcomed_tick: welcome.view.tick,
            });
        }
    }

    /// Tells `one` member, or else all. Whoever has left too many messages unread is put out.
    fn tell(&mut self, one: Option<ConnectionId>, control: &Control, to: &mut impl Transports) {
        let message = Bytes::from(control.encode_prefixed());
        let told = self.members().map(|(id, _)| id).filter(|&id| one.is_none_or(|one| one == id));
        for connection in Vec::from_iter(told) {
            match to.get(connection) {
                // As with a relay, a client that is far behind misses it and stays in.
                Some(transport)
                    if matches!(control, Control::Game(_))
                        && transport.unsent_messages() >= CONTROL_QUEUE_DEPTH / 2 => {}
                Some(transport) if transport.unsent_messages() < CONTROL_QUEUE_DEPTH => {
                    transport.send_on_stream(message.clone());
                }
                _ => self.dismiss(connection, CloseReason::NotReading, to),
            }
        }
    }

    fn members(&self) -> impl Iterator<Item = (ConnectionId, &Member)> {
        self.peers.iter().filter_map(|(&id, peer)| Some((id, peer.member.as_ref()?)))
    }

    fn take(&mut self, connection: ConnectionId) -> Option<Member> {
        self.relays.retain(|&(sender, ..)| sender != connection);
        self.peers.remove(&connection)?.member
    }
}

/// What the host has heard from one client, and how much more it will listen to.
struct InputDecoder {
    opened: Instant,
    /// A packet is one input, and so is each new action in it.
    pace: Pace,
    /// How many actions have arrived, modulo 256.
    actions: u8,
    /// The newest probe that has not been echoed, and its arrival.
    probe: Option<(Probe, Instant)>,
}

impl InputDecoder {
    fn new(now: Instant) -> Self {
        let pace = Pace::new(MAX_INPUTS_PER_S, MAX_INPUT_BURST);
        Self { opened: now, pace, actions: 0, probe: None }
    }

    /// The packet in `datagram`, less the actions that have come before.
    fn read(&mut self, datagram: &[u8], now: Instant) -> Result<InputPacket, CloseReason> {
        let mut packet = InputPacket::decode(datagram).map_err(|_| CloseReason::Malformed)?;
        let repeated = usize::from(self.actions.wrapping_sub(packet.first_action));
        packet.actions.drain(..repeated.min(packet.actions.len()));
        self.actions = self.actions.wrapping_add(packet.actions.len() as u8);
        self.probe = packet.probe.map(|probe| (probe, now)).or(self.probe);

        self.pace.spend(1 + packet.actions.len() as u32, now).or(Err(CloseReason::Flooding))?;
        Ok(packet)
    }

    /// For the tick that was due at `tick_at`.
    fn receipt(&mut self, tick_at: Instant) -> Receipt {
        let reading = |instant: Instant| Probe::at(instant.saturating_duration_since(self.opened));
        let echo =
            self.probe.map(|(probe, arrived)| probe.held(reading(arrived), reading(tick_at)));
        self.probe = None;
        Receipt { actions: self.actions, echo }
    }
}
