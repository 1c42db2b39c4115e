//! A perfect network in memory, and the virtual clock to run it on.

use std::collections::BTreeMap;
use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::{Arc, Mutex, MutexGuard};

use quinn::EndpointConfig;
use tidehost_host::auth::Keys;
use tidehost_host::{Host, Setup};
use tokio::runtime::{Builder, Runtime};
use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};

use super::socket::{Packet, QueueSocket, seeded};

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

/// An address on the wires, and what is sent to it.
pub(super) struct Plug {
    pub addr: SocketAddr,
    pub inbox: UnboundedReceiver<Packet>,
}

impl MemoryNetwork {
    /// Starts a host on this network, with its sim on Tokio's clock, which may be virtual.
    pub fn host(&self, keys: &Keys, setup: impl Into<Setup>) -> io::Result<Host> {
        let (Plug { addr, inbox }, network) = (self.plug(), self.clone());
        let socket =
            QueueSocket { addr, inbox: inbox.into(), send: Box::new(move |p| network.carry(p)) };
        Host::simulated(Arc::new(socket), seeded(EndpointConfig::default(), 0), keys, setup)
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
        self.0.lock().expect("nothing panics while it holds the wires")
    }
}
