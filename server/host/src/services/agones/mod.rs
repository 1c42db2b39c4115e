//! A host as one GameServer of an Agones fleet.
//!
//! Agones counts places in a list named `parties`. An allocation adds a party's name to it, which
//! is atomic, and the backend then has the admin API open that party's session. The host takes the
//! name out when the session ends. No invite passes through Kubernetes.

mod reconciler;
mod sidecar;

use std::sync::Arc;
use std::time::Duration;

use tidehost_protocol::Invite;
use tidehost_protocol::limits::MAX_SESSIONS;
use tokio::time::sleep;

use crate::admin::Console;
use crate::metrics::Metrics;
use reconciler::Reconciler;
pub use sidecar::Sidecar;

const LIST: &str = "parties";
/// Between two health pings, two looks at the GameServer, or two tries of a call.
const POLL_INTERVAL: Duration = Duration::from_millis(500);
const SHUTDOWN_TRIES: u32 = 6;

/// What Agones has given this pod.
pub struct Placement {
    /// The `HOST:PORT` for its invites.
    pub public_addr: String,
    /// How many parties it is to hold.
    pub room: usize,
}

impl Sidecar {
    /// Waits for as long as the sidecar takes to start, and Agones to give the pod an address.
    pub async fn placement(self) -> Result<Placement, String> {
        let mut errors = ErrorLog::default();
        loop {
            let placed = self.game_server().await.and_then(|server| {
                let public_addr = server.status.public_addr();
                Ok((
                    public_addr.ok_or("the GameServer has no address and port yet")?,
                    server.status,
                ))
            });
            if let Some((public_addr, status)) = errors.note(placed) {
                Invite::check_address(&public_addr)
                    .map_err(|error| format!("Agones gave {public_addr:?}, but {error}"))?;
                return match status.lists.get(LIST).map(|list| list.capacity()) {
                    Some(room @ 1..=MAX_SESSIONS) => Ok(Placement { public_addr, room }),
                    _ => Err(format!(
                        "the GameServer needs spec.lists.{LIST} with a capacity of 1 to \
                         {MAX_SESSIONS}, and Agones its CountsAndLists feature"
                    )),
                };
            }
            sleep(POLL_INTERVAL).await;
        }
    }

    /// Says that the host is ready, and keeps Agones up to date for as long as this is polled.
    /// A place that is not taken up, or a pod that is left empty, is given up after `patience`.
    pub async fn attend(self, console: Console, metrics: Arc<Metrics>, patience: Duration) {
        tokio::join!(self.ping(metrics), Reconciler::new(self, console, patience).run());
    }

    /// Has Agones delete the GameServer. If it cannot be told, it will miss the health pings.
    pub async fn shut_down(self) {
        let mut errors = ErrorLog::default();
        for _ in 0..SHUTDOWN_TRIES {
            if errors.note(self.declare("shutdown").await).is_some() {
                return;
            }
            sleep(POLL_INTERVAL).await;
        }
    }

    async fn ping(self, metrics: Arc<Metrics>) {
        let mut errors = ErrorLog::default();
        loop {
            if metrics.is_ticking() {
                errors.note(self.declare("health").await);
            }
            sleep(POLL_INTERVAL).await;
        }
    }
}

/// Logs a failure once, however often it repeats.
#[derive(Default)]
struct ErrorLog(Option<String>);

impl ErrorLog {
    fn note<T>(&mut self, outcome: Result<T, String>) -> Option<T> {
        let cause = outcome.as_ref().err();
        if let Some(cause) = cause.filter(|&cause| Some(cause) != self.0.as_ref()) {
            tracing::warn!("waiting for Agones: {cause}");
        }
        self.0 = cause.cloned();
        outcome.ok()
    }
}
