//! One session's connections, with no I/O: datagrams become requests, and reports become frames.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tidehost_protocol::frame::{Broadcast, FrameSender};
use tidehost_protocol::{CloseReason, Control, Message, Name, PlayerId, Tick, Welcome};

use super::inbox::RelayBudget;
use super::input::InputDecoder;
use crate::session::{ConnectionId, FRAME_INTERVAL_TICKS, Notice, Request, SessionOutput};
use tidehost_protocol::limits::MAX_ACK_AGE_TICKS;

/// The way out to one client. No call may wait.
pub trait Transport {
    /// Whether an earlier frame has yet to leave. A new one would only grow old behind it.
    fn is_backed_up(&self) -> bool;
    /// Sends a datagram, or loses it.
    fn send_datagram(&mut self, datagram: Vec<u8>);
    /// Queues a length-prefixed message on the stream; false if too many are waiting.
    fn send_on_stream(&mut self, message: Vec<u8>) -> bool;
    /// The same for a message that a client which is behind with its reading can do without.
    fn offer_on_stream(&mut self, message: Vec<u8>) {
        self.send_on_stream(message);
    }
    /// The ping, if the link measures one.
    fn round_trip(&self) -> Option<Duration> {
        None
    }
    /// Ends the connection. Its owner still sends the session a [`Request::Leave`].
    fn close(&mut self, reason: CloseReason);
}

struct Peer<O> {
    transport: O,
    input: InputDecoder,
    /// From the welcome on.
    frames: Option<FrameSender>,
    /// None for a watcher.
    name: Option<Name>,
    player: Option<PlayerId>,
}

/// The connections of one session.
pub struct Replicator<O> {
    broadcast: Broadcast,
    /// That of the last frame that went to everyone.
    regular_tick: Tick,
    peers: BTreeMap<ConnectionId, Peer<O>>,
    pub(super) relay_budget: Arc<RelayBudget>,
}

impl<O> Default for Replicator<O> {
    fn default() -> Self {
        Self {
            broadcast: Broadcast::default(),
            regular_tick: 0,
            peers: BTreeMap::new(),
            relay_budget: Arc::default(),
        }
    }
}

impl<O: Transport> Replicator<O> {
    /// Adds a connection whose [`Request::Join`] is about to be sent.
    pub fn add(&mut self, connection: ConnectionId, transport: O, now: Instant) {
        self.peers.insert(
            connection,
            Peer {
                transport,
                input: InputDecoder::new(now),
                frames: None,
                name: None,
                player: None,
            },
        );
    }

    /// Forgets a connection that has ended.
    pub fn remove(&mut self, connection: ConnectionId) {
        if let Some(Peer { name: Some(name), .. }) = self.peers.remove(&connection) {
            tracing::info!(name = name.as_str(), "left");
        }
    }

    /// Reads a datagram. A client that breaks the protocol or floods is put out.
    pub fn receive(
        &mut self,
        connection: ConnectionId,
        datagram: &[u8],
        now: Instant,
    ) -> Option<Request> {
        let peer = self.peers.get_mut(&connection)?;
        match peer.input.read(datagram, now) {
            Ok(mut packet) => {
                let frames = peer.frames.as_mut()?;
                packet.ack = packet.ack.min(frames.sent_tick());
                // Clients on one baseline share an encoding, so an urgent frame is a last resort.
                let is_regular = packet.ack.abs_diff(self.regular_tick) % FRAME_INTERVAL_TICKS == 0;
                if is_regular || packet.ack > frames.acked_tick() + 2 * FRAME_INTERVAL_TICKS {
                    frames.acknowledge(packet.ack);
                }
                Some(Request::Play { connection, packet })
            }
            Err(reason) => {
                self.dismiss(connection, reason);
                None
            }
        }
    }

    /// Sends what a report calls for. Its tick was due at `tick_at`.
    pub fn deliver(&mut self, report: SessionOutput, tick_at: Instant) {
        let SessionOutput { view, events, notices, due, is_regular } = report;
        let tick = view.tick;
        if is_regular {
            self.regular_tick = tick;
        }
        self.broadcast.advance(view, events);
        for notice in notices {
            match notice {
                Notice::Admitted { connection, welcome } => self.admit(connection, &welcome),
                Notice::Dismissed { connection, reason } => self.dismiss(connection, reason),
                Notice::Rules(rulebook) => self.announce(&Control::Rules(rulebook)),
                Notice::Told { connection: None, control } => self.announce(&control),
                Notice::Told { connection: Some(to), control } => self.tell(to, &control),
            }
        }
        for connection in due {
            if let Err(reason) = self.send_frame(connection, tick_at) {
                self.dismiss(connection, reason);
            }
        }
        let senders = self.peers.values().filter_map(|peer| peer.frames.as_ref());
        let acked = senders.map(FrameSender::acked_tick).min();
        self.broadcast.forget_through(acked.unwrap_or(tick));
    }

    /// Puts everyone out, and starts afresh for the next session of this number.
    pub fn end(&mut self, reason: CloseReason) {
        for mut peer in std::mem::take(self).peers.into_values() {
            peer.transport.close(reason);
        }
    }

    pub(super) fn round_trip(&self, connection: ConnectionId) -> Option<Duration> {
        self.peers.get(&connection)?.transport.round_trip()
    }

    /// None for a watcher, and before the welcome.
    pub(super) fn player_on(&self, connection: ConnectionId) -> Option<PlayerId> {
        self.peers.get(&connection)?.player
    }

    /// Passes a player's bytes to everyone who has had a welcome.
    pub(super) fn relay(&mut self, from: PlayerId, payload: Vec<u8>) {
        let message = Control::Relayed { from, payload }.encode_prefixed();
        let admitted = self.peers.values_mut().filter(|peer| peer.frames.is_some());
        admitted.for_each(|peer| peer.transport.offer_on_stream(message.clone()));
    }

    fn send_frame(
        &mut self,
        connection: ConnectionId,
        tick_at: Instant,
    ) -> Result<(), CloseReason> {
        let Some(Peer { transport, input, frames: Some(frames), .. }) =
            self.peers.get_mut(&connection)
        else {
            return Ok(());
        };
        let tick = self.broadcast.view().tick;
        if tick - frames.acked_tick() > MAX_ACK_AGE_TICKS {
            return Err(CloseReason::NotReading);
        }
        if tick == frames.sent_tick() || transport.is_backed_up() {
            return Ok(());
        }
        let send = |datagram| transport.send_datagram(datagram);
        frames
            .send(&mut self.broadcast, input.receipt(tick_at), send)
            .or(Err(CloseReason::NotReading))
    }

    fn admit(&mut self, connection: ConnectionId, welcome: &Welcome) {
        let joiner =
            welcome.names.iter().find(|(id, _)| welcome.you.is_some_and(|you| you.0 == *id));
        if let Some((player, name)) = joiner.cloned() {
            tracing::info!(name = name.as_str(), player = player.0, "joined");
            self.announce(&Control::Named { player, name });
        }
        let Some(peer) = self.peers.get_mut(&connection) else { return };
        peer.transport.send_on_stream(welcome.encode_prefixed());
        peer.name = joiner.map(|(_, name)| name.clone());
        peer.player = joiner.map(|&(player, _)| player);
        peer.frames = Some(FrameSender::new(welcome.view.clone()));
    }

    fn tell(&mut self, connection: ConnectionId, control: &Control) {
        let admitted = self.peers.get_mut(&connection).filter(|peer| peer.frames.is_some());
        if admitted.is_some_and(|peer| !peer.transport.send_on_stream(control.encode_prefixed())) {
            self.dismiss(connection, CloseReason::NotReading);
        }
    }

    /// Tells everyone who has had a welcome.
    fn announce(&mut self, control: &Control) {
        let message = control.encode_prefixed();
        let admitted = self.peers.iter_mut().filter(|(_, peer)| peer.frames.is_some());
        let unread = admitted.filter_map(|(&id, peer)| {
            (!peer.transport.send_on_stream(message.clone())).then_some(id)
        });
        for connection in unread.collect::<Vec<_>>() {
            self.dismiss(connection, CloseReason::NotReading);
        }
    }

    pub(super) fn dismiss(&mut self, connection: ConnectionId, reason: CloseReason) {
        let Some(mut peer) = self.peers.remove(&connection) else { return };
        tracing::info!(name = peer.name.as_ref().map(Name::as_str), ?reason, "put out");
        peer.transport.close(reason);
    }
}
