//! Connections with no transport. The session, the codec and the clients on them are the real ones.

use std::collections::BTreeMap;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Instant;

use bytes::Bytes;
use tidehost_client::Client;
use tidehost_host::net::{Replicator, Transport};
use tidehost_host::session::{ConnectionId, Request, Session};
use tidehost_protocol::{ClientMessage, CloseReason, DecodeError, LENGTH_PREFIX_BYTES, Message};

pub(super) struct Host {
    session: Session,
    replicator: Replicator,
    links: BTreeMap<ConnectionId, Downlink>,
    connections: u64,
}

impl Host {
    pub(super) fn new(session: Session) -> Self {
        Self { session, replicator: Replicator::default(), links: BTreeMap::new(), connections: 0 }
    }

    pub(super) fn connect(&mut self, now: Instant) -> LocalConnection {
        let (id, (transport, inbox)) = (ConnectionId(self.connections), mpsc::channel());
        self.connections += 1;
        self.links.insert(id, Downlink(transport));
        self.replicator.add(id, now);
        LocalConnection { id, inbox, client: None }
    }

    pub(super) fn receive(&mut self, up: Up, now: Instant) {
        let request = match up {
            Up::Request(request) => Some(request),
            Up::Datagram(connection, bytes) => {
                self.replicator.receive(connection, &bytes, now).unwrap_or_else(|reason| {
                    self.replicator.dismiss(connection, reason, &mut self.links);
                    None
                })
            }
            Up::Message(connection, bytes) => match unprefixed(&bytes) {
                Ok(ClientMessage::Tactics(ask)) => Some(Request::Tactics { connection, ask }),
                Ok(ClientMessage::Game(message)) => Some(Request::Message { connection, message }),
                _ => unreachable!("a scenario sends no relays"),
            },
        };
        let Some(request) = request else { return };
        let joiner = if let Request::Join(join) = &request { Some(join.connection) } else { None };
        if let Request::Leave { connection } = request {
            self.replicator.remove(connection);
        }
        if let Some((reason, connection)) = self.session.handle(request).err().zip(joiner) {
            self.replicator.dismiss(connection, reason, &mut self.links);
        }
    }

    pub(super) fn tick(&mut self, now: Instant) {
        self.session.step();
        if let Some(report) = self.session.take_full_output() {
            self.replicator.deliver(report, now, &mut self.links);
        }
    }
}

pub(super) enum Up {
    Request(Request),
    Datagram(ConnectionId, Vec<u8>),
    Message(ConnectionId, Vec<u8>),
}

pub(super) enum Down {
    Datagram(Vec<u8>),
    Message(Bytes),
    Close(CloseReason),
}

/// A client that has hung up reads nothing more.
struct Downlink(Sender<Down>);

impl Transport for Downlink {
    fn send_datagram(&mut self, datagram: Vec<u8>) {
        let _ = self.0.send(Down::Datagram(datagram));
    }

    fn send_on_stream(&mut self, message: Bytes) {
        let _ = self.0.send(Down::Message(message));
    }

    fn close(&mut self, reason: CloseReason) {
        let _ = self.0.send(Down::Close(reason));
    }
}

/// The client's end.
pub(super) struct LocalConnection {
    pub id: ConnectionId,
    pub inbox: Receiver<Down>,
    /// From the welcome on.
    pub client: Option<Client>,
}

impl LocalConnection {
    /// Returns why the host closed the connection, if it did.
    pub(super) fn read(
        &mut self,
        down: Down,
        now: Instant,
    ) -> Result<Option<CloseReason>, DecodeError> {
        match (down, &mut self.client) {
            (Down::Close(reason), _) => return Ok(Some(reason)),
            (Down::Datagram(bytes), Some(client)) => client.receive_datagram(&bytes, now)?,
            (Down::Datagram(_), None) => {}
            (Down::Message(bytes), Some(client)) => client.receive_control(unprefixed(&bytes)?)?,
            (Down::Message(bytes), client) => {
                *client = Some(Client::new(unprefixed(&bytes)?, now)?)
            }
        }
        Ok(None)
    }
}

fn unprefixed<M: Message>(message: &[u8]) -> Result<M, DecodeError> {
    M::decode(&message[LENGTH_PREFIX_BYTES..])
}
