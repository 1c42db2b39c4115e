//! The network side: it admits connections, passes input to the sim thread, and sends frames.

mod admission;
mod audience;
mod certificates;
mod connection;
mod doors;
mod intake;
mod owner;
mod tls;
mod webtransport;

use std::sync::{Arc, Mutex, MutexGuard};

use tokio::sync::mpsc::{Receiver, Sender};
use tokio::sync::watch;

pub(crate) use admission::accept;
pub use audience::{Audience, Outlet};
pub use certificates::Certificates;
use connection::QuicOutlet;
pub use doors::{Door, Doors, Role};
pub(crate) use tls::{server_config, tls_config};

use crate::session::Request;
use crate::sim_thread::Bulletin;

/// What all connections share.
pub(crate) struct Edge {
    doors: Doors,
    audiences: Vec<Mutex<Audience<QuicOutlet>>>,
    requests: Sender<(usize, Request)>,
    stopping: watch::Sender<bool>,
}

impl Edge {
    pub(crate) fn new(sessions: usize, doors: Doors, requests: Sender<(usize, Request)>) -> Self {
        let audiences = (0..sessions).map(|_| Mutex::default()).collect();
        Self { doors, audiences, requests, stopping: watch::Sender::new(false) }
    }

    /// Tells the browsers that the host is stopping, since closing the endpoint gives them no reason.
    pub(crate) async fn see_off_browsers(&self) {
        self.stopping.send_replace(true);
        self.stopping.closed().await;
    }

    /// Turns each tick's reports into frames, until the sim thread ends.
    pub(crate) async fn deliver(self: Arc<Self>, mut bulletins: Receiver<Bulletin>) {
        while let Some(Bulletin { at, stalled, reports }) = bulletins.recv().await {
            if !stalled.is_zero() {
                tracing::warn!("the host stalled; session time stood still for {stalled:.0?}");
            }
            for (session, report) in reports {
                let _span = tracing::info_span!("session", number = session).entered();
                self.audience(session).deliver(report, at);
            }
        }
    }

    fn audience(&self, session: usize) -> MutexGuard<'_, Audience<QuicOutlet>> {
        self.audiences[session].lock().expect("nothing panics while it holds an audience")
    }
}
