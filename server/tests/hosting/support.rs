//! A host on a virtual clock, a host as a process, and an HTTP client.

use std::io::{self, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::sync::Arc;

use rustls::pki_types::CertificateDer;
use rustls::{ClientConfig, ClientConnection, RootCertStore, StreamOwned};
use serde_json::Value;
use tidehost_client::quic::{Network, Preflight, Udp};
use tidehost_client::{Connection, ConnectionError, Profile};
use tidehost_config::Config;
use tidehost_host::Host;
use tidehost_host::auth::Keys;
use tidehost_host::session::Session;
use tidehost_protocol::Invite;
use tidehost_quic::crypto_provider;
use tidehost_tools::link::{Link, MemoryNetwork, SimulatedLink};

use crate::process::{Process, tidehost};

/// Linux has more loopback addresses, where no other test's TCP socket has the guest link's port.
const BIND: &str = if cfg!(target_os = "linux") { "127.0.0.2:0" } else { "127.0.0.1:0" };

/// A session on open, empty ground, changed by `toml`.
pub fn session(toml: &str) -> Session {
    let config = Config::for_scenario(toml.parse().unwrap(), Path::new("test.toml"));
    Session::new(Arc::new(config.unwrap().rules))
}

pub fn profile() -> Profile {
    Profile::new("Ana".parse().unwrap())
}

/// A host on in-memory wires.
pub struct Wired {
    pub host: Host,
    pub invite: Invite,
    pub network: Arc<dyn Network>,
}

impl Wired {
    pub fn new(session: Session) -> Self {
        Self::with_keys(&Keys::generate(), session)
    }

    pub fn with_keys(keys: &Keys, session: Session) -> Self {
        let network = MemoryNetwork::default();
        let host = network.host(keys, vec![session]).unwrap();
        let link = Link { rtt: std::time::Duration::from_millis(40), ..Link::default() };
        let network = Arc::new(SimulatedLink::new(Some(&network), link, 1));
        Self { invite: host.invites()[0].clone(), host, network }
    }

    pub async fn join(&self, invite: &Invite) -> Result<Connection, ConnectionError> {
        Connection::open_on(self.network.clone(), invite, profile()).await
    }
}

/// Starts `tidehost ARGS` on `data_dir`, and returns it with its ready line.
pub fn start(data_dir: &Path, args: &[&str]) -> (Process, Value) {
    let mut process = Process::start(tidehost(args).arg("--data-dir").arg(data_dir));
    let ready = process.next("ready");
    (process, ready)
}

/// The same for `host`, on a free loopback port.
pub fn host(data_dir: &Path, args: &[&str]) -> (Process, Value) {
    start(data_dir, &[&["host", "--no-open", "--bind", BIND], args].concat())
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is not text"))
}

pub fn invite(value: &Value) -> Invite {
    text(value).parse().unwrap()
}

/// The `HOST:PORT` of a link.
pub fn address(link: &Value) -> &str {
    text(link).split('/').nth(2).unwrap()
}

/// One field of a link's fragment.
pub fn field<'a>(link: &'a Value, name: &str) -> Option<&'a str> {
    let mut fields = text(link).split_once('#').unwrap().1.split('&');
    fields.find_map(|field| field.strip_prefix(name)?.strip_prefix('='))
}

pub fn block_on<T>(future: impl Future<Output = T>) -> T {
    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(future)
}

/// What the host of `invite` shows in a QUIC handshake.
pub fn certificate(invite: &Invite) -> CertificateDer<'static> {
    block_on(async {
        Preflight::reach(Arc::new(Udp), invite).await.unwrap().host().certified_address().unwrap().1
    })
}

pub fn trusting(certificate: CertificateDer<'static>) -> RootCertStore {
    let mut roots = RootCertStore::empty();
    roots.add(certificate).unwrap();
    roots
}

#[derive(Debug)]
pub struct Answer {
    pub status: u16,
    pub head: String,
    pub body: String,
}

impl Answer {
    pub fn json(&self) -> Value {
        self.body.parse().unwrap()
    }
}

pub fn get(address: &str, path: &str) -> Answer {
    get_as(address, address, path)
}

/// With `host` as the `Host` header.
pub fn get_as(address: &str, host: &str, path: &str) -> Answer {
    exchange(TcpStream::connect(address).unwrap(), host, path).unwrap()
}

/// Over TLS, from a server named `tidehost` whose certificate `root`'s key signed.
pub fn get_securely(
    address: &str,
    root: &CertificateDer<'static>,
    host: &str,
    path: &str,
) -> io::Result<Answer> {
    let config = ClientConfig::builder_with_provider(crypto_provider())
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_root_certificates(trusting(root.clone()))
        .with_no_client_auth();
    let tls = ClientConnection::new(Arc::new(config), "tidehost".try_into().unwrap()).unwrap();
    exchange(StreamOwned::new(tls, TcpStream::connect(address)?), host, path)
}

fn exchange(mut stream: impl Read + Write, host: &str, path: &str) -> io::Result<Answer> {
    let request = format!("GET {path} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n");
    stream.write_all(request.as_bytes())?;
    let mut answer = String::new();
    stream.read_to_string(&mut answer)?;
    let (head, body) = answer.split_once("\r\n\r\n").unwrap();
    Ok(Answer { status: head[9..12].parse().unwrap(), head: head.into(), body: body.into() })
}
