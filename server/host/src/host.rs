//! A running host: one port, one sim thread, and any number of sessions.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tidehost_protocol::Invite;
use tidehost_quic::now;
use tidehost_quic::socket::{HostSocket, Socket};
use tokio::sync::{Notify, mpsc};
use tokio::task::{JoinHandle, JoinSet};

use crate::admin::{self, CommandExecutor, ConfigFile, Console, PartyPolicy};
use crate::auth::{Access, Certificates, Invites, JoinTokens, Keys, Role};
use crate::metrics::Metrics;
use crate::net::{Endpoint, EventLoop, NetHandle, Online};
use crate::services::adapters::{follow_local_address, local_address};
use crate::services::http::PemFiles;
use crate::services::page::Guests;
use crate::session::limits::REPORT_QUEUE_DEPTH;
use crate::session::{Session, Sessions, SimLoop, SimTask};
use crate::storage::recording::Recorder;
use crate::storage::save::Save;

/// How long a stopping host waits for a sim thread that is stuck.
const SIM_STOP_TIMEOUT: Duration = Duration::from_secs(1);
/// Each read of the socket makes a batch, and on Windows that can be one for each packet. A batch
/// that finds no room misses its tick.
const REQUEST_BATCHES: usize = if cfg!(windows) { 512 } else { 32 };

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
    /// Whether only the invites that `admit` makes let anyone in.
    pub accounts_only: bool,
}

impl From<Vec<Session>> for Setup {
    fn from(sessions: Vec<Session>) -> Self {
        Self { sessions, ..Self::default() }
    }
}

/// A running host. Its network loop runs on the Tokio runtime that started it.
pub struct Host {
    addr: SocketAddr,
    first_invites: Vec<Invite>,
    invites: Invites,
    tokens: JoinTokens,
    certificates: Arc<Certificates>,
    guests: Arc<Guests>,
    net: NetHandle,
    online: Arc<Online>,
    /// It outlasts a host that is dropped, until the clients have been told.
    net_task: Option<JoinHandle<()>>,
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
        let (mut host, sim) =
            Self::assemble(Box::new(HostSocket::bind(addr)?), None, keys, setup.into())?;
        host.tasks.spawn(follow_local_address(host.addr, host.invites.clone()));
        host.sim_thread = Some(std::thread::Builder::new().name("sim".into()).spawn(|| sim.run())?);
        Ok(host)
    }

    /// Serves sessions on any socket, with the sim on Tokio's clock, which may be virtual.
    /// QUIC's own choices are seeded, so a run repeats.
    pub fn simulated(
        socket: impl Socket,
        keys: &Keys,
        setup: impl Into<Setup>,
    ) -> io::Result<Self> {
        let (mut host, sim) = Self::assemble(Box::new(socket), Some([0; 32]), keys, setup.into())?;
        host.tasks.spawn(sim.run_as_task());
        Ok(host)
    }

    fn assemble(
        socket: Box<dyn Socket>,
        seed: Option<[u8; 32]>,
        keys: &Keys,
        Setup { mut sessions, save, config, guest_certificate, recorder, parties, accounts_only }: Setup,
    ) -> io::Result<(Self, SimLoop)> {
        let (addr, certificates) = (socket.local_addr()?, Certificates::new(keys));
        let first = sessions.first().ok_or_else(|| io::Error::other("a host needs a session"))?;
        let rules = first.world().rules().clone();
        if parties.room.is_some() {
            sessions.clear();
        }
        let (tokens, stop) = (JoinTokens::new(accounts_only), Arc::<Notify>::default());
        let invites = Invites::new(keys.clone(), tokens.clone(), local_address(addr));
        let open = |session| invites.open(Access { session, role: Role::Friend });
        let first_invites = (0..sessions.len()).map(open).collect();
        let guests = Guests::new(addr, invites.clone(), certificates.clone(), guest_certificate);
        if let Some(recorder) = &recorder {
            sessions.iter_mut().zip(0..).for_each(|(session, n)| session.record_to(recorder, n));
        }
        let mut sessions = Sessions::new(sessions, save.clone());
        admin::resume(&mut sessions, &rules, &invites, &save, recorder.as_ref());

        let (request_sender, requests) = mpsc::channel(REQUEST_BATCHES);
        let (output_sender, outputs) = mpsc::channel(REPORT_QUEUE_DEPTH);
        let (sim_tasks, task_receiver) = mpsc::channel(1);
        let (started, metrics) = (now(), Arc::<Metrics>::default());
        let endpoint = Endpoint::new(keys, certificates.clone(), seed, metrics.clone());
        let event_loop = EventLoop::new(
            socket,
            endpoint,
            tokens.clone(),
            rules.game.clone(),
            started,
            metrics.clone(),
        );
        let (net, net_task) = event_loop.start(request_sender, outputs);
        let online = Arc::new(Online::new(keys.clone(), invites.clone(), net.clone()));
        let executor = CommandExecutor {
            sim_tasks: sim_tasks.clone(),
            net: net.clone(),
            online: online.clone(),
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
        };
        let (console, executor) = Console::new(executor, sessions.connect_feed());
        let mut tasks = JoinSet::new();
        tasks.spawn(executor);

        let sim = SimLoop::new(
            sessions,
            task_receiver,
            requests,
            output_sender,
            started,
            metrics.clone(),
        );
        Ok((
            Self {
                addr,
                certificates,
                guests,
                net,
                online,
                net_task: Some(tokio::spawn(net_task)),
                first_invites,
                invites,
                tokens,
                console,
                stop,
                sim_tasks,
                started,
                metrics,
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

    /// Its way of going online, which it is not at first.
    pub fn online(&self) -> &Online {
        &self.online
    }

    /// When tick 0 was due.
    pub fn started(&self) -> Instant {
        self.started
    }

    /// What it has counted.
    pub fn metrics(&self) -> &Arc<Metrics> {
        &self.metrics
    }

    pub(crate) fn sim_tasks(&self) -> &mpsc::Sender<SimTask> {
        &self.sim_tasks
    }

    /// Waits for a bug to end the sim, the network loop or the last open session.
    pub async fn failed(&mut self) {
        tokio::select! {
            _ = self.tasks.join_next() => {}
            () = self.net.stopped() => {}
        }
    }

    /// Ends every session, and waits a moment to be sure that the clients were told.
    /// The last changes are then in its [`Save`].
    pub async fn stop(mut self) {
        self.net.stop();
        self.tasks.shutdown().await;
        if tokio::time::timeout(SIM_STOP_TIMEOUT, self.sim_tasks.closed()).await.is_ok() {
            let _ = self.sim_thread.take().map(std::thread::JoinHandle::join);
        }
        if let Some(task) = self.net_task.take() {
            let _ = tokio::join!(task, self.online.stopped());
        }
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        self.net.stop();
    }
}
