//! The network side: it admits connections, passes input to the sim thread, and sends frames.

mod admission;
mod audience;
mod connection;
mod intake;
mod tls;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard};

use ring::digest::{SHA256, digest};
use tidehost_protocol::JoinSecret;
use tokio::sync::mpsc::{Receiver, Sender};

pub(crate) use admission::accept;
pub use audience::{Audience, Outlet};
use connection::QuicOutlet;
pub(crate) use tls::server_config;

use crate::session::Request;
use crate::sim_thread::Bulletin;

/// What all connections share.
pub(crate) struct Edge {
    /// By the hash of the join secret, so that the time of a look-up tells nothing about one.
    session_numbers: BTreeMap<Vec<u8>, usize>,
    audiences: Vec<Mutex<Audience<QuicOutlet>>>,
    requests: Sender<(usize, Request)>,
}

impl Edge {
    pub(crate) fn new(
        secrets: impl Iterator<Item = JoinSecret>,
        requests: Sender<(usize, Request)>,
    ) -> Self {
        let session_numbers: BTreeMap<_, _> = secrets.map(hashed).zip(0..).collect();
        let audiences = session_numbers.iter().map(|_| Mutex::default()).collect();
        Self { session_numbers, audiences, requests }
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

    fn session_opened_by(&self, secret: JoinSecret) -> Option<usize> {
        self.session_numbers.get(&hashed(secret)).copied()
    }

    fn audience(&self, session: usize) -> MutexGuard<'_, Audience<QuicOutlet>> {
        self.audiences[session].lock().expect("nothing panics while it holds an audience")
    }
}

fn hashed(secret: JoinSecret) -> Vec<u8> {
    digest(&SHA256, &secret.0).as_ref().to_vec()
}
