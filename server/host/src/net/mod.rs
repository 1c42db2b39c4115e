//! The network side: it admits connections, passes input to the sim thread, and sends frames.

mod admission;
mod beat;
mod connection;
mod inbox;
mod input;
pub mod limits;
mod replicator;
pub mod socket;
mod tls;
mod webtransport;

use std::ops::{Deref, DerefMut};
use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tidehost_protocol::CloseReason;
use tokio::sync::mpsc::{Receiver, Sender};
use tokio::sync::watch;

use crate::auth::{Access, Certificates, JoinTokens, Role};
pub(crate) use admission::accept;
pub(crate) use beat::Beat;
use connection::QuicTransport;
pub use replicator::{Replicator, Transport};
pub(crate) use tls::server_config;
pub use tls::tls_config;

use crate::panic::catch_panic;
use crate::session::{ConnectionId, Request, SimTask, TickOutput};

/// What all connections share.
pub(crate) struct Edge {
    tokens: JoinTokens,
    replicators: Mutex<Vec<Replicator<QuicTransport>>>,
    /// The connections that have shown a secret.
    admitted: AtomicUsize,
    requests: Sender<(usize, Request)>,
    sim_tasks: Sender<SimTask>,
    stopping: watch::Sender<bool>,
}

impl Edge {
    pub(crate) fn new(
        tokens: JoinTokens,
        requests: Sender<(usize, Request)>,
        sim_tasks: Sender<SimTask>,
    ) -> Self {
        let (replicators, admitted) = Default::default();
        Self {
            tokens,
            replicators,
            admitted,
            requests,
            sim_tasks,
            stopping: watch::Sender::new(false),
        }
    }

    /// Tells the browsers that the host is stopping, since closing the endpoint gives them no reason.
    pub(crate) async fn see_off_browsers(&self) {
        self.stopping.send_replace(true);
        self.stopping.closed().await;
    }

    /// Turns each tick's reports into frames, until the sim thread ends or a panic leaves no session.
    pub(crate) async fn deliver(self: Arc<Self>, mut outputs: Receiver<TickOutput>) {
        while let Some(TickOutput { at, stalled, disconnects, reports }) = outputs.recv().await {
            if !stalled.is_zero() {
                tracing::warn!("the host stalled; session time stood still for {stalled:.0?}");
            }
            for (session, reason) in disconnects.ended {
                match reason {
                    CloseReason::SessionFailed => tracing::error!(session, "ended by a panic"),
                    _ => tracing::info!(session, "ended"),
                }
                catch_panic(|| self.replicator(session).end(reason));
            }
            for (session, connection, reason) in disconnects.refused {
                catch_panic(|| self.replicator(session).dismiss(connection, reason));
            }
            for (session, report) in reports {
                let _span = tracing::info_span!("session", number = session).entered();
                catch_panic(|| self.replicator(session).deliver(report, at));
            }
            if disconnects.is_host_lost {
                return;
            }
        }
    }

    pub(crate) fn round_trip(&self, session: usize, connection: ConnectionId) -> Option<Duration> {
        self.replicator(session).round_trip(connection)
    }

    /// Sessions can be opened while the host runs, so an audience is made when first needed.
    fn replicator(&self, session: usize) -> ReplicatorGuard<'_> {
        // A panic spoils only the audience that was held, whose guard then ends its session.
        let mut all = self.replicators.lock().unwrap_or_else(PoisonError::into_inner);
        if all.len() <= session {
            all.resize_with(session + 1, Replicator::default);
        }
        ReplicatorGuard { all, session, sim_tasks: &self.sim_tasks }
    }
}

struct ReplicatorGuard<'a> {
    all: MutexGuard<'a, Vec<Replicator<QuicTransport>>>,
    session: usize,
    sim_tasks: &'a Sender<SimTask>,
}

impl Drop for ReplicatorGuard<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let (sim_tasks, session) = (self.sim_tasks.clone(), self.session);
            let fail: SimTask = Box::new(move |sessions| sessions.fail(session));
            tokio::spawn(async move { drop(sim_tasks.send(fail).await) });
        }
    }
}

impl Deref for ReplicatorGuard<'_> {
    type Target = Replicator<QuicTransport>;

    fn deref(&self) -> &Self::Target {
        &self.all[self.session]
    }
}

impl DerefMut for ReplicatorGuard<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.all[self.session]
    }
}
