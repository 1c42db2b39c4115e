//! From a first packet to a hello with the right secret. Strangers get bounded time and room.

use std::collections::VecDeque;
use std::sync::Arc;

use quinn::crypto::rustls::HandshakeData;
use quinn::{Connection, Endpoint, Incoming, SendStream};
use tidehost_client::quic::{ReadError, close, read_message};
use tidehost_protocol::limits::{HELLO_TIMEOUT, MAX_PENDING_HANDSHAKES};
use tidehost_protocol::{CloseReason, DecodeError, Hello, KNOCK_ALPN};
use tokio::task::AbortHandle;
use tokio::time::{Instant, timeout_at};

use super::Edge;
use super::connection::{self, Line};
use super::webtransport::{self, WebSession};
use crate::session::{ConnectionId, Request};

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

/// What the other end speaks, which the handshake settled.
enum Dialect {
    Raw,
    /// It only asks whether it would get in.
    Knock,
    Web(Box<WebSession>),
}

async fn greet(edge: Arc<Edge>, id: ConnectionId, incoming: Incoming) {
    let (deadline, from) = (Instant::now() + HELLO_TIMEOUT, incoming.remote_address());
    let Ok(Some((connection, mut dialect))) = timeout_at(deadline, shake_hands(incoming)).await
    else {
        return tracing::debug!(%from, "a handshake failed");
    };
    // Kept until the close, so that a page sees the reason and not the end of its stream.
    let mut stream = None;
    let hello = read_hello(&connection, &mut dialect, &mut stream);
    let refusal = match timeout_at(deadline, hello).await {
        Ok(Ok(hello)) => match edge.doors.opened_by(hello.secret) {
            Some(door) => {
                let join = match (&dialect, hello) {
                    (Dialect::Knock, Hello { identity, .. }) => {
                        Request::Knock { connection: id, identity }
                    }
                    (_, Hello { watch: true, identity, .. }) => {
                        Request::Watch { connection: id, identity }
                    }
                    (_, Hello { identity, name, .. }) => {
                        Request::Join { connection: id, identity, name }
                    }
                };
                let web = if let Dialect::Web(session) = dialect { Some(session) } else { None };
                let line = Line { connection, stream: stream.expect("the hello came on it"), web };
                tokio::spawn(connection::serve(edge, door, id, line, join));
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
    match dialect {
        Dialect::Web(mut session) => session.close(refusal).await,
        Dialect::Raw | Dialect::Knock => close(&connection, refusal),
    }
}

async fn shake_hands(incoming: Incoming) -> Option<(Connection, Dialect)> {
    let connection = incoming.await.ok()?;
    let alpn = connection.handshake_data()?.downcast::<HandshakeData>().ok()?.protocol?;
    let dialect = match alpn.as_slice() {
        webtransport::ALPN => Dialect::Web(Box::pin(WebSession::accept(&connection)).await?),
        KNOCK_ALPN => Dialect::Knock,
        _ => Dialect::Raw,
    };
    Some((connection, dialect))
}

async fn read_hello(
    connection: &Connection,
    dialect: &mut Dialect,
    answer: &mut Option<SendStream>,
) -> Result<Hello, ReadError> {
    let (send, mut receive) = connection.accept_bi().await.map_err(ReadError::Lost)?;
    *answer = Some(send);
    let Dialect::Web(session) = dialect else { return read_message(&mut receive).await };
    let foreign = || DecodeError::Malformed("the stream is not the session's".into());
    read_message(session.claim(receive).await.ok_or_else(foreign)?).await
}
