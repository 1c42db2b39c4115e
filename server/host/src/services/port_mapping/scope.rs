//! Who can reach an address.

use std::net::IpAddr;

/// How far away an address still means the same machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// Loopback, or no address at all.
    Machine,
    /// One home or office network.
    Private,
    /// The ranges of carrier NAT, one of which overlay VPNs use too.
    Shared,
    /// The internet.
    Public,
}

impl From<IpAddr> for Scope {
    fn from(ip: IpAddr) -> Self {
        match ip.to_canonical() {
            ip if ip.is_loopback() || ip.is_unspecified() => Self::Machine,
            IpAddr::V4(ip) if ip.is_private() || ip.is_link_local() => Self::Private,
            IpAddr::V6(ip) if ip.is_unique_local() || ip.is_unicast_link_local() => Self::Private,
            // RFC 6598, and RFC 7335 for DS-Lite and 464XLAT.
            IpAddr::V4(ip) if matches!(ip.octets(), [100, 64..128, ..] | [192, 0, 0, ..8]) => {
                Self::Shared
            }
            _ => Self::Public,
        }
    }
}
