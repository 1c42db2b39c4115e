//! What `serve` and `host` share: their options, the start, the ready line and the run.

use std::io::{self, ErrorKind};
use std::net::SocketAddr;
use std::path::PathBuf;
use std::pin::Pin;

use clap::Args;
use directories::ProjectDirs;
use serde_json::{Value, json};
use tidehost_host::admin::{PartyPolicy, local};
use tidehost_host::auth::{Access, Role};
use tidehost_host::session::Session;
use tidehost_host::{Host, HostError, Hosting, HostingOptions, Recording};
use tidehost_protocol::Invite;

use super::browser::warn_of_blocked_port;
use super::reach::{Reach, ReachOptions};
use super::recordings::Recorded;
use super::{Failure, Output, signals, terminal};

#[derive(Args)]
pub(super) struct DataDirOption {
    /// Where the keys, the save and the recordings are kept [default: the platform's data folder]
    #[arg(long, value_name = "DIR")]
    data_dir: Option<PathBuf>,
}

impl DataDirOption {
    pub(super) fn path(&self) -> Result<PathBuf, Failure> {
        let default = || Some(ProjectDirs::from("", "", "tidehost")?.data_local_dir().into());
        let path = self.data_dir.clone().or_else(default);
        path.ok_or(Failure::input("there is no home folder; give --data-dir"))
    }
}

#[derive(Args)]
pub(super) struct HostOptions {
    /// A TOML file that holds what it changes
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    #[command(flatten)]
    pub data_dir: DataDirOption,
    /// The UDP address to listen on; port 0 picks a free one [default: [::]:7420, IPv4 included]
    #[arg(long, value_name = "ADDR")]
    bind: Option<SocketAddr>,
    /// The HOST:PORT that invites carry [default: this machine's LAN address]
    #[arg(long, value_name = "ADDR", value_parser = address)]
    pub public_addr: Option<String>,
    #[command(flatten)]
    reach: ReachOptions,
    /// Record the whole session to this new file, with no cap [default: to `recordings` in the
    /// data folder, while anyone plays]
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Record nothing
    #[arg(long, conflicts_with = "record")]
    no_record: bool,
    #[arg(skip)]
    pub parties: PartyPolicy,
    #[arg(skip)]
    pub accounts_only: bool,
}

/// A host that accepts players, and has not said so yet.
pub(super) struct Started {
    pub hosting: Hosting,
    output: Output,
    pub signal: Pin<Box<dyn Future<Output = ()>>>,
    reach: Reach,
    recorded: Recorded,
    _admin: Option<local::Listener>,
}

impl HostOptions {
    /// Call it on the runtime. `sessions` overrides the config's count.
    pub(super) fn start(self, sessions: Option<usize>, output: Output) -> Result<Started, Failure> {
        self.start_with(sessions, output, |sessions| sessions)
    }

    /// The same, but `prepare` has the sessions before their first tick.
    pub(super) fn start_with(
        self,
        sessions: Option<usize>,
        output: Output,
        prepare: impl FnOnce(Vec<Session>) -> Vec<Session>,
    ) -> Result<Started, Failure> {
        let recorded = Recorded::from_now(self.record.clone(), &self.data_dir.path()?);
        let options = HostingOptions {
            data_dir: self.data_dir.path()?,
            config: self.config,
            bind: self.bind,
            needs_tcp_port: self.reach.guest_link,
            public_addr: self.public_addr,
            sessions,
            recording: match self.record {
                Some(file) => Recording::File(file),
                None if self.no_record => Recording::Off,
                None => Recording::DataDir,
            },
            guest_certificate: self.reach.guest_certificate(),
            parties: self.parties,
            accounts_only: self.accounts_only,
        };
        let signal = Box::pin(signals::stop_requested()?);
        let hosting = Hosting::start(options, prepare).map_err(start_failure)?;
        hosting.host().guests().keep_certificate_in(hosting.folder().path());
        let reach = self.reach.open(hosting.host(), output)?;
        let admin = local::Listener::start(hosting.folder(), hosting.host().console().clone())
            .inspect_err(|error| tracing::warn!("`tidehost admin` will not work: {error}"));
        Ok(Started { hosting, output, signal, reach, recorded, _admin: admin.ok() })
    }
}

impl Started {
    pub(super) fn host(&self) -> &Host {
        self.hosting.host()
    }

    /// Prints the ready line. With `--json` it also has the fields of `more`.
    pub(super) fn announce(&self, more: impl IntoIterator<Item = (&'static str, Value)>) {
        let invite =
            |session| self.host().live_invites().to(Access { session, role: Role::Friend });
        let accounts_only = self.host().live_invites().are_for_accounts_only();
        let shared = if accounts_only { 0 } else { self.host().invites().len() };
        let invites: Vec<_> = (0..shared).map(|n| invite(n).to_string()).collect();
        let addr = self.host().addr();
        let mut data = json!({ "addr": addr, "invite": invites.first(), "invites": invites });
        for (field, value) in more {
            data[field] = value;
        }
        let share = match invites.len() {
            _ if self.host().invites().is_empty() => "`open --party NAME` opens a session",
            0 => "`admit ACCOUNT NAME` makes a player's invite",
            _ if self.output.hides_invites => "`tidehost admin invite` shows an invite in full",
            1 => "Share this invite",
            _ => "Each session has its own invite",
        };
        let mut words = format!("Listening on UDP {addr}. {share}");
        words +=
            &if invites.is_empty() { ".".into() } else { format!(":\n{}", invites.join("\n")) };
        self.reach.describe(self.host(), &mut data, &mut words);
        self.output.say("ready", &data, words);
        let public = self.hosting.public_addr().map_or_else(|| addr.to_string(), Into::into);
        warn_of_blocked_port(&public);
    }

    /// Runs until `done`, a signal or the console's `stop`, and then stops the host.
    pub(super) async fn run_until(self, done: impl Future<Output = ()>) -> Result<(), Failure> {
        terminal::start_console(self.host().console().clone(), self.output)?;
        let ending = async {
            tokio::select! {
                () = done => {}
                () = self.signal => {}
            }
        };
        let outcome = self.hosting.run_until(ending).await;
        self.recorded.say_where(self.output);
        outcome.map_err(Failure::run)
    }
}

fn start_failure(error: HostError) -> Failure {
    match error {
        HostError::Config(faults) => faults.into(),
        HostError::PortTaken(port) => {
            Failure::input(format!("UDP port {port} is taken; choose another with --bind"))
        }
        HostError::Listen(addr, cause) => listen_failure("--bind", addr, &cause),
        HostError::Thread(_) => Failure::Unavailable(error.to_string()),
        error => Failure::input(error),
    }
}

/// An address can come up after the host, as a VPN's does at boot, so that is no bad input.
pub(super) fn listen_failure(flag: &str, addr: SocketAddr, cause: &io::Error) -> Failure {
    let message = format!("{flag} cannot listen on {addr}: {cause}");
    match cause.kind() {
        ErrorKind::AddrInUse => Failure::Input(message),
        ErrorKind::PermissionDenied if addr.port() < 1024 => {
            Failure::Input(format!("{message}; a port below 1024 needs a privilege"))
        }
        ErrorKind::AddrNotAvailable => Failure::Unavailable(format!(
            "{message}; this machine does not have the address {}, or not yet",
            addr.ip()
        )),
        _ => Failure::Unavailable(message),
    }
}

fn address(text: &str) -> Result<String, tidehost_protocol::InviteError> {
    Invite::check_address(text).map(|()| text.to_owned())
}
