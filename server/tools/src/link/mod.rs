//! A bad link under real QUIC: delay, jitter, loss and stalls, from a seed.
//!
//! A [`SimulatedLink`] sits between one client and either real UDP or in-memory [`MemoryNetwork`]. On
//! that it runs under Tokio's paused clock, so an hour takes seconds and repeats exactly.

mod lane;
mod list;
mod memory;
mod relay;
mod socket;

use std::net::SocketAddr;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;
use std::{fmt, io};

use quinn::{Endpoint, EndpointConfig};
use tidehost_client::quic::Network;
use tokio::time::Instant;

use lane::Lane;
pub use list::Links;
pub use memory::{MemoryNetwork, virtual_runtime};
use relay::Far;

/// What a link does to packets, the same in each direction. The default does nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Link {
    /// The round trip.
    pub rtt: Duration,
    /// The most that a one-way delay varies either way. Packets can overtake each other.
    pub jitter: Duration,
    /// The chance that a UDP packet is lost, from 0 to 1.
    pub loss: f64,
    /// The chance that one arrives twice.
    pub duplication: f64,
    /// Regular spells in which nothing moves.
    pub stall: Option<Stall>,
    /// A UDP payload that is longer is dropped.
    pub mtu: Option<usize>,
    /// The bytes a second that it carries, headers included, behind a router's queue.
    pub bytes_per_s: Option<u64>,
    /// How much that queue holds before it drops packets. None is a home router's 500 ms.
    pub queue: Option<Duration>,
}

impl fmt::Display for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { rtt, jitter, loss, duplication, stall, mtu, bytes_per_s, queue } = *self;
        let percent = |share: f64| (share * 100.0) as f32;
        let traits = [
            (!rtt.is_zero()).then(|| format!("{rtt:?} round trip")),
            (!jitter.is_zero()).then(|| format!("{jitter:?} jitter")),
            (loss > 0.0).then(|| format!("{}% loss", percent(loss))),
            (duplication > 0.0).then(|| format!("{}% duplication", percent(duplication))),
            stall.map(|Stall { length, every }| format!("a stall of {length:?} every {every:?}")),
            mtu.map(|mtu| format!("packets of at most {mtu} bytes")),
            bytes_per_s.map(|rate| format!("{rate} B/s")),
            queue.map(|queue| format!("a queue of {queue:?}")),
        ];
        match Vec::from_iter(traits.into_iter().flatten()).join(", ").as_str() {
            "" => f.write_str("no added delay or loss"),
            traits => f.write_str(traits),
        }
    }
}

/// The last `length` of each `every` holds all packets, and then lets them go at once.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stall {
    pub length: Duration,
    pub every: Duration,
}

/// One client's link, which lasts through its reconnects. Clones are the same link.
#[derive(Clone)]
pub struct SimulatedLink {
    /// None for real UDP.
    network: Option<MemoryNetwork>,
    state: Arc<Mutex<State>>,
}

struct State {
    link: Link,
    up: Lane,
    down: Lane,
    rng: fastrand::Rng,
}

impl SimulatedLink {
    /// A link onto `network`, or else onto real UDP.
    pub fn new(network: Option<&MemoryNetwork>, link: Link, seed: u64) -> Self {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (up, down) = (Lane::new(rng.fork()), Lane::new(rng.fork()));
        Self {
            network: network.cloned(),
            state: Arc::new(Mutex::new(State { link, up, down, rng })),
        }
    }

    /// Changes the link for packets from now on.
    pub fn set(&self, link: Link) {
        self.state().link = link;
    }

    /// Makes what the client sends from now on arrive no sooner than `until`.
    pub fn hold_upstream(&self, until: Instant) {
        self.state().up.hold(until);
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("nothing panics while it holds a link")
    }
}

impl Network for SimulatedLink {
    fn endpoint(&self, config: EndpointConfig, host: SocketAddr) -> io::Result<Endpoint> {
        let far = match &self.network {
            Some(network) => Far::MemoryNetwork(network.clone(), network.plug()),
            None => Far::udp(tidehost_quic::socket_toward(host)?)?,
        };
        let seed = self.state().rng.u64(..);
        relay::spawn(self.clone(), far)?.client(config, seed)
    }
}
