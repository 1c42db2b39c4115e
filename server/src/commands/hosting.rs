//! What `serve` and `host` share: their options, the start, the ready line and the run.

use std::io::ErrorKind;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::pin::Pin;
use std::sync::Arc;

use clap::Args;
use directories::ProjectDirs;
use serde_json::{Value, json};
use tidehost_config::Config;
use tidehost_protocol::Invite;

use super::reach::{Reach, ReachOptions};
use super::record_options::RecordOptions;
use super::{Failure, Output, signals, terminal};
use crate::console::{ConfigFile, PartyPolicy, local};
use crate::edge::{Door, Role};
use crate::recording::Recorder;
use crate::save::SaveFile;
use crate::{DataDir, Host, Keys, Session, Setup};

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
    #[command(flatten)]
    record: RecordOptions,
    #[arg(skip)]
    pub parties: PartyPolicy,
}

/// A host that accepts players, and has not said so yet.
pub(super) struct Hosting {
    pub host: Host,
    output: Output,
    pub signal: Pin<Box<dyn Future<Output = ()>>>,
    pub save: SaveFile,
    recorder: Option<Recorder>,
    reach: Reach,
    _admin: Option<local::Listener>,
    /// It comes last, so that it is held until all else is done with the folder.
    _folder: DataDir,
}

impl HostOptions {
    /// Call it on the runtime. `sessions` overrides the config's count.
    pub(super) fn start(self, sessions: Option<usize>, output: Output) -> Result<Hosting, Failure> {
        self.start_with(sessions, output, |sessions| sessions)
    }

    /// The same, but `prepare` has the sessions before their first tick.
    pub(super) fn start_with(
        self,
        sessions: Option<usize>,
        output: Output,
        prepare: impl FnOnce(Vec<Session>) -> Vec<Session>,
    ) -> Result<Hosting, Failure> {
        let loaded = Config::load(self.config.as_deref())?;
        let folder = DataDir::lock(&self.data_dir.path()?).map_err(Failure::input)?;
        let save = SaveFile::open(&folder).map_err(Failure::input)?;
        let keys = Keys::load_or_create(folder.path()).map_err(Failure::input)?;
        let recorder = self.record.recorder(&loaded, &folder).map_err(Failure::input)?;
        let Config { rules, host: settings, .. } = loaded;
        let sessions = Session::many(Arc::new(rules), sessions.unwrap_or(settings.sessions));
        let sessions = prepare(sessions);
        let bind = self.reach.settle_port(self.bind.unwrap_or(settings.bind));
        let config = self.config.map(|path| ConfigFile { path, settings: settings.clone() });
        let guest_certificate = self.reach.guest_certificate();
        let setup = Setup {
            sessions,
            save: save.save().clone(),
            config,
            guest_certificate,
            recorder: recorder.clone(),
            parties: self.parties,
        };

        let signal = Box::pin(signals::stop_requested()?);
        let host = Host::bind(bind, &keys, setup).map_err(|error| match error.kind() {
            ErrorKind::AddrInUse => Failure::input(format!(
                "UDP port {} is taken; choose another with --bind",
                bind.port()
            )),
            _ => Failure::input(format!("cannot listen on {bind}: {error}")),
        })?;
        let reach = self.reach.open(&host, self.public_addr.or(settings.public_addr), output)?;
        let admin = local::Listener::start(&folder, host.console().clone())
            .inspect_err(|error| tracing::warn!("`tidehost admin` will not work: {error}"));
        Ok(Hosting {
            host,
            output,
            signal,
            save,
            recorder,
            reach,
            _admin: admin.ok(),
            _folder: folder,
        })
    }
}

impl Hosting {
    /// Prints the ready line. With `--json` it also has the fields of `more`.
    pub(super) fn announce(&self, more: impl IntoIterator<Item = (&'static str, Value)>) {
        let invite = |session| self.host.live_invites().to(Door { session, role: Role::Friend });
        let invites: Vec<_> =
            (0..self.host.invites().len()).map(|n| invite(n).to_string()).collect();
        let addr = self.host.addr();
        let mut data = json!({ "addr": addr, "invite": invites.first(), "invites": invites });
        for (field, value) in more {
            data[field] = value;
        }
        let share = match invites.len() {
            0 => "`open --party NAME` opens a session",
            1 => "Share this invite",
            _ => "Each session has its own invite",
        };
        let mut words = format!("Listening on UDP {addr}. {share}");
        words +=
            &if invites.is_empty() { ".".into() } else { format!(":\n{}", invites.join("\n")) };
        self.reach.describe(&self.host, &mut data, &mut words);
        self.output.say("ready", &data, words);
    }

    /// Runs until `done`, a signal or the console's `stop`, and then stops the host.
    pub(super) async fn run_until(mut self, done: impl Future<Output = ()>) -> Result<(), Failure> {
        terminal::attend(self.host.console().clone(), self.output)?;
        let outcome = tokio::select! {
            () = self.host.stop_requested() => Ok(()),
            () = done => Ok(()),
            () = self.signal => Ok(()),
            () = self.host.failed() => Err(Failure::run("the host stopped because of a bug; see its log")),
        };
        self.host.stop().await;
        let saved = self.save.close();
        self.recorder.iter().for_each(Recorder::flush);
        saved.map_err(Failure::run).and(outcome)
    }
}

fn address(text: &str) -> Result<String, tidehost_protocol::InviteError> {
    Invite::check_address(text).map(|()| text.to_owned())
}
