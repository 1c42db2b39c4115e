//! Serves the browser client: on loopback for whoever runs the binary, and over HTTPS for guests.
//!
//! Nothing that is served is secret. A secret reaches the page in its link's fragment, which a
//! browser never sends.

mod guests;
mod link;
mod routes;

use std::io;
use std::net::Ipv4Addr;

pub use guests::{GuestError, Guests};
pub use link::Fragment;
pub use routes::Destination;
use routes::Page;

use crate::http::{Listener, Server};
use crate::replay::Reel;

/// The page on a free loopback port, where a browser needs no certificate for it.
pub struct LocalPage(Server);

impl LocalPage {
    /// Call it on a runtime. It serves until it is dropped.
    pub fn serve(destination: Destination) -> io::Result<Self> {
        let listener = Listener::bind((Ipv4Addr::LOCALHOST, 0).into())?;
        let page = Page::Local { port: listener.addr().port(), destination };
        Ok(Self(listener.serve(None, page)))
    }

    /// The same for a recording, with the link that plays it.
    pub fn replay(reel: Reel) -> io::Result<(Self, String)> {
        let listener = Listener::bind((Ipv4Addr::LOCALHOST, 0).into())?;
        let link = format!("http://{}/?replay={}", listener.addr(), reel.key);
        let page = Page::Replay(listener.addr().port(), reel.into());
        Ok((Self(listener.serve(None, page)), link))
    }

    /// It names the address, since another user could hold the same port of `localhost` on IPv6.
    pub fn link(&self, fragment: &Fragment) -> String {
        format!("http://{}/#{fragment}", self.0.addr())
    }
}
