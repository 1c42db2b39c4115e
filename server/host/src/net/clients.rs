//! Every client, from its hello to its leaving, whatever its kind of connection. It has no I/O.
//!
//! Strangers get bounded time and room. A client's stream is read no faster than the limits allow:
//! the rest waits behind flow control, so nobody is put out for a burst.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Instant;

use tidehost_protocol::{
    ClientMessage, CloseReason, DecodeError, Game, Hello, LENGTH_PREFIX_BYTES, Message, Pace,
    prefixed_length,
};

use super::limits::{HELLO_TIMEOUT, MAX_PENDING_HANDSHAKES};
use super::{Connection, Replicator, Transports};
use crate::auth::{JoinTokens, Role, Visit};
use crate::metrics::Metrics;
use crate::panic::catch_panic;
use crate::session::limits::REQUEST_QUEUE_DEPTH;
use crate::session::{ConnectionId, Join, JoinMode, Request, Requests, TickOutput};

/// Connections that can be read too.
pub(super) trait Connections: Transports<Transport = dyn Connection> {}
impl<T: Transports<Transport = dyn Connection>> Connections for T {}

pub(super) struct Clients {
    tokens: JoinTokens,
    /// No reload changes it.
    game: Game,
    next_id: ConnectionId,
    /// Those that have yet to say hello, oldest first, with their deadlines.
    pending: BTreeMap<ConnectionId, (Instant, MessageReader)>,
    joined: BTreeMap<ConnectionId, Client>,
    /// By session number.
    replicators: BTreeMap<usize, Replicator>,
    /// Those that have more to say than could be taken, and are read again before the next tick.
    throttled: BTreeSet<ConnectionId>,
    /// What the sim thread has yet to be handed.
    pub requests: Requests,
    metrics: Arc<Metrics>,
}

struct Client {
    session: usize,
    reader: MessageReader,
    pace: Pace,
    /// A message that was read before its turn.
    held: Option<ClientMessage>,
    /// For the owner of a listen host.
    visit: Option<Visit>,
}

impl Clients {
    pub(super) fn new(tokens: JoinTokens, game: Game, metrics: Arc<Metrics>) -> Self {
        let (pending, joined, replicators, throttled, requests) = Default::default();
        Self {
            tokens,
            game,
            next_id: ConnectionId(0),
            pending,
            joined,
            replicators,
            throttled,
            requests,
            metrics,
        }
    }

    /// The id of the connection that is next [added](Self::add).
    pub(super) fn next_id(&self) -> ConnectionId {
        self.next_id
    }

    /// How many have yet to say hello, and how many have shown a secret.
    pub(super) fn counts(&self) -> (usize, usize) {
        (self.pending.len(), self.joined.len())
    }

    pub(super) fn contains(&self, id: ConnectionId) -> bool {
        self.pending.contains_key(&id) || self.joined.contains_key(&id)
    }

    /// When there is no room the oldest stranger gives way, so those who only hold connections
    /// keep nobody out.
    pub(super) fn add(&mut self, connections: &mut impl Connections, now: Instant) {
        if self.pending.len() == MAX_PENDING_HANDSHAKES
            && let Some(oldest) = self.pending.pop_first().and_then(|(id, _)| connections.get(id))
        {
            self.metrics.note_refusal(None);
            oldest.abort();
        }
        self.pending.insert(self.next_id, (now + HELLO_TIMEOUT, MessageReader::default()));
        self.next_id.0 += 1;
    }

    /// Reads the connections in `readable` and those that had to wait, and empties it.
    pub(super) fn read(
        &mut self,
        readable: &mut Vec<ConnectionId>,
        connections: &mut impl Connections,
        now: Instant,
    ) {
        readable.extend(std::mem::take(&mut self.throttled));
        for id in readable.drain(..) {
            if self.requests.len() >= REQUEST_QUEUE_DEPTH {
                self.throttled.insert(id);
                continue;
            }
            if self.pending.contains_key(&id) {
                self.read_hello(id, connections, now);
            }
            if let Some(session) = self.joined.get(&id).map(|client| client.session) {
                self.guard(session, |clients| clients.read_client(id, connections, now));
            }
        }
        while let Some(oldest) = self.pending.first_entry().filter(|entry| entry.get().0 <= now) {
            if let Some(connection) = connections.get(oldest.remove_entry().0) {
                self.refuse(connection, CloseReason::NoHello);
            }
        }
    }

    /// Turns a tick's output into frames and messages.
    pub(super) fn deliver(&mut self, output: TickOutput, connections: &mut impl Connections) {
        let TickOutput { at, stalled, disconnects, sessions } = output;
        if !stalled.is_zero() {
            tracing::warn!("the host stalled; session time stood still for {stalled:.0?}");
        }
        for (session, reason) in disconnects.ended {
            match reason {
                CloseReason::SessionFailed => tracing::error!(session, "ended by a panic"),
                _ => tracing::info!(session, "ended"),
            }
            self.replicator(session).end(reason, connections);
        }
        for (id, reason) in disconnects.refused {
            if let Some(connection) = connections.get(id) {
                self.refuse(connection, reason);
            }
        }
        for (session, output) in sessions {
            let _span = tracing::info_span!("session", number = session).entered();
            self.guard(session, |clients| {
                let skipped = clients.replicator(session).deliver(output, at, connections);
                clients.metrics.note_skipped_frames(skipped);
            });
        }
    }

    /// Takes each client's round trip into the metrics.
    pub(super) fn sample_round_trips(&self, connections: &mut impl Connections) {
        for &id in self.joined.keys() {
            if let Some(connection) = connections.get(id) {
                self.metrics.round_trip.record(connection.path().1);
            }
        }
    }

    fn read_hello(&mut self, id: ConnectionId, connections: &mut impl Connections, now: Instant) {
        let connection = connections.get(id).filter(|connection| connection.ending().is_none());
        let (Some(connection), Some((_, reader))) = (connection, self.pending.get_mut(&id)) else {
            return drop(self.pending.remove(&id));
        };
        let admitted = match reader.read::<Hello>(connection) {
            Ok(None) if reader.is_open => {
                // They mean nothing yet, and each would keep its whole packet in memory.
                while connection.receive_datagram().is_some() {}
                return;
            }
            Ok(Some(mut hello)) => {
                let access = self.tokens.opened_by(&mut hello);
                access.map(|access| (access, hello)).ok_or(CloseReason::WrongSecret)
            }
            Err(DecodeError::Version(_)) => Err(CloseReason::WrongVersion),
            Ok(None) | Err(_) => Err(CloseReason::Malformed),
        };
        self.pending.remove(&id);
        let (access, Hello { identity, name, watch, game, .. }) = match admitted {
            Ok(admitted) => admitted,
            Err(reason) => return self.refuse(connection, reason),
        };

        // Only one who has shown a secret learns what the host runs.
        if let Some(game) = game.filter(|game| !self.game.admits(game)) {
            let words = format!("the host runs {}, and this client is for {game}", self.game);
            connection.close_saying(CloseReason::WrongGame, words);
            return self.refuse(connection, CloseReason::WrongGame);
        }

        let mode = match (connection.is_knock(), watch) {
            (true, _) => JoinMode::Knock,
            (_, true) => JoinMode::Watch,
            _ => JoinMode::Play,
        };
        let (session, role) = (access.session, access.role);
        let visit =
            (role == Role::Owner && mode != JoinMode::Knock).then(|| self.tokens.owner_enters());
        let (reader, pace) = (MessageReader::default(), Pace::of_client_messages());
        self.joined.insert(id, Client { session, reader, pace, held: None, visit });
        self.replicator(session).add(id, now);
        self.requests
            .push((session, Request::Join(Join { connection: id, identity, name, role, mode })));
    }

    /// The one way in which a connection is turned away. A knock that would get in ends here too.
    fn refuse(&self, connection: &mut dyn Connection, reason: CloseReason) {
        if reason != CloseReason::Left {
            self.metrics.note_refusal(Some(reason));
            tracing::info!(from = connection.remote(), ?reason, "refused a connection");
        }
        connection.close(reason);
    }

    fn read_client(&mut self, id: ConnectionId, connections: &mut impl Connections, now: Instant) {
        let Some(client) = self.joined.get_mut(&id) else { return };
        let (session, requests) = (client.session, &mut self.requests);
        let replicator = self.replicators.entry(session).or_default();
        let mut request = |request| requests.push((session, request));

        let mut read = || -> Result<(), CloseReason> {
            let Some(connection) = connections.get(id) else { return Ok(()) };
            while let Some(datagram) = connection.receive_datagram() {
                replicator.receive(id, &datagram, now)?.into_iter().for_each(&mut request);
            }
            while let Some(connection) = connections.get(id) {
                let message = match client.held.take() {
                    Some(message) => Some(message),
                    None => client.reader.read(connection).or(Err(CloseReason::Malformed))?,
                };
                let may_speak = replicator.may_speak(id, connections, now);
                let is_taken = message.is_some() && may_speak && client.pace.spend(1, now).is_ok();
                match message {
                    Some(ClientMessage::Relay(payload)) if is_taken => {
                        request(Request::Relayed { connection: id, payload: payload.clone() });
                        replicator.relay(id, payload);
                    }
                    Some(ClientMessage::Tactics(ask)) if is_taken => {
                        request(Request::Tactics { connection: id, ask });
                    }
                    Some(ClientMessage::Game(message)) if is_taken => {
                        request(Request::Message { connection: id, message });
                    }
                    held => {
                        self.throttled.extend((held.is_some() || !may_speak).then_some(id));
                        client.held = held;
                        break;
                    }
                }
            }
            Ok(())
        };
        if let Err(reason) = read() {
            replicator.dismiss(id, reason, connections);
        }

        if let Some(reason) =
            connections.get(id).map_or(Some(None), |connection| connection.ending())
        {
            let visit = self.joined.remove(&id).and_then(|client| client.visit);
            visit.into_iter().for_each(|visit| visit.end(reason));
            self.requests.push((session, Request::Leave { connection: id }));
            self.replicator(session).remove(id);
        }
    }

    /// A panic in `work` spoils only its session, which the sim thread is then told to end.
    fn guard(&mut self, session: usize, work: impl FnOnce(&mut Self)) {
        if catch_panic(|| work(self)).is_none() {
            self.requests.push((session, Request::Abort));
        }
    }

    /// Sessions can be opened while the host runs, so a replicator is made when first needed.
    fn replicator(&mut self, session: usize) -> &mut Replicator {
        self.replicators.entry(session).or_default()
    }
}

/// Cuts a stream into messages. It takes nothing of the next one, and so holds one at most.
struct MessageReader {
    bytes: Vec<u8>,
    is_open: bool,
}

impl Default for MessageReader {
    fn default() -> Self {
        Self { bytes: Vec::new(), is_open: true }
    }
}

impl MessageReader {
    /// A length over the limit is refused before anything is set aside for it.
    fn read<M: Message>(&mut self, from: &mut dyn Connection) -> Result<Option<M>, DecodeError> {
        self.is_open &= from.read_stream(&mut self.bytes, LENGTH_PREFIX_BYTES);
        let Some(&prefix) = self.bytes.first_chunk() else { return Ok(None) };
        let length = LENGTH_PREFIX_BYTES + prefixed_length::<M>(prefix)?;
        self.is_open &= from.read_stream(&mut self.bytes, length);
        if self.bytes.len() < length {
            return Ok(None);
        }
        M::decode(&std::mem::take(&mut self.bytes)[LENGTH_PREFIX_BYTES..]).map(Some)
    }
}
