//! This machine's network adapters, and which of them friends are most likely to reach.
//!
//! The route that the system prefers is not enough to go by. A VPN takes it over, and a LAN with
//! no router has none.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use getifs::Flags;
use tokio::task::spawn_blocking;
use tokio::time::sleep;

use super::limits::ADDRESS_CHECK_INTERVAL;
use crate::auth::Invites;

/// How the names of VPNs' adapters start, for those that pose as Ethernet.
const VPN_NAMES: [&str; 8] = ["feth", "ham", "tailscale", "tap", "tun", "wg", "zerotier", "zt"];
/// How the names of the networks of virtual machines and containers start.
const INTERNAL_NAMES: [&str; 15] = [
    "br-",
    "bridge1",
    "cni",
    "docker",
    "flannel",
    "incusbr",
    "lxcbr",
    "lxdbr",
    "podman",
    "vboxnet",
    "vethernet",
    "virbr",
    "virtualbox",
    "vmnet",
    "vmware",
];

/// One address of an adapter that is up.
#[derive(Clone, Debug)]
pub struct Adapter {
    /// What the system calls it.
    pub name: String,
    /// Its address.
    pub ip: IpAddr,
    /// What it is connected to.
    pub kind: AdapterKind,
    /// The router of its default route.
    pub gateway: Option<Ipv4Addr>,
    /// Whether it has the default route that wins.
    is_preferred: bool,
    /// Whether `gateway` is on this address's own subnet.
    is_beside_gateway: bool,
}

/// What an adapter is connected to. Friends are more likely to reach an earlier kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum AdapterKind {
    /// Ethernet or Wi-Fi.
    Lan,
    /// A VPN or another tunnel.
    Vpn,
    /// This machine's own virtual machines or containers.
    Internal,
}

/// `bound` itself or, if that is a wildcard, the best address at which it is reached.
pub(crate) fn local_address(bound: SocketAddr) -> SocketAddr {
    if !bound.ip().is_unspecified() {
        return bound;
    }
    let best = adapters().into_iter().find(|adapter| adapter.ip.is_ipv4() || bound.is_ipv6());
    SocketAddr::new(best.map_or(Ipv4Addr::LOCALHOST.into(), |best| best.ip), bound.port())
}

/// Keeps `invites` at the [`local_address`] as networks come and go. It never ends.
pub(crate) async fn follow_local_address(bound: SocketAddr, invites: Invites) {
    while bound.ip().is_unspecified() && invites.addresses().borrow().given.is_none() {
        sleep(ADDRESS_CHECK_INTERVAL).await;
        if let Ok(local) = spawn_blocking(move || local_address(bound)).await {
            invites.update_addresses(|addresses| addresses.local = local);
        }
    }
    std::future::pending().await
}

/// The best comes first. Loopback and link-local addresses are left out. This sends nothing, and
/// can block for some milliseconds.
pub fn adapters() -> Vec<Adapter> {
    let interfaces = getifs::interfaces().unwrap_or_default();
    let defaults = getifs::route_ipv4_table_by_filter(|route| route.is_default());
    let defaults = defaults.unwrap_or_default();
    let preferred = getifs::best_local_ipv4_addrs().unwrap_or_default();

    let describe = |address: getifs::IfNet| {
        let (index, ip) = (address.index(), address.addr());
        let interface = interfaces.iter().find(|interface| interface.index() == index)?;
        let gateway = defaults.iter().filter(|r| r.index() == index).find_map(|r| r.gateway());
        let (name, flags) = (interface.name(), interface.flags());
        (flags.contains(Flags::RUNNING) && !flags.contains(Flags::LOOPBACK)).then(|| Adapter {
            name: name.to_string(),
            ip,
            kind: AdapterKind::of(name, flags.contains(Flags::BROADCAST), gateway.is_some()),
            gateway,
            is_preferred: preferred.iter().any(|address| address.index() == index),
            is_beside_gateway: gateway.is_some_and(|ip| address.net().contains(&IpAddr::V4(ip))),
        })
    };
    let addresses = getifs::interface_addrs().unwrap_or_default();
    let routable = addresses.into_iter().filter(|address| is_routable(address.addr()));
    let mut adapters: Vec<_> = routable.filter_map(describe).collect();
    adapters.sort_by_key(Adapter::rank);
    adapters
}

impl Adapter {
    fn rank(&self) -> impl Ord + use<> {
        // With no route to go by, this is the order in which home routers use the ranges.
        let range = match self.ip {
            IpAddr::V4(ip) if matches!(ip.octets(), [192, 168, ..]) => 0,
            IpAddr::V4(ip) if matches!(ip.octets(), [10, ..]) => 1,
            IpAddr::V4(ip) => 2 + u8::from(ip.is_private()),
            IpAddr::V6(ip) => u8::from(ip.is_unique_local()),
        };
        let route = (!self.is_preferred, self.gateway.is_none(), !self.is_beside_gateway);
        (self.kind, self.ip.is_ipv6(), route, range)
    }
}

impl AdapterKind {
    fn of(name: &str, can_broadcast: bool, has_gateway: bool) -> Self {
        let name = name.to_lowercase();
        let starts_with = |names: &[&str]| names.iter().any(|start| name.starts_with(start));
        if !can_broadcast || name.contains("vpn") || starts_with(&VPN_NAMES) {
            Self::Vpn
        } else if starts_with(&INTERNAL_NAMES) && !has_gateway {
            // With a gateway it is a bridge to the real network, as Hyper-V's external switch is.
            Self::Internal
        } else {
            Self::Lan
        }
    }
}

fn is_routable(ip: IpAddr) -> bool {
    match ip {
        IpAddr::V4(ip) => !ip.is_loopback() && !ip.is_link_local(),
        IpAddr::V6(ip) => !ip.is_loopback() && !ip.is_unicast_link_local(),
    }
}

/// `scripts/lab` tries Linux's adapters for real.
#[test]
fn the_adapters_of_windows_and_macos_are_told_apart() {
    use AdapterKind::{Internal, Lan, Vpn};
    for (name, can_broadcast, has_gateway, kind) in [
        ("Wi-Fi", true, true, Lan),
        ("Ethernet 2", true, false, Lan),
        ("vEthernet (External Switch)", true, true, Lan),
        ("vEthernet (WSL)", true, false, Internal),
        ("VMware Network Adapter VMnet8", true, false, Internal),
        ("Radmin VPN", true, true, Vpn),
        ("Hamachi", true, true, Vpn),
        ("NordLynx", false, true, Vpn),
        ("en0", true, true, Lan),
        ("bridge100", true, false, Internal),
        ("utun3", false, true, Vpn),
    ] {
        assert_eq!(AdapterKind::of(name, can_broadcast, has_gateway), kind, "{name}");
    }
}
