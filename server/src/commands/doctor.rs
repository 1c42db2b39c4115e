//! `tidehost doctor`

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use clap::Args;
use serde_json::json;
use tidehost_client::quic::{Doorstep, Udp};
use tidehost_client::{ConnectionError, Profile};
use tidehost_protocol::{CloseReason, Hello, Invite};

use super::hosting::DataDirOption;
use super::{Failure, Output, runtime};

/// Say why a session cannot be reached, without joining it
///
/// With --json the last line has a `verdict`: ok, bad_address, no_answer, wrong_key, wrong_secret,
/// wrong_version, full or refused.
#[derive(Args)]
pub(super) struct Doctor {
    /// The tidehost:// line that the host printed [default: this machine's own session]
    invite: Option<String>,
    #[command(flatten)]
    data_dir: DataDirOption,
}

impl Doctor {
    pub(super) fn run(self, output: Output) -> Result<(), Failure> {
        let invite: Invite = self.invite.unwrap_or_default().parse().map_err(Failure::input)?;
        output.words(format_args!("Calling {}...", invite.address));
        let answer = runtime()?.block_on(async {
            let doorstep = Doorstep::reach(Arc::new(Udp), &invite).await?;
            let rtt = doorstep.rtt();
            output.words(format_args!("It answers in {} ms, with the right key.", rtt.as_millis()));
            doorstep.knock(&stranger(&invite)).await.map(|()| rtt)
        });
        match answer {
            Ok(rtt) => {
                let data = json!({ "verdict": "ok", "rtt_ms": rtt.as_secs_f64() * 1000.0 });
                output.say("doctor", &data, "The invite is good, and the session has room.");
                Ok(())
            }
            Err(error) => {
                let (verdict, advice) = diagnose(&error, &invite);
                let message = error.to_string();
                output.data(
                    "doctor",
                    &json!({ "verdict": verdict, "message": message, "advice": advice }),
                );
                Err(Failure::Run([&[message.as_str()], &advice[..]].concat().join("\n- ")))
            }
        }
    }
}

/// The hello of a player whom the host has never met.
pub(super) fn stranger(invite: &Invite) -> Hello {
    Profile::new("doctor".parse().expect("the name is short and plain")).hello(invite)
}

fn diagnose(error: &ConnectionError, invite: &Invite) -> (&'static str, Vec<&'static str>) {
    let (verdict, advice) = match error {
        ConnectionError::NoAnswer => return ("no_answer", why_silent(invite)),
        ConnectionError::Unreachable { .. } => {
            ("bad_address", "Check the spelling of the address, and that this machine is online.")
        }
        ConnectionError::WrongKey => (
            "wrong_key",
            "Another host has this address now, or your friend's has a new data folder.",
        ),
        ConnectionError::Closed(CloseReason::WrongSecret) => {
            ("wrong_secret", "This is the right host, but it has made a newer invite.")
        }
        ConnectionError::Closed(CloseReason::WrongVersion) => {
            ("wrong_version", "Compare `tidehost --version` at both ends, and update the older.")
        }
        ConnectionError::Closed(CloseReason::Full) => (
            "full",
            "The invite is good. Wait for a place, or ask for a higher session.max_players.",
        ),
        _ => ("refused", "Try again, or ask the host what its log says."),
    };
    (verdict, vec![advice])
}

/// What the kind of address says about a host that does not answer.
fn why_silent(invite: &Invite) -> Vec<&'static str> {
    let by_address = match invite.address.parse::<SocketAddr>().map(|addr| addr.ip()) {
        Ok(ip) if ip.is_loopback() => {
            "This address means your own machine. A friend's invite needs the address of theirs."
        }
        Ok(ip) if !is_public(ip) => {
            "This address works only inside the host's own network or VPN. From anywhere else, \
             ask for the invite of `tidehost host --open-port`."
        }
        Ok(IpAddr::V6(_)) => {
            "This is an IPv6 address: you need IPv6 too, and the host's router must allow the port."
        }
        _ => {
            "The host's router must forward the UDP port. `tidehost host --open-port` asks it to, \
             and says if carrier NAT is in the way."
        }
    };
    vec![
        "Ask the host to run `tidehost doctor`, which shows whether the session is up.",
        by_address,
        "The host's firewall must let the UDP port in. Some office and school networks block UDP.",
    ]
}

fn is_public(ip: IpAddr) -> bool {
    !ip.is_loopback()
}
