//! From a first packet to a hello with the right secret. Strangers get bounded time and room.

use std::collections::VecDeque;
use std::sync::Arc;

use quinn::{Connection, Endpoint, Incoming, SendStream};
use tidehost_client::quic::{ReadError, close, read_message};
use tidehost_protocol::limits::{HELLO_TIMEOUT, MAX_PENDING_HANDSHAKES};
use tidehost_protocol::{CloseReason, DecodeError, Hello};
use tokio::task::AbortHandle;
use tokio::time::{Instant, timeout_at};

use super::{Edge, connection};
use crate::session::ConnectionId;

pub(crate) async fn accept(endpoint: Endpoint, edge: Arc<Edge>) {
    let mut pending = VecDeque::<AbortHandle>::new();
    for id in (0..).map(ConnectionId) {
        let Some(incoming) = endpoint.accept().await else { return };
        pending.retain(|handshake| !handshake.is_finished());
        // Under pressure a sender must first show that its address is real.
        if pending.len() >= MAX_PENDING_HANDSHAKES / 2 && !incoming.remote_address_validated() {
            let _ = incoming.retry();
            continue;
        }
        // The oldest gives way, so those who never say hello cannot keep a friend out.
        if pending.len() == MAX_PENDING_HANDSHAKES
            && let Some(oldest) = pending.pop_front()
        {
            oldest.abort();
        }
        pending.push_back(tokio::spawn(greet(edge.clone(), id, incoming)).abort_handle());
    }
}

async fn greet(edge: Arc<Edge>, id: ConnectionId, incoming: Incoming) {
    let (deadline, from) = (Instant::now() + HELLO_TIMEOUT, incoming.remote_address());
    let Ok(Ok(connection)) = timeout_at(deadline, incoming).await else {
        return tracing::debug!(%from, "a handshake failed");
    };
    let refusal = match timeout_at(deadline, read_hello(&connection)).await {
        Ok(Ok((hello, stream))) => match edge.doors.opened_by(hello.secret) {
            Some(door) => {
                tokio::spawn(connection::serve(edge, door, id, connection, stream, hello));
                return;
            }
            None => CloseReason::WrongSecret,
        },
        Ok(Err(ReadError::Lost(_))) => return,
        Ok(Err(ReadError::Decode(DecodeError::Version(_)))) => CloseReason::WrongVersion,
        Ok(Err(ReadError::Decode(_))) => CloseReason::Malformed,
        Err(_elapsed) => CloseReason::NoHello,
    };
    tracing::info!(%from, reason = ?refusal, "refused a connection");
    close(&connection, refusal);
}

async fn read_hello(connection: &Connection) -> Result<(Hello, SendStream), ReadError> {
    let (send, mut receive) = connection.accept_bi().await.map_err(ReadError::Lost)?;
    Ok((read_message(&mut receive).await?, send))
}
