//! A perfect network in memory, and the virtual clock to run it on.

use std::collections::BTreeMap;
use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::{Arc, Mutex, MutexGuard};
use std::task::{Context, Poll, ready};

use tidehost_host::auth::Keys;
use tidehost_host::{Host, Setup};
use tidehost_quic::socket::{self, Batch, Socket};
use tokio::runtime::{Builder, Runtime};
use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};

use super::socket::Packet;

/// A runtime whose clock jumps to the next timer whenever every task is waiting.
pub fn virtual_runtime() -> io::Result<Runtime> {
    Builder::new_current_thread().enable_all().start_paused(true).build()
}

/// A network that exists only in this process. Clones are the same network.
#[derive(Clone, Default)]
pub struct MemoryNetwork(Arc<Mutex<Plugs>>);

#[derive(Default)]
struct Plugs {
    inboxes: BTreeMap<SocketAddr, UnboundedSender<Packet>>,
    made: u32,
}

/// An address on the network, and what is sent to it.
pub(super) struct Plug {
    pub addr: SocketAddr,
    pub inbox: UnboundedReceiver<Packet>,
}

impl MemoryNetwork {
    /// Starts a host on this network, with its sim on Tokio's clock, which may be virtual.
    pub fn host(&self, keys: &Keys, setup: impl Into<Setup>) -> io::Result<Host> {
        Host::simulated(
            HostSocket { network: self.clone(), plug: self.plug(), next: None },
            keys,
            setup,
        )
    }

    pub(super) fn plug(&self) -> Plug {
        let mut plugs = self.plugs();
        plugs.made += 1;
        let addr = SocketAddr::from((Ipv4Addr::from_bits(127 << 24 | plugs.made), 7420));
        let (sender, inbox) = mpsc::unbounded_channel();
        plugs.inboxes.retain(|_, inbox| !inbox.is_closed());
        plugs.inboxes.insert(addr, sender);
        Plug { addr, inbox }
    }

    /// Like UDP, it loses a packet that nobody is there for.
    pub(super) fn carry(&self, packet: Packet) {
        if let Some(inbox) = self.plugs().inboxes.get(&packet.to) {
            let _ = inbox.send(packet);
        }
    }

    fn plugs(&self) -> MutexGuard<'_, Plugs> {
        self.0.lock().expect("nothing panics while it holds the network")
    }
}

struct HostSocket {
    network: MemoryNetwork,
    plug: Plug,
    /// The packet that made it readable.
    next: Option<Packet>,
}

impl Socket for HostSocket {
    fn local_addr(&self) -> io::Result<SocketAddr> {
        Ok(self.plug.addr)
    }

    fn receive(&mut self, each: &mut dyn FnMut(socket::Packet)) -> bool {
        let Some(packet) = self.next.take().or_else(|| self.plug.inbox.try_recv().ok()) else {
            return false;
        };
        each(socket::Packet { remote: packet.from, local_ip: None, bytes: &packet.bytes });
        true
    }

    fn send(&mut self, batch: &Batch) {
        for socket::Packet { remote, bytes, .. } in batch.iter() {
            self.network.carry(Packet { from: self.plug.addr, to: remote, bytes: bytes.into() });
        }
    }

    fn poll_readable(&mut self, cx: &mut Context) -> Poll<()> {
        if self.next.is_none() {
            self.next = ready!(self.plug.inbox.poll_recv(cx));
        }
        Poll::Ready(())
    }
}
