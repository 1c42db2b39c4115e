//! The talk with a UPnP router. Every call here blocks.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::time::Duration;

use igd_next::PortMappingProtocol::{self, TCP, UDP};
use igd_next::{AddPortError, Gateway, SearchOptions, search_gateway};

use super::Scope;
use crate::net::socket;
use crate::services::limits::{PORT_LEASE, ROUTER_SEARCH_TIMEOUT};

/// Why a port is not open to the internet.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each variant's message says it")]
pub enum RouterError {
    #[error("a router cannot forward to {0}; leave out --bind, or give it 0.0.0.0")]
    Bound(IpAddr),
    #[error("no router answered; turn on UPnP in its settings, or forward the port by hand")]
    NoRouter,
    #[error("the router has no internet address")]
    Offline,
    #[error(
        "your provider uses carrier NAT: the router's own address, {0}, is not on the internet, \
         so opening a port is useless; use an overlay VPN such as Tailscale, or let a friend host"
    )]
    CarrierNat(IpAddr),
    #[error(
        "the router's own address, {0}, is not on the internet: it is behind a second router or \
         carrier NAT, so opening a port on it alone is useless; forward the port on both by hand, \
         or use an overlay VPN such as Tailscale"
    )]
    DoubleNat(IpAddr),
    #[error("the router forwards port {0} to another machine; choose another with --bind")]
    Taken(u16),
    /// The text is escaped, since the router chose some of it.
    #[error("the router refused ({}); forward the port by hand", .0.escape_debug())]
    Refused(String),
}

/// The mappings that a router holds for this host. Dropping it removes them.
pub(super) struct Lease {
    search_at: SocketAddr,
    bound: SocketAddr,
    gateway: Gateway,
    held: Vec<PortMappingProtocol>,
}

impl Lease {
    /// Finds the router, and asks nothing of it yet.
    pub(super) fn new(search_at: SocketAddr, bound: SocketAddr) -> Result<Self, RouterError> {
        Ok(Self { search_at, bound, gateway: search(search_at, bound)?, held: Vec::new() })
    }

    /// Makes or extends the mappings, and returns the public address.
    pub(super) fn renew(&mut self, with_tcp: bool) -> Result<SocketAddr, RouterError> {
        let public = self.gateway.get_external_ip().or_else(|_| {
            // A router that has restarted may take requests on another port.
            self.gateway = search(self.search_at, self.bound)?;
            self.gateway.get_external_ip().map_err(refused)
        })?;
        match Scope::from(public) {
            Scope::Machine => return Err(RouterError::Offline),
            Scope::Private => return Err(RouterError::DoubleNat(public)),
            Scope::Shared => return Err(RouterError::CarrierNat(public)),
            Scope::Public => {}
        }
        self.add(UDP)?;
        if with_tcp {
            self.add(TCP)?
        } else {
            self.remove(TCP)
        }
        Ok(SocketAddr::new(public, self.bound.port()))
    }

    fn add(&mut self, protocol: PortMappingProtocol) -> Result<(), RouterError> {
        let (port, local) = (self.bound.port(), self.local_addr()?);
        let add = |lease: Duration| {
            self.gateway.add_port(protocol, port, local, lease.as_secs() as u32, "Tidehost")
        };
        let added = match add(PORT_LEASE) {
            Err(AddPortError::OnlyPermanentLeasesSupported) => add(Duration::ZERO),
            added => added,
        };
        added.map_err(|error| match error {
            AddPortError::PortInUse => RouterError::Taken(port),
            other => refused(other),
        })?;
        if !self.held.contains(&protocol) {
            self.held.push(protocol);
        }
        Ok(())
    }

    fn remove(&mut self, protocol: PortMappingProtocol) {
        let port = self.bound.port();
        for protocol in self.held.extract_if(.., |held| *held == protocol) {
            if let Err(error) = self.gateway.remove_port(protocol, port) {
                tracing::warn!(
                    cause = error.to_string(),
                    "the router may still forward {protocol} {port}"
                );
            }
        }
    }

    /// Where the router finds this host. Connecting a UDP socket sends nothing.
    fn local_addr(&self) -> Result<SocketAddr, RouterError> {
        if !self.bound.ip().is_unspecified() {
            return Ok(self.bound);
        }
        let socket = tidehost_quic::socket_toward(self.gateway.addr).map_err(refused)?;
        let local = socket.connect(self.gateway.addr).and_then(|()| socket.local_addr());
        Ok(SocketAddr::new(local.map_err(refused)?.ip(), self.bound.port()))
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.remove(UDP);
        self.remove(TCP);
    }
}

fn search(search_at: SocketAddr, bound: SocketAddr) -> Result<Gateway, RouterError> {
    let from = match bound.ip() {
        _ if search_at.ip().is_loopback() => search_at.ip(),
        // The source address picks the network that a multicast goes out on.
        ip if ip.is_unspecified() => match socket::reachable_at(bound).ip() {
            IpAddr::V4(lan) if search_at.ip().is_multicast() => lan.into(),
            _ => Ipv4Addr::UNSPECIFIED.into(),
        },
        ip if ip.is_loopback() || ip.is_ipv6() => return Err(RouterError::Bound(ip)),
        ip => ip,
    };
    let mut options = SearchOptions::default();
    options.bind_addr = SocketAddr::new(from, 0);
    options.broadcast_address = search_at;
    options.timeout = Some(ROUTER_SEARCH_TIMEOUT);
    // A router that was named is trusted even on loopback, which a search would pass over.
    options.allowed_gateway_ips.extend(Some(search_at.ip()).filter(|ip| !ip.is_multicast()));
    search_gateway(options).map_err(|error| {
        tracing::debug!(cause = error.to_string(), "found no router");
        RouterError::NoRouter
    })
}

fn refused(cause: impl ToString) -> RouterError {
    RouterError::Refused(cause.to_string())
}
