//! Each of `doctor`'s verdicts.

use std::net::UdpSocket;
use std::sync::Arc;
use std::time::Duration;

use tempfile::tempdir;
use tidehost_client::quic::Preflight;
use tidehost_protocol::{CloseReason, Invite, JoinSecret, KNOCK_ALPN, KeyPin};
use tidehost_quic::{crypto_provider, key_pin};
use tokio::task::spawn_blocking;

use crate::process::{Finished, run};
use crate::support::{Wired, host, invite, profile, session, text};

fn verdict(finished: Finished) -> String {
    let verdict = text(&finished.lines.last().unwrap()["verdict"]).to_owned();
    assert_eq!(finished.code, Some((verdict != "ok").into()), "{finished:?}");
    verdict
}

fn examine(invite: Invite) -> String {
    verdict(run(&["doctor", &invite.to_string()]))
}

#[tokio::test]
async fn ok_wrong_key_wrong_secret_and_full() {
    let folder = tempdir().unwrap();
    let config = folder.path().join("two.toml");
    std::fs::write(&config, "session.max_players = 2").unwrap();
    let (_host, ready) = host(folder.path(), &["--config", config.to_str().unwrap()]);
    let good = invite(&ready["invite"]);
    assert_eq!(examine(good.clone()), "ok");
    assert_eq!(examine(Invite { pin: KeyPin([7; 32]), ..good.clone() }), "wrong_key");
    assert_eq!(examine(Invite { secret: JoinSecret([7; 16]), ..good.clone() }), "wrong_secret");
    let _player = tidehost_client::Connection::open(&good, profile()).await.unwrap();
    assert_eq!(spawn_blocking(|| examine(good)).await.unwrap(), "full");
}

#[test]
fn no_answer() {
    let silent = UdpSocket::bind("127.0.0.1:0").unwrap();
    let address = silent.local_addr().unwrap().to_string();
    let invite =
        Invite { address, pin: KeyPin([7; 32]), secret: JoinSecret([7; 16]), online: None };
    assert_eq!(examine(invite), "no_answer");
}

/// A host of another version, which does only what every version must.
#[tokio::test]
async fn wrong_version() {
    let made = rcgen::generate_simple_self_signed(["tidehost".to_owned()]).unwrap();
    let key = rustls::pki_types::PrivatePkcs8KeyDer::from(made.signing_key.serialize_der());
    let mut tls = rustls::ServerConfig::builder_with_provider(crypto_provider())
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_no_client_auth()
        .with_single_cert(vec![made.cert.der().clone()], key.into())
        .unwrap();
    tls.alpn_protocols = vec![KNOCK_ALPN.to_vec()];
    let tls = quinn::crypto::rustls::QuicServerConfig::try_from(tls).unwrap();
    let config = quinn::ServerConfig::with_crypto(Arc::new(tls));
    let endpoint = quinn::Endpoint::server(config, "127.0.0.1:0".parse().unwrap()).unwrap();
    let invite = Invite {
        address: endpoint.local_addr().unwrap().to_string(),
        pin: key_pin(&rcgen::PublicKeyData::subject_public_key_info(&made.signing_key)),
        secret: JoinSecret([7; 16]),
        online: None,
    };
    let verdict = spawn_blocking(|| examine(invite));
    let connection = endpoint.accept().await.unwrap().await.unwrap();
    let _hello = connection.accept_bi().await.unwrap();
    connection.close(CloseReason::WrongVersion.code().into(), b"");
    assert_eq!(verdict.await.unwrap(), "wrong_version");
}

#[test]
fn with_no_invite_it_checks_this_machines_session() {
    let folder = tempdir().unwrap();
    let examine_own = || verdict(run(&["doctor", "--data-dir", folder.path().to_str().unwrap()]));
    assert_eq!(examine_own(), "not_running");
    let (process, _) = host(folder.path(), &[]);
    assert_eq!(examine_own(), "ok");
    drop(process);
    assert_eq!(examine_own(), "not_running");

    let elsewhere = tempdir().unwrap();
    let (_other, other) = host(elsewhere.path(), &[]);
    let _misdirected = host(folder.path(), &["--public-addr", text(&other["addr"])]);
    assert_eq!(examine_own(), "wrong_key");
}

#[tokio::test(start_paused = true)]
async fn players_notice_nothing_of_a_knock() {
    let wired = Wired::new(session(""));
    let ana = wired.join(&wired.invite).await.unwrap();
    let pass_a_second = || tokio::time::sleep(Duration::from_secs(1));
    pass_a_second().await;
    while ana.client().poll_event().is_some() {}

    let preflight = Preflight::reach(wired.network.clone(), &wired.invite).await.unwrap();
    preflight.knock(&profile().hello(&wired.invite)).await.unwrap();
    pass_a_second().await;
    assert!(ana.client().poll_event().is_none());
    let next = wired.join(&wired.invite).await.unwrap();
    assert_eq!(next.client().id().0, ana.client().id().0 + 1);
}
