//! Serves the browser client: on loopback for whoever runs the binary, and over HTTPS for guests.
//!
//! A secret reaches the page in its link's fragment, which a browser never sends. Nothing that is
//! served without one is secret.

mod blocked_ports;
mod guests;
mod items;
mod link;
mod own;
mod routes;

use std::io;
use std::net::{Ipv4Addr, SocketAddr};

pub use blocked_ports::blocked_port;
pub use guests::{GuestError, GuestLink, Guests};
pub use link::Fragment;
pub use own::{OwnPage, OwnerControls};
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
