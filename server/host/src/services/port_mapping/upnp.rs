//! UPnP's Internet Gateway Device protocol.

use std::net::SocketAddr;
use std::time::Duration;

use igd_next::aio::Gateway;
use igd_next::aio::tokio::{Tokio, search_gateway};
use igd_next::{
    AddPortError, GetExternalIpError, PortMappingProtocol as Transport, RemovePortError,
    RequestError, SearchOptions,
};

use super::RouterError;
use super::lease::Route;
use crate::services::limits::{PORT_LEASE, ROUTER_SEARCH_TIMEOUT};

/// The port on which a router listens for a search.
pub const SSDP_PORT: u16 = 1900;
/// Another host at home may have the first port, or this one may, at its last address.
const PORTS_TRIED: usize = 8;
/// UPnP's error for an action that failed.
const ACTION_FAILED: u16 = 501;

pub(super) struct Upnp {
    gateway: Gateway<Tokio>,
    local: SocketAddr,
    udp_port: Option<u16>,
    tcp_port: Option<u16>,
}

impl Upnp {
    pub(super) async fn search(Route { local, search_at, .. }: Route) -> Option<Self> {
        let mut options = SearchOptions::default();
        // The source address picks the network that a multicast goes out on.
        options.bind_addr = SocketAddr::new(local.ip(), 0);
        options.broadcast_address = search_at;
        options.timeout = Some(ROUTER_SEARCH_TIMEOUT);
        // A router that was named is trusted even on loopback, which a search would pass over.
        options.allowed_gateway_ips.extend(Some(search_at.ip()).filter(|ip| !ip.is_multicast()));
        let gateway = search_gateway(options).await.map_err(RouterError::no_answer).ok()?;
        Some(Self { gateway, local, udp_port: None, tcp_port: None })
    }

    /// A UPnP router chooses no port, so this tries those from `first` on, as PCP's routers do.
    pub(super) async fn add(
        &mut self,
        transport: Transport,
        first: u16,
    ) -> Result<SocketAddr, RouterError> {
        let ip = RouterError::check_public(self.gateway.get_external_ip().await?)?;
        let held = *self.held(transport);
        for port in held.into_iter().chain((first..=u16::MAX).take(PORTS_TRIED)) {
            let add = |lease: Duration| {
                self.gateway.add_port(
                    transport,
                    port,
                    self.local,
                    lease.as_secs() as u32,
                    "Tidehost",
                )
            };
            let added = match add(PORT_LEASE).await {
                Err(AddPortError::OnlyPermanentLeasesSupported) => add(Duration::ZERO).await,
                added => added,
            };
            match added {
                Ok(()) => return Ok(SocketAddr::new(ip, *self.held(transport).insert(port))),
                Err(AddPortError::PortInUse) => *self.held(transport) = None,
                Err(AddPortError::SamePortValuesRequired) => break,
                Err(AddPortError::ActionNotAuthorized) => return Err(not_authorized()),
                Err(AddPortError::RequestError(error)) => return Err(error.into()),
                Err(error) => return Err(RouterError::refused(error)),
            }
        }
        Err(RouterError::Taken(first))
    }

    pub(super) async fn remove(&mut self, transport: Transport) -> bool {
        let Some(port) = *self.held(transport) else { return true };
        let removed = self.gateway.remove_port(transport, port).await;
        let is_removed = matches!(removed, Ok(()) | Err(RemovePortError::NoSuchPortMapping));
        self.held(transport).take_if(|_| is_removed).is_some()
    }

    fn held(&mut self, transport: Transport) -> &mut Option<u16> {
        match transport {
            Transport::UDP => &mut self.udp_port,
            Transport::TCP => &mut self.tcp_port,
        }
    }
}

impl From<GetExternalIpError> for RouterError {
    fn from(error: GetExternalIpError) -> Self {
        let GetExternalIpError::RequestError(error) = error else { return not_authorized() };
        match error {
            // miniupnpd leaves the address empty unless it is public, and igd-next cannot parse that.
            RequestError::InvalidResponse(text) if text.contains("NewExternalIPAddress") => {
                Self::NoPublicAddress
            }
            RequestError::ErrorCode(ACTION_FAILED, _) => Self::NoPublicAddress,
            error => error.into(),
        }
    }
}

impl From<RequestError> for RouterError {
    fn from(error: RequestError) -> Self {
        match error {
            RequestError::ErrorCode(code, words) => Self::refused(format_args!("{code} {words}")),
            RequestError::InvalidResponse(_) => Self::refused("its answer cannot be read"),
            error => Self::no_answer(error),
        }
    }
}

fn not_authorized() -> RouterError {
    RouterError::refused("Not authorized")
}
