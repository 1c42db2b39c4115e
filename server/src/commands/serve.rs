//! `tidehost serve`

use std::io::ErrorKind;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;
use directories::ProjectDirs;
use serde_json::json;
use tidehost_config::Config;
use tidehost_protocol::Invite;
use tidehost_protocol::limits::MAX_SESSIONS;

use super::{Failure, Output, runtime, signals};
use crate::{Host, Keys, Session};

/// Run a dedicated session until it is stopped, and print its invite
///
/// Settings layer as built-in defaults, the file, TIDEHOST_SECTION__KEY variables, and these flags.
#[derive(Args)]
pub(super) struct Serve {
    /// A TOML file that holds what it changes
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Where the key and the join secret are kept [default: the platform's data folder]
    #[arg(long, value_name = "DIR")]
    data_dir: Option<PathBuf>,
    /// The UDP address to listen on; port 0 picks a free one [default: [::]:7420, IPv4 included]
    #[arg(long, value_name = "ADDR")]
    bind: Option<SocketAddr>,
    /// The HOST:PORT that invites carry [default: this machine's LAN address]
    #[arg(long, value_name = "ADDR", value_parser = address)]
    public_addr: Option<String>,
    /// How many sessions to hold, each with its own invite [default: 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=MAX_SESSIONS as i64))]
    sessions: Option<u32>,
}

impl Serve {
    pub(super) fn run(self, output: Output) -> Result<(), Failure> {
        let Config { rules, host: settings, .. } = Config::load(self.config.as_deref())?;
        let data_dir = self
            .data_dir
            .or_else(|| Some(ProjectDirs::from("", "", "tidehost")?.data_local_dir().into()));
        let data_dir =
            data_dir.ok_or(Failure::input("there is no home folder; give --data-dir"))?;
        let keys = Keys::load_or_create(&data_dir).map_err(Failure::input)?;
        let count = self.sessions.map_or(settings.sessions, |count| count as usize);
        let (bind, public_addr) =
            (self.bind.unwrap_or(settings.bind), self.public_addr.or(settings.public_addr));

        runtime()?.block_on(async {
            let stop = signals::stop_requested()?;
            let host = Host::bind(bind, &keys, Session::many(Arc::new(rules), count));
            let mut host = host.map_err(|error| match error.kind() {
                ErrorKind::AddrInUse => Failure::input(format!(
                    "UDP port {} is taken; choose another with --bind",
                    bind.port()
                )),
                _ => Failure::input(format!("cannot listen on {bind}: {error}")),
            })?;
            announce(&host, public_addr.as_deref(), output);

            let outcome = tokio::select! {
                () = stop => Ok(()),
                () = host.failed() => Err(Failure::run("the host failed")),
            };
            host.stop().await;
            outcome
        })
    }
}

fn announce(host: &Host, public_addr: Option<&str>, output: Output) {
    let published = |invite: &Invite| {
        Invite { address: public_addr.unwrap_or(&invite.address).into(), ..*invite }.to_string()
    };
    let invites: Vec<_> = host.invites().iter().map(published).collect();
    let share =
        if invites.len() == 1 { "Share this invite" } else { "Each session has its own invite" };
    output.say(
        "ready",
        &json!({ "addr": host.addr(), "invite": invites[0], "invites": invites }),
        format_args!("Listening on UDP {}. {share}:\n{}", host.addr(), invites.join("\n")),
    );
}

fn address(text: &str) -> Result<String, tidehost_protocol::InviteError> {
    Invite::check_address(text).map(|()| text.to_owned())
}
