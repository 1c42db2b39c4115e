//! Links for friends who install nothing. Their browsers cannot pin the host's key, so each
//! link has a secret of its own, and the page is served only while a link is open.

use std::collections::BTreeSet;
use std::io::{self, ErrorKind};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use rustls::server::{ClientHello, ResolvesServerCert};
use rustls::sign::CertifiedKey;
use tidehost_protocol::Invite;
use tokio::sync::watch;

use super::{Fragment, OwnHost, Page};
use crate::admin::{GuestLinks, Reason, Refusal};
use crate::auth::{Access, Certificates, Invites, Role};
use crate::net::tls_config;
use crate::services::http::{Listener, PemFiles, Server};
use crate::storage::DataError;

/// Why a guest link cannot be opened or changed.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each variant's message says it")]
pub enum GuestError {
    #[error("TCP port {0}, which the guest link needs, is taken; choose another with --bind")]
    PortTaken(u16),
    #[error("cannot serve the guest link on TCP {0}: {1}")]
    Listen(SocketAddr, io::Error),
    #[error(transparent)]
    File(#[from] DataError),
}

/// A host's guest links, one for each session at most. Use it within the host's runtime.
/// A change waits for the disk.
pub struct Guests {
    addr: SocketAddr,
    invites: Invites,
    certificates: Arc<Certificates>,
    supplied: Option<PemFiles>,
    /// Where the self-signed certificate is kept between runs.
    folder: OnceLock<PathBuf>,
    shown: Arc<Shown>,
    open: Arc<Mutex<Open>>,
    is_serving: watch::Sender<bool>,
}

#[derive(Default)]
struct Open {
    sessions: BTreeSet<usize>,
    server: Option<Server>,
}

impl Guests {
    /// With no link open. The page is self-signed unless a certificate is `supplied`.
    pub(crate) fn new(
        addr: SocketAddr,
        invites: Invites,
        certificates: Arc<Certificates>,
        supplied: Option<PemFiles>,
    ) -> Arc<Self> {
        let (folder, shown, open, is_serving) = Default::default();
        Arc::new(Self { addr, invites, certificates, supplied, folder, shown, open, is_serving })
    }

    /// Has the self-signed certificate outlast this run, so that guests are warned of it once.
    pub fn keep_certificate_in(&self, folder: &Path) {
        self.folder.get_or_init(|| folder.into());
    }

    /// Makes the link of `session` work, and reads a supplied certificate again.
    pub fn open(&self, session: usize) -> Result<(), GuestError> {
        self.open_with(session, |access| Ok(self.invites.open(access)))
    }

    /// Opens a new link. The old one never works again, and those who are in stay.
    pub fn renew(&self, session: usize) -> Result<(), GuestError> {
        self.open_with(session, |access| self.invites.renew(access))
    }

    /// The same, with no new link. It is shut for this run even if the disk fails.
    pub fn revoke(&self, session: usize) -> Result<(), GuestError> {
        let renewed = self.invites.renew(access(session));
        self.invites.shut(access(session));
        let mut open = lock(&self.open);
        open.sessions.remove(&session);
        if open.sessions.is_empty() && open.server.take().is_some() {
            self.is_serving.send_replace(false);
        }
        Ok(renewed.map(drop)?)
    }

    /// The link of `session`, if it is open.
    pub fn link(&self, session: usize) -> Option<String> {
        self.follow(session).get()
    }

    /// The same, for whoever will ask later.
    pub fn follow(&self, session: usize) -> GuestLink {
        GuestLink { session, invites: self.invites.clone(), open: self.open.clone() }
    }

    /// The sessions whose link is open.
    pub fn sessions(&self) -> Vec<usize> {
        lock(&self.open).sessions.iter().copied().collect()
    }

    /// Whether the page is being served, now and as it changes.
    pub fn is_serving(&self) -> watch::Receiver<bool> {
        self.is_serving.subscribe()
    }

    /// Whether a browser will warn of the page.
    pub fn is_self_signed(&self) -> bool {
        self.supplied.is_none()
    }

    fn open_with(
        &self,
        session: usize,
        open_access: impl FnOnce(Access) -> Result<Invite, DataError>,
    ) -> Result<(), GuestError> {
        self.show_certificate()?;
        let mut open = lock(&self.open);
        let new_server = open.server.is_none().then(|| self.serve()).transpose()?;
        open_access(access(session))?;
        open.sessions.insert(session);
        if new_server.is_some() {
            open.server = new_server;
            self.is_serving.send_replace(true);
        }
        Ok(())
    }

    fn show_certificate(&self) -> Result<(), DataError> {
        let supplied = self.supplied.as_ref().map(PemFiles::load).transpose()?;
        let mut shown = lock(&self.shown.0);
        let lasting = || Some(self.certificates.lasting(self.folder.get().map(PathBuf::as_path)));
        *shown = supplied.or(shown.take()).or_else(lasting);
        Ok(())
    }

    fn serve(&self) -> Result<Server, GuestError> {
        let listener = Listener::bind(self.addr).map_err(|error| match error.kind() {
            ErrorKind::AddrInUse => GuestError::PortTaken(self.addr.port()),
            _ => GuestError::Listen(self.addr, error),
        })?;
        let tls = tls_config(self.shown.clone());
        let source = OwnHost { addr: None, certificates: self.certificates.clone() };
        Ok(listener.serve(Some(tls), Page { loopback_port: None, source }))
    }
}

/// One session's guest link, as it changes.
pub struct GuestLink {
    session: usize,
    invites: Invites,
    open: Arc<Mutex<Open>>,
}

impl GuestLink {
    /// None while it is not open.
    pub fn get(&self) -> Option<String> {
        let invite = self.invites.to(access(self.session));
        let link = format!("https://{}/#{}", invite.address, Fragment::from(invite.secret));
        lock(&self.open).sessions.contains(&self.session).then_some(link)
    }
}

impl GuestLinks for Guests {
    fn open(&self, session: usize) -> Result<(), Refusal> {
        self.open(session).map_err(|error| Reason::Unavailable.because(error))
    }

    fn renew(&self, session: usize) -> Result<(), Refusal> {
        self.renew(session).map_err(|error| Reason::Unavailable.because(error))
    }

    fn revoke(&self, session: usize) -> Result<(), Refusal> {
        self.revoke(session).map_err(|error| Reason::Unavailable.because(error))
    }

    fn link(&self, session: usize) -> Option<String> {
        self.link(session)
    }

    fn sessions(&self) -> Vec<usize> {
        self.sessions()
    }
}

/// The page's certificate, which can change while it is served.
#[derive(Debug, Default)]
struct Shown(Mutex<Option<Arc<CertifiedKey>>>);

impl ResolvesServerCert for Shown {
    fn resolve(&self, _: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        lock(&self.0).clone()
    }
}

fn access(session: usize) -> Access {
    Access { session, role: Role::Guest }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
