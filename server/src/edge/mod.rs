//! The network side: it admits connections, passes input to the sim thread, and sends frames.

mod admission;
mod audience;
mod beat;
mod certificates;
mod connection;
mod doors;
mod inbox;
mod intake;
mod owner;
mod signer;
mod tls;
mod webtransport;

use std::ops::{Deref, DerefMut};
use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tidehost_protocol::CloseReason;
use tokio::sync::mpsc::{Receiver, Sender};
use tokio::sync::watch;

pub(crate) use admission::accept;
pub use audience::{Audience, Outlet};
pub(crate) use beat::Beat;
pub use certificates::Certificates;
use connection::QuicOutlet;
pub use doors::{Door, Doors, Role};
pub(crate) use tls::{server_config, tls_config};

use crate::bulkhead::contain;
use crate::session::{ConnectionId, Request};
use crate::sim_thread::{Bulletin, Errand};

/// What all connections share.
pub(crate) struct Edge {
    doors: Doors,
    audiences: Mutex<Vec<Audience<QuicOutlet>>>,
    /// The connections that have shown a secret.
    admitted: AtomicUsize,
    requests: Sender<(usize, Request)>,
    errands: Sender<Errand>,
    stopping: watch::Sender<bool>,
}

impl Edge {
    pub(crate) fn new(
        doors: Doors,
        requests: Sender<(usize, Request)>,
        errands: Sender<Errand>,
    ) -> Self {
        let (audiences, admitted) = Default::default();
        Self { doors, audiences, admitted, requests, errands, stopping: watch::Sender::new(false) }
    }

    /// Tells the browsers that the host is stopping, since closing the endpoint gives them no reason.
    pub(crate) async fn see_off_browsers(&self) {
        self.stopping.send_replace(true);
        self.stopping.closed().await;
    }

    /// Turns each tick's reports into frames, until the sim thread ends or a panic leaves no session.
    pub(crate) async fn deliver(self: Arc<Self>, mut bulletins: Receiver<Bulletin>) {
        while let Some(Bulletin { at, stalled, farewells, reports }) = bulletins.recv().await {
            if !stalled.is_zero() {
                tracing::warn!("the host stalled; session time stood still for {stalled:.0?}");
            }
            for (session, reason) in farewells.ended {
                match reason {
                    CloseReason::SessionFailed => tracing::error!(session, "ended by a panic"),
                    _ => tracing::info!(session, "ended"),
                }
                contain(|| self.audience(session).end(reason));
            }
            for (session, connection, reason) in farewells.turned_away {
                contain(|| self.audience(session).dismiss(connection, reason));
            }
            for (session, report) in reports {
                let _span = tracing::info_span!("session", number = session).entered();
                contain(|| self.audience(session).deliver(report, at));
            }
            if farewells.is_host_lost {
                return;
            }
        }
    }

    pub(crate) fn round_trip(&self, session: usize, connection: ConnectionId) -> Option<Duration> {
        self.audience(session).round_trip(connection)
    }

    /// Sessions can be opened while the host runs, so an audience is made when first needed.
    fn audience(&self, session: usize) -> AudienceGuard<'_> {
        // A panic spoils only the audience that was held, whose guard then ends its session.
        let mut all = self.audiences.lock().unwrap_or_else(PoisonError::into_inner);
        if all.len() <= session {
            all.resize_with(session + 1, Audience::default);
        }
        AudienceGuard { all, session, errands: &self.errands }
    }
}

struct AudienceGuard<'a> {
    all: MutexGuard<'a, Vec<Audience<QuicOutlet>>>,
    session: usize,
    errands: &'a Sender<Errand>,
}

impl Drop for AudienceGuard<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let (errands, session) = (self.errands.clone(), self.session);
            let fail: Errand = Box::new(move |sessions| sessions.fail(session));
            tokio::spawn(async move { drop(errands.send(fail).await) });
        }
    }
}

impl Deref for AudienceGuard<'_> {
    type Target = Audience<QuicOutlet>;

    fn deref(&self) -> &Self::Target {
        &self.all[self.session]
    }
}

impl DerefMut for AudienceGuard<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.all[self.session]
    }
}
