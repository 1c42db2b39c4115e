//! Going online: from then on the host can be called through iroh too, and its invites say how.

use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};
use tidehost_protocol::{InviteError, OnlineAddress};
use tokio::sync::watch;
use tokio::task::JoinHandle;

use super::NetHandle;
use super::limits::CLOSE_TIMEOUT;
use crate::auth::{Invites, Keys};

/// Why a host does not go online.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each variant's message says it")]
pub enum OnlineError {
    #[error(transparent)]
    Relays(#[from] InviteError),
    #[error(
        "the host is online at other relays, which its invites name; restart it to change them"
    )]
    OtherRelays,
    #[error("this Tidehost was built without the `online` feature")]
    NotBuilt,
}

/// How an online host stands with its relay.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RelayStatus {
    /// The relay at which friends can call the host now; none while none answers.
    pub relay: Option<String>,
}

/// A host's way of going online. Until it is started, it costs nothing.
pub struct Online {
    keys: Keys,
    invites: Invites,
    net: NetHandle,
    running: Mutex<Option<Running>>,
}

pub(super) struct Running {
    pub address: OnlineAddress,
    pub status: watch::Receiver<RelayStatus>,
    /// It ends after the network loop has stopped.
    pub task: JoinHandle<()>,
}

impl Online {
    pub(crate) fn new(keys: Keys, invites: Invites, net: NetHandle) -> Self {
        Self { keys, invites, net, running: Mutex::default() }
    }

    /// Goes online at `relays`, or with none at iroh's public ones. Call it on the host's runtime.
    /// A host that is online stays as it is.
    pub fn start(&self, relays: &[String]) -> Result<watch::Receiver<RelayStatus>, OnlineError> {
        let mut running = self.running.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(Running { address, status, .. }) = &*running {
            let is_same = relays.is_empty() || address.relays().eq(relays);
            return is_same.then(|| status.clone()).ok_or(OnlineError::OtherRelays);
        }
        let started = running.insert(start_endpoint(&self.keys, relays, self.net.clone())?);
        self.invites.set_online(started.address.clone());
        Ok(started.status.clone())
    }

    /// None for a host that is not online.
    pub fn status(&self) -> Option<RelayStatus> {
        let running = self.running.lock().unwrap_or_else(PoisonError::into_inner);
        running.as_ref().map(|running| running.status.borrow().clone())
    }

    /// Waits for a stopping host's last words to reach those who came through iroh.
    pub(crate) async fn stopped(&self) {
        let running = self.running.lock().unwrap_or_else(PoisonError::into_inner).take();
        if let Some(Running { task, .. }) = running {
            let _ = tokio::time::timeout(CLOSE_TIMEOUT, task).await;
        }
    }
}

#[cfg(feature = "online")]
use super::iroh::start_endpoint;

#[cfg(not(feature = "online"))]
fn start_endpoint(_: &Keys, _: &[String], _: NetHandle) -> Result<Running, OnlineError> {
    Err(OnlineError::NotBuilt)
}
