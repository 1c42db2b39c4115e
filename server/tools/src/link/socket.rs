//! A socket for quinn that is only a pair of queues.

use std::io::{self, IoSliceMut};
use std::net::SocketAddr;
use std::pin::Pin;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll};

use quinn::udp::{RecvMeta, Transmit};
use quinn::{AsyncUdpSocket, Endpoint, EndpointConfig, TokioRuntime, UdpPoller};
use tidehost_quic::socket::AlwaysWritable;
use tokio::sync::mpsc::UnboundedReceiver;

#[derive(Clone, Debug)]
pub(super) struct Packet {
    pub from: SocketAddr,
    pub to: SocketAddr,
    pub bytes: Vec<u8>,
}

pub(super) struct QueueSocket {
    pub addr: SocketAddr,
    pub inbox: Mutex<UnboundedReceiver<Packet>>,
    pub send: Box<dyn Fn(Packet) + Send + Sync>,
}

impl QueueSocket {
    pub(super) fn client(self, config: EndpointConfig, seed: u64) -> io::Result<Endpoint> {
        Endpoint::new_with_abstract_socket(
            seeded(config, seed),
            None,
            Arc::new(self),
            Arc::new(TokioRuntime),
        )
    }
}

/// With quinn's own choices seeded, a run repeats.
fn seeded(mut config: EndpointConfig, seed: u64) -> EndpointConfig {
    config.rng_seed(Some(std::array::from_fn(|at| seed.to_le_bytes()[at % 8])));
    config
}

impl std::fmt::Debug for QueueSocket {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("QueueSocket").field(&self.addr).finish()
    }
}

impl AsyncUdpSocket for QueueSocket {
    fn create_io_poller(self: Arc<Self>) -> Pin<Box<dyn UdpPoller>> {
        Box::pin(AlwaysWritable)
    }

    fn try_send(&self, transmit: &Transmit) -> io::Result<()> {
        (self.send)(Packet {
            from: self.addr,
            to: transmit.destination,
            bytes: transmit.contents.into(),
        });
        Ok(())
    }

    fn poll_recv(
        &self,
        cx: &mut Context,
        buffers: &mut [IoSliceMut<'_>],
        metas: &mut [RecvMeta],
    ) -> Poll<io::Result<usize>> {
        let polled = self.inbox.lock().expect("only this locks the inbox").poll_recv(cx);
        let Poll::Ready(Some(packet)) = polled else { return Poll::Pending };
        let len = packet.bytes.len().min(buffers[0].len());
        buffers[0][..len].copy_from_slice(&packet.bytes[..len]);
        metas[0] = RecvMeta { addr: packet.from, len, stride: len, ..RecvMeta::default() };
        Poll::Ready(Ok(1))
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        Ok(self.addr)
    }
}
