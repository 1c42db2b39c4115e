//! The network side: it admits connections, passes input to the sim thread, and sends frames.

mod admission;
mod audience;
mod beat;
mod certificates;
mod connection;
mod doors;
mod intake;
mod owner;
mod tls;
mod webtransport;

use std::ops::{Deref, DerefMut};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use tokio::sync::mpsc::{Receiver, Sender};
use tokio::sync::watch;

pub(crate) use admission::accept;
pub use audience::{Audience, Outlet};
pub(crate) use beat::Beat;
pub use certificates::Certificates;
use connection::QuicOutlet;
pub use doors::{Door, Doors, Role};
pub(crate) use tls::{server_config, tls_config};

use crate::session::{ConnectionId, Request};
use crate::sim_thread::Bulletin;

/// What all connections share.
pub(crate) struct Edge {
    doors: Doors,
    audiences: Mutex<Vec<Audience<QuicOutlet>>>,
    requests: Sender<(usize, Request)>,
    stopping: watch::Sender<bool>,
}

impl Edge {
    pub(crate) fn new(doors: Doors, requests: Sender<(usize, Request)>) -> Self {
        let audiences = Mutex::default();
        Self { doors, audiences, requests, stopping: watch::Sender::new(false) }
    }

    /// Tells the browsers that the host is stopping, since closing the endpoint gives them no reason.
    pub(crate) async fn see_off_browsers(&self) {
        self.stopping.send_replace(true);
        self.stopping.closed().await;
    }

    /// Turns each tick's reports into frames, until the sim thread ends.
    pub(crate) async fn deliver(self: Arc<Self>, mut bulletins: Receiver<Bulletin>) {
        while let Some(Bulletin { at, stalled, farewells, reports }) = bulletins.recv().await {
            if !stalled.is_zero() {
                tracing::warn!("the host stalled; session time stood still for {stalled:.0?}");
            }
            for session in farewells.ended {
                tracing::info!(session, "ended");
                self.audience(session).end();
            }
            for (session, connection, reason) in farewells.turned_away {
                self.audience(session).dismiss(connection, reason);
            }
            for (session, report) in reports {
                let _span = tracing::info_span!("session", number = session).entered();
                self.audience(session).deliver(report, at);
            }
        }
    }

    pub(crate) fn round_trip(&self, session: usize, connection: ConnectionId) -> Option<Duration> {
        self.audience(session).round_trip(connection)
    }

    /// Sessions can be opened while the host runs, so an audience is made when first needed.
    fn audience(&self, session: usize) -> AudienceGuard<'_> {
        let mut all = self.audiences.lock().expect("nothing panics while it holds an audience");
        if all.len() <= session {
            all.resize_with(session + 1, Audience::default);
        }
        AudienceGuard { all, session }
    }
}

struct AudienceGuard<'a> {
    all: MutexGuard<'a, Vec<Audience<QuicOutlet>>>,
    session: usize,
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
