//! The page for a friend's session.

use std::io;
use std::sync::Arc;

use tidehost_client::Route;
use tidehost_client::quic::{Preflight, Udp};
use tidehost_host::services::http::{Response, StatusCode};
use tidehost_host::services::page::{PageSource, SESSION_PATH, error, session_response};
use tidehost_protocol::Invite;

use crate::bridge::Bridge;

/// A friend's host. The page calls one that is online through a bridge, and any other by itself.
pub struct RemoteHost {
    invite: Invite,
    bridge: Option<Bridge>,
}

impl RemoteHost {
    /// Call it on a runtime.
    pub fn new(invite: Invite) -> io::Result<Self> {
        let bridge = invite.online.is_some().then(|| Bridge::start(invite.clone())).transpose()?;
        Ok(Self { invite, bridge })
    }

    /// A handshake that pins the invite's key tells which certificate to trust.
    async fn session(&self) -> Response {
        // The bridge always answers, and so cannot tell the page why the host does not.
        let preflight = match Preflight::reach(Arc::new(Udp), &self.invite).await {
            Ok(preflight) => preflight,
            Err(cause) => return error(StatusCode::BAD_GATEWAY, &cause.to_string()),
        };
        let (addr, certificate) = match &self.bridge {
            Some(bridge) => (bridge.addr(), bridge.certificate()),
            None => preflight.host().certified_address().expect("it is plain QUIC"),
        };
        session_response(&addr.to_string(), &certificate, self.invite.pin)
    }
}

impl PageSource for RemoteHost {
    fn session_port(&self) -> Option<u16> {
        let direct = || self.invite.address.rsplit(':').next()?.parse().ok();
        self.bridge.as_ref().map(|bridge| bridge.addr().port()).or_else(direct)
    }

    fn route(&self) -> Option<Route> {
        self.bridge.as_ref().map_or(Some(Route::Direct), Bridge::route)
    }

    async fn respond(&self, _: &str, path: &str) -> Option<Response> {
        if path == SESSION_PATH { Some(self.session().await) } else { None }
    }
}
