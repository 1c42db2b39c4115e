//! The Port Control Protocol (RFC 6887), and NAT-PMP (RFC 6886), which was its first version.

use std::net::{IpAddr, SocketAddr};
use std::num::NonZeroU16;
use std::time::Duration;

use crab_nat::pcp::{self, BaseMapRequest};
use crab_nat::{
    InternetProtocol, PortMapping, PortMappingOptions, PortMappingType, TimeoutConfig, natpmp,
};
use igd_next::PortMappingProtocol as Transport;

use super::RouterError;
use super::lease::{Route, source_toward};
use crate::services::limits::PORT_LEASE;

/// 0.7 s in all, for a router that may not speak the protocol. The host's start waits for this.
const FIRST_CONTACT: TimeoutConfig = TimeoutConfig {
    initial_timeout: Duration::from_millis(100),
    max_retries: 2,
    max_retry_timeout: None,
};
/// 3.1 s in all, for one that has answered before.
const LATER: TimeoutConfig = TimeoutConfig { max_retries: 4, ..FIRST_CONTACT };

#[derive(Clone, Copy)]
pub(super) enum Version {
    Pcp,
    NatPmp,
}

pub(super) struct Pcp {
    version: Version,
    gateway: IpAddr,
    local_ip: IpAddr,
    local_port: NonZeroU16,
    udp: Option<PortMapping>,
    tcp: Option<PortMapping>,
}

impl Pcp {
    /// It sends nothing yet. A router forwards to whichever address asked, so this is None if the
    /// host listens on another.
    pub(super) fn new(version: Version, route: Route) -> Option<Self> {
        let (local_ip, local_port) = (route.local.ip(), NonZeroU16::new(route.local.port())?);
        let gateway = route.gateway.filter(|&gateway| source_toward(gateway) == Some(local_ip))?;
        Some(Self { version, gateway, local_ip, local_port, udp: None, tcp: None })
    }

    pub(super) fn lifetime(&self) -> Duration {
        Duration::from_secs(self.udp.as_ref().map_or(0, PortMapping::lifetime).into())
    }

    pub(super) async fn add(
        &mut self,
        transport: Transport,
        port: u16,
    ) -> Result<SocketAddr, RouterError> {
        let (gateway, local_port) = (self.gateway.into(), self.local_port);
        let protocol = match transport {
            Transport::UDP => InternetProtocol::Udp,
            Transport::TCP => InternetProtocol::Tcp,
        };
        let held = self.held(transport).clone();
        let patience = Some(if self.udp.is_some() { LATER } else { FIRST_CONTACT });
        let mut options = PortMappingOptions {
            external_port: held.as_ref().map(PortMapping::external_port).or(NonZeroU16::new(port)),
            lifetime_seconds: Some(PORT_LEASE.as_secs() as u32),
            timeout_config: patience,
        };
        let (ip, mapping) = match self.version {
            Version::Pcp => {
                let request = BaseMapRequest::new(gateway, self.local_ip, protocol, local_port);
                let nonce = held.as_ref().and_then(pcp_fields).map(|(nonce, _)| nonce);
                let mapping = pcp::port_mapping(request, nonce, None, options).await?;
                (pcp_fields(&mapping).ok_or(RouterError::NoRouter)?.1, mapping)
            }
            Version::NatPmp => {
                let ip = natpmp::external_address(gateway, patience).await?;
                options.timeout_config = Some(LATER);
                (ip.into(), natpmp::port_mapping(gateway, protocol, local_port, options).await?)
            }
        };
        let mapping = self.held(transport).insert(mapping);
        mapping.timeout_config = LATER;
        Ok(SocketAddr::new(ip, mapping.external_port().get()))
    }

    pub(super) async fn remove(&mut self, transport: Transport) -> bool {
        let Some(mapping) = self.held(transport).clone() else { return true };
        let is_removed = mapping.try_drop().await.is_ok();
        self.held(transport).take_if(|_| is_removed).is_some()
    }

    fn held(&mut self, transport: Transport) -> &mut Option<PortMapping> {
        match transport {
            Transport::UDP => &mut self.udp,
            Transport::TCP => &mut self.tcp,
        }
    }
}

/// The nonce that proves a mapping to be ours, and its public address.
fn pcp_fields(mapping: &PortMapping) -> Option<(pcp::Nonce, IpAddr)> {
    match mapping.mapping_type() {
        PortMappingType::Pcp { nonce, external_ip, .. } => Some((nonce, external_ip)),
        PortMappingType::NatPmp => None,
    }
}

impl From<pcp::Failure> for RouterError {
    fn from(failure: pcp::Failure) -> Self {
        use pcp::Failure::*;
        match failure {
            Socket(_) | Timeout | Nonce | InvalidResponse(_) | UnsupportedVersion(_) => {
                Self::no_answer(failure)
            }
            NetworkFailure(_) => Self::NoPublicAddress,
            _ => refusal(failure),
        }
    }
}

impl From<natpmp::Failure> for RouterError {
    fn from(failure: natpmp::Failure) -> Self {
        use natpmp::Failure::*;
        match failure {
            Socket(_) | Timeout | InvalidResponse(_) | UnsupportedVersion(_) => {
                Self::no_answer(failure)
            }
            NetworkFailure => Self::NoPublicAddress,
            _ => refusal(failure),
        }
    }
}

fn refusal(failure: impl ToString) -> RouterError {
    RouterError::refused(failure.to_string().trim_start_matches("Server responded with code: "))
}
