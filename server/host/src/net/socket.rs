//! The address at which friends find the host.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};

/// `bound` itself, or this machine's LAN address if that is a wildcard.
pub(crate) fn reachable_at(bound: SocketAddr) -> SocketAddr {
    if !bound.ip().is_unspecified() {
        return bound;
    }
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    let up =
        interfaces.iter().filter(|interface| interface.is_oper_up() || interface.is_loopback());
    let served = up.map(if_addrs::Interface::ip).filter(|ip| ip.is_ipv4() || bound.is_ipv6());
    SocketAddr::new(best_for_friends(served), bound.port())
}

/// Home routers hand out 192.168 and 10; 172.16 is more often a container bridge.
fn best_for_friends(addresses: impl Iterator<Item = IpAddr>) -> IpAddr {
    let rank = |ip: &IpAddr| match ip {
        IpAddr::V4(ip) if ip.is_loopback() || ip.is_link_local() => None,
        IpAddr::V4(ip) => Some(match ip.octets() {
            [192, 168, ..] => 0,
            [10, ..] => 1,
            _ if !ip.is_private() => 2,
            _ => 3,
        }),
        IpAddr::V6(ip) => (!ip.is_loopback() && !ip.is_unicast_link_local()).then_some(4),
    };
    addresses.filter(|ip| rank(ip).is_some()).min_by_key(rank).unwrap_or(Ipv4Addr::LOCALHOST.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_invite_prefers_the_home_network_and_falls_back_to_loopback() {
        let best =
            |ips: &[&str]| best_for_friends(ips.iter().map(|ip| ip.parse().unwrap())).to_string();
        assert_eq!(best(&["127.0.0.1", "172.17.0.1", "192.168.1.20", "fe80::1"]), "192.168.1.20");
        assert_eq!(best(&["127.0.0.1", "169.254.3.3", "::1"]), "127.0.0.1");
        assert_eq!(best(&["127.0.0.1", "fe80::1", "2001:db8::7"]), "2001:db8::7");
    }
}
