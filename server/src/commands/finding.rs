//! What `doctor` makes of a failure, and what to try next.

use std::net::SocketAddr;

use serde::Serialize;
use tidehost_client::ConnectionError;
use tidehost_host::services::adapters::{Adapter, AdapterKind, adapters};
use tidehost_host::services::port_mapping::Scope;
use tidehost_protocol::{CloseReason, Invite};

const NO_ANSWER: &str = "no_answer";

#[derive(Serialize)]
pub(super) struct Finding {
    verdict: &'static str,
    pub message: String,
    pub advice: Vec<&'static str>,
}

impl Finding {
    pub(super) fn new(
        verdict: &'static str,
        message: impl ToString,
        advice: impl Into<Vec<&'static str>>,
    ) -> Self {
        Self { verdict, message: message.to_string(), advice: advice.into() }
    }

    pub(super) fn of(error: &ConnectionError, invite: &Invite) -> Self {
        let (verdict, advice) = match error {
            ConnectionError::NoAnswer if invite.online.is_some() => (
                NO_ANSWER,
                "The host must be running and online, and both of you must reach its relay. The \
                 host can run `tidehost doctor`.",
            ),
            ConnectionError::NoAnswer => {
                let host = "The host can run `tidehost doctor` to see whether the session is up.";
                let firewall = "The host's firewall must let the UDP port in. Some office and \
                                school networks block UDP.";
                return Self::new(NO_ANSWER, error, [host, who_can_reach(invite), firewall]);
            }
            ConnectionError::Unreachable { .. } => {
                ("bad_address", "Check the address's spelling, and that this machine is online.")
            }
            ConnectionError::WrongKey => (
                "wrong_key",
                "Another host has this address now, or your friend's has a new data folder.",
            ),
            ConnectionError::Closed(CloseReason::WrongSecret) => {
                ("wrong_secret", "This is the right host, but it has made a newer invite.")
            }
            ConnectionError::Closed(CloseReason::WrongVersion) => {
                ("wrong_version", "Compare `tidehost --version` at both ends; update the older.")
            }
            ConnectionError::Closed(CloseReason::Full) => {
                ("full", "The invite is good. Wait for a place, or raise session.max_players.")
            }
            _ => ("refused", "Try again, or ask the host what its log says."),
        };
        Self::new(verdict, error, [advice])
    }

    /// For a session that is known to be up, and was called at the address in its invite.
    pub(super) fn of_own_invite(self) -> Self {
        if self.verdict != NO_ANSWER {
            return self;
        }
        let message = "the session is up, but does not answer at the address in its invite";
        let hairpin = "Many routers do not answer their public address from inside. A friend who \
                       is outside can tell, by pasting the invite into `tidehost doctor -`.";
        let address = "If that fails too, check the address and the router's forwarding.";
        Self::new(NO_ANSWER, message, [hairpin, address])
    }
}

/// For this machine's own invite, whose address may answer here and nowhere else.
pub(super) fn check_own_address(invite: &Invite) -> Result<(), Finding> {
    let Some(Adapter { kind: AdapterKind::Internal, name, .. }) = own_adapter(invite) else {
        return Ok(());
    };
    let message = format!(
        "the invite's address is that of {}, which only this machine's virtual machines and \
         containers can reach",
        name.escape_debug()
    );
    let advice = "Connect this machine to a network, and leave out --bind and --public-addr.";
    Err(Finding::new("bad_address", message, [advice]))
}

/// As [`who_can_reach`], for this machine's own invite, whose address may be one of its VPNs'.
pub(super) fn who_can_reach_own(invite: &Invite) -> &'static str {
    match own_adapter(invite) {
        Some(Adapter { kind: AdapterKind::Vpn, ip, .. }) if Scope::from(ip) != Scope::Public => {
            "The invite's address is a VPN's, which friends must join too. With --online, they \
             need not."
        }
        _ => who_can_reach(invite),
    }
}

fn own_adapter(invite: &Invite) -> Option<Adapter> {
    let ip = invite.address.parse::<SocketAddr>().ok()?.ip();
    adapters().into_iter().find(|adapter| adapter.ip == ip)
}

/// What the kind of address in `invite` says.
fn who_can_reach(invite: &Invite) -> &'static str {
    match invite.address.parse::<SocketAddr>().map(|addr| (addr.ip().into(), addr.is_ipv6())) {
        Ok((Scope::Machine, _)) => "The invite's address works only on the host's own machine.",
        Ok((Scope::Private, _)) => {
            "The invite's address works only on the host's own network. For friends elsewhere, \
             the host starts with --online or --open-port."
        }
        Ok((Scope::Shared, _)) => {
            "The invite's address is an overlay VPN's, which friends must join too, or is behind \
             carrier NAT, where nobody can reach it. With --online, the host needs neither."
        }
        Ok((Scope::Public, true)) => {
            "The invite's address is IPv6: friends need IPv6 too, and the host's router must let \
             the UDP port in."
        }
        Ok((Scope::Public, false)) | Err(_) => {
            "The host's router must forward the UDP port. --open-port asks it to, and --online \
             needs no open port."
        }
    }
}
