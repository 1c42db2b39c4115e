//! `tidehost serve`

use std::future::pending;
use std::time::Duration;

use clap::Args;
use tidehost_host::admin::limits::PARTY_ABSENCE;
use tidehost_host::admin::{Command, PartyPolicy};
use tidehost_host::services::agones::Sidecar;
use tidehost_protocol::limits::MAX_SESSIONS;

use super::hosting::HostOptions;
use super::link_options::duration;
use super::operating::OperatingOptions;
use super::{Failure, Output, runtime, signals};

/// Run a dedicated session until it is stopped, and print its invite
///
/// Settings layer as built-in defaults, the file, TIDEHOST_SECTION__KEY variables, and these flags.
#[derive(Args)]
pub(super) struct Serve {
    #[command(flatten)]
    options: HostOptions,
    /// How many sessions to hold, each with its own invite [default: 1]
    #[arg(long, value_name = "N", value_parser = session_count())]
    sessions: Option<usize>,
    #[command(flatten)]
    operating: OperatingOptions,
    /// Start with no session, and let a backend open up to N for its parties
    #[arg(long, value_name = "N", value_parser = session_count(), conflicts_with_all = ["sessions", "guest_link"])]
    parties: Option<usize>,
    /// End a party's session once it has had no player for this long [default: 5m]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    party_absence: Option<Duration>,
    /// Let in only those who have an invite of their own, from `admit`
    #[arg(long, conflicts_with = "guest_link")]
    accounts_only: bool,
    /// Hold parties as a GameServer of an Agones fleet
    #[arg(long, requires = "admin", conflicts_with_all = ["sessions", "guest_link", "parties", "open_port"])]
    agones: bool,
    /// Under Agones, how long parties can play on after SIGTERM
    #[arg(long, value_name = "TIME", requires = "agones", default_value = "8m", value_parser = duration)]
    drain_time: Duration,
}

impl Serve {
    pub(super) fn run(self, output: Output) -> Result<(), Failure> {
        runtime()?.block_on(self.serve(output))
    }

    async fn serve(mut self, output: Output) -> Result<(), Failure> {
        let absence = self.party_absence.unwrap_or(PARTY_ABSENCE);
        self.options.parties = PartyPolicy { room: self.parties, absence };
        self.options.accounts_only = self.accounts_only;
        let ports = self.operating.bind()?;
        let sidecar = self.agones.then(sidecar).transpose()?;
        if let Some(sidecar) = sidecar {
            let placement = tokio::select! {
                placement = sidecar.placement() => placement.map_err(Failure::input)?,
                () = signals::stop_requested()? => return Ok(()),
            };
            self.options.parties.room = Some(placement.room);
            self.options.public_addr.get_or_insert(placement.public_addr);
        }

        // A host of parties needs one session, to take the rules from.
        let sessions = self.options.parties.room.map(|_| 1).or(self.sessions);
        let mut started = self.options.start(sessions, output)?;
        let (_servers, addresses) = ports.serve(&started.hosting);
        started.announce(addresses);
        let Some(sidecar) = sidecar else { return started.run_until(pending()).await };

        // The pod's disk goes with it, so a first signal only starts a drain.
        let signal = std::mem::replace(&mut started.signal, Box::pin(pending()));
        let (console, metrics) =
            (started.host().console().clone(), started.host().metrics().clone());
        let attending = tokio::spawn(sidecar.attend(console.clone(), metrics, absence));
        let within_s = Some(self.drain_time.as_secs().try_into().unwrap_or(u32::MAX));
        let second_signal = async {
            signal.await;
            let Ok(again) = signals::stop_requested_again() else { return };
            tokio::spawn(async move { console.run(Command::Drain { within_s }).await });
            again.await;
        };
        let outcome = started.run_until(second_signal).await;
        attending.abort();
        sidecar.shut_down().await;
        outcome
    }
}

fn session_count() -> clap::builder::RangedU64ValueParser<usize> {
    (1..=MAX_SESSIONS as u64).into()
}

fn sidecar() -> Result<Sidecar, Failure> {
    let port = std::env::var("AGONES_SDK_HTTP_PORT").ok().and_then(|port| port.parse().ok());
    let unset = "--agones needs the port that Agones sets in AGONES_SDK_HTTP_PORT";
    port.map(|port| Sidecar { port }).ok_or(Failure::input(unset))
}
