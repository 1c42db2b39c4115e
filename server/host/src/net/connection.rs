//! One admitted connection, raw or WebTransport: its datagrams and its stream, in and out.

use std::sync::Arc;

use quinn::{Connection, ConnectionError, RecvStream, SendStream};
use tidehost_client::quic::close;
use tidehost_protocol::CloseReason;
use tidehost_quic::now;
use tokio::sync::mpsc::{self, Receiver, Sender};
use tokio::sync::{oneshot, watch};
use tokio::task::JoinSet;

use super::webtransport::{DATAGRAM_PREFIX, WebSession};
use super::{Access, Edge, Transport, inbox};
use crate::net::limits::CONTROL_QUEUE_DEPTH;
use crate::session::{ConnectionId, Request};

/// A connection whose hello has been read.
pub(super) struct Line {
    pub connection: Connection,
    pub stream: (SendStream, RecvStream),
    pub web: Option<Box<WebSession>>,
}

pub(super) struct QuicTransport {
    connection: Connection,
    stream: Sender<Vec<u8>>,
    empty_buffer_space: usize,
    /// For a browser, whose close takes a round trip.
    web_close: Option<oneshot::Sender<CloseReason>>,
}

impl Transport for QuicTransport {
    fn is_backed_up(&self) -> bool {
        self.connection.datagram_send_buffer_space() < self.empty_buffer_space
    }

    fn send_datagram(&mut self, mut datagram: Vec<u8>) {
        if self.web_close.is_some() {
            datagram.splice(..0, DATAGRAM_PREFIX.iter().copied());
        }
        // A client that cannot take these never acknowledges one, and is dropped for that.
        let _ = self.connection.send_datagram(datagram.into());
    }

    fn send_on_stream(&mut self, message: Vec<u8>) -> bool {
        self.stream.try_send(message).is_ok()
    }

    fn offer_on_stream(&mut self, message: Vec<u8>) {
        // The other half is kept for what the client would be put out for missing.
        if self.stream.capacity() > CONTROL_QUEUE_DEPTH / 2 {
            self.send_on_stream(message);
        }
    }

    fn round_trip(&self) -> Option<std::time::Duration> {
        Some(self.connection.rtt())
    }

    fn close(&mut self, reason: CloseReason) {
        match self.web_close.take() {
            Some(web_close) => drop(web_close.send(reason)),
            None => close(&self.connection, reason),
        }
    }
}

pub(super) async fn serve(
    edge: Arc<Edge>,
    access: Access,
    id: ConnectionId,
    line: Line,
    join: Request,
) {
    let (Line { connection, stream, web }, session) = (line, access.session);
    let prefix = if web.is_some() { DATAGRAM_PREFIX } else { &[] };
    let (web_close, web) = web
        .map(|web| {
            let (web_close, closed) = oneshot::channel();
            (web_close, tokio::spawn(run_web(web, closed, edge.stopping.subscribe())))
        })
        .unzip();
    let (sender, messages) = mpsc::channel(CONTROL_QUEUE_DEPTH);
    let transport = QuicTransport {
        connection: connection.clone(),
        stream: sender,
        empty_buffer_space: connection.datagram_send_buffer_space(),
        web_close,
    };
    edge.replicator(session).add(id, transport, now());
    let visit =
        (!matches!(join, Request::Knock { .. })).then(|| edge.tokens.enter(access)).flatten();

    // A full queue holds up this connection's reading, and nothing else. It only fails once the
    // host has stopped.
    let request = async |request| drop(edge.requests.send((session, request)).await);
    // On a task of its own, the stream is not looked at for each datagram.
    let mut tasks = JoinSet::new();
    tasks.spawn(talk(edge.clone(), session, id, stream, messages));
    request(join).await;
    while let Ok(datagram) = connection.read_datagram().await {
        let Some(datagram) = datagram.strip_prefix(prefix) else { continue };
        let play = edge.replicator(session).receive(id, datagram, now());
        if let Some(play) = play {
            request(play).await;
        }
    }
    edge.replicator(session).remove(id);
    request(Request::Leave { connection: id }).await;

    if let Some(visit) = visit {
        visit.end(match (web, connection.close_reason()) {
            (Some(web), _) => web.await.ok().flatten(),
            (None, Some(ConnectionError::ApplicationClosed(close))) => {
                CloseReason::from_code(close.error_code.into())
            }
            (None, _) => None,
        });
    }
}

/// It never returns, so that a page sees the reason for a close and not the end of its stream.
async fn talk(
    edge: Arc<Edge>,
    session: usize,
    id: ConnectionId,
    (mut send, mut receive): (SendStream, RecvStream),
    mut messages: Receiver<Vec<u8>>,
) {
    // Until its welcome a client is nobody, so what it writes waits.
    if write_next(&mut send, &mut messages).await {
        let write = async { while write_next(&mut send, &mut messages).await {} };
        tokio::join!(write, inbox::read(&edge, session, id, &mut receive));
    }
    std::future::pending().await
}

/// It holds `stopping` until the page has been told, which is what a stopping host waits for.
async fn run_web(
    web: Box<WebSession>,
    closed: oneshot::Receiver<CloseReason>,
    mut stopping: watch::Receiver<bool>,
) -> Option<CloseReason> {
    web.run(async {
        tokio::select! {
            biased;
            Ok(reason) = closed => reason,
            _ = stopping.wait_for(|&is_stopping| is_stopping) => CloseReason::HostStopped,
        }
    })
    .await
}

/// False once there is nothing more to write, or no way to.
async fn write_next(stream: &mut SendStream, messages: &mut Receiver<Vec<u8>>) -> bool {
    let Some(message) = messages.recv().await else { return false };
    stream.write_all(&message).await.is_ok()
}
