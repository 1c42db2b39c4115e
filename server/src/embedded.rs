//! A listen host inside a game's own process. It handles no signal, reads no terminal and logs
//! only through `tracing`, and it leaves no thread behind.

use std::io::{self, ErrorKind};
use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::thread::JoinHandle;

use tidehost_config::{Config, Faults};
use tidehost_protocol::{Invite, InviteError, JoinSecret, PlayerId};
use tokio::sync::{mpsc, oneshot};

use crate::console::{Command, ConfigFile, Console, Reason, Refusal, Reply, Who, Within};
use crate::edge::{Door, Role};
use crate::invites::from_here;
use crate::recording::Recorder;
use crate::save::SaveFile;
use crate::sim_thread::Errand;
use crate::{DataDir, DataError, Host, Invites, Keys, Session, Setup};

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

/// Why a host did not start, or did not stop cleanly.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each variant's message says it")]
pub enum EmbeddedError {
    #[error("{0}")]
    Config(Faults),
    #[error(transparent)]
    Data(#[from] DataError),
    #[error("the public address is wrong: {0}")]
    PublicAddr(#[from] InviteError),
    #[error("UDP port {0} is taken; bind another")]
    PortTaken(u16),
    #[error("cannot listen on {0}: {1}")]
    Listen(SocketAddr, io::Error),
    #[error("cannot start the host's thread: {0}")]
    Thread(#[from] io::Error),
    #[error("the host failed")]
    Failed,
}

/// A host with one session, on threads of its own. Its methods wait, so call none from a Tokio
/// task. Dropping it stops it.
pub struct EmbeddedHost {
    addr: SocketAddr,
    invites: Invites,
    owners_secret: JoinSecret,
    console: Console,
    errands: mpsc::Sender<Errand>,
    /// Dropped to stop the thread.
    stay: Option<oneshot::Sender<()>>,
    thread: Option<JoinHandle<Result<(), EmbeddedError>>>,
}

impl EmbeddedHost {
    /// Returns once it listens.
    pub fn start(options: EmbeddedOptions) -> Result<Self, EmbeddedError> {
        let loaded = Config::load(options.config.as_deref()).map_err(EmbeddedError::Config)?;
        let public_addr = options.public_addr.or(loaded.host.public_addr.clone());
        public_addr.as_deref().map(Invite::check_address).transpose()?;
        let folder = DataDir::lock(&options.data_dir)?;
        let (save, keys) = (SaveFile::open(&folder)?, Keys::load_or_create(folder.path())?);
        let recorder = Recorder::in_data_dir(&folder, &loaded)?;
        let Config { rules, host: settings, .. } = loaded;
        let bind = options.bind.unwrap_or(settings.bind);
        let setup = Setup {
            save: save.save().clone(),
            config: options.config.map(|path| ConfigFile { path, settings }),
            recorder: recorder.clone(),
            ..vec![Session::new(Arc::new(rules)).keeping_owners_place()].into()
        };

        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let bound = runtime.block_on(async { Host::bind(bind, &keys, setup) });
        let mut host = match bound {
            Ok(host) => host,
            Err(error) => {
                recorder.into_iter().for_each(Recorder::close);
                return Err(match error.kind() {
                    ErrorKind::AddrInUse => EmbeddedError::PortTaken(bind.port()),
                    _ => EmbeddedError::Listen(bind, error),
                });
            }
        };
        let (addr, invites) = (host.addr(), host.live_invites().clone());
        let owners_secret = host.doors().open_anew(Door { session: SESSION, role: Role::Owner });
        let (console, errands) = (host.console().clone(), host.errands().clone());
        public_addr.into_iter().for_each(|address| invites.set_address(address));

        let (stay, stop) = oneshot::channel();
        let thread = std::thread::Builder::new().name("edge".into()).spawn(move || {
            let sim = host.take_sim_thread();
            let outcome = runtime.block_on(serve(host, stop));
            drop(runtime);
            let _ = sim.map(JoinHandle::join);
            let saved = save.close();
            recorder.into_iter().for_each(Recorder::close);
            drop(folder);
            saved.map_err(Into::into).and(outcome)
        })?;
        Ok(Self {
            addr,
            invites,
            owners_secret,
            console,
            errands,
            stay: Some(stay),
            thread: Some(thread),
        })
    }

    /// The invite to share, as it is now.
    pub fn invite(&self) -> Invite {
        self.invites.to(Door { session: SESSION, role: Role::Friend })
    }

    /// The hosting player's own invite, for which one place is kept. It works on this machine
    /// whatever the public address is, and until the host stops.
    pub fn local_invite(&self) -> Invite {
        let address = from_here(self.addr).to_string();
        Invite { address, secret: self.owners_secret, ..self.invite() }
    }

    /// Carries out a command, which takes about a tick.
    pub fn run(&self, command: Command) -> Result<Reply, Refusal> {
        self.console.run_blocking(command)
    }

    /// What a command calls the player with this id. Unlike a name, nobody else can take it.
    pub fn who(&self, player: PlayerId) -> Result<Who, Refusal> {
        let (answer, key) = oneshot::channel();
        // If the host has stopped, `answer` is dropped with the errand.
        let _ = self.errands.blocking_send(Box::new(move |sessions| {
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

async fn serve(mut host: Host, stop: oneshot::Receiver<()>) -> Result<(), EmbeddedError> {
    let outcome = tokio::select! {
        _ = stop => Ok(()),
        () = host.stop_requested() => Ok(()),
        () = host.failed() => Err(EmbeddedError::Failed),
    };
    host.stop().await;
    outcome
}
