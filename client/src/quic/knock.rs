//! Asking a host whether an invite would get in, without joining.

use std::sync::Arc;

use tidehost_protocol::{CloseReason, Hello, Invite, KNOCK_ALPN, Message};

use super::{ConnectionError, Network, Peer, dial};

/// A connection to a host that has proved its key. The session's players know nothing of it.
pub struct Preflight {
    network: Arc<dyn Network>,
    invite: Invite,
    connection: Peer,
}

impl Preflight {
    /// Shakes hands with the invite's host.
    pub async fn reach(
        network: Arc<dyn Network>,
        invite: &Invite,
    ) -> Result<Self, ConnectionError> {
        let connection = dial::connect(&network, invite, KNOCK_ALPN).await?;
        Ok(Self { network, invite: invite.clone(), connection })
    }

    /// The connection.
    pub fn host(&self) -> &Peer {
        &self.connection
    }

    /// Succeeds if `hello` would be welcomed now.
    pub async fn knock(&self, hello: &Hello) -> Result<(), ConnectionError> {
        let mut answer = ask(&self.connection, hello).await;
        for _ in 1..dial::MAX_HELLOS {
            if answer.as_ref().is_err_and(ConnectionError::is_drop) {
                let connection = dial::connect(&self.network, &self.invite, KNOCK_ALPN).await?;
                answer = ask(&connection, hello).await;
            }
        }
        answer
    }
}

async fn ask(connection: &Peer, hello: &Hello) -> Result<(), ConnectionError> {
    let (mut stream, _answer) = connection.open_stream().await?;
    stream.write(&hello.encode_prefixed()).await;
    match dial::nudge_until(connection, connection.closed()).await {
        ConnectionError::Closed(CloseReason::Left) => Ok(()),
        refusal => Err(refusal),
    }
}
