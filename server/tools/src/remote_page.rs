//! The page for a friend's session.

use std::sync::Arc;

use tidehost_client::quic::{Preflight, Udp};
use tidehost_host::services::http::{Response, StatusCode};
use tidehost_host::services::page::{PageSource, SESSION_PATH, error, session_response};
use tidehost_protocol::Invite;

/// A friend's host. A handshake that pins the invite's key tells which certificate to trust.
pub struct RemoteHost(pub Invite);

impl PageSource for RemoteHost {
    fn session_port(&self) -> Option<u16> {
        self.0.address.rsplit(':').next()?.parse().ok()
    }

    async fn respond(&self, _: &str, path: &str) -> Option<Response> {
        if path != SESSION_PATH {
            return None;
        }
        Some(match Preflight::reach(Arc::new(Udp), &self.0).await {
            Ok(host) => session_response(&host.addr().to_string(), &host.certificate(), self.0.pin),
            Err(cause) => error(StatusCode::BAD_GATEWAY, &cause.to_string()),
        })
    }
}
