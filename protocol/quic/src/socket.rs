//! UDP for both ends, on Linux, Windows, macOS and Wine.
//!
//! quinn's own socket does not open under Wine, and sends one packet for each system call.

use std::io::{self, ErrorKind, IoSliceMut};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use quinn_udp::{BATCH_SIZE, RecvMeta, Transmit, UdpSockRef, UdpSocketState};
use socket2::{Domain, Protocol, Type};
use tokio::io::Interest;

/// Room for a burst from thousands of clients. The system may grant less.
const HOST_BUFFER_BYTES: usize = 4 << 20;
/// The system can join one sender's packets into this many bytes. Only used pages cost memory.
const RECEIVE_SLOT_BYTES: usize = 64 << 10;

/// A UDP payload, with the two ends of its path.
#[derive(Clone, Copy, Debug)]
pub struct Packet<'a> {
    /// The other end.
    pub remote: SocketAddr,
    /// Which of this machine's addresses was called, and so has to answer.
    pub local_ip: Option<IpAddr>,
    /// The payload.
    pub bytes: &'a [u8],
}

/// Packets to send together.
#[derive(Default)]
pub struct Batch {
    bytes: Vec<u8>,
    /// Each one's ends, and its range of `bytes`.
    packets: Vec<(SocketAddr, Option<IpAddr>, std::ops::Range<usize>)>,
}

impl Batch {
    /// Adds a copy of `packet`.
    pub fn push(&mut self, packet: Packet) {
        let start = self.bytes.len();
        self.bytes.extend_from_slice(packet.bytes);
        self.packets.push((packet.remote, packet.local_ip, start..self.bytes.len()));
    }

    /// The packets, in the order that they were added.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Packet<'_>> {
        self.packets.iter().map(|(remote, local_ip, range)| Packet {
            remote: *remote,
            local_ip: *local_ip,
            bytes: &self.bytes[range.clone()],
        })
    }

    /// Empties it, and keeps its memory.
    pub fn clear(&mut self) {
        self.bytes.clear();
        self.packets.clear();
    }
}

/// Where a host's packets come from and go to: real UDP, or a simulated network. No call waits.
pub trait Socket: Send + 'static {
    /// The address that it listens on.
    fn local_addr(&self) -> io::Result<SocketAddr>;
    /// Hands `each` some of the packets that have arrived. False if none is left.
    fn receive(&mut self, each: &mut dyn FnMut(Packet)) -> bool;
    /// A packet that cannot be sent is lost, as it would be in any full queue on its way.
    fn send(&mut self, batch: &Batch);
    /// Ready when a packet may have arrived. From this call on, arrivals can wake the thread.
    fn poll_readable(&mut self, cx: &mut Context) -> Poll<()>;
    /// Lets packets arrive without waking the thread again.
    fn unwatch(&mut self) {}
}

/// A host's UDP socket.
pub struct HostSocket {
    socket: UdpSocket,
    state: SocketState,
    /// A second handle. While Tokio has one, each packet wakes the thread, awaited or not.
    watched: Option<tokio::net::UdpSocket>,
    slots: Vec<u8>,
}

impl HostSocket {
    /// `[::]` takes IPv4 too, and means `0.0.0.0` on a machine with no IPv6.
    pub fn bind(addr: SocketAddr) -> io::Result<Self> {
        let is_any = addr.ip() == Ipv6Addr::UNSPECIFIED;
        let opened =
            socket2::Socket::new(Domain::for_address(addr), Type::DGRAM, Some(Protocol::UDP));
        let socket = match opened {
            Err(_) if is_any => return Self::bind((Ipv4Addr::UNSPECIFIED, addr.port()).into()),
            socket => socket?,
        };
        if is_any {
            socket.set_only_v6(false)?;
        }
        let _ = socket.set_recv_buffer_size(HOST_BUFFER_BYTES);
        let _ = socket.set_send_buffer_size(HOST_BUFFER_BYTES);
        socket.bind(&addr.into())?;
        let (socket, slots) = (socket.into(), vec![0; BATCH_SIZE * RECEIVE_SLOT_BYTES]);
        let state = SocketState::new(&socket)?;
        Ok(Self { socket, state, watched: None, slots })
    }
}

impl Socket for HostSocket {
    fn local_addr(&self) -> io::Result<SocketAddr> {
        self.socket.local_addr()
    }

    fn receive(&mut self, each: &mut dyn FnMut(Packet)) -> bool {
        let mut slots = self.slots.chunks_mut(RECEIVE_SLOT_BYTES).map(IoSliceMut::new);
        let mut slots: [_; BATCH_SIZE] = std::array::from_fn(|_| slots.next().expect("one each"));
        let mut metas = [RecvMeta::default(); BATCH_SIZE];
        let mut read = || self.state.recv((&self.socket).into(), &mut slots, &mut metas);
        let count = match &self.watched {
            Some(watched) => watched.try_io(Interest::READABLE, read),
            None => read(),
        };
        let count = match count {
            Ok(count) => count,
            // Any other error is about one earlier packet.
            Err(error) => return error.kind() != ErrorKind::WouldBlock,
        };
        for (meta, slot) in metas[..count].iter().zip(&slots) {
            for bytes in slot[..meta.len].chunks(meta.stride.max(1)) {
                each(Packet { remote: meta.addr, local_ip: meta.dst_ip, bytes });
            }
        }
        // Tokio takes a watched socket for readable until a read has failed.
        count == BATCH_SIZE || self.watched.is_some()
    }

    fn send(&mut self, batch: &Batch) {
        #[cfg(target_os = "linux")]
        crate::sendmmsg::send(&self.socket, batch);
        #[cfg(not(target_os = "linux"))]
        for packet in batch.iter() {
            self.state.send((&self.socket).into(), packet);
        }
    }

    fn poll_readable(&mut self, cx: &mut Context) -> Poll<()> {
        if self.watched.is_none() {
            self.watched = self.socket.try_clone().and_then(tokio::net::UdpSocket::from_std).ok();
        }
        // With no descriptor to spare, the caller goes on polling.
        self.watched
            .as_ref()
            .map_or(Poll::Ready(()), |watched| watched.poll_recv_ready(cx).map(drop))
    }

    fn unwatch(&mut self) {
        self.watched = None;
    }
}

/// A socket on a free port that can reach `host`, and no wider than that needs.
pub fn socket_toward(host: SocketAddr) -> io::Result<UdpSocket> {
    match host.ip() {
        ip if ip.is_loopback() => UdpSocket::bind((ip, 0)),
        ip if ip.is_ipv4() => UdpSocket::bind((Ipv4Addr::UNSPECIFIED, 0)),
        _ => UdpSocket::bind((Ipv6Addr::UNSPECIFIED, 0)),
    }
}

/// A client's UDP socket, for a [`quinn::Endpoint`].
#[derive(Debug)]
pub struct ClientSocket {
    socket: tokio::net::UdpSocket,
    state: SocketState,
}

impl ClientSocket {
    /// Call it on a Tokio runtime.
    pub fn toward(host: SocketAddr) -> io::Result<Self> {
        let socket = socket_toward(host)?;
        let state = SocketState::new(&socket)?;
        Ok(Self { socket: tokio::net::UdpSocket::from_std(socket)?, state })
    }
}

impl quinn::AsyncUdpSocket for ClientSocket {
    fn create_io_poller(self: Arc<Self>) -> Pin<Box<dyn quinn::UdpPoller>> {
        Box::pin(AlwaysWritable)
    }

    fn try_send(&self, sent: &quinn::udp::Transmit) -> io::Result<()> {
        let packet = Packet { remote: sent.destination, local_ip: None, bytes: sent.contents };
        self.state.send((&self.socket).into(), packet);
        Ok(())
    }

    fn poll_recv(
        &self,
        cx: &mut Context,
        slots: &mut [IoSliceMut<'_>],
        metas: &mut [quinn::udp::RecvMeta],
    ) -> Poll<io::Result<usize>> {
        let mut found = [RecvMeta::default(); BATCH_SIZE];
        loop {
            ready!(self.socket.poll_recv_ready(cx))?;
            let read = || self.state.recv((&self.socket).into(), slots, &mut found);
            let Ok(count) = self.socket.try_io(Interest::READABLE, read) else { continue };
            for (meta, &RecvMeta { addr, len, stride, .. }) in metas.iter_mut().zip(&found[..count])
            {
                *meta = quinn::udp::RecvMeta { addr, len, stride, ecn: None, dst_ip: None };
            }
            return Poll::Ready(Ok(count));
        }
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        self.socket.local_addr()
    }

    fn max_receive_segments(&self) -> usize {
        self.state.gro_segments()
    }
}

/// For a socket that loses what it cannot send.
#[derive(Debug)]
pub struct AlwaysWritable;

impl quinn::UdpPoller for AlwaysWritable {
    fn poll_writable(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}

/// How packets are read from a socket and written to it.
#[derive(Debug)]
enum SocketState {
    /// With the local address of each, and with no fragments.
    Full(UdpSocketState),
    /// Through a second handle. quinn-udp asks an IPv4 socket for an IPv6 option, which Wine refuses.
    Plain(UdpSocket),
}

impl SocketState {
    fn new(socket: &UdpSocket) -> io::Result<Self> {
        const WSAEOPNOTSUPP: i32 = 10045;
        match UdpSocketState::new(socket.into()) {
            Err(error) if cfg!(windows) && error.raw_os_error() == Some(WSAEOPNOTSUPP) => {
                socket.set_nonblocking(true)?;
                socket.try_clone().map(Self::Plain)
            }
            state => state.map(Self::Full),
        }
    }

    fn recv(
        &self,
        socket: UdpSockRef,
        slots: &mut [IoSliceMut],
        metas: &mut [RecvMeta],
    ) -> io::Result<usize> {
        match self {
            Self::Full(state) => state.recv(socket, slots, metas),
            Self::Plain(socket) => {
                let (len, addr) = socket.recv_from(&mut slots[0])?;
                (metas[0].addr, metas[0].len, metas[0].stride) = (addr, len, len);
                Ok(1)
            }
        }
    }

    fn send(&self, socket: UdpSockRef, Packet { remote, local_ip, bytes }: Packet) {
        let transmit = Transmit {
            destination: remote,
            // The window takes no notice of ECN, whose counts would add 4 bytes to each
            // acknowledgement.
            ecn: None,
            contents: bytes,
            segment_size: None,
            src_ip: local_ip,
        };
        let _ = match self {
            Self::Full(state) => state.try_send(socket, &transmit),
            Self::Plain(socket) => socket.send_to(bytes, remote).map(drop),
        };
    }

    fn gro_segments(&self) -> usize {
        match self {
            Self::Full(state) => state.gro_segments(),
            Self::Plain(_) => 1,
        }
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    /// Linux has all of 127.0.0.0/8 on loopback.
    #[tokio::test]
    async fn a_batch_leaves_from_the_addresses_that_were_called() {
        for any in [IpAddr::from(Ipv4Addr::UNSPECIFIED), Ipv6Addr::UNSPECIFIED.into()] {
            let mut host = HostSocket::bind((any, 0).into()).unwrap();
            let (client, mut batch) = (UdpSocket::bind("127.0.0.1:0").unwrap(), Batch::default());
            let port = host.local_addr().unwrap().port();
            let called = |n: u8| SocketAddr::from(([127, 0, 0, n], port));
            (1..=100).for_each(|n| drop(client.send_to(&[n], called(n))));
            while batch.iter().len() < 100 {
                std::future::poll_fn(|cx| host.poll_readable(cx)).await;
                host.receive(&mut |packet| {
                    batch.push(packet);
                });
            }
            // One that cannot be sent costs the others nothing.
            let mut replies = Batch::default();
            replies.push(Packet { bytes: &[0; 70_000], ..batch.iter().next().unwrap() });
            batch.iter().for_each(|packet| replies.push(packet));
            host.send(&replies);
            for n in 1..=100 {
                let mut byte = [0];
                assert_eq!((client.recv_from(&mut byte).unwrap(), byte), ((1, called(n)), [n]));
            }
        }
    }
}
