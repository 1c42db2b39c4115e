//! Asks a home router to forward the host's port, for as long as the host runs.
//!
//! Nothing here runs unless the user gave `--open-port`.

mod lease;
mod scope;

use std::net::{Ipv4Addr, SocketAddr, SocketAddrV4};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use lease::Lease;
use tokio::sync::watch;
use tokio::task::{JoinHandle, spawn_blocking};
use tokio::time::sleep;

use crate::services::limits::PORT_LEASE;
pub use lease::RouterError;
pub use scope::Scope;

/// Where every UPnP router on a network listens for a search.
pub const ANY_ROUTER: SocketAddr =
    SocketAddr::V4(SocketAddrV4::new(Ipv4Addr::new(239, 255, 255, 250), 1900));
/// Far shorter than a lease, so that a router's restart or a suspend is soon made good.
const RENEW_EVERY: Duration = Duration::from_secs(PORT_LEASE.as_secs() / 10);

/// None once the mapping has been removed.
type SharedLease = Arc<Mutex<Option<Lease>>>;

/// A port that the router forwards. Dropping it waits for the router to close the port.
pub struct Mapping {
    public: SocketAddr,
    lease: SharedLease,
    renewals: JoinHandle<()>,
}

impl Mapping {
    /// Has the router at `search_at` forward the UDP port of `bound`, and the same TCP port
    /// whenever `with_tcp` is true. Call it on a runtime, which it blocks until the router answers.
    /// `moved` is told of each later change of the public address.
    pub fn open(
        search_at: SocketAddr,
        bound: SocketAddr,
        mut with_tcp: watch::Receiver<bool>,
        moved: impl Fn(SocketAddr) + Send + 'static,
    ) -> Result<Self, RouterError> {
        let mut lease = Lease::new(search_at, bound)?;
        let wants_tcp = *with_tcp.borrow_and_update();
        let public = lease.renew(wants_tcp)?;
        let lease = Arc::new(Mutex::new(Some(lease)));
        let renewals = tokio::spawn(keep(lease.clone(), public, with_tcp, moved));
        Ok(Self { public, lease, renewals })
    }

    /// Where the internet found the host at first.
    pub fn public_addr(&self) -> SocketAddr {
        self.public
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        self.renewals.abort();
        self.lease.lock().unwrap_or_else(PoisonError::into_inner).take();
    }
}

async fn keep(
    lease: SharedLease,
    mut public: SocketAddr,
    mut with_tcp: watch::Receiver<bool>,
    moved: impl Fn(SocketAddr),
) {
    loop {
        tokio::select! {
            () = sleep(RENEW_EVERY) => {}
            Ok(()) = with_tcp.changed() => {}
        }
        let (lease, wants_tcp) = (lease.clone(), *with_tcp.borrow_and_update());
        let renew = move || Some(lease.lock().ok()?.as_mut()?.renew(wants_tcp));
        match spawn_blocking(renew).await {
            Ok(Some(Ok(now))) if now == public => {}
            Ok(Some(Ok(now))) => {
                public = now;
                moved(now);
            }
            Ok(Some(Err(error))) => {
                tracing::warn!("the port may be closed to the internet: {error}")
            }
            Ok(None) | Err(_) => return,
        }
    }
}
