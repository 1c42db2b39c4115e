//! A perfect network in memory, and the virtual clock to run it on.

use std::collections::BTreeMap;
use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::{Arc, Mutex, MutexGuard};

use quinn::{Endpoint, EndpointConfig, ServerConfig};
use tokio::runtime::{Builder, Runtime};
use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};

use super::socket::{Packet, QueueSocket, seeded};
use crate::edge::Beat;

/// A runtime whose clock jumps to the next timer whenever every task is waiting.
pub fn virtual_runtime() -> io::Result<Runtime> {
    Builder::new_current_thread().enable_all().start_paused(true).build()
}

/// A network that exists only in this process. Clones are the same network.
#[derive(Clone, Default)]
pub struct Wires(Arc<Mutex<Plugs>>);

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

impl Wires {
    pub(crate) fn host_endpoint(&self, server: ServerConfig, beat: Beat) -> io::Result<Endpoint> {
        let (Plug { addr, inbox }, wires) = (self.plug(), self.clone());
        let socket =
            QueueSocket { addr, inbox: inbox.into(), send: Box::new(move |p| wires.carry(p)) };
        let (config, socket) =
            (seeded(EndpointConfig::default(), 0), beat.reading(Arc::new(socket)));
        Endpoint::new_with_abstract_socket(config, Some(server), socket, Arc::new(beat))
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
