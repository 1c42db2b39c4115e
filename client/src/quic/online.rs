//! Calling a host through iroh: by its relay at once, and directly once a path is punched.

use std::sync::Arc;

use tidehost_protocol::{KeyPin, OnlineAddress};
use tidehost_quic::online::iroh::endpoint::{self, ConnectOptions, ConnectingError};
use tidehost_quic::online::iroh::{self, EndpointAddr, EndpointId};
use tidehost_quic::online::{self, MAX_CREDENTIAL_BYTES, is_credential};

use super::tls::INPUT_BUFFER_BYTES;
use super::{ConnectionError, Peer, Writer};

/// An endpoint for one connection, with a key that is used once. Dropping it closes it.
pub struct Endpoint(pub(super) iroh::Endpoint);

impl Drop for Endpoint {
    fn drop(&mut self) {
        if let Ok(runtime) = tokio::runtime::Handle::try_current() {
            let endpoint = self.0.clone();
            runtime.spawn(async move { endpoint.close().await });
        }
    }
}

pub(super) async fn connect(
    address: OnlineAddress,
    pin: KeyPin,
    alpn: &[u8],
) -> Result<Peer, ConnectionError> {
    let unreachable = |cause: &dyn std::error::Error| ConnectionError::Unreachable {
        address: "the host's relay".into(),
        cause: cause.to_string(),
    };
    let relays = online::relays(&address).map_err(|error| unreachable(&error))?;
    let id = EndpointId::from_bytes(&address.endpoint()).or(Err(ConnectionError::WrongKey))?;
    // The host is at one of them, and may be at another after a restart.
    let host = relays.iter().cloned().fold(EndpointAddr::new(id), EndpointAddr::with_relay_url);
    let transport = online::transport_config()
        .max_concurrent_uni_streams(1_u32.into())
        .datagram_send_buffer_size(INPUT_BUFFER_BYTES);
    let endpoint = online::endpoint(relays, transport).bind().await;
    let endpoint = Arc::new(Endpoint(endpoint.map_err(|error| unreachable(&error))?));

    let connecting = endpoint.0.connect_with_opts(host, alpn, ConnectOptions::new()).await;
    let connection = match connecting.map_err(|error| unreachable(&error))?.await {
        Ok(connection) => connection,
        Err(ConnectingError::ConnectionError { source, .. }) => return Err(source.into()),
        Err(error) => return Err(ConnectionError::Transport(error.to_string())),
    };
    let credential = connection.accept_uni().await?.read_to_end(MAX_CREDENTIAL_BYTES).await;
    match (credential, connection.close_reason()) {
        (Ok(credential), _) if is_credential(&credential, pin, address.endpoint()) => {
            Ok(Peer::Iroh(connection, endpoint))
        }
        (Err(_), Some(lost)) => Err(lost.into()),
        _ => Err(ConnectionError::WrongKey),
    }
}

impl From<endpoint::SendStream> for Writer {
    fn from(stream: endpoint::SendStream) -> Self {
        Self::Iroh(stream)
    }
}

impl From<endpoint::ConnectionError> for ConnectionError {
    fn from(error: endpoint::ConnectionError) -> Self {
        match &error {
            endpoint::ConnectionError::TimedOut => Some(Self::NoAnswer),
            endpoint::ConnectionError::ApplicationClosed(close) => {
                Self::from_close(close.error_code.into(), &close.reason)
            }
            _ => None,
        }
        .unwrap_or_else(|| Self::Transport(error.to_string()))
    }
}
