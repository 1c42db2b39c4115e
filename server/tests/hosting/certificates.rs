//! Certificates come and go, and invites stay.

use std::sync::Arc;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use rustls::client::WebPkiServerVerifier;
use rustls::client::danger::ServerCertVerifier;
use rustls::pki_types::{CertificateDer, UnixTime};
use tidehost_client::quic::Preflight;
use tidehost_host::auth::Keys;
use tidehost_quic::crypto_provider;

use crate::support::{Wired, session, trusting};

const DAY: Duration = Duration::from_secs(24 * 3600);

fn is_valid(certificate: &CertificateDer<'static>, at: SystemTime) -> bool {
    let roots = Arc::new(trusting(certificate.clone()));
    let verifier = WebPkiServerVerifier::builder_with_provider(roots, crypto_provider());
    let at = UnixTime::since_unix_epoch(at.duration_since(UNIX_EPOCH).unwrap());
    let name = "tidehost".try_into().unwrap();
    verifier.build().unwrap().verify_server_cert(certificate, &[], &name, &[], at).is_ok()
}

#[tokio::test(start_paused = true)]
async fn a_certificate_suits_a_browser_whatever_the_clock_does() {
    let wired = Wired::new(session(""));
    let at = |time| wired.host.certificates().at(time).cert[0].clone();
    let start = SystemTime::now();
    assert_eq!(at(start), at(start + DAY / 2), "a page's hash must hold until it connects");

    let running = (1..60).map(|half_days| start + DAY / 2 * half_days);
    for now in running.chain([start + 400 * DAY, start - 400 * DAY]) {
        let certificate = at(now);
        assert!(is_valid(&certificate, now - 5 * DAY) && is_valid(&certificate, now + 5 * DAY));
        assert!(!is_valid(&certificate, now - 7 * DAY) && !is_valid(&certificate, now + 7 * DAY));
    }
}

#[tokio::test(start_paused = true)]
async fn an_invite_works_after_a_restart_and_15_days_later() {
    let folder = tempfile::tempdir().unwrap();
    let start = || Wired::with_keys(&Keys::load_or_create(folder.path()).unwrap(), session(""));
    let Wired { host, invite, .. } = start();
    host.stop().await;

    let wired = start();
    wired.join(&invite).await.unwrap();

    let now = SystemTime::now();
    let last_shown = wired.host.certificates().at(now - 15 * DAY).cert[0].clone();
    assert!(!is_valid(&last_shown, now));
    let preflight = Preflight::reach(wired.network.clone(), &invite).await.unwrap();
    assert!(is_valid(&preflight.host().certified_address().unwrap().1, now));
    wired.join(&invite).await.unwrap();
}
