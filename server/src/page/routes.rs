//! The page's files, and `session.json`, which says where to connect and what to trust there.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::SystemTime;

use hyper::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, HOST, HeaderValue, REFERRER_POLICY};
use hyper::http::uri::Authority;
use ring::digest::{SHA256, digest};
use serde_json::{Value, json};
use tidehost_client::quic::{Doorstep, Udp};
use tidehost_client::{ConnectionError, web};
use tidehost_protocol::{Invite, KeyPin};

use crate::edge::Certificates;
use crate::http::{Method, Request, Response, Routes, StatusCode, response};
use crate::replay::Reel;

const HTTPS_PORT: u16 = 443;

/// The session that a local page joins.
pub enum Destination {
    /// One in this process.
    Own(SocketAddr, Arc<Certificates>),
    /// A friend's. A handshake that pins the invite's key tells which certificate to trust.
    Invited(Invite),
}

pub(super) enum Page {
    Local {
        port: u16,
        destination: Destination,
    },
    /// A recording, on this loopback port.
    Replay(u16, Box<Reel>),
    /// The session is wherever the guest found the page: on the LAN, or through a router.
    Guest(Arc<Certificates>),
}

impl Routes for Page {
    async fn respond(&self, request: Request) -> Response {
        let Some(host) = host(&request).filter(|host| self.answers_to(host)) else {
            return error(StatusCode::MISDIRECTED_REQUEST, "this page is not served by that name");
        };
        if !matches!(*request.method(), Method::GET | Method::HEAD) {
            return error(StatusCode::METHOD_NOT_ALLOWED, "this page can only be read");
        }
        let mut response = match request.uri().path() {
            path if let Self::Replay(_, reel) = self
                && let Some(part) = path.strip_prefix(&format!("/{}/", reel.key)) =>
            {
                reel_part(reel, part)
            }
            "/session.json" => match self.session(&host).await {
                Ok(session) => response(StatusCode::OK, "application/json", session.to_string()),
                Err(cause) => error(StatusCode::BAD_GATEWAY, &cause.to_string()),
            },
            "/" => file("index.html"),
            path => file(path.trim_start_matches('/')),
        };
        // A policy has no way to name an IPv6 address, so it holds the page to the port.
        let policy = format!(
            "default-src 'self'; connect-src 'self' https://*:{}; base-uri 'none'; \
             form-action 'none'; frame-ancestors 'none'",
            self.session_port(&host)
        );
        response.headers_mut().extend([
            (CONTENT_SECURITY_POLICY, policy.try_into().expect("the policy is ASCII")),
            (CACHE_CONTROL, HeaderValue::from_static("no-store")),
            (REFERRER_POLICY, HeaderValue::from_static("no-referrer")),
        ]);
        response
    }
}

impl Page {
    /// A site that points a name of its own at loopback gets nothing.
    fn answers_to(&self, host: &Authority) -> bool {
        let (Self::Local { port, .. } | Self::Replay(port, _)) = self else { return true };
        ["127.0.0.1", "localhost"].iter().any(|name| *host == format!("{name}:{port}"))
    }

    fn session_port(&self, host: &Authority) -> u16 {
        match self {
            Self::Local { destination: Destination::Own(addr, _), .. } => Some(addr.port()),
            Self::Local { destination: Destination::Invited(invite), .. } => {
                invite.address.rsplit(':').next().and_then(|port| port.parse().ok())
            }
            Self::Guest(_) | Self::Replay(..) => host.port_u16(),
        }
        .unwrap_or(HTTPS_PORT)
    }

    async fn session(&self, host: &Authority) -> Result<Value, ConnectionError> {
        let own = |address: &str, certificates: &Certificates| {
            describe(address, &certificates.at(SystemTime::now()).cert[0], certificates.pin())
        };
        Ok(match self {
            Self::Replay(..) => Value::Null,
            Self::Guest(certificates) => own(host.as_str(), certificates),
            Self::Local { destination: Destination::Own(addr, certificates), .. } => {
                own(&addr.to_string(), certificates)
            }
            Self::Local { destination: Destination::Invited(invite), .. } => {
                let doorstep = Doorstep::reach(Arc::new(Udp), invite).await?;
                describe(&doorstep.addr().to_string(), &doorstep.certificate(), invite.pin)
            }
        })
    }
}

fn host(request: &Request) -> Option<Authority> {
    let host = Authority::try_from(request.headers().get(HOST)?.as_bytes()).ok()?;
    (!host.as_str().contains('@')).then_some(host)
}

fn describe(address: &str, certificate: &[u8], pin: KeyPin) -> Value {
    json!({
        "url": format!("https://{address}/"),
        "certificateHashes": [hex::encode(digest(&SHA256, certificate))],
        "pin": hex::encode(pin.0),
    })
}

fn reel_part(reel: &Reel, part: &str) -> Response {
    if part == "index.json" {
        return response(StatusCode::OK, "application/json", reel.index().to_string());
    }
    match part.parse().map_or(Ok(None), |number| reel.part(number)) {
        Ok(Some(bytes)) => response(StatusCode::OK, "application/octet-stream", bytes),
        Ok(None) => error(StatusCode::NOT_FOUND, "there is no such part"),
        Err(cause) => error(StatusCode::INTERNAL_SERVER_ERROR, &cause.to_string()),
    }
}

fn file(path: &str) -> Response {
    let media_type = match path.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("json") => "application/json",
        Some("svg") => "image/svg+xml",
        Some("png") => "image/png",
        _ => "application/octet-stream",
    };
    match web::file(path) {
        Some(contents) => response(StatusCode::OK, media_type, contents),
        None => error(StatusCode::NOT_FOUND, "there is no such file"),
    }
}

fn error(status: StatusCode, words: &str) -> Response {
    response(status, "application/json", json!({ "error": words }).to_string())
}
