//! The network side: it admits connections, passes input to the sim thread, and sends frames.

mod admission;
mod audience;
mod connection;
mod doors;
mod intake;
mod tls;

use std::sync::{Arc, Mutex, MutexGuard};

use tokio::sync::mpsc::{Receiver, Sender};

pub(crate) use admission::accept;
pub use audience::{Audience, Outlet};
use connection::QuicOutlet;
pub use doors::{Door, Doors, Role};
pub(crate) use tls::server_config;

use crate::session::Request;
use crate::sim_thread::Bulletin;

/// What all connections share.
pub(crate) struct Edge {
    doors: Doors,
    audiences: Vec<Mutex<Audience<QuicOutlet>>>,
    requests: Sender<(usize, Request)>,
}

impl Edge {
    pub(crate) fn new(sessions: usize, doors: Doors, requests: Sender<(usize, Request)>) -> Self {
        Self { doors, audiences: (0..sessions).map(|_| Mutex::default()).collect(), requests }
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
