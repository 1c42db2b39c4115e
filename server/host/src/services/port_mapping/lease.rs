//! The mappings that a router holds for this host, in whichever protocol it speaks.

use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use igd_next::PortMappingProtocol::{self as Transport, TCP, UDP};
use tokio::time::timeout;

use super::pcp::{Pcp, Version};
use super::upnp::Upnp;
use super::{RouterError, SSDP_PORT};
use crate::services::adapters::adapters;
use crate::services::limits::{PORT_LEASE, ROUTER_SEARCH_TIMEOUT};

/// Between which addresses a mapping is made.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Route {
    /// Where the router finds the host.
    pub local: SocketAddr,
    /// The router, if the user or the routing table names one.
    pub gateway: Option<IpAddr>,
    /// Where a UPnP search goes.
    pub search_at: SocketAddr,
    /// Whether the public port has to be the local one.
    keeps_port: bool,
}

impl Route {
    pub(super) fn find(
        router: Option<SocketAddr>,
        bound: SocketAddr,
        keeps_port: bool,
    ) -> Result<Self, RouterError> {
        let own = Some(bound.ip()).filter(|ip| !ip.is_unspecified());
        let is_router_here = router.is_some_and(|router| router.ip().is_loopback());
        if own.is_some_and(|ip| ip.is_ipv6() || (ip.is_loopback() && !is_router_here)) {
            return Err(RouterError::Bound(bound.ip()));
        }
        let (ip, gateway) = match router {
            Some(router) => (own.or_else(|| source_toward(router.ip())), Some(router.ip())),
            None => adapters()
                .into_iter()
                .find(|adapter| adapter.ip.is_ipv4() && own.is_none_or(|ip| ip == adapter.ip))
                .map_or((None, None), |lan| (Some(lan.ip), lan.gateway.map(Into::into))),
        };
        Ok(Self {
            local: SocketAddr::new(ip.ok_or(RouterError::NoRouter)?, bound.port()),
            gateway,
            search_at: router.unwrap_or(([239, 255, 255, 250], SSDP_PORT).into()),
            keeps_port,
        })
    }
}

/// The address from which this machine sends to `peer`. Connecting a UDP socket sends nothing.
pub(super) fn source_toward(peer: IpAddr) -> Option<IpAddr> {
    let peer = SocketAddr::new(peer, SSDP_PORT);
    let socket = tidehost_quic::socket_toward(peer).ok()?;
    socket.connect(peer).and_then(|()| socket.local_addr()).ok().map(|local| local.ip())
}

pub(super) struct Lease {
    route: Route,
    router: Router,
}

enum Router {
    Pcp(Pcp),
    Upnp(Upnp),
}

impl Lease {
    /// Extends the `held` lease or else takes a new one, and returns the public address.
    pub(super) async fn renew_or_replace(
        held: &mut Option<Self>,
        route: Route,
        with_tcp: bool,
    ) -> Result<SocketAddr, RouterError> {
        if let Some(stale) = held.take_if(|lease| lease.route != route) {
            stale.release().await;
        }
        if let Some(lease) = held
            && let Ok(public) = lease.renew(with_tcp).await
        {
            return Ok(public);
        }

        // A router that has restarted may speak another protocol, or on another port. UPnP comes
        // last, since it takes the longest to rule out.
        let mut cause = RouterError::NoRouter;
        for version in [Some(Version::Pcp), Some(Version::NatPmp), None] {
            let router = match version {
                Some(version) => Pcp::new(version, route).map(Router::Pcp),
                None => Upnp::search(route).await.map(Router::Upnp),
            };
            let Some(router) = router else { continue };
            let mut lease = Self { route, router };
            match lease.renew(with_tcp).await {
                Ok(public) => {
                    *held = Some(lease);
                    return Ok(public);
                }
                Err(error) if error.is_final() => return Err(error),
                Err(RouterError::NoRouter) => {}
                Err(error) => cause = error,
            }
        }
        Err(cause)
    }

    /// How long the router keeps the mappings.
    pub(super) fn lifetime(&self) -> Duration {
        match &self.router {
            Router::Pcp(router) => router.lifetime(),
            Router::Upnp(_) => PORT_LEASE,
        }
    }

    pub(super) async fn release(mut self) {
        let remove = async { self.router.remove(UDP).await & self.router.remove(TCP).await };
        if timeout(ROUTER_SEARCH_TIMEOUT, remove).await != Ok(true) {
            tracing::warn!("the router may still forward port {}", self.route.local.port());
        }
    }

    async fn renew(&mut self, with_tcp: bool) -> Result<SocketAddr, RouterError> {
        let public = self.forward(UDP, self.route.local.port(), self.route.keeps_port).await?;
        if !with_tcp {
            self.router.remove(TCP).await;
        } else if let Err(error) = self.forward(TCP, public.port(), true).await {
            tracing::warn!("the guest link is not open to the internet: {error}");
        }
        Ok(public)
    }

    /// A mapping that is of no use is removed again.
    async fn forward(
        &mut self,
        transport: Transport,
        port: u16,
        is_exact: bool,
    ) -> Result<SocketAddr, RouterError> {
        let public = self.router.add(transport, port).await?;
        let error = match RouterError::check_public(public.ip()) {
            Ok(_) if is_exact && public.port() != port => RouterError::Taken(port),
            Ok(_) => return Ok(public),
            Err(error) => error,
        };
        self.router.remove(transport).await;
        Err(error)
    }
}

impl Router {
    /// Makes or extends a mapping. The router may choose another public `port`.
    async fn add(&mut self, transport: Transport, port: u16) -> Result<SocketAddr, RouterError> {
        match self {
            Self::Pcp(router) => router.add(transport, port).await,
            Self::Upnp(router) => router.add(transport, port).await,
        }
    }

    /// Whether this host now has no such mapping. Another machine's is never touched.
    async fn remove(&mut self, transport: Transport) -> bool {
        match self {
            Self::Pcp(router) => router.remove(transport).await,
            Self::Upnp(router) => router.remove(transport).await,
        }
    }
}
