//! The host's iroh endpoint, and its connections as the network loop sees them.

use std::collections::VecDeque;
use std::pin::{Pin, pin};
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use bytes::Bytes;
use tidehost_protocol::{ALPN, CloseReason, KNOCK_ALPN, OnlineAddress};
use tidehost_quic::online::iroh::endpoint::{
    self, Builder, ConnectionError, Incoming, RecvStream, SendStream,
};
use tidehost_quic::online::iroh::{Endpoint, SecretKey, Watcher};
use tidehost_quic::{Route, now, online};
use tokio::sync::watch;
use tokio::time::{sleep, timeout};

use super::config::{RECEIVE_BYTES, SEND_BUFFER_BYTES, SEND_WINDOW_BYTES};
use super::limits::{HANDSHAKE_BUDGET, HELLO_TIMEOUT, MAX_PENDING_HANDSHAKES, RELAY_TIMEOUT};
use super::online::Running;
use super::stream_queue::StreamQueue;
use super::{Connection, NetHandle, OnlineError, RelayStatus, Transport};
use crate::auth::Keys;
use crate::pending::PendingConnections;

pub(super) fn start_endpoint(
    keys: &Keys,
    relays: &[String],
    net: NetHandle,
) -> Result<Running, OnlineError> {
    let key = SecretKey::from_bytes(&keys.online_key());
    let address = OnlineAddress::new(*key.public().as_bytes(), relays)?;
    let transport = online::transport_config()
        .max_concurrent_bidi_streams(1_u32.into())
        .stream_receive_window(RECEIVE_BYTES.into())
        .receive_window(RECEIVE_BYTES.into())
        .datagram_receive_buffer_size(Some(RECEIVE_BYTES as usize))
        .datagram_send_buffer_size(SEND_BUFFER_BYTES)
        // iroh cannot widen this for a welcome, so it has room for a fast link's round trip.
        .send_window(4 * SEND_WINDOW_BYTES);
    let relays = online::relays(&address)?;
    // This reads the system's roots, which would hold up frames on the loop's thread.
    let builder = tokio::task::spawn_blocking(move || {
        let alpns = vec![ALPN.into(), KNOCK_ALPN.into()];
        online::endpoint(relays, transport).secret_key(key).alpns(alpns)
    });
    let credential = keys.credential(&online::credential_message(address.endpoint()));
    let (reporter, status) = watch::channel(RelayStatus::default());
    let task = tokio::spawn(serve(builder, credential.into(), net, reporter));
    Ok(Running { address, status, task })
}

async fn serve(
    builder: tokio::task::JoinHandle<Builder>,
    credential: Bytes,
    net: NetHandle,
    status: watch::Sender<RelayStatus>,
) {
    let Ok(builder) = builder.await else { return };
    let endpoint = match builder.bind().await {
        Ok(endpoint) => endpoint,
        Err(error) => return tracing::error!("cannot go online: {error:#}"),
    };
    let accept = async {
        let mut pending = PendingConnections::with_room_for(MAX_PENDING_HANDSHAKES);
        // iroh's own queue holds 65,536 first packets and cannot be shortened, so it is kept empty.
        let (mut waiting, mut pause) = (VecDeque::new(), pin!(sleep(Duration::ZERO)));
        loop {
            tokio::select! {
                biased;
                () = &mut pause, if !waiting.is_empty() => if let Some(next) = waiting.pop_front() {
                    let greeting = greet(next, credential.clone(), net.clone());
                    pending.admit(timeout(HELLO_TIMEOUT, greeting));
                    // The loop shares this thread, and a flood of handshakes must leave it time.
                    pause.set(sleep(2 * HANDSHAKE_BUDGET));
                },
                incoming = endpoint.accept() => match incoming {
                    Some(incoming) if waiting.len() < MAX_PENDING_HANDSHAKES => {
                        waiting.push_back(incoming);
                    }
                    Some(incoming) => incoming.ignore(),
                    None => break,
                },
            }
        }
    };
    tokio::select! {
        () = accept => {}
        () = follow_relay(&endpoint, status) => {}
        () = net.stopped() => {}
    }
    // The loop gives each connection its reason in the same turn in which it stops.
    endpoint.close().await;
}

/// The credential goes with the handshake's own answer, and so costs no round trip.
async fn greet(incoming: Incoming, credential: Bytes, net: NetHandle) -> Option<()> {
    let early = incoming.accept().ok()?.into_0rtt();
    early.open_uni().await.ok()?.write_all(&credential).await.ok()?;
    let quic = early.handshake_completed().await.ok()?;
    let (writer, reader) = quic.accept_bi().await.ok()?;
    let (empty_buffer_space, unsent) = (quic.datagram_send_buffer_space(), StreamQueue::default());
    net.adopt(IrohConnection {
        quic,
        writer,
        reader,
        unsent,
        empty_buffer_space,
        welcome: Welcome::Unwritten,
    });
    Some(())
}

/// A relay that is gone for only a moment is not worth a warning.
async fn follow_relay(endpoint: &Endpoint, status: watch::Sender<RelayStatus>) {
    let (mut relays, mut has_warned) = (endpoint.home_relay_status(), false);
    let mut patience = pin!(sleep(RELAY_TIMEOUT));
    loop {
        let now = relays.get();
        let relay =
            now.iter().find(|relay| relay.is_connected()).map(|relay| relay.url().to_string());
        if relay.is_some() && std::mem::take(&mut has_warned) {
            tracing::warn!("the relay answers again, so friends elsewhere can join");
        }
        let is_down = relay.is_none();
        if status.send_replace(RelayStatus { relay }).relay.is_some() {
            patience.set(sleep(RELAY_TIMEOUT));
        }
        tokio::select! {
            updated = relays.updated() => if updated.is_err() {
                return;
            },
            () = &mut patience, if is_down && !has_warned => {
                has_warned = true;
                tracing::warn!(
                    "no relay answers, so friends elsewhere cannot join; direct players go on, \
                     and the host keeps trying"
                );
            }
        }
    }
}

/// iroh's own tasks move its packets. The loop only ever asks it what is there already.
struct IrohConnection {
    quic: endpoint::Connection,
    writer: SendStream,
    reader: RecvStream,
    unsent: StreamQueue,
    empty_buffer_space: usize,
    welcome: Welcome,
}

#[derive(PartialEq)]
enum Welcome {
    Unwritten,
    /// It has about left when the connection has sent this many bytes.
    Leaving(u64),
    Sent,
}

impl IrohConnection {
    fn write_stream(&mut self) {
        if !self.unsent.is_empty() {
            self.unsent.write(now(), online::window_and_round_trip(&self.quic), |bytes| {
                match Pin::new(&mut self.writer).poll_write(&mut no_wait(), &bytes) {
                    Poll::Ready(Ok(written)) => written,
                    _ => 0,
                }
            });
        }
        if matches!(self.welcome, Welcome::Leaving(end) if self.quic.stats().udp_tx.bytes >= end) {
            self.welcome = Welcome::Sent;
        }
    }
}

impl Transport for IrohConnection {
    fn is_backed_up(&mut self) -> bool {
        self.quic.datagram_send_buffer_space() < self.empty_buffer_space
    }

    fn is_sending_welcome(&self) -> bool {
        matches!(self.welcome, Welcome::Leaving(_))
    }

    fn unsent_messages(&self) -> usize {
        self.unsent.len()
    }

    fn send_datagram(&mut self, datagram: Vec<u8>) {
        let _ = self.quic.send_datagram(datagram.into());
    }

    fn send_on_stream(&mut self, message: Bytes) {
        if self.welcome == Welcome::Unwritten {
            self.welcome = Welcome::Leaving(self.quic.stats().udp_tx.bytes + message.len() as u64);
        }
        self.unsent.push(message);
        self.write_stream();
    }

    fn close(&mut self, reason: CloseReason) {
        self.close_saying(reason, reason.to_string());
    }
}

impl Connection for IrohConnection {
    fn close_saying(&mut self, reason: CloseReason, words: String) {
        self.quic.close(reason.code().into(), words.as_bytes());
    }

    fn remote(&self) -> String {
        format!("iroh endpoint {}", self.quic.remote_id().fmt_short())
    }

    fn is_knock(&self) -> bool {
        self.quic.alpn() == KNOCK_ALPN
    }

    fn path(&self) -> (Route, Duration) {
        online::path(&self.quic)
    }

    fn receive_datagram(&mut self) -> Option<Bytes> {
        let Poll::Ready(datagram) = pin!(self.quic.read_datagram()).poll(&mut no_wait()) else {
            return None;
        };
        datagram.ok()
    }

    /// It is called before each tick, which is also the time to write what had to wait.
    fn read_stream(&mut self, buffer: &mut Vec<u8>, length: usize) -> bool {
        self.write_stream();
        let mut chunk = [0; 256];
        while buffer.len() < length {
            let wanted = chunk.len().min(length - buffer.len());
            match self.reader.poll_read(&mut no_wait(), &mut chunk[..wanted]) {
                Poll::Ready(Ok(0) | Err(_)) => return false,
                Poll::Ready(Ok(read)) => buffer.extend(&chunk[..read]),
                Poll::Pending => break,
            }
        }
        true
    }

    fn abort(&mut self) {
        self.quic.close(0_u32.into(), b"");
    }

    fn ending(&self) -> Option<Option<CloseReason>> {
        self.quic.close_reason().map(|ending| match ending {
            ConnectionError::ApplicationClosed(close) => {
                CloseReason::from_code(close.error_code.into())
            }
            _ => None,
        })
    }
}

fn no_wait() -> Context<'static> {
    Context::from_waker(Waker::noop())
}
