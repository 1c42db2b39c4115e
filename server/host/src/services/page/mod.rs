//! Serves the browser client: on loopback for whoever runs the binary, and over HTTPS for guests.
//!
//! Nothing that is served is secret. A secret reaches the page in its link's fragment, which a
//! browser never sends.

mod blocked_ports;
mod guests;
mod link;
mod routes;

use std::io;
use std::net::{Ipv4Addr, SocketAddr};

pub use blocked_ports::blocked_port;
pub use guests::{GuestError, Guests};
pub use link::Fragment;
use routes::Page;
pub use routes::{OwnHost, PageSource, SESSION_PATH, error, session_response};

use crate::services::http::{Listener, Server};

/// The page on a free loopback port, where a browser needs no certificate for it.
pub struct LocalPage(Server);

impl LocalPage {
    /// Call it on a runtime. It serves until it is dropped.
    pub fn serve(source: impl PageSource) -> io::Result<Self> {
        let listener = Listener::bind((Ipv4Addr::LOCALHOST, 0).into())?;
        let page = Page { loopback_port: Some(listener.addr().port()), source };
        Ok(Self(listener.serve(None, page)))
    }

    /// The address that it listens on.
    pub fn addr(&self) -> SocketAddr {
        self.0.addr()
    }

    /// It names the address, since another user could hold the same port of `localhost` on IPv6.
    pub fn link(&self, fragment: &Fragment) -> String {
        format!("http://{}/#{fragment}", self.0.addr())
    }
}
