//! The QUIC endpoint and its connections. It has no I/O, and is handed the time.
//!
//! A connection is visited only when a packet, a timer or a write has given it something to do.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::Instant;

use quinn_proto::{ConnectionHandle, DatagramEvent, EndpointEvent, Incoming, Transmit};
use tidehost_protocol::CloseReason;
use tidehost_quic::socket::{Batch, Packet};

use super::config::{endpoint_config, server_config};
use super::connection::QuicConnection;
use super::limits::{CLOSED_LINGER, MAX_PENDING_HANDSHAKES, MAX_STRANGERS};
use super::{Connection, Transport, Transports};
use crate::auth::{Certificates, Keys};
use crate::metrics::Metrics;
use crate::panic::catch_panic;
use crate::session::ConnectionId;

pub(crate) struct Endpoint {
    quic: quinn_proto::Endpoint,
    /// By [`ConnectionHandle`].
    slots: Vec<Option<Box<Slot>>>,
    /// Each slot's next timer. They lie together, so that looking for due ones touches no slot.
    timeouts: Vec<Option<Instant>>,
    handles: BTreeMap<ConnectionId, usize>,
    /// First packets that wait for the time that a handshake takes.
    incoming: VecDeque<Incoming>,
    /// The slots that may have something to send.
    touched: Vec<usize>,
    /// The connections that may have something to read, or that have ended.
    readable: Vec<ConnectionId>,
    /// The next timer that paces a welcome, which cannot wait for a tick.
    pacing: Option<Instant>,
    outgoing: Batch,
    buffer: Vec<u8>,
    metrics: Arc<Metrics>,
}

struct Slot {
    id: ConnectionId,
    is_touched: bool,
    is_readable: bool,
    /// When a connection that has closed is forgotten, whatever QUIC would wait for.
    forgotten_at: Option<Instant>,
    connection: QuicConnection,
}

impl Endpoint {
    /// With a `seed`, QUIC's own choices repeat from run to run.
    pub(crate) fn new(
        keys: &Keys,
        certificates: Arc<Certificates>,
        seed: Option<[u8; 32]>,
        metrics: Arc<Metrics>,
    ) -> Self {
        let (config, server) = (endpoint_config(keys).into(), server_config(certificates).into());
        let quic = quinn_proto::Endpoint::new(config, Some(server), false, seed);
        let (slots, timeouts, handles, incoming, touched, readable) = Default::default();
        let (pacing, outgoing, buffer) = Default::default();
        Self {
            quic,
            slots,
            timeouts,
            handles,
            incoming,
            touched,
            readable,
            pacing,
            outgoing,
            buffer,
            metrics,
        }
    }

    /// Whether nothing will happen until a packet comes.
    pub(super) fn is_idle(&self) -> bool {
        self.handles.is_empty() && self.incoming.is_empty() && self.readable.is_empty()
    }

    pub(super) fn pacing_timeout(&self) -> Option<Instant> {
        self.pacing
    }

    pub(super) fn receive(&mut self, packet: Packet, now: Instant) {
        self.metrics.received.count(packet.bytes.len());
        let Packet { remote, local_ip, bytes } = packet;
        let handle =
            || self.quic.handle(now, remote, local_ip, None, bytes.into(), &mut self.buffer);
        match catch_panic(handle).flatten() {
            Some(DatagramEvent::ConnectionEvent(ConnectionHandle(slot), event)) => {
                self.drive(slot, |quic| quic.handle_event(event));
            }
            Some(DatagramEvent::NewConnection(incoming)) => self.incoming.push_back(incoming),
            Some(DatagramEvent::Response(response)) => self.respond(&response),
            None => {}
        }
    }

    pub(super) fn handle_timeouts(&mut self, now: Instant) {
        let was_pacing = self.pacing.take().is_some();
        for slot in 0..self.timeouts.len() {
            if self.timeouts[slot].is_some_and(|due| due <= now) {
                self.drive(slot, |quic| quic.handle_timeout(now));
            } else if was_pacing
                && self.slots[slot].as_ref().is_some_and(|s| s.connection.is_sending_welcome())
            {
                // This read may not touch it, and only a flush would set its timer again.
                self.pacing = self.pacing.into_iter().chain(self.timeouts[slot]).min();
            }
        }
    }

    pub(super) fn has_incoming(&self) -> bool {
        !self.incoming.is_empty()
    }

    /// Answers the oldest first packet, and says whether connection `id` came of it. Of those
    /// that there are, `pending` have yet to say hello and `joined` have shown a secret.
    pub(super) fn accept(
        &mut self,
        id: ConnectionId,
        pending: usize,
        joined: usize,
        now: Instant,
    ) -> bool {
        let Some(incoming) = self.incoming.pop_front() else { return false };
        // Under pressure a sender must first show that its address is real.
        let response = if pending >= MAX_PENDING_HANDSHAKES / 2
            && !incoming.remote_address_validated()
        {
            let retry = self.quic.retry(incoming, &mut self.buffer);
            retry.map_err(|error| self.quic.ignore(error.into_incoming())).ok()
        // Closed connections count too, for as long as they linger.
        } else if self.quic.open_connections() >= joined + MAX_STRANGERS {
            self.metrics.note_refusal(None);
            Some(self.quic.refuse(incoming, &mut self.buffer))
        } else {
            let accept =
                || self.quic.accept(incoming, now, &mut self.buffer, None).map_err(|e| e.response);
            match catch_panic(accept) {
                Some(Ok((ConnectionHandle(slot), quic))) => {
                    self.insert(slot, id, quic);
                    return true;
                }
                Some(Err(response)) => response,
                None => None,
            }
        };
        response.iter().for_each(|response| self.respond(response));
        false
    }

    /// Closes every connection, and takes no more.
    pub(super) fn close(&mut self, reason: CloseReason) {
        self.quic.set_server_config(None);
        self.incoming.drain(..).for_each(|incoming| self.quic.ignore(incoming));
        for id in Vec::from_iter(self.handles.keys().copied()) {
            self.get(id).into_iter().for_each(|connection| connection.close(reason));
        }
    }

    /// Moves the connections that have news for their reader to `ids`.
    pub(super) fn take_readable(&mut self, ids: &mut Vec<ConnectionId>) {
        ids.append(&mut self.readable);
    }

    /// Hands `send` all that there is to send, in batches.
    pub(super) fn transmit(&mut self, now: Instant, mut send: impl FnMut(&Batch)) {
        /// Few enough that the first client's frame does not wait for the thousandth's.
        const BATCH_PACKETS: usize = 64;
        let mut touched = std::mem::take(&mut self.touched);
        for slot in touched.drain(..) {
            if catch_panic(|| self.flush(slot, now)).is_none() {
                self.discard(slot);
            }
            if self.outgoing.iter().len() >= BATCH_PACKETS {
                send(&self.outgoing);
                self.outgoing.clear();
            }
        }
        self.touched = touched;
        send(&self.outgoing);
        self.outgoing.clear();
    }

    fn insert(&mut self, slot: usize, id: ConnectionId, quic: quinn_proto::Connection) {
        if self.slots.len() <= slot {
            self.slots.resize_with(slot + 1, || None);
            self.timeouts.resize(slot + 1, None);
        }
        let connection = QuicConnection::new(quic);
        self.slots[slot] = Some(
            Slot { id, is_touched: false, is_readable: false, forgotten_at: None, connection }
                .into(),
        );
        self.handles.insert(id, slot);
        self.drive(slot, |_| {});
    }

    /// Gives a connection a packet or a timer. One that panics is dropped, and the others go on.
    fn drive(&mut self, at: usize, work: impl FnOnce(&mut quinn_proto::Connection)) {
        let Some(slot) = &mut self.slots[at] else { return };
        if !std::mem::replace(&mut slot.is_readable, true) {
            self.readable.push(slot.id);
        }
        if !std::mem::replace(&mut slot.is_touched, true) {
            self.touched.push(at);
        }
        let driven = catch_panic(|| {
            work(&mut slot.connection.quic);
            slot.connection.handle_events();
        });
        if driven.is_none() {
            self.discard(at);
        }
    }

    fn flush(&mut self, at: usize, now: Instant) {
        let Some(slot) = &mut self.slots[at] else { return };
        let (connection, handle) = (&mut slot.connection, ConnectionHandle(at));
        (slot.is_touched, slot.is_readable) = (false, false);
        while let Some(event) = connection.quic.poll_endpoint_events() {
            if event.is_drained() {
                return self.discard(at);
            } else if let Some(answer) = self.quic.handle_event(handle, event) {
                connection.quic.handle_event(answer);
            }
        }
        if connection.flush(now) {
            self.readable.push(slot.id);
        }
        while let Some(transmit) = connection.poll_transmit(now, &mut self.buffer) {
            queue(&transmit, &mut self.buffer, &mut self.outgoing, &self.metrics);
        }
        if connection.quic.is_closed()
            && *slot.forgotten_at.get_or_insert(now + CLOSED_LINGER) <= now
        {
            return self.discard(at);
        }
        self.timeouts[at] = connection.next_timeout().into_iter().chain(slot.forgotten_at).min();
        if connection.is_sending_welcome() {
            self.pacing = self.pacing.into_iter().chain(self.timeouts[at]).min();
        }
    }

    fn discard(&mut self, at: usize) {
        let Some(slot) = self.slots[at].take() else { return };
        self.timeouts[at] = None;
        self.handles.remove(&slot.id);
        self.readable.push(slot.id);
        self.quic.handle_event(ConnectionHandle(at), EndpointEvent::drained());
    }

    fn respond(&mut self, response: &Transmit) {
        queue(response, &mut self.buffer, &mut self.outgoing, &self.metrics);
    }
}

impl Transports for Endpoint {
    type Transport = dyn Connection;

    fn get(&mut self, id: ConnectionId) -> Option<&mut Self::Transport> {
        let at = *self.handles.get(&id)?;
        let slot = self.slots[at].as_mut()?;
        if !std::mem::replace(&mut slot.is_touched, true) {
            self.touched.push(at);
        }
        Some(&mut slot.connection)
    }
}

/// Moves the packet in `buffer` to `outgoing`.
fn queue(transmit: &Transmit, buffer: &mut Vec<u8>, outgoing: &mut Batch, metrics: &Metrics) {
    metrics.sent.count(transmit.size);
    let bytes = &buffer[..transmit.size];
    outgoing.push(Packet { remote: transmit.destination, local_ip: transmit.src_ip, bytes });
    buffer.clear();
}
