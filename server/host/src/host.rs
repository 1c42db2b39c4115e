//! A running host: one port, one sim thread, and any number of sessions.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use quinn::{Endpoint, EndpointConfig, Runtime, TokioRuntime};
use tidehost_protocol::{CloseReason, Invite};
use tidehost_quic::now;
use tokio::sync::{Notify, mpsc};
use tokio::task::JoinSet;

use crate::admin::{self, CommandExecutor, ConfigFile, Console, PartyPolicy};
use crate::auth::{Access, Certificates, Invites, JoinTokens, Keys, Role};
use crate::metrics::Metrics;
use crate::net::{self, Beat, Edge, socket};
use crate::services::http::PemFiles;
use crate::services::page::Guests;
use crate::session::limits::{REPORT_QUEUE_DEPTH, REQUEST_QUEUE_DEPTH};
use crate::session::{Session, Sessions, SimLoop, SimTask};
use crate::storage::recording::Recorder;
use crate::storage::save::Save;

/// How long a stopping host stays to repeat a close that was lost.
const LINGER: Duration = Duration::from_secs(1);

/// What a host starts with. A list of sessions will do, for a host that keeps nothing.
#[derive(Default)]
pub struct Setup {
    /// At least one. Those that are opened later get the first one's rules.
    pub sessions: Vec<Session>,
    /// The gear, materials and bans.
    pub save: Save,
    /// What the console's `reload` reads.
    pub config: Option<ConfigFile>,
    /// What guest links show in place of a self-signed certificate.
    pub guest_certificate: Option<PemFiles>,
    /// Where every session is recorded to.
    pub recorder: Option<Recorder>,
    /// How many parties it holds, and for how long.
    pub parties: PartyPolicy,
}

impl From<Vec<Session>> for Setup {
    fn from(sessions: Vec<Session>) -> Self {
        Self { sessions, ..Self::default() }
    }
}

/// A running host. Its edge runs on the Tokio runtime that started it.
pub struct Host {
    endpoint: Endpoint,
    addr: SocketAddr,
    first_invites: Vec<Invite>,
    invites: Invites,
    tokens: JoinTokens,
    certificates: Arc<Certificates>,
    guests: Arc<Guests>,
    edge: Arc<Edge>,
    console: Console,
    stop: Arc<Notify>,
    sim_tasks: mpsc::Sender<SimTask>,
    started: Instant,
    metrics: Arc<Metrics>,
    tasks: JoinSet<()>,
    sim_thread: Option<std::thread::JoinHandle<()>>,
}

impl Host {
    /// Serves sessions on a UDP port, with the sim on a thread of its own.
    pub fn bind(addr: SocketAddr, keys: &Keys, setup: impl Into<Setup>) -> io::Result<Self> {
        let certificates = Certificates::new(keys);
        let (server, started) = (Some(net::server_config(certificates.clone())), now());
        // Windows' timers are too coarse to keep the beat, so there each packet is read as it comes.
        let runtime: Arc<dyn Runtime> =
            if cfg!(windows) { Arc::new(TokioRuntime) } else { Arc::new(Beat::before(started)) };
        let endpoint =
            Endpoint::new(EndpointConfig::default(), server, socket::bind(addr)?, runtime)?;
        let (mut host, sim) = Self::assemble(endpoint, started, keys, certificates, setup.into())?;
        host.sim_thread = Some(std::thread::Builder::new().name("sim".into()).spawn(|| sim.run())?);
        Ok(host)
    }

    /// Serves sessions on any socket, with the sim on Tokio's clock, which may be virtual.
    pub fn simulated(
        socket: Arc<dyn quinn::AsyncUdpSocket>,
        config: EndpointConfig,
        keys: &Keys,
        setup: impl Into<Setup>,
    ) -> io::Result<Self> {
        let certificates = Certificates::new(keys);
        let (server, started) = (net::server_config(certificates.clone()), now());
        let beat = Beat::before(started);
        let endpoint = Endpoint::new_with_abstract_socket(
            config,
            Some(server),
            beat.reading(socket),
            Arc::new(beat),
        )?;
        let (mut host, sim) = Self::assemble(endpoint, started, keys, certificates, setup.into())?;
        host.tasks.spawn(sim.run_as_task());
        Ok(host)
    }

    fn assemble(
        endpoint: Endpoint,
        started: Instant,
        keys: &Keys,
        certificates: Arc<Certificates>,
        Setup { mut sessions, save, config, guest_certificate, recorder, parties }: Setup,
    ) -> io::Result<(Self, SimLoop)> {
        let addr = endpoint.local_addr()?;
        let first = sessions.first().ok_or_else(|| io::Error::other("a host needs a session"))?;
        let rules = first.world().rules().clone();
        if parties.room.is_some() {
            sessions.clear();
        }
        let (tokens, stop) = (JoinTokens::default(), Arc::<Notify>::default());
        let address = socket::reachable_at(addr).to_string();
        let invites = Invites::new(keys.clone(), tokens.clone(), address);
        let open = |session| invites.open(Access { session, role: Role::Friend });
        let first_invites = (0..sessions.len()).map(open).collect();
        let guests = Guests::new(addr, invites.clone(), certificates.clone(), guest_certificate);
        if let Some(recorder) = &recorder {
            sessions.iter_mut().zip(0..).for_each(|(session, n)| session.record_to(recorder, n));
        }
        let mut sessions = Sessions::new(sessions, save.clone());
        admin::resume(&mut sessions, &rules, &invites, &save, recorder.as_ref());

        let (request_sender, requests) = mpsc::channel(REQUEST_QUEUE_DEPTH);
        let (output_sender, outputs) = mpsc::channel(REPORT_QUEUE_DEPTH);
        let (sim_tasks, task_receiver) = mpsc::channel(1);
        let edge = Arc::new(Edge::new(tokens.clone(), request_sender, sim_tasks.clone()));
        let (console, executor) = Console::new(CommandExecutor {
            sim_tasks: sim_tasks.clone(),
            edge: edge.clone(),
            addr,
            invites: invites.clone(),
            guests: guests.clone(),
            save,
            rules,
            config,
            recorder,
            stop: stop.clone(),
            policy: parties,
            housekeeping: Default::default(),
        });
        let mut tasks = JoinSet::new();
        tasks.spawn(executor);
        tasks.spawn(net::accept(endpoint.clone(), edge.clone()));
        tasks.spawn(edge.clone().deliver(outputs));

        let sim = SimLoop::new(sessions, task_receiver, requests, output_sender, started);
        Ok((
            Self {
                endpoint,
                addr,
                certificates,
                guests,
                edge,
                first_invites,
                invites,
                tokens,
                console,
                stop,
                sim_tasks,
                started,
                metrics: sim.metrics.clone(),
                tasks,
                sim_thread: None,
            },
            sim,
        ))
    }

    /// The address that it listens on.
    pub fn addr(&self) -> SocketAddr {
        self.addr
    }

    /// One for each session, in order, as they were at the start.
    pub fn invites(&self) -> &[Invite] {
        &self.first_invites
    }

    /// The invites as they are now, which can be changed while it runs.
    pub fn live_invites(&self) -> &Invites {
        &self.invites
    }

    /// The way to give it commands.
    pub fn console(&self) -> &Console {
        &self.console
    }

    /// Ready once the console has been told to stop. Its owner then calls [`Self::stop`].
    pub fn stop_requested(&self) -> impl Future<Output = ()> + use<> {
        self.stop.clone().notified_owned()
    }

    /// The secrets that it accepts, which can be changed while it runs.
    pub fn tokens(&self) -> &JoinTokens {
        &self.tokens
    }

    /// What it shows in a handshake.
    pub fn certificates(&self) -> &Arc<Certificates> {
        &self.certificates
    }

    /// Its guest links, none of which is open at first.
    pub fn guests(&self) -> &Guests {
        &self.guests
    }

    /// When tick 0 was due.
    pub fn started(&self) -> Instant {
        self.started
    }

    /// How its sim thread keeps time.
    pub fn metrics(&self) -> &Arc<Metrics> {
        &self.metrics
    }

    pub(crate) fn sim_tasks(&self) -> &mpsc::Sender<SimTask> {
        &self.sim_tasks
    }

    /// Waits for a bug to end the sim, the edge or the last open session.
    pub async fn failed(&mut self) {
        self.tasks.join_next().await;
    }

    /// Ends every session, and waits a moment to be sure that the clients were told.
    /// The last changes are then in its [`Save`].
    pub async fn stop(mut self) {
        let _ = tokio::time::timeout(LINGER, self.edge.see_off_browsers()).await;
        let (endpoint, sim_tasks) = (self.endpoint.clone(), self.sim_tasks.clone());
        let (mut tasks, sim_thread) = (std::mem::take(&mut self.tasks), self.sim_thread.take());
        drop(self);
        tasks.shutdown().await;
        if tokio::time::timeout(LINGER, sim_tasks.closed()).await.is_ok() {
            let _ = sim_thread.map(std::thread::JoinHandle::join);
        }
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
