//! A certificate that the host supplies.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustls::pki_types::pem::{self, PemObject};
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::sign::CertifiedKey;
use tidehost_quic::crypto_provider;

use crate::storage::DataError;

/// A certificate for the guests' page or the admin API.
#[derive(Clone)]
pub struct PemFiles {
    /// The chain, with the host's own certificate first.
    pub certificate: PathBuf,
    /// Its private key.
    pub key: PathBuf,
}

impl PemFiles {
    /// Reads and checks both files.
    pub fn load(&self) -> Result<Arc<CertifiedKey>, DataError> {
        let chain = read_pem::<CertificateDer>(&self.certificate, "certificate")?;
        let key = read_pem::<PrivateKeyDer>(&self.key, "unencrypted private key")?.swap_remove(0);
        let certified = CertifiedKey::from_der(chain, key, &crypto_provider());
        certified.map(Arc::new).map_err(|error| {
            DataError::new(
                &self.key,
                format!("cannot be used with {}: {error}", self.certificate.display()),
            )
        })
    }
}

/// At least one item. The error never quotes the file, which may be secret.
fn read_pem<T: PemObject>(path: &Path, what: &str) -> Result<Vec<T>, DataError> {
    let fault = |cause| DataError::new(path, cause);
    let bytes = crate::storage::data_dir::read(path).map_err(|error| fault(error.to_string()))?;
    let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    let items: Result<Vec<T>, pem::Error> = T::pem_slice_iter(text).collect();
    let items = items.ok().filter(|items| !items.is_empty());
    items.ok_or_else(|| fault(format!("holds no {what} as PEM, in ASCII or UTF-8")))
}
