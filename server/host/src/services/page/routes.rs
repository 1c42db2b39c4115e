//! The page's files, and `session.json`, which says where to connect and what to trust there.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::SystemTime;

use hyper::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, HOST, HeaderValue, REFERRER_POLICY};
use hyper::http::uri::Authority;
use ring::digest::{SHA256, digest};
use serde_json::json;
use tidehost_protocol::KeyPin;
use tidehost_quic::Route;

use super::blocked_port;
use crate::auth::Certificates;
use crate::services::http::{Method, Request, Response, Routes, StatusCode, response};

const HTTPS_PORT: u16 = 443;
/// Where a page asks for its session.
pub const SESSION_PATH: &str = "/session.json";

/// What a page shows: a session of this process, a friend's, or a recording.
pub trait PageSource: Send + Sync + 'static {
    /// The UDP port that the page may connect to, if that is not the number of its own.
    fn session_port(&self) -> Option<u16> {
        None
    }

    /// How the page's connection to its host travels now, if it has one.
    fn route(&self) -> Option<Route> {
        Some(Route::Direct)
    }

    /// Answers a request for `path` that was sent to `host`; none if that is for a file.
    fn respond(&self, host: &str, path: &str) -> impl Future<Output = Option<Response>> + Send;
}

/// A session of this process.
pub struct OwnHost {
    /// None for wherever a guest found the page: on the LAN, or through a router.
    pub addr: Option<SocketAddr>,
    /// The host's.
    pub certificates: Arc<Certificates>,
}

impl PageSource for OwnHost {
    fn session_port(&self) -> Option<u16> {
        self.addr.map(|addr| addr.port())
    }

    async fn respond(&self, host: &str, path: &str) -> Option<Response> {
        (path == SESSION_PATH).then(|| {
            let address = self.addr.map_or_else(|| host.into(), |addr| addr.to_string());
            let shown = self.certificates.at(SystemTime::now());
            session_response(&address, &shown.cert[0], self.certificates.pin())
        })
    }
}

pub(super) struct Page<S> {
    /// A page on loopback gives nothing to a site that points a name of its own there.
    pub loopback_port: Option<u16>,
    pub source: S,
}

impl<S: PageSource> Routes for Page<S> {
    async fn respond(&self, request: Request) -> Response {
        let Some(host) = host(&request).filter(|host| self.answers_to(host)) else {
            return error(StatusCode::MISDIRECTED_REQUEST, "this page is not served by that name");
        };
        if !matches!(*request.method(), Method::GET | Method::HEAD) {
            return error(StatusCode::METHOD_NOT_ALLOWED, "this page can only be read");
        }
        let path = request.uri().path();
        let answer = self.source.respond(host.as_str(), path).await;
        let mut response = answer.unwrap_or_else(|| match path {
            "/" => file("index.html"),
            "/route.json" => {
                response(StatusCode::OK, "application/json", json!(self.source.route()).to_string())
            }
            path => file(path.trim_start_matches('/')),
        });
        // A policy has no way to name an IPv6 address, so it holds the page to the port.
        let policy = format!(
            "default-src 'self'; connect-src 'self' https://*:{}; base-uri 'none'; \
             form-action 'none'; frame-ancestors 'none'",
            self.source.session_port().or(host.port_u16()).unwrap_or(HTTPS_PORT)
        );
        let policy = policy.try_into().expect("the policy is ASCII");
        response.headers_mut().entry(CONTENT_SECURITY_POLICY).or_insert(policy);
        response.headers_mut().extend([
            (CACHE_CONTROL, HeaderValue::from_static("no-store")),
            (REFERRER_POLICY, HeaderValue::from_static("no-referrer")),
        ]);
        response
    }
}

impl<S> Page<S> {
    fn answers_to(&self, host: &Authority) -> bool {
        let Some(port) = self.loopback_port else { return true };
        ["127.0.0.1", "localhost"].iter().any(|name| *host == format!("{name}:{port}"))
    }
}

fn host(request: &Request) -> Option<Authority> {
    let host = Authority::try_from(request.headers().get(HOST)?.as_bytes()).ok()?;
    (!host.as_str().contains('@')).then_some(host)
}

/// Tells a page to connect to `address`, and to trust `certificate` there.
pub fn session_response(address: &str, certificate: &[u8], pin: KeyPin) -> Response {
    if let Some(words) = blocked_port(address) {
        return error(StatusCode::BAD_GATEWAY, &words);
    }
    let session = json!({
        "url": format!("https://{address}/"),
        "certificateHashes": [hex::encode(digest(&SHA256, certificate))],
        "pin": hex::encode(pin.0),
    });
    response(StatusCode::OK, "application/json", session.to_string())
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
    match tidehost_web::file(path) {
        Some(contents) => response(StatusCode::OK, media_type, contents),
        None => error(StatusCode::NOT_FOUND, "there is no such file"),
    }
}

/// An answer whose words the page shows.
pub fn error(status: StatusCode, words: &str) -> Response {
    response(status, "application/json", json!({ "error": words }).to_string())
}
