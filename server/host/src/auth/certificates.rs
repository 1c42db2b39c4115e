//! Short-lived certificates for the host's one long-lived key.
//!
//! A native client pins the key and ignores the rest. A browser pins a whole certificate, which
//! must be valid by the browser's clock and span at most 14 days.

use std::fmt;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use rcgen::{CertificateParams, date_time_ymd};
use rustls::pki_types::CertificateDer;
use rustls::server::{ClientHello, ParsedCertificate, ResolvesServerCert};
use rustls::sign::CertifiedKey;
use tidehost_protocol::KeyPin;
use tidehost_quic::key_pin;

use super::signer::EvenSigner;
use crate::auth::Keys;
use crate::secrets::random;
use crate::storage::data_dir;

const DAY: Duration = Duration::from_secs(24 * 3600);
/// How long a certificate is valid on each side of its making, since friends' clocks are wrong.
const VALID_AROUND: Duration = Duration::from_secs(6 * DAY.as_secs());
const RENEW_AFTER: Duration = DAY;
const PAGE_VALID_AROUND: Duration = Duration::from_secs(365 * DAY.as_secs());
const PAGE_FILE_NAME: &str = "guest-page.der";

/// Makes a host's certificates. It reads the wall clock at each use and sets no timer, so a
/// suspend or a jump of the clock needs no care.
pub struct Certificates {
    signer: Arc<EvenSigner>,
    pin: KeyPin,
    newest: Mutex<Option<(SystemTime, Arc<CertifiedKey>)>>,
}

impl Certificates {
    /// For the key in `keys`.
    pub fn new(keys: &Keys) -> Arc<Self> {
        let signer = Arc::new(EvenSigner(keys.key_pair()));
        Arc::new(Self { signer, pin: keys.pin(), newest: Mutex::default() })
    }

    /// The pin of the key that is in them all.
    pub fn pin(&self) -> KeyPin {
        self.pin
    }

    /// The certificate to show when the wall clock reads `now`, renewed if need be.
    pub fn at(&self, now: SystemTime) -> Arc<CertifiedKey> {
        let mut newest = self.newest.lock().expect("nothing panics while it renews");
        let age = |made| now.duration_since(made).unwrap_or_else(|behind| behind.duration());
        newest.take_if(|(made, _)| age(*made) >= RENEW_AFTER);
        newest.get_or_insert_with(|| (now, self.issue(now, VALID_AROUND))).1.clone()
    }

    /// For the guests' page. A browser warns anew of each certificate, and until then fails every
    /// request of an open page. So this one lasts, and is kept in `folder` for the next run.
    pub(crate) fn lasting(&self, folder: Option<&Path>) -> Arc<CertifiedKey> {
        let path = folder.map(|folder| folder.join(PAGE_FILE_NAME));
        if let Some(kept) = path.as_deref().and_then(|path| self.kept_at(path)) {
            return kept;
        }
        let made = self.issue(SystemTime::now(), PAGE_VALID_AROUND);
        if let Some(Err(error)) = path.map(|path| data_dir::replace(&path, &made.cert[0])) {
            tracing::warn!("after a restart, guests will be warned of the page again: {error}");
        }
        made
    }

    /// None if it is missing, damaged, out of date or for another key.
    fn kept_at(&self, path: &Path) -> Option<Arc<CertifiedKey>> {
        let age = path.metadata().ok()?.modified().ok()?.elapsed().unwrap_or_default();
        let certificate = CertificateDer::from(data_dir::read(path).ok()?);
        let key = ParsedCertificate::try_from(&certificate).ok()?.subject_public_key_info();
        (key_pin(&key) == self.pin && age < PAGE_VALID_AROUND)
            .then(|| Arc::new(CertifiedKey::new(vec![certificate], self.signer.clone())))
    }

    fn issue(&self, now: SystemTime, valid_around: Duration) -> Arc<CertifiedKey> {
        let since_1970 = now.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
        let now = date_time_ymd(1970, 1, 1) + since_1970;
        let mut params =
            CertificateParams::new(["tidehost".to_owned()]).expect("the name is ASCII");
        (params.not_before, params.not_after) = (now - valid_around, now + valid_around);
        // The default comes from the key alone, and an issuer must not use a number twice. The
        // first byte fixes its length.
        params.serial_number = Some([&[1], &random::<16>()[..]].concat().into());
        // aioquic refuses a certificate without it.
        params.use_authority_key_identifier_extension = true;
        let certificate = params.self_signed(&*self.signer).expect("the key can sign");
        Arc::new(CertifiedKey::new(vec![certificate.into()], self.signer.clone()))
    }
}

impl ResolvesServerCert for Certificates {
    fn resolve(&self, _: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        Some(self.at(SystemTime::now()))
    }
}

impl fmt::Debug for Certificates {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Certificates(..)")
    }
}
