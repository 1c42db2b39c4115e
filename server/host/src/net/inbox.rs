//! What a client writes to the stream after its hello.
//!
//! It is read no faster than the limits allow. The rest waits in the client, behind QUIC's flow
//! control, so nobody is put out for a burst and the host holds one message for each.

use quinn::RecvStream;
use tidehost_client::quic::{ReadError, read_message};
use tidehost_protocol::{ClientMessage, CloseReason, Pace};
use tidehost_quic::now;
use tokio::sync::Mutex;

use super::Edge;
use crate::net::limits::{RELAY_BYTES_PER_S, RELAY_OVERHEAD_BYTES};
use crate::session::{ConnectionId, Request};

/// What one session can relay. Every client receives all of it, so it does not grow with the
/// number of senders. The lock is fair, so they take turns.
pub(super) struct RelayBudget(Mutex<Pace>);

impl Default for RelayBudget {
    fn default() -> Self {
        Self(Mutex::new(Pace::new(RELAY_BYTES_PER_S, RELAY_BYTES_PER_S / 2)))
    }
}

/// Reads until the stream ends or breaks the protocol.
pub(super) async fn read(edge: &Edge, session: usize, id: ConnectionId, stream: &mut RecvStream) {
    let mut pace = Pace::of_client_messages();
    loop {
        let message = match read_message(stream).await {
            Ok(message) => message,
            Err(ReadError::Lost(_) | ReadError::Ended) => return,
            Err(ReadError::Decode(_)) => {
                return edge.replicator(session).dismiss(id, CloseReason::Malformed);
            }
        };
        wait_to_spend(&mut pace, 1).await;
        match message {
            ClientMessage::Relay(payload) => relay(edge, session, id, payload).await,
            ClientMessage::Tactics(ask) => {
                // It only fails once the host has stopped.
                drop(edge.requests.send((session, Request::Tactics { connection: id, ask })).await);
            }
        }
    }
}

async fn relay(edge: &Edge, session: usize, id: ConnectionId, payload: Vec<u8>) {
    let Some(from) = edge.replicator(session).player_on(id) else { return };
    let budget = edge.replicator(session).relay_budget.clone();
    let cost = payload.len() as u32 + RELAY_OVERHEAD_BYTES;
    wait_to_spend(&mut *budget.0.lock().await, cost).await;

    let mut replicator = edge.replicator(session);
    // The sender may have been put out while it waited.
    if replicator.player_on(id).is_some() {
        replicator.relay(from, payload);
    }
}

async fn wait_to_spend(pace: &mut Pace, units: u32) {
    while let Err(wait) = pace.spend(units, now()) {
        tokio::time::sleep(wait).await;
    }
}
