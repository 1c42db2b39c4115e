//! The task that holds a client's packets, both ways, until the link lets them through.

use std::collections::BTreeMap;
use std::io;
use std::net::SocketAddr;

use tokio::net::UdpSocket;
use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};
use tokio::time::{Instant, sleep_until};

use super::memory::Plug;
use super::socket::{Packet, QueueSocket};
use super::{MemoryNetwork, SimulatedLink, State};

/// What lies beyond the link.
pub(super) enum Far {
    Udp(UdpSocket),
    MemoryNetwork(MemoryNetwork, Plug),
}

impl Far {
    pub(super) fn udp(socket: std::net::UdpSocket) -> io::Result<Self> {
        socket.set_nonblocking(true)?;
        UdpSocket::from_std(socket).map(Self::Udp)
    }

    fn addr(&self) -> io::Result<SocketAddr> {
        match self {
            Self::Udp(socket) => socket.local_addr(),
            Self::MemoryNetwork(_, plug) => Ok(plug.addr),
        }
    }

    async fn send(&self, packet: Packet) {
        match self {
            // A packet that cannot be sent is a lost one.
            Self::Udp(socket) => drop(socket.send_to(&packet.bytes, packet.to).await),
            Self::MemoryNetwork(network, _) => network.carry(packet),
        }
    }

    async fn receive(&mut self, to: SocketAddr) -> Option<Packet> {
        match self {
            Self::Udp(socket) => {
                let mut buffer = [0; 1500];
                let (len, from) = socket.recv_from(&mut buffer).await.ok()?;
                Some(Packet { from, to, bytes: buffer[..len].to_vec() })
            }
            Self::MemoryNetwork(_, plug) => plug.inbox.recv().await,
        }
    }
}

/// Starts a relay to `far`, and returns the client's end of it.
pub(super) fn spawn(link: SimulatedLink, far: Far) -> io::Result<QueueSocket> {
    let addr = far.addr()?;
    let ((to_relay, from_client), (to_client, inbox)) =
        (mpsc::unbounded_channel(), mpsc::unbounded_channel());
    tokio::spawn(relay(link, addr, far, from_client, to_client));
    Ok(QueueSocket { addr, inbox: inbox.into(), send: Box::new(move |p| drop(to_relay.send(p))) })
}

async fn relay(
    link: SimulatedLink,
    client: SocketAddr,
    mut far: Far,
    mut from_client: UnboundedReceiver<Packet>,
    to_client: UnboundedSender<Packet>,
) {
    // By arrival, and then in the order sent.
    let mut in_flight = BTreeMap::<(Instant, u64), Packet>::new();
    let mut sent = 0;
    let mut is_open = true;
    while is_open || !in_flight.is_empty() {
        let next = in_flight.first_key_value().map(|(&(arrival, _), _)| arrival);
        let packet = tokio::select! {
            biased;
            packet = from_client.recv(), if is_open => {
                is_open = packet.is_some();
                packet
            }
            packet = far.receive(client), if is_open => packet,
            () = sleep_until(next.unwrap_or_else(Instant::now)), if next.is_some() => None,
        };

        let now = Instant::now();
        if let Some(packet) = packet {
            let State { link, up, down, .. } = &mut *link.state();
            let lane = if packet.from == client { up } else { down };
            for arrival in lane.arrivals(link, packet.bytes.len(), now).into_iter().flatten() {
                sent += 1;
                in_flight.insert((arrival, sent), packet.clone());
            }
        }
        while let Some(due) = in_flight.first_entry().filter(|entry| entry.key().0 <= now) {
            match due.remove() {
                packet if packet.from == client => far.send(packet).await,
                packet => drop(to_client.send(packet)),
            }
        }
    }
}
