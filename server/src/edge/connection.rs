//! One admitted QUIC connection: its datagrams go in, and its stream messages go out.

use std::sync::Arc;

use quinn::{Connection, SendStream};
use tidehost_client::quic::{close, now};
use tidehost_protocol::limits::CONTROL_QUEUE_DEPTH;
use tidehost_protocol::{CloseReason, Hello};
use tokio::sync::mpsc::{self, Receiver, Sender};

use super::{Door, Edge, Outlet};
use crate::session::{ConnectionId, Request};

pub(super) struct QuicOutlet {
    connection: Connection,
    stream: Sender<Vec<u8>>,
    empty_buffer_space: usize,
}

impl Outlet for QuicOutlet {
    fn is_backed_up(&self) -> bool {
        self.connection.datagram_send_buffer_space() < self.empty_buffer_space
    }

    fn send_datagram(&mut self, datagram: Vec<u8>) {
        // A client that cannot take these never acknowledges one, and is dropped for that.
        let _ = self.connection.send_datagram(datagram.into());
    }

    fn send_on_stream(&mut self, message: Vec<u8>) -> bool {
        self.stream.try_send(message).is_ok()
    }

    fn close(&mut self, reason: CloseReason) {
        close(&self.connection, reason);
    }
}

pub(super) async fn serve(
    edge: Arc<Edge>,
    Door { session, .. }: Door,
    id: ConnectionId,
    connection: Connection,
    stream: SendStream,
    Hello { identity, name, watch, .. }: Hello,
) {
    let (sender, messages) = mpsc::channel(CONTROL_QUEUE_DEPTH);
    let empty_buffer_space = connection.datagram_send_buffer_space();
    let outlet = QuicOutlet { connection: connection.clone(), stream: sender, empty_buffer_space };
    edge.audience(session).add(id, outlet, now());

    // A full queue holds up this connection's reading, and nothing else. It only fails once the
    // host has stopped.
    let request = async |request| drop(edge.requests.send((session, request)).await);
    let read = async {
        let join = Request::Join { connection: id, identity, name };
        request(if watch { Request::Watch { connection: id } } else { join }).await;
        while let Ok(datagram) = connection.read_datagram().await {
            let play = edge.audience(session).receive(id, &datagram, now());
            if let Some(play) = play {
                request(play).await;
            }
        }
    };
    tokio::select! {
        biased;
        () = read => {}
        () = write(stream, messages) => {}
    }
    edge.audience(session).remove(id);
    request(Request::Leave { connection: id }).await;
}

/// Never returns, so that the datagrams which came before a close are still read.
async fn write(mut stream: SendStream, mut messages: Receiver<Vec<u8>>) {
    while let Some(message) = messages.recv().await {
        if stream.write_all(&message).await.is_err() {
            break;
        }
    }
    std::future::pending().await
}
