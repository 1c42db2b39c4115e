//! `--open-port`, against a mock on loopback. Its public addresses are never contacted.

use std::net::{SocketAddr, UdpSocket};
use std::time::Duration;

use tempfile::tempdir;
use tidehost_host::services::limits::PORT_LEASE;
use tidehost_host::services::port_mapping::{Mapping, RouterError};
use tokio::sync::{mpsc, watch};
use tokio::time::sleep;

use crate::mock_router::MockRouter;
use crate::process::run;
use crate::support::{address, host, invite, text};

const PUBLIC: &str = "203.0.113.7";

fn bound() -> SocketAddr {
    "127.0.0.1:7420".parse().unwrap()
}

fn open(router: SocketAddr) -> Result<Mapping, RouterError> {
    Mapping::open(router, bound(), watch::channel(false).1, drop)
}

#[test]
fn the_invite_is_public_and_the_ports_close_at_exit() {
    let (folder, router) = (tempdir().unwrap(), MockRouter::start(PUBLIC));
    let flags = ["--guest-link", "--open-port", "--router", &router.addr.to_string()];
    let (process, ready) = host(folder.path(), &flags);
    let (addr, lease) = (text(&ready["addr"]), PORT_LEASE.as_secs());
    let port = addr.rsplit(':').next().unwrap();
    assert_eq!(invite(&ready["invite"]).address, format!("{PUBLIC}:{port}"));
    assert_eq!(address(&ready["guest_link"]), format!("{PUBLIC}:{port}"));
    assert_eq!(invite(&ready["lan_invite"]).address, addr);
    assert_eq!(invite(&ready["owner_invite"]).address, addr);
    assert_eq!(router.state().mappings[&format!("UDP {port}")], format!("{addr} for {lease}"));
    assert_eq!(router.protocols(), "TCP UDP");

    run(&["admin", "--data-dir", folder.path().to_str().unwrap(), "stop"]).last();
    assert_eq!(process.finish().code, Some(0));
    assert_eq!(router.protocols(), "");
}

#[test]
fn behind_carrier_nat_it_says_so_and_hosts_for_the_lan() {
    let (folder, router) = (tempdir().unwrap(), MockRouter::start("100.72.3.4"));
    let (_host, ready) =
        host(folder.path(), &["--open-port", "--router", &router.addr.to_string()]);
    assert!(text(&ready["open_port_error"]).starts_with("your provider uses carrier NAT"));
    assert_eq!(invite(&ready["invite"]).address, text(&ready["addr"]));
    assert_eq!(router.protocols(), "");
}

#[tokio::test(start_paused = true)]
async fn it_is_renewed_and_follows_the_guest_link_and_the_address() {
    let router = MockRouter::start(PUBLIC);
    let ((with_tcp, wish), (moved, mut moves)) = (watch::channel(false), mpsc::unbounded_channel());
    let _mapping =
        Mapping::open(router.addr, bound(), wish, move |to| moved.send(to).unwrap()).unwrap();
    for (is_wanted, protocols) in [(true, "TCP UDP"), (false, "UDP")] {
        with_tcp.send_replace(is_wanted);
        sleep(Duration::from_secs(1)).await;
        assert_eq!(router.protocols(), protocols);
    }

    router.state().mappings.clear();
    sleep(PORT_LEASE / 2).await;
    assert_eq!(router.protocols(), "UDP");
    assert!(moves.is_empty());

    router.state().public_ip = "203.0.113.8";
    sleep(PORT_LEASE / 2).await;
    assert_eq!(
        (moves.try_recv().unwrap().to_string(), moves.len()),
        ("203.0.113.8:7420".into(), 0)
    );
}

#[tokio::test]
async fn a_router_that_takes_no_leases_gets_a_lasting_mapping() {
    let router = MockRouter::start(PUBLIC);
    router.state().takes_no_leases = true;
    let mapping = open(router.addr).unwrap();
    assert_eq!(router.state().mappings["UDP 7420"], "127.0.0.1:7420 for 0");
    drop(mapping);
    assert_eq!(router.protocols(), "");
}

#[tokio::test]
async fn each_failure_has_its_own_cause() {
    let cause = |router: &MockRouter| open(router.addr).err().unwrap();
    let inner = "192.168.0.2";
    assert_eq!(cause(&MockRouter::start(inner)), RouterError::DoubleNat(inner.parse().unwrap()));
    assert_eq!(cause(&MockRouter::start("0.0.0.0")), RouterError::Offline);

    let router = MockRouter::start(PUBLIC);
    router.state().is_port_taken = true;
    router.state().mappings.insert("UDP 7420".into(), "another machine".into());
    assert_eq!(cause(&router), RouterError::Taken(7420));
    assert_eq!(router.protocols(), "UDP");

    let silent = UdpSocket::bind("127.0.0.1:0").unwrap();
    assert_eq!(open(silent.local_addr().unwrap()).err(), Some(RouterError::NoRouter));
}
