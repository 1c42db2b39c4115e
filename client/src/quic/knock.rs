//! Asking a host whether an invite would get in, without joining.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use rustls::pki_types::CertificateDer;
use tidehost_protocol::{CloseReason, Hello, Invite, KNOCK_ALPN, Message};

use super::{ConnectionError, Network, dial};

/// A connection to a host that has proved its key. The session's players know nothing of it.
pub struct Preflight {
    network: Arc<dyn Network>,
    invite: Invite,
    connection: quinn::Connection,
}

impl Preflight {
    /// Shakes hands with the invite's host.
    pub async fn reach(
        network: Arc<dyn Network>,
        invite: &Invite,
    ) -> Result<Self, ConnectionError> {
        let (_, connection) = dial::connect(&network, invite, KNOCK_ALPN).await?;
        Ok(Self { network, invite: invite.clone(), connection })
    }

    /// Which of the invite's addresses answered.
    pub fn addr(&self) -> SocketAddr {
        self.connection.remote_address()
    }

    /// The round trip.
    pub fn rtt(&self) -> Duration {
        self.connection.rtt()
    }

    /// The certificate that the host shows now, which is what a browser pins.
    pub fn certificate(&self) -> CertificateDer<'static> {
        let chain = self.connection.peer_identity().and_then(|chain| chain.downcast().ok());
        let mut chain: Box<Vec<_>> = chain.expect("the handshake checked a certificate");
        chain.swap_remove(0)
    }

    /// Succeeds if `hello` would be welcomed now.
    pub async fn knock(&self, hello: &Hello) -> Result<(), ConnectionError> {
        let mut answer = ask(&self.connection, hello).await;
        for _ in 1..dial::MAX_HELLOS {
            if answer.as_ref().is_err_and(ConnectionError::is_drop) {
                let (_, connection) =
                    dial::connect(&self.network, &self.invite, KNOCK_ALPN).await?;
                answer = ask(&connection, hello).await;
            }
        }
        answer
    }
}

async fn ask(connection: &quinn::Connection, hello: &Hello) -> Result<(), ConnectionError> {
    let (mut stream, _answer) = connection.open_bi().await?;
    // If this fails the connection has ended, and the close says why.
    let _ = stream.write_all(&hello.encode_prefixed()).await;
    match dial::nudge_until(connection, connection.closed()).await.into() {
        ConnectionError::Closed(CloseReason::Left) => Ok(()),
        refusal => Err(refusal),
    }
}
