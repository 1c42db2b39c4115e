//! Links for friends who install nothing. Their browsers cannot pin the host's key, so each
//! link has a secret of its own, and the page is served only while a link is open.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use rustls::pki_types::pem::{self, PemObject};
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::server::{ClientHello, ResolvesServerCert};
use rustls::sign::CertifiedKey;
use tidehost_client::quic::crypto_provider;
use tidehost_protocol::JoinSecret;

use super::{Fragment, Page};
use crate::Host;
use crate::edge::{Certificates, Door, Doors, Role, tls_config};
use crate::http::{Listener, Server};

/// A certificate that browsers trust, for the guests' page.
#[derive(Clone)]
pub struct PemFiles {
    /// The chain, with the host's own certificate first.
    pub certificate: PathBuf,
    /// Its private key.
    pub key: PathBuf,
}

/// Why a guest link cannot be opened.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each variant's message says it")]
pub enum GuestError {
    #[error("TCP port {0}, which the guest link needs, is taken; choose another with --bind")]
    PortTaken(u16),
    #[error("cannot serve the guest link on TCP {0}: {1}")]
    Listen(SocketAddr, io::Error),
    #[error("{}: {cause}", path.display())]
    Certificate { path: PathBuf, cause: String },
}

/// A host's guest links, one for each session at most.
pub struct Guests {
    addr: SocketAddr,
    doors: Doors,
    certificates: Arc<Certificates>,
    supplied: Option<PemFiles>,
    shown: Arc<Shown>,
    server: Option<Server>,
    secrets: BTreeMap<usize, JoinSecret>,
}

impl Guests {
    /// With no link open. The page is self-signed unless a certificate is `supplied`.
    pub fn new(host: &Host, supplied: Option<PemFiles>) -> Self {
        let (doors, certificates) = (host.doors().clone(), host.certificates().clone());
        let (shown, server, secrets) = Default::default();
        Self { addr: host.addr(), doors, certificates, supplied, shown, server, secrets }
    }

    /// Gives `session` a new link in place of any other, and reads a supplied certificate again.
    /// On an error nothing changes.
    pub fn renew(&mut self, session: usize) -> Result<(), GuestError> {
        let supplied = self.supplied.as_ref().map(PemFiles::load).transpose()?;
        if self.server.is_none() {
            let listener = Listener::bind(self.addr).map_err(|error| match error.kind() {
                ErrorKind::AddrInUse => GuestError::PortTaken(self.addr.port()),
                _ => GuestError::Listen(self.addr, error),
            })?;
            let tls = tls_config(self.shown.clone());
            self.server = Some(listener.serve(Some(tls), Page::Guest(self.certificates.clone())));
        }
        let mut shown = self.shown.0.lock().expect("nothing panics while it holds the certificate");
        *shown = supplied.or(shown.take()).or_else(|| Some(self.certificates.lasting()));
        self.secrets.insert(session, self.doors.open_anew(Door { session, role: Role::Guest }));
        Ok(())
    }

    /// Lets nobody else in by the link of `session`; false if it has none. Those inside stay.
    pub fn revoke(&mut self, session: usize) -> bool {
        self.doors.shut(Door { session, role: Role::Guest });
        let was_open = self.secrets.remove(&session).is_some();
        self.server.take_if(|_| self.secrets.is_empty());
        was_open
    }

    /// The link of `session`, for friends who reach this host at `address`.
    pub fn link(&self, session: usize, address: &str) -> Option<String> {
        let fragment = Fragment::from(*self.secrets.get(&session)?);
        Some(format!("https://{address}/#{fragment}"))
    }

    /// Whether the page is being served.
    pub fn is_serving(&self) -> bool {
        self.server.is_some()
    }

    /// Whether a browser will warn of the page.
    pub fn is_self_signed(&self) -> bool {
        self.supplied.is_none()
    }
}

/// The page's certificate, which can change while it is served.
#[derive(Debug, Default)]
struct Shown(Mutex<Option<Arc<CertifiedKey>>>);

impl ResolvesServerCert for Shown {
    fn resolve(&self, _: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        self.0.lock().ok()?.clone()
    }
}

impl PemFiles {
    fn load(&self) -> Result<Arc<CertifiedKey>, GuestError> {
        let chain = read_pem::<CertificateDer>(&self.certificate, "certificate")?;
        let key = read_pem::<PrivateKeyDer>(&self.key, "unencrypted private key")?.swap_remove(0);
        let certified = CertifiedKey::from_der(chain, key, &crypto_provider());
        certified.map(Arc::new).map_err(|error| GuestError::Certificate {
            path: self.key.clone(),
            cause: format!("cannot be used with {}: {error}", self.certificate.display()),
        })
    }
}

/// At least one item. The error never quotes the file, which may be secret.
fn read_pem<T: PemObject>(path: &Path, what: &str) -> Result<Vec<T>, GuestError> {
    let fault = |cause| GuestError::Certificate { path: path.into(), cause };
    let bytes = std::fs::read(path).map_err(|error| fault(error.to_string()))?;
    let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    let items: Result<Vec<T>, pem::Error> = T::pem_slice_iter(text).collect();
    let items = items.ok().filter(|items| !items.is_empty());
    items.ok_or_else(|| fault(format!("holds no {what} as PEM, in ASCII or UTF-8")))
}
