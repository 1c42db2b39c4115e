//! `tidehost doctor`

use std::error::Error;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use clap::Args;
use serde_json::json;
use tidehost_client::quic::{Preflight, Udp};
use tidehost_client::{Profile, Route};
use tidehost_host::admin::{Command, Reply, Within, local};
use tidehost_host::auth::from_here;
use tidehost_protocol::{Hello, Invite};
use tokio::time::{Instant, sleep};

use super::browser::warn_of_blocked_port;
use super::finding::{Finding, check_own_address, who_can_reach_own};
use super::hosting::DataDirOption;
use super::invite_arg::InviteArg;
use super::{Failure, Output, runtime};

/// How long a relayed path gets to become a direct one.
const HOLE_PUNCHING: Duration = Duration::from_secs(3);
const OTHER_VERSION: &str = "the host is another version of Tidehost";

/// Say why a session cannot be reached, without joining it
///
/// With no INVITE it checks this machine's own session. With --json the last line has a `verdict`: ok, not_running, bad_address, no_answer, no_relay, wrong_key, wrong_secret,
/// wrong_version, full or refused.
#[derive(Args)]
pub(super) struct Doctor {
    #[command(flatten)]
    invite: InviteArg,
    #[command(flatten)]
    data_dir: DataDirOption,
}

impl Doctor {
    pub(super) fn run(self, output: Output) -> Result<(), Failure> {
        let path = if self.invite.is_given() {
            examine(&self.invite.read()?, output)
        } else {
            examine_own(&self.data_dir.path()?, output)
        };
        match path {
            Ok((route, rtt)) => {
                let data = json!({ "verdict": "ok", "rtt_ms": rtt.as_secs_f64() * 1000.0, "route": route });
                output.say("doctor", &data, "The invite is good, and the session has room.");
                Ok(())
            }
            Err(finding) => {
                output.data("doctor", &finding);
                let lines = [&[finding.message.as_str()], &finding.advice[..]].concat();
                Err(Failure::Run(lines.join("\n- ")))
            }
        }
    }
}

fn examine(invite: &Invite, output: Output) -> Result<(Route, Duration), Finding> {
    announce_call(invite, output);
    let call = async {
        let preflight = Preflight::reach(Arc::new(Udp), invite).await?;
        let until = Instant::now() + HOLE_PUNCHING;
        while preflight.host().path().0 == Route::Relayed && Instant::now() < until {
            sleep(HOLE_PUNCHING / 50).await;
        }
        let (route, rtt) = preflight.host().path();
        let ms = rtt.as_millis();
        output
            .words(format_args!("It answers in {ms} ms, with the right key. The path is {route}."));
        preflight.knock(&stranger(invite)).await.map(|()| (route, rtt))
    };
    let runtime = runtime().map_err(|error| Finding::new("refused", error, []))?;
    runtime.block_on(call).map_err(|error| Finding::of(&error, invite))
}

/// First where it listens, and then where its invite says that it is.
fn examine_own(data_dir: &Path, output: Output) -> Result<(Route, Duration), Finding> {
    let status = local::call(data_dir, &Command::Status).map_err(|cause| {
        let advice = "Start one with `tidehost host`, or name its folder with --data-dir. To \
                      check a friend's session, give its invite.";
        Finding::new("not_running", cause, [advice])
    })?;
    let Reply::Status { addr, sessions, online, .. } = status else {
        return Err(Finding::new("wrong_version", OTHER_VERSION, []));
    };
    output.words(format_args!("A host is running, on UDP {addr}."));
    let advice = "Open one with `tidehost admin open`, or from your backend.";
    let session = sessions.first().map(|status| status.session);
    session.ok_or_else(|| Finding::new("refused", "the host has no session open", [advice]))?;
    let invite = own_invite(data_dir, session).map_err(|cause| {
        let advice = "If it has no shared invite, give `doctor` an invite that `admit` made.";
        Finding::new("refused", cause, [advice])
    })?;
    let here = Invite { address: from_here(addr).to_string(), online: None, ..invite };
    let mut path = examine(&here, output)?;
    if let Some(status) = online {
        let advice = "Check this machine's internet connection, and the URL of a --relay.";
        status.relay.as_ref().ok_or_else(|| Finding::new("no_relay", &status, [advice]))?;
        output.words(format_args!("{status} The invite works from anywhere."));
        return Ok(path);
    }
    if invite.address != here.address {
        path = examine(&invite, output).map_err(Finding::of_own_invite)?;
    }
    check_own_address(&invite)?;
    output.words(who_can_reach_own(&invite));
    Ok(path)
}

fn own_invite(data_dir: &Path, session: Option<usize>) -> Result<Invite, Box<dyn Error>> {
    match local::call(data_dir, &Command::Invite(Within { session, party: None }))? {
        Reply::Invite { invite, .. } => Ok(invite.parse()?),
        _ => Err(OTHER_VERSION.into()),
    }
}

/// An online invite's page calls a bridge on this machine, whatever the host's port is.
pub(super) fn announce_call(invite: &Invite, output: Output) {
    let online = if invite.online.is_some() { ", and online" } else { "" };
    output.words(format_args!("Calling {}{online}...", invite.address));
    if invite.online.is_none() {
        warn_of_blocked_port(&invite.address);
    }
}

/// The hello of a player whom the host has never met.
pub(super) fn stranger(invite: &Invite) -> Hello {
    Profile::new("doctor".parse().expect("the name is short and plain")).hello(invite)
}
