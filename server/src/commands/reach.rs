//! The ways in that are closed unless they are asked for: going online, the guest link and the
//! router's port.

use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;

use clap::Args;
use serde_json::{Value, json};
use tidehost_host::Host;
use tidehost_host::auth::{Access, Invites, Role};
use tidehost_host::services::http::PemFiles;
use tidehost_host::services::port_mapping::{Mapping, MappingRequest, SSDP_PORT};
use tidehost_protocol::Invite;

use super::{Failure, Output};

const FIRST_SESSION: Access = Access { session: 0, role: Role::Friend };

#[derive(Args)]
pub(super) struct ReachOptions {
    /// Make the invite work from anywhere, with no open port; this contacts a relay
    #[arg(long)]
    online: bool,
    /// A relay of your own; repeat it for several [default: iroh's public relays]
    #[arg(long = "relay", value_name = "URL", requires = "online")]
    relays: Vec<String>,
    /// Ask the router, by PCP, NAT-PMP or UPnP, to forward the port while the host runs
    #[arg(long)]
    open_port: bool,
    /// Ask the router at this IP or IP:PORT [default: the local network's]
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
    mapping: Option<Mapping>,
    guest_links: Vec<String>,
}

impl ReachOptions {
    pub(super) fn guest_certificate(&self) -> Option<PemFiles> {
        Some(PemFiles { certificate: self.guest_cert.clone()?, key: self.guest_key.clone()? })
    }

    /// Call it on the runtime. A router that will not help does not stop the host.
    pub(super) fn open(&self, host: &Host, output: Output) -> Result<Reach, Failure> {
        if self.online {
            host.online().start(&self.relays).map_err(Failure::input)?;
        }
        let invites = host.live_invites().clone();
        let guest_sessions = 0..if self.guest_link { host.invites().len() } else { 0 };
        for session in guest_sessions.clone() {
            host.guests().open(session).map_err(Failure::input)?;
        }
        let request = self.open_port.then(|| MappingRequest {
            router: self.router,
            bound: host.addr(),
            with_tcp: host.guests().is_serving(),
            invites: invites.clone(),
        });
        let mapping = request.map(Mapping::open).transpose()?;

        let address = invites.to(FIRST_SESSION).address;
        tokio::spawn(announce_moves(address, invites, output));
        Ok(Reach {
            mapping,
            guest_links: guest_sessions.filter_map(|session| host.guests().link(session)).collect(),
        })
    }
}

impl Reach {
    /// Adds to the ready line: to its `data`, and to its `words`.
    pub(super) fn describe(&self, host: &Host, data: &mut Value, words: &mut String) {
        if host.online().status().is_some() {
            data["online"] = json!(true);
            *words += "\n\nThe host is online, so the invite works from anywhere.";
        }
        match self.mapping.as_ref().map(Mapping::first_outcome) {
            None => {}
            Some(Ok(public)) => {
                // Many routers keep their own network off the public port.
                let address = host.live_invites().addresses().borrow().local.to_string();
                let invite = host.live_invites().to(FIRST_SESSION);
                let lan_invite = Invite { address, ..invite }.to_string();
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

async fn announce_moves(mut address: String, invites: Invites, output: Output) {
    let mut addresses = invites.addresses();
    while addresses.wait_for(|now| now.for_invites() != address).await.is_ok() {
        let invite = invites.to(FIRST_SESSION);
        address.clone_from(&invite.address);
        // An online invite finds the host at any address.
        if invite.online.is_some() {
            continue;
        }
        let data = json!({ "public_addr": address, "invite": invite.to_string() });
        let words = format_args!("Your address has changed. Share this invite:\n{invite}");
        output.say("moved", &data, words);
    }
}

fn router(text: &str) -> Result<SocketAddr, &'static str> {
    let with_port = |ip: IpAddr| SocketAddr::new(ip, SSDP_PORT);
    let addr = text.parse().or_else(|_| text.parse().map(with_port));
    addr.ok().filter(SocketAddr::is_ipv4).ok_or("write an IPv4 address, such as 192.168.1.1")
}
