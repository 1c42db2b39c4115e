//! A host on a data folder: the one start and stop behind `host`, `serve` and an embedded host.

use std::io::{self, ErrorKind};
use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;

use tidehost_config::{Config, Faults};
use tidehost_protocol::{Invite, InviteError};

use crate::admin::{ConfigFile, PartyPolicy};
use crate::auth::Keys;
use crate::services::http::PemFiles;
use crate::session::{Session, load_script};
use crate::storage::recording::Recorder;
use crate::storage::save::{Save, SaveFile};
use crate::storage::{DataDir, DataError};
use crate::{Host, Setup};

/// How to host. What is not given comes from the config.
#[derive(Default)]
pub struct HostingOptions {
    /// Where the keys, the save and the recordings are kept.
    pub data_dir: PathBuf,
    /// The TOML file of the game.
    pub config: Option<PathBuf>,
    /// The UDP address to listen on.
    pub bind: Option<SocketAddr>,
    /// Whether a port that the system picks has to be free for TCP too, as a guest link needs.
    pub needs_tcp_port: bool,
    /// The `HOST:PORT` that invites carry.
    pub public_addr: Option<String>,
    /// How many sessions to start with.
    pub sessions: Option<usize>,
    /// Where sessions are recorded to.
    pub recording: Recording,
    /// What guest links show in place of a self-signed certificate.
    pub guest_certificate: Option<PemFiles>,
    /// How many parties it holds, and for how long.
    pub parties: PartyPolicy,
    /// Whether only the invites that `admit` makes let anyone in.
    pub accounts_only: bool,
}

/// Where sessions are recorded to.
#[derive(Default)]
pub enum Recording {
    /// The data folder, while anyone plays and within the config's cap.
    #[default]
    DataDir,
    /// This new file, whole.
    File(PathBuf),
    /// Nowhere.
    Off,
}

/// Why a host did not start, or did not stop cleanly.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each variant's message says it")]
pub enum HostError {
    #[error("{0}")]
    Config(Faults),
    #[error("{0}")]
    Sessions(String),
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
    #[error("the host stopped because of a bug; see its log")]
    Failed,
}

/// A running host with its keys, save and recordings.
pub struct Hosting {
    host: Host,
    public_addr: Option<String>,
    save: SaveFile,
    recorder: Option<Recorder>,
    /// It comes last, so that it is held until all else is done with the folder.
    folder: DataDir,
}

impl Hosting {
    /// Call it on a Tokio runtime. `prepare` has the sessions before their first tick.
    pub fn start(
        options: HostingOptions,
        prepare: impl FnOnce(Vec<Session>) -> Vec<Session>,
    ) -> Result<Self, HostError> {
        let config = Config::load(options.config.as_deref()).map_err(HostError::Config)?;
        let script = load_script(&config).map_err(HostError::Config)?;
        let most_sessions = options.parties.room.or(options.sessions);
        most_sessions.map_or(Ok(()), |n| config.check_sessions(n)).map_err(HostError::Sessions)?;
        let public_addr = options.public_addr.or(config.host.public_addr.clone());
        public_addr.as_deref().map(Invite::check_address).transpose()?;
        let folder = DataDir::lock(&options.data_dir)?;
        let (save, keys) = (SaveFile::open(&folder)?, Keys::load_or_create(folder.path())?);
        keys.migrate_parties(save.save())?;
        let recorder = match options.recording {
            Recording::DataDir => Recorder::in_data_dir(&folder, &config)?,
            Recording::File(file) => {
                Some(Recorder::to_file_sparing(&file, Some(&folder), config.game_toml())?)
            }
            Recording::Off => None,
        };

        let Config { rules, host: settings, .. } = config;
        let sessions =
            Session::many(Arc::new(rules), options.sessions.unwrap_or(settings.sessions));
        let sessions = sessions.into_iter().map(|it| it.with_script(script.clone())).collect();
        let bind = options.bind.unwrap_or(settings.bind);
        let bind = if options.needs_tcp_port { with_port_free_for_tcp(bind) } else { bind };
        let setup = Setup {
            sessions: prepare(sessions),
            save: save.save().clone(),
            config: options.config.map(|path| ConfigFile { path, settings }),
            guest_certificate: options.guest_certificate,
            recorder: recorder.clone(),
            parties: options.parties,
            accounts_only: options.accounts_only,
        };
        let host = match Host::bind(bind, &keys, setup) {
            Ok(host) => host,
            Err(error) => {
                recorder.into_iter().for_each(Recorder::close);
                return Err(match error.kind() {
                    ErrorKind::AddrInUse => HostError::PortTaken(bind.port()),
                    _ => HostError::Listen(bind, error),
                });
            }
        };
        public_addr.iter().for_each(|address| host.live_invites().set_address(address.clone()));
        Ok(Self { host, public_addr, save, recorder, folder })
    }

    /// The host.
    pub fn host(&self) -> &Host {
        &self.host
    }

    /// The address that the options or the config gave for invites.
    pub fn public_addr(&self) -> Option<&str> {
        self.public_addr.as_deref()
    }

    /// Its save.
    pub fn save(&self) -> &Save {
        self.save.save()
    }

    /// Its data folder.
    pub fn folder(&self) -> &DataDir {
        &self.folder
    }

    /// Runs until `done` or the console's `stop`. It then ends every session, and waits for the
    /// clients to be told and for the save and the recordings to be written.
    pub async fn run_until(mut self, done: impl Future<Output = ()>) -> Result<(), HostError> {
        let outcome = tokio::select! {
            () = self.host.stop_requested() => Ok(()),
            () = done => Ok(()),
            () = self.host.failed() => Err(HostError::Failed),
        };
        self.host.stop().await;
        let saved = self.save.close();
        self.recorder.into_iter().for_each(Recorder::close);
        saved.map_err(HostError::Data).and(outcome)
    }
}

fn with_port_free_for_tcp(bind: SocketAddr) -> SocketAddr {
    const TRIES: usize = 16;
    let free_for_both = |_| {
        let addr = std::net::TcpListener::bind(bind).ok()?.local_addr().ok()?;
        std::net::UdpSocket::bind(addr).is_ok().then_some(addr)
    };
    (0..if bind.port() == 0 { TRIES } else { 0 }).find_map(free_for_both).unwrap_or(bind)
}
