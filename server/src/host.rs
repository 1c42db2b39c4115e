//! A running host: one port, one sim thread, and any number of sessions.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use quinn::{Endpoint, EndpointConfig, TokioRuntime};
use tidehost_client::quic::now;
use tidehost_protocol::limits::{REPORT_QUEUE_DEPTH, REQUEST_QUEUE_DEPTH};
use tidehost_protocol::{CloseReason, Invite};
use tokio::sync::mpsc;
use tokio::task::JoinSet;

use crate::edge::{self, Certificates, Door, Doors, Edge, Role};
use crate::link::Wires;
use crate::sim_thread::SimLoop;
use crate::vitals::Vitals;
use crate::{Keys, Session, socket};

/// How long a stopping host stays to repeat a close that was lost.
const LINGER: Duration = Duration::from_secs(1);

/// A running host. Its edge runs on the Tokio runtime that started it.
pub struct Host {
    endpoint: Endpoint,
    addr: SocketAddr,
    invites: Vec<Invite>,
    doors: Doors,
    certificates: Arc<Certificates>,
    edge: Arc<Edge>,
    started: Instant,
    vitals: Arc<Vitals>,
    tasks: JoinSet<()>,
}

impl Host {
    /// Serves `sessions` on a UDP port, with the sim on a thread of its own.
    pub fn bind(addr: SocketAddr, keys: &Keys, sessions: Vec<Session>) -> io::Result<Self> {
        let certificates = Certificates::new(keys);
        let (config, socket) =
            (Some(edge::server_config(certificates.clone())), socket::bind(addr)?);
        let endpoint =
            Endpoint::new(EndpointConfig::default(), config, socket, Arc::new(TokioRuntime))?;
        let (host, sim) = Self::assemble(endpoint, keys, certificates, sessions)?;
        std::thread::Builder::new().name("sim".into()).spawn(|| sim.run())?;
        Ok(host)
    }

    /// Serves `sessions` on in-memory wires, with the sim on Tokio's clock, which may be virtual.
    pub fn simulated(wires: &Wires, keys: &Keys, sessions: Vec<Session>) -> io::Result<Self> {
        let certificates = Certificates::new(keys);
        let endpoint = wires.host_endpoint(edge::server_config(certificates.clone()))?;
        let (mut host, sim) = Self::assemble(endpoint, keys, certificates, sessions)?;
        host.tasks.spawn(sim.run_as_task());
        Ok(host)
    }

    fn assemble(
        endpoint: Endpoint,
        keys: &Keys,
        certificates: Arc<Certificates>,
        sessions: Vec<Session>,
    ) -> io::Result<(Self, SimLoop)> {
        let addr = endpoint.local_addr()?;
        let (address, pin) = (socket::reachable_at(addr).to_string(), keys.pin());
        let invite =
            |session| Invite { address: address.clone(), pin, secret: keys.join_secret(session) };
        let invites: Vec<_> = (0..sessions.len()).map(invite).collect();

        let (request_sender, requests) = mpsc::channel(REQUEST_QUEUE_DEPTH);
        let (bulletin_sender, bulletins) = mpsc::channel(REPORT_QUEUE_DEPTH);
        let doors = Doors::default();
        for (session, invite) in invites.iter().enumerate() {
            doors.open(Door { session, role: Role::Friend }, invite.secret);
        }
        let edge = Arc::new(Edge::new(sessions.len(), doors.clone(), request_sender));
        let mut tasks = JoinSet::new();
        tasks.spawn(edge::accept(endpoint.clone(), edge.clone()));
        tasks.spawn(edge.clone().deliver(bulletins));

        let started = now();
        let sim = SimLoop::new(sessions, requests, bulletin_sender, started);
        Ok((
            Self {
                endpoint,
                addr,
                invites,
                doors,
                certificates,
                edge,
                started,
                vitals: sim.vitals.clone(),
                tasks,
            },
            sim,
        ))
    }

    /// The address that it listens on.
    pub fn addr(&self) -> SocketAddr {
        self.addr
    }

    /// One for each session, in order.
    pub fn invites(&self) -> &[Invite] {
        &self.invites
    }

    /// The secrets that it accepts, which can be changed while it runs.
    pub fn doors(&self) -> &Doors {
        &self.doors
    }

    /// What it shows in a handshake.
    pub fn certificates(&self) -> &Arc<Certificates> {
        &self.certificates
    }

    /// When tick 0 was due.
    pub fn started(&self) -> Instant {
        self.started
    }

    /// How its sim thread keeps time.
    pub fn vitals(&self) -> &Arc<Vitals> {
        &self.vitals
    }

    /// Waits for the sim or the edge to end by itself, which takes a bug.
    pub async fn failed(&mut self) {
        self.tasks.join_next().await;
    }

    /// Ends every session, and waits a moment to be sure that the clients were told.
    pub async fn stop(self) {
        let _ = tokio::time::timeout(LINGER, self.edge.see_off_browsers()).await;
        let endpoint = self.endpoint.clone();
        drop(self);
        let _ = tokio::time::timeout(LINGER, endpoint.wait_idle()).await;
    }
}

/// Dropping the tasks closes the queues, which ends the sim thread.
impl Drop for Host {
    fn drop(&mut self) {
        let reason = CloseReason::HostStopped;
        self.endpoint.close(reason.code().into(), reason.to_string().as_bytes());
    }
}
