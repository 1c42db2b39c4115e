//! A listen host inside a game's own process. It handles no signal, reads no terminal and logs
//! only through `tracing`, and it leaves no thread behind.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::thread::JoinHandle;

use tidehost_protocol::{Invite, JoinSecret, PlayerId};
use tokio::sync::{mpsc, oneshot};

pub use crate::HostError as EmbeddedError;
use crate::admin::{Command, Console, Reason, Refusal, Reply, Who, Within};
use crate::auth::{Access, Invites, Role, from_here};
use crate::session::{Session, SimTask};
use crate::{Hosting, HostingOptions};

const SESSION: usize = 0;

/// How to host. Each is the flag of `tidehost serve` with the same name.
#[derive(Clone, Debug)]
#[expect(missing_docs)]
pub struct EmbeddedOptions {
    pub data_dir: PathBuf,
    pub config: Option<PathBuf>,
    pub bind: Option<SocketAddr>,
    pub public_addr: Option<String>,
}

/// A host with one session, on threads of its own. Its methods wait, so call none from a Tokio
/// task. Dropping it stops it.
pub struct EmbeddedHost {
    addr: SocketAddr,
    invites: Invites,
    owners_secret: JoinSecret,
    console: Console,
    sim_tasks: mpsc::Sender<SimTask>,
    /// Dropped to stop the thread.
    stay: Option<oneshot::Sender<()>>,
    thread: Option<JoinHandle<Result<(), EmbeddedError>>>,
}

impl EmbeddedHost {
    /// Returns once it listens.
    pub fn start(options: EmbeddedOptions) -> Result<Self, EmbeddedError> {
        let EmbeddedOptions { data_dir, config, bind, public_addr } = options;
        let options = HostingOptions {
            data_dir,
            config,
            bind,
            public_addr,
            sessions: Some(1),
            ..Default::default()
        };
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let hosting = runtime.block_on(async {
            Hosting::start(options, |all| {
                all.into_iter().map(Session::keeping_owners_place).collect()
            })
        })?;
        let host = hosting.host();
        let (addr, invites) = (host.addr(), host.live_invites().clone());
        let owners_secret = host.tokens().open_anew(Access { session: SESSION, role: Role::Owner });
        let (console, sim_tasks) = (host.console().clone(), host.sim_tasks().clone());

        let (stay, stop) = oneshot::channel();
        let run = move || runtime.block_on(hosting.run_until(async { drop(stop.await) }));
        let thread = std::thread::Builder::new().name("net".into()).spawn(run)?;
        Ok(Self {
            addr,
            invites,
            owners_secret,
            console,
            sim_tasks,
            stay: Some(stay),
            thread: Some(thread),
        })
    }

    /// The invite to share, as it is now.
    pub fn invite(&self) -> Invite {
        self.invites.to(Access { session: SESSION, role: Role::Friend })
    }

    /// The hosting player's own invite, for which one place is kept. It works on this machine
    /// whatever the public address is, and until the host stops.
    pub fn local_invite(&self) -> Invite {
        let address = from_here(self.addr).to_string();
        Invite { address, secret: self.owners_secret, online: None, ..self.invite() }
    }

    /// Carries out a command, which takes about a tick.
    pub fn run(&self, command: Command) -> Result<Reply, Refusal> {
        self.console.run_blocking(command)
    }

    /// What a command calls the player with this id. Unlike a name, nobody else can take it.
    pub fn who(&self, player: PlayerId) -> Result<Who, Refusal> {
        let (answer, key) = oneshot::channel();
        // If the host has stopped, `answer` is dropped with the task.
        let _ = self.sim_tasks.blocking_send(Box::new(move |sessions| {
            let _ = answer.send(sessions.open.get(&SESSION).and_then(|s| s.key_of(player)));
        }));
        let key =
            key.blocking_recv().or(Err(Reason::Unavailable.because("the host has stopped")))?;
        let unknown = || Reason::Unknown.because(format_args!("no player has id {}", player.0));
        let within = Within::session(SESSION);
        Ok(Who { player: key.ok_or_else(unknown)?.to_string(), within })
    }

    /// Ends the session, and waits for the clients to be told and the save to be written.
    pub fn stop(mut self) -> Result<(), EmbeddedError> {
        self.join()
    }

    fn join(&mut self) -> Result<(), EmbeddedError> {
        self.stay = None;
        let Some(thread) = self.thread.take() else { return Ok(()) };
        thread.join().unwrap_or(Err(EmbeddedError::Failed))
    }
}

impl Drop for EmbeddedHost {
    fn drop(&mut self) {
        let _ = self.join();
    }
}
