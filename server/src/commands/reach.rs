//! The ways in that are closed unless they are asked for: the guest link and the router's port.

use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;

use clap::Args;
use serde_json::{Value, json};
use tidehost_host::Host;
use tidehost_host::auth::{Access, Invites, Role};
use tidehost_host::services::http::PemFiles;
use tidehost_host::services::port_mapping::{ANY_ROUTER, Mapping, RouterError};

use super::{Failure, Output};

const FIRST_SESSION: Access = Access { session: 0, role: Role::Friend };

#[derive(Args)]
pub(super) struct ReachOptions {
    /// Ask the router, by UPnP, to forward the port while the host runs
    #[arg(long)]
    open_port: bool,
    /// Ask the router at this IP or IP:PORT [default: search the local network]
    #[arg(long, value_name = "ADDR", requires = "open_port", value_parser = router)]
    router: Option<SocketAddr>,
    /// Serve the game over HTTPS on the same port number, and print a link that needs no install
    #[arg(long)]
    pub guest_link: bool,
    /// A PEM certificate chain for the guest link [default: self-signed, so browsers warn]
    #[arg(long, value_name = "FILE", requires = "guest_key")]
    guest_cert: Option<PathBuf>,
    /// The PEM private key of --guest-cert
    #[arg(long, value_name = "FILE", requires = "guest_cert")]
    guest_key: Option<PathBuf>,
}

/// What came of the options. Dropping it closes the router's port.
pub(super) struct Reach {
    /// With the invite as it was before, since many routers keep their own network off that port.
    port: Option<Result<(Mapping, String), RouterError>>,
    guest_links: Vec<String>,
}

impl ReachOptions {
    pub(super) fn guest_certificate(&self) -> Option<PemFiles> {
        Some(PemFiles { certificate: self.guest_cert.clone()?, key: self.guest_key.clone()? })
    }

    /// A router that will not help does not stop the host. Invites carry `public_addr` if there
    /// is one, and otherwise the router's address.
    pub(super) fn open(
        &self,
        host: &Host,
        public_addr: Option<String>,
        output: Output,
    ) -> Result<Reach, Failure> {
        let guest_sessions = 0..if self.guest_link { host.invites().len() } else { 0 };
        for session in guest_sessions.clone() {
            host.guests().open(session).map_err(Failure::input)?;
        }
        let invites = host.live_invites();
        let lan_invite = invites.to(FIRST_SESSION).to_string();
        let follower = public_addr.is_none().then(|| invites.clone());
        let moved =
            move |public| follower.iter().for_each(|invites| follow(invites, public, output));
        let mapping = self.open_port.then(|| {
            let router = self.router.unwrap_or(ANY_ROUTER);
            Mapping::open(router, host.addr(), host.guests().is_serving(), moved)
        });
        let mapped = || Some(mapping.as_ref()?.as_ref().ok()?.public_addr().to_string());
        if let Some(address) = public_addr.or_else(mapped) {
            invites.set_address(address);
        }
        Ok(Reach {
            port: mapping.map(|mapping| Ok((mapping?, lan_invite))),
            guest_links: guest_sessions.filter_map(|session| host.guests().link(session)).collect(),
        })
    }
}

impl Reach {
    /// Adds to the ready line: to its `data`, and to its `words`.
    pub(super) fn describe(&self, host: &Host, data: &mut Value, words: &mut String) {
        match &self.port {
            None => {}
            Some(Ok((mapping, lan_invite))) => {
                let public = mapping.public_addr();
                (data["public_addr"], data["lan_invite"]) = (json!(public), json!(lan_invite));
                *words += &format!(
                    "\n\nThe router forwards {public}. On your own network, use this one:\n{lan_invite}"
                );
            }
            Some(Err(error)) => {
                data["open_port_error"] = json!(error.to_string());
                *words += &format!("\n\nThe port is not open to the internet: {error}.");
            }
        }
        if let Some(first) = self.guest_links.first() {
            (data["guest_link"], data["guest_links"]) = (json!(first), json!(self.guest_links));
            let warning = if host.guests().is_self_signed() { ", past its warning" } else { "" };
            let links = self.guest_links.join("\n");
            *words +=
                &format!("\n\nFriends with no Tidehost open this in a browser{warning}:\n{links}");
        }
    }
}

fn follow(invites: &Invites, public: SocketAddr, output: Output) {
    invites.set_address(public.to_string());
    let invite = invites.to(FIRST_SESSION).to_string();
    // From a thread of its own, so that a terminal that is paused holds up no player.
    std::thread::spawn(move || {
        let words = format_args!("Your internet address has changed. Share this invite:\n{invite}");
        output.say("moved", &json!({ "public_addr": public, "invite": invite }), words);
    });
}

fn router(text: &str) -> Result<SocketAddr, &'static str> {
    let with_port = |ip: IpAddr| SocketAddr::new(ip, ANY_ROUTER.port());
    let addr = text.parse().or_else(|_| text.parse().map(with_port));
    addr.ok().filter(SocketAddr::is_ipv4).ok_or("write an IPv4 address, such as 192.168.1.1")
}
