//! A pod's life, against a stand-in for Agones.

use std::collections::BTreeSet;
use std::net::TcpListener;
use std::time::Duration;

use serde_json::json;
use tempfile::TempDir;
use tidehost_host::Host;
use tidehost_host::services::agones::Sidecar;

use crate::backend::{Backend, eventually, serve_command};
use crate::mock_sidecar::MockSidecar;
use crate::operating::with_braked_host;
use crate::process::Process;
use crate::support::{invite, text};

fn pod(port: u16, args: &[&str]) -> (Process, TempDir) {
    let data = tempfile::tempdir().unwrap();
    let mut command = serve_command(data.path(), &[&["--agones"], args].concat());
    (Process::start(command.env("AGONES_SDK_HTTP_PORT", port.to_string())), data)
}

fn ready(host: &mut Process, agones: &MockSidecar) -> Backend {
    let backend = Backend::of(&host.next("ready"));
    eventually("Ready", || agones.server().state == "Ready");
    backend
}

fn assert_shuts_down(host: Process, agones: &MockSidecar) {
    let finished = host.finish();
    assert_eq!(finished.code, Some(0), "{}", finished.stderr);
    let server = agones.server();
    assert_eq!((server.state, &server.strays), ("Shutdown", &Vec::new()));
}

#[test]
fn a_pod_waits_for_a_late_sidecar_and_then_for_its_address() {
    // Until the stand-in listens, this port hangs up on the host's first call.
    let absent = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = absent.local_addr().unwrap().port();
    let (mut host, _data) = pod(port, &[]);
    drop((absent.accept().unwrap(), absent));

    let agones = MockSidecar::with_room(1);
    agones.server().address = "";
    let _listening = agones.listen(port);
    eventually("two looks", || agones.count("/gameserver") >= 2);
    assert_eq!(agones.count("/ready"), 0);
    agones.server().address = "192.0.2.7";
    let backend = ready(&mut host, &agones);
    assert_eq!(invite(&backend.start_party("red")["invite"]).address, "192.0.2.7:7003");

    // No allocation brought this party, so the host keeps Agones from deleting it.
    eventually("the party", || agones.server().parties == ["red"]);
    assert_eq!(agones.server().state, "Allocated");
}

#[test]
fn concurrent_allocations_get_a_session_each_and_an_ended_one_frees_its_place() {
    let agones = MockSidecar::with_room(4);
    agones.server().loses_reply_to = Some("/ready");
    let (port, _listening) = agones.listen(0);
    let (mut host, _data) = pod(port, &[]);
    let backend = ready(&mut host, &agones);

    let play = |party: &str| {
        agones.allocate(party).then(|| text(&backend.start_party(party)["invite"]).to_owned())
    };
    let mut invites: BTreeSet<_> = std::thread::scope(|scope| {
        let calls = ["a", "b", "c", "d", "e", "f"].map(|party| scope.spawn(move || play(party)));
        calls.into_iter().filter_map(|call| call.join().unwrap()).collect()
    });
    assert_eq!(invites.len(), 4);

    let pass_a_round = || {
        let looks = agones.count("/gameserver");
        eventually("a round", || agones.count("/gameserver") >= looks + 2);
    };
    pass_a_round();
    let first = agones.server().parties[0].clone();
    agones.server().loses_reply_to = Some("/v1beta1/lists/parties:removeValue");
    backend.call(json!({ "command": "end", "party": first }));
    eventually("a free place", || play("next").is_some_and(|invite| invites.insert(invite)));
    assert_eq!((agones.count("/ready"), agones.server().parties.len()), (1, 4));

    pass_a_round();
    backend.call(json!({ "command": "end", "party": "next" }));
    eventually("another free place", || agones.server().parties.len() == 3);
    agones.server().loses_reply_to = Some("/v1beta1/lists/parties:addValue");
    agones.server().labels.insert("tidehost/drain".into(), "true".into());
    eventually("no room", || agones.server().parties.len() == 4);
    assert_eq!(agones.server().labels["agones.dev/sdk-draining"], "true");
    assert_eq!(backend.try_call(json!({ "command": "open", "party": "late" })).0, 409);
    backend.call(json!({ "command": "drain", "within_s": 0 }));
    assert_eq!(backend.settle(5)[0]["party"], first);
    assert_shuts_down(host, &agones);
}

#[test]
fn an_allocation_that_nobody_takes_up_is_given_back_and_the_empty_pod_goes() {
    let agones = MockSidecar::with_room(2);
    let (port, _listening) = agones.listen(0);
    let (mut host, _data) = pod(port, &["--party-absence", "1s"]);
    ready(&mut host, &agones);
    assert!(agones.allocate("lost"));
    assert_shuts_down(host, &agones);
    assert_eq!(agones.count("/v1beta1/lists/parties:removeValue"), 1);
}

#[cfg(unix)]
#[test]
fn sigterm_drains_and_the_pod_stays_until_its_materials_are_settled() {
    let agones = MockSidecar::with_room(50);
    let (port, _listening) = agones.listen(0);
    let (mut host, _data) = pod(port, &["--drain-time", "1s"]);
    let backend = ready(&mut host, &agones);
    assert!(agones.allocate("red"));
    backend.start_party("red");

    host.signal("TERM");
    eventually("a parcel", || backend.call(json!({ "command": "parcels" }))["unsettled"] == 1);
    eventually("no room", || agones.server().parties.len() == 50);
    let pings = agones.count("/health");
    eventually("more pings", || agones.count("/health") >= pings + 3);
    assert!(!agones.allocate("blue") && agones.server().state == "Allocated");
    assert_eq!(backend.settle(1)[0]["materials"], json!({ "driftwood": 3 }));
    assert_shuts_down(host, &agones);
}

#[test]
fn a_fleet_without_the_list_is_refused_by_name() {
    let (port, _listening) = MockSidecar::with_room(0).listen(0);
    let (host, _data) = pod(port, &[]);
    host.finish().assert_failed(2, "spec.lists.parties");
}

#[test]
fn health_pings_stop_with_the_ticks() {
    let agones = MockSidecar::with_room(1);
    let (port, _listening) = agones.listen(0);
    let attend = |host: &Host| {
        let (console, metrics) = (host.console().clone(), host.metrics().clone());
        tokio::spawn(Sidecar { port }.attend(console, metrics.clone(), Duration::MAX));
        metrics
    };
    with_braked_host(attend, move |brake, metrics| {
        eventually("a ping", || agones.count("/health") > 0);
        let stuck = brake.lock();
        eventually("the ticks stop", || !metrics.is_ticking());
        // One ping may be under way. Only time can show that no more follow.
        let pings = agones.count("/health") + 1;
        std::thread::sleep(Duration::from_millis(1600));
        assert!(agones.count("/health") <= pings);
        drop(stuck);
        eventually("pings again", || agones.count("/health") > pings);
    });
}
