//! From a first packet to a hello with the right secret. Strangers get bounded time and room.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use quinn::crypto::rustls::HandshakeData;
use quinn::{Connection, Endpoint, Incoming, RecvStream, SendStream};
use tidehost_client::quic::{ReadError, close, read_message};
use tidehost_protocol::{CloseReason, DecodeError, Hello, KNOCK_ALPN};
use tokio::time::{Instant, timeout_at};

use super::connection::{self, Line};
use super::webtransport::{self, WebSession};
use super::{Access, Edge, Role};
use crate::net::limits::{HELLO_TIMEOUT, MAX_PENDING_HANDSHAKES, MAX_STRANGERS};
use crate::panic::catch_panic_async;
use crate::pending::PendingConnections;
use crate::session::{ConnectionId, Request};

pub(crate) async fn accept(endpoint: Endpoint, edge: Arc<Edge>) {
    let mut pending = PendingConnections::with_room_for(MAX_PENDING_HANDSHAKES);
    for id in (0..).map(ConnectionId) {
        let Some(incoming) = endpoint.accept().await else { return };
        // Under pressure a sender must first show that its address is real.
        if pending.head_count() >= MAX_PENDING_HANDSHAKES / 2
            && !incoming.remote_address_validated()
        {
            let _ = incoming.retry();
            continue;
        }
        // A closed connection lingers for some round trips, whose length the other end decides.
        if endpoint.open_connections() >= edge.admitted.load(Relaxed) + MAX_STRANGERS {
            incoming.refuse();
            continue;
        }
        pending.admit(greet(edge.clone(), id, incoming));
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
    let Ok(Some((connection, dialect))) = timeout_at(deadline, shake_hands(incoming)).await else {
        return tracing::debug!(%from, "a handshake failed");
    };
    // Kept until the close, so that a page sees the reason and not the end of its stream.
    let mut stream = None;
    let hello = read_hello(&connection, &dialect, &mut stream);
    let refusal = match timeout_at(deadline, hello).await {
        Ok(Ok(mut hello)) => match edge.tokens.opened_by(&mut hello) {
            Some(access) => {
                let request = request_for(id, &dialect, &hello);
                let web = if let Dialect::Web(session) = dialect { Some(session) } else { None };
                let line = Line { connection, stream: stream.expect("the hello came on it"), web };
                if access.role == Role::Owner {
                    let owner = Request::Owner { identity: hello.identity };
                    let _ = edge.requests.send((access.session, owner)).await;
                }
                return let_in(edge, access, id, line, request);
            }
            None => CloseReason::WrongSecret,
        },
        Ok(Err(ReadError::Lost(_))) => return,
        Ok(Err(ReadError::Decode(DecodeError::Version(_)))) => CloseReason::WrongVersion,
        Ok(Err(ReadError::Decode(_) | ReadError::Ended)) => CloseReason::Malformed,
        Err(_elapsed) => CloseReason::NoHello,
    };
    tracing::info!(%from, reason = ?refusal, "refused a connection");
    match dialect {
        Dialect::Web(mut session) => session.close(refusal).await,
        Dialect::Raw | Dialect::Knock => close(&connection, refusal),
    }
}

fn request_for(connection: ConnectionId, dialect: &Dialect, hello: &Hello) -> Request {
    let identity = hello.identity;
    match dialect {
        Dialect::Knock => Request::Knock { connection, identity },
        _ if hello.watch => Request::Watch { connection, identity },
        _ => Request::Join { connection, identity, name: hello.name.clone() },
    }
}

/// It gets a task outside the lobby, where no stranger can push it out.
fn let_in(edge: Arc<Edge>, access: Access, id: ConnectionId, line: Line, request: Request) {
    edge.admitted.fetch_add(1, Relaxed);
    tokio::spawn(async move {
        catch_panic_async(connection::serve(edge.clone(), access, id, line, request)).await;
        edge.admitted.fetch_sub(1, Relaxed);
    });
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
    dialect: &Dialect,
    stream: &mut Option<(SendStream, RecvStream)>,
) -> Result<Hello, ReadError> {
    let (_, receive) = stream.insert(connection.accept_bi().await.map_err(ReadError::Lost)?);
    if matches!(dialect, Dialect::Web(_)) && WebSession::claim(receive).await.is_none() {
        return Err(DecodeError::Malformed("the stream is not the session's".into()).into());
    }
    read_message(receive).await
}
