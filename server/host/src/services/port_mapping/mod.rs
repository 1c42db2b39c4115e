//! Asks a home router to forward the host's port, for as long as the host runs.
//!
//! Nothing here runs unless the user gave `--open-port`.

mod error;
mod lease;
mod pcp;
mod scope;
mod upnp;

use std::io;
use std::net::SocketAddr;
use std::sync::mpsc;
use std::thread::JoinHandle;
use std::time::Duration;

use tokio::sync::{oneshot, watch};
use tokio::time::sleep;

use crate::auth::Invites;
use crate::services::limits::PORT_LEASE;
pub use error::RouterError;
use lease::{Lease, Route};
pub use scope::Scope;
pub use upnp::SSDP_PORT;

/// Far shorter than a lease, so that a router's restart or a suspend is soon made good.
const RENEW_EVERY: Duration = Duration::from_secs(PORT_LEASE.as_secs() / 10);
/// The wait after a failure. It doubles with each, up to [`RENEW_EVERY`].
const FIRST_RETRY: Duration = Duration::from_secs(5);

/// What to ask of a router.
pub struct MappingRequest {
    /// The router's address and its UPnP search port, unless it is that of the local network.
    pub router: Option<SocketAddr>,
    /// Where the host listens for UDP.
    pub bound: SocketAddr,
    /// Whether to forward the same TCP port too, now and as that changes.
    pub with_tcp: watch::Receiver<bool>,
    /// They get the forwarded address, whenever there is one.
    pub invites: Invites,
}

/// Keeps the port forwarded, from a thread of its own, and tries again after a failure.
/// Dropping it waits for the router to close the port.
pub struct Mapping {
    first_outcome: Result<SocketAddr, RouterError>,
    /// Dropped to stop the thread.
    stay: Option<oneshot::Sender<()>>,
    thread: Option<JoinHandle<()>>,
}

impl Mapping {
    /// Blocks until the first attempt is over. An error is this machine's, and not the router's.
    pub fn open(request: MappingRequest) -> io::Result<Self> {
        let (stay, stop) = oneshot::channel();
        let (report, first_report) = mpsc::channel();
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let run = async move {
            let mut lease = None;
            tokio::select! {
                () = maintain(&mut lease, request, report) => {}
                _ = stop => {}
            }
            if let Some(lease) = lease {
                lease.release().await;
            }
        };
        let thread = std::thread::Builder::new().name("router".into());
        let thread = thread.spawn(move || runtime.block_on(run))?;
        let first_outcome = first_report.recv().map_err(io::Error::other)?;
        Ok(Self { first_outcome, stay: Some(stay), thread: Some(thread) })
    }

    /// Where the internet found the host at first, or why it did not.
    pub fn first_outcome(&self) -> &Result<SocketAddr, RouterError> {
        &self.first_outcome
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        self.stay = None;
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

async fn maintain(
    lease: &mut Option<Lease>,
    MappingRequest { router, bound, mut with_tcp, invites }: MappingRequest,
    report: mpsc::Sender<Result<SocketAddr, RouterError>>,
) {
    let (mut report, mut addresses) = (Some(report), invites.addresses());
    let mut retry = FIRST_RETRY;
    loop {
        let before = addresses.borrow().clone();
        let wants_tcp = *with_tcp.borrow_and_update();
        // The address that the user gave has a port in it, which the router must not change.
        let outcome = match Route::find(router, bound, before.given.is_some()) {
            Ok(route) => Lease::renew_or_replace(lease, route, wants_tcp).await,
            Err(error) => Err(error),
        };
        invites.update_addresses(|now| now.forwarded = outcome.as_ref().ok().copied());

        let wait = match (&outcome, &lease) {
            (Ok(_), Some(lease)) => {
                retry = FIRST_RETRY;
                (lease.lifetime() / 2).clamp(FIRST_RETRY, RENEW_EVERY)
            }
            _ => {
                let next = RENEW_EVERY.min(retry * 2);
                std::mem::replace(&mut retry, next)
            }
        };
        if let (Err(error), Some(_)) = (&outcome, before.forwarded) {
            tracing::warn!("the port is no longer open to the internet: {error}");
        }
        if let Some(report) = report.take() {
            let _ = report.send(outcome);
        }
        tokio::select! {
            () = sleep(wait) => {}
            Ok(()) = with_tcp.changed() => {}
            Ok(_) = addresses.wait_for(|now| now.local != before.local) => retry = FIRST_RETRY,
        }
    }
}
