//! Why a router did not forward the port, and what the user can do about it.

use std::fmt::Display;
use std::net::IpAddr;

use super::Scope;

const ONLINE: &str = "use --online, which needs no open port";
/// How much of a router's own words is quoted.
const QUOTED_CHARS: usize = 60;

/// Why a port is not open to the internet.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each variant's message says it")]
pub enum RouterError {
    #[error("a router cannot forward to {0}; leave out --bind, or {ONLINE}")]
    Bound(IpAddr),
    #[error("no router answered; turn on UPnP in its settings, or {ONLINE}")]
    NoRouter,
    /// miniupnpd, which most routers run, does not tell these three apart.
    #[error(
        "the router has no public address: it is behind carrier NAT or a second router, or is \
         offline; {ONLINE}"
    )]
    NoPublicAddress,
    #[error(
        "your provider uses carrier NAT, so the router's address, {0}, is not public; {ONLINE}"
    )]
    CarrierNat(IpAddr),
    #[error(
        "the router's address, {0}, is not public: it is behind a second router or carrier NAT; \
         {ONLINE}"
    )]
    DoubleNat(IpAddr),
    #[error(
        "the router forwards port {0} to another machine; choose another with --bind, or {ONLINE}"
    )]
    Taken(u16),
    /// The text is escaped, since the router chose some of it.
    #[error("the router refused ({}); forward the port by hand, or {ONLINE}", .0.escape_debug())]
    Refused(String),
}

impl RouterError {
    pub(super) fn refused(cause: impl Display) -> Self {
        Self::Refused(cause.to_string().chars().take(QUOTED_CHARS).collect())
    }

    /// For an answer that did not come, or made no sense.
    pub(super) fn no_answer(cause: impl Display) -> Self {
        tracing::debug!(cause = cause.to_string(), "the router did not answer");
        Self::NoRouter
    }

    /// Passes a router's outside address if the internet can reach it.
    pub(super) fn check_public(ip: IpAddr) -> Result<IpAddr, Self> {
        match Scope::from(ip) {
            Scope::Machine => Err(Self::NoPublicAddress),
            Scope::Private => Err(Self::DoubleNat(ip)),
            Scope::Shared => Err(Self::CarrierNat(ip)),
            Scope::Public => Ok(ip),
        }
    }

    /// Whether asking the router in another protocol cannot help.
    pub(super) fn is_final(&self) -> bool {
        matches!(self, Self::NoPublicAddress | Self::CarrierNat(_) | Self::DoubleNat(_))
    }
}
