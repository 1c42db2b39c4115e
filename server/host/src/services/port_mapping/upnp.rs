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
/// UPnP's error for an action that failed.
const ACTION_FAILED: u16 = 501;

pub(super) struct Upnp {
    gateway: Gateway<Tokio>,
    local: SocketAddr,
    held: Vec<Transport>,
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
        Some(Self { gateway, local, held: Vec::new() })
    }

    /// The public port is always the local one.
    pub(super) async fn add(&mut self, transport: Transport) -> Result<SocketAddr, RouterError> {
        let ip = RouterError::check_public(self.gateway.get_external_ip().await?)?;
        let (local, port) = (self.local, self.local.port());
        let add = |lease: Duration| {
            self.gateway.add_port(transport, port, local, lease.as_secs() as u32, "Tidehost")
        };
        let added = match add(PORT_LEASE).await {
            Err(AddPortError::OnlyPermanentLeasesSupported) => add(Duration::ZERO).await,
            added => added,
        };
        match added {
            Ok(()) if self.held.contains(&transport) => {}
            Ok(()) => self.held.push(transport),
            Err(AddPortError::PortInUse) => {
                self.held.retain(|held| *held != transport);
                return Err(RouterError::Taken(port));
            }
            Err(AddPortError::ActionNotAuthorized) => return Err(not_authorized()),
            Err(AddPortError::RequestError(error)) => return Err(error.into()),
            Err(error) => return Err(RouterError::refused(error)),
        }
        Ok(SocketAddr::new(ip, port))
    }

    pub(super) async fn remove(&mut self, transport: Transport) -> bool {
        if self.held.contains(&transport) {
            match self.gateway.remove_port(transport, self.local.port()).await {
                Ok(()) | Err(RemovePortError::NoSuchPortMapping) => {}
                Err(_) => return false,
            }
            self.held.retain(|held| *held != transport);
        }
        true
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
