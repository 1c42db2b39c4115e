//! The host's UDP socket, and the address at which friends find it.

use std::io::{self, ErrorKind, IoSliceMut};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

use quinn::udp::{RecvMeta, Transmit, UdpSocketState};
use quinn::{AsyncUdpSocket, UdpPoller};
use socket2::{Domain, Protocol, Socket, Type};

/// Room for a burst from thousands of clients. The system may grant less.
const BUFFER_BYTES: usize = 4 << 20;

/// `[::]` takes IPv4 too, and means `0.0.0.0` on a machine with no IPv6.
pub(crate) fn bind(addr: SocketAddr) -> io::Result<UdpSocket> {
    let is_any = addr.ip() == Ipv6Addr::UNSPECIFIED;
    let socket = match Socket::new(Domain::for_address(addr), Type::DGRAM, Some(Protocol::UDP)) {
        Err(_) if is_any => return bind((Ipv4Addr::UNSPECIFIED, addr.port()).into()),
        socket => socket?,
    };
    if is_any {
        socket.set_only_v6(false)?;
    }
    let _ = (socket.set_recv_buffer_size(BUFFER_BYTES), socket.set_send_buffer_size(BUFFER_BYTES));
    socket.bind(&addr.into())?;
    Ok(socket.into())
}

/// A socket that the reactor does not know of, so no packet wakes a thread. Its owner polls it.
#[derive(Debug)]
pub(crate) struct Unwatched {
    socket: UdpSocket,
    state: UdpSocketState,
}

impl Unwatched {
    pub(crate) fn new(socket: UdpSocket) -> io::Result<Self> {
        Ok(Self { state: UdpSocketState::new((&socket).into())?, socket })
    }
}

impl AsyncUdpSocket for Unwatched {
    fn poll_recv(
        &self,
        _: &mut Context,
        buffers: &mut [IoSliceMut<'_>],
        metas: &mut [RecvMeta],
    ) -> Poll<io::Result<usize>> {
        // An error is about one earlier packet, and must not end the endpoint.
        self.state
            .recv((&self.socket).into(), buffers, metas)
            .map_or(Poll::Pending, |n| Ok(n).into())
    }

    fn create_io_poller(self: Arc<Self>) -> Pin<Box<dyn UdpPoller>> {
        Box::pin(AlwaysWritable)
    }

    /// A full buffer loses the packet, as any full queue on its way would.
    fn try_send(&self, transmit: &Transmit) -> io::Result<()> {
        match self.state.send((&self.socket).into(), transmit) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => Ok(()),
            sent => sent,
        }
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        self.socket.local_addr()
    }

    fn max_transmit_segments(&self) -> usize {
        self.state.max_gso_segments()
    }

    fn max_receive_segments(&self) -> usize {
        self.state.gro_segments()
    }
}

/// For a socket that loses what it cannot send.
#[derive(Debug)]
pub struct AlwaysWritable;

impl UdpPoller for AlwaysWritable {
    fn poll_writable(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}

/// `bound` itself, or this machine's LAN address if that is a wildcard.
pub(crate) fn reachable_at(bound: SocketAddr) -> SocketAddr {
    if !bound.ip().is_unspecified() {
        return bound;
    }
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    let up =
        interfaces.iter().filter(|interface| interface.is_oper_up() || interface.is_loopback());
    let served = up.map(if_addrs::Interface::ip).filter(|ip| ip.is_ipv4() || bound.is_ipv6());
    SocketAddr::new(best_for_friends(served), bound.port())
}

/// Home routers hand out 192.168 and 10; 172.16 is more often a container bridge.
fn best_for_friends(addresses: impl Iterator<Item = IpAddr>) -> IpAddr {
    let rank = |ip: &IpAddr| match ip {
        IpAddr::V4(ip) if ip.is_loopback() || ip.is_link_local() => None,
        IpAddr::V4(ip) => Some(match ip.octets() {
            [192, 168, ..] => 0,
            [10, ..] => 1,
            _ if !ip.is_private() => 2,
            _ => 3,
        }),
        IpAddr::V6(ip) => (!ip.is_loopback() && !ip.is_unicast_link_local()).then_some(4),
    };
    addresses.filter(|ip| rank(ip).is_some()).min_by_key(rank).unwrap_or(Ipv4Addr::LOCALHOST.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_invite_prefers_the_home_network_and_falls_back_to_loopback() {
        let best =
            |ips: &[&str]| best_for_friends(ips.iter().map(|ip| ip.parse().unwrap())).to_string();
        assert_eq!(best(&["127.0.0.1", "172.17.0.1", "192.168.1.20", "fe80::1"]), "192.168.1.20");
        assert_eq!(best(&["127.0.0.1", "169.254.3.3", "::1"]), "127.0.0.1");
        assert_eq!(best(&["127.0.0.1", "fe80::1", "2001:db8::7"]), "2001:db8::7");
    }
}
