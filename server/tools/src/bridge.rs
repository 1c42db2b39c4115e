//! A browser cannot call through iroh, so `play` calls for it, and passes on what each end says.

use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use bytes::Bytes;
use quinn::crypto::rustls::QuicServerConfig;
use quinn::{Connection, Endpoint, Incoming, RecvStream, SendStream, ServerConfig, TokioRuntime};
use rustls::pki_types::CertificateDer;
use tidehost_client::quic::{Network, Peer, Udp, connect};
use tidehost_client::{ConnectionError, Route};
use tidehost_host::auth::{Certificates, Keys};
use tidehost_host::net::limits::{CLOSE_TIMEOUT, HELLO_TIMEOUT};
use tidehost_host::net::{tls_config, webtransport};
use tidehost_protocol::{ALPN, CloseReason, Invite};
use tidehost_quic::socket::ClientSocket;
use tokio::task::JoinSet;
use tokio::time::timeout;
use web_transport_proto::{Capsule, ConnectRequest, ConnectResponse, Http3CapsuleReader, VarInt};

/// A page holds one connection, and a second while it reloads.
const MAX_PAGES: usize = 8;

/// A WebTransport server on loopback, each of whose sessions is a connection to one host.
pub struct Bridge {
    addr: SocketAddr,
    certificates: Arc<Certificates>,
    newest: Newest,
    _task: JoinSet<()>,
}

type Newest = Arc<Mutex<Option<Peer>>>;

impl Bridge {
    /// Call it on a runtime. It serves until it is dropped.
    pub fn start(invite: Invite) -> io::Result<Self> {
        let certificates = Certificates::new(&Keys::generate());
        let mut tls = tls_config(certificates.clone());
        tls.alpn_protocols = vec![webtransport::ALPN.into()];
        let tls = QuicServerConfig::try_from(tls).map_err(io::Error::other)?;
        let server = Some(ServerConfig::with_crypto(Arc::new(tls)));
        let socket = Arc::new(ClientSocket::toward((Ipv4Addr::LOCALHOST, 0).into())?);
        let endpoint = Endpoint::new_with_abstract_socket(
            Default::default(),
            server,
            socket,
            Arc::new(TokioRuntime),
        )?;

        let (addr, newest, mut task) = (endpoint.local_addr()?, Newest::default(), JoinSet::new());
        let shared = newest.clone();
        task.spawn(async move {
            // The oldest is the page that plays, so it is the newcomer that gives way.
            let mut pages = JoinSet::new();
            while let Some(incoming) = endpoint.accept().await {
                while pages.try_join_next().is_some() {}
                if pages.len() < MAX_PAGES {
                    pages.spawn(serve(incoming, invite.clone(), shared.clone()));
                } else {
                    incoming.refuse();
                }
            }
        });
        Ok(Self { addr, certificates, newest, _task: task })
    }

    pub fn addr(&self) -> SocketAddr {
        self.addr
    }

    pub fn certificate(&self) -> CertificateDer<'static> {
        self.certificates.at(SystemTime::now()).cert[0].clone()
    }

    /// That of the newest page's connection.
    pub fn route(&self) -> Option<Route> {
        let newest = self.newest.lock().unwrap_or_else(PoisonError::into_inner);
        newest.as_ref().map(|host| host.path().0)
    }
}

struct Page {
    connection: Connection,
    response: SendStream,
    capsules: Http3CapsuleReader<RecvStream>,
    /// Dropping it would end the session.
    _control: SendStream,
}

/// A page that loses its connection with no reason tries again, so any failure just ends this.
async fn serve(incoming: Incoming, invite: Invite, newest: Newest) -> Option<()> {
    let mut page = timeout(HELLO_TIMEOUT, accept(incoming)).await.ok()??;
    let host = connect(&(Arc::new(Udp) as Arc<dyn Network>), &invite, ALPN).await.ok()?;
    *newest.lock().unwrap_or_else(PoisonError::into_inner) = Some(host.clone());
    let (mut to_page, mut from_page) = page.connection.accept_bi().await.ok()?;
    // Its header names the session, of which there is one.
    VarInt::read(&mut from_page).await.ok()?;
    VarInt::read(&mut from_page).await.ok()?;
    let (mut to_host, mut from_host) = host.open_stream().await.ok()?;

    let (connection, prefix) = (&page.connection, webtransport::DATAGRAM_PREFIX);
    let pass_on = async {
        tokio::join!(
            tokio::io::copy(&mut from_host, &mut to_page),
            async {
                while let Ok(Some(chunk)) = from_page.read_chunk(usize::MAX, true).await {
                    to_host.write(&chunk.bytes).await;
                }
            },
            async {
                while let Ok(datagram) = host.read_datagram().await {
                    let _ = connection.send_datagram([prefix, &datagram].concat().into());
                }
            },
            async {
                while let Ok(datagram) = connection.read_datagram().await {
                    let input = datagram.strip_prefix(prefix).map(Bytes::copy_from_slice);
                    input.into_iter().for_each(|input| host.send_datagram(input));
                }
            },
        )
    };
    tokio::select! {
        biased;
        reason = read_close(&mut page.capsules) => host.close(reason),
        ending = host.closed() => if let ConnectionError::Closed(reason) = ending {
            page.response.write_all(&webtransport::close_frame(reason, &reason.to_string())).await.ok()?;
            page.response.finish().ok()?;
            let _ = timeout(CLOSE_TIMEOUT, connection.closed()).await;
        },
        _ = pass_on => {}
    }
    connection.close(webtransport::H3_NO_ERROR.into(), b"");
    timeout(CLOSE_TIMEOUT, host.linger()).await.ok()
}

async fn accept(incoming: Incoming) -> Option<Page> {
    let connection = incoming.await.ok()?;
    let mut control = connection.open_uni().await.ok()?;
    control.write_all(&webtransport::settings()).await.ok()?;
    let (mut response, mut request) = connection.accept_bi().await.ok()?;
    ConnectRequest::read(&mut request).await.ok()?;
    ConnectResponse::OK.write(&mut response).await.ok()?;
    Some(Page {
        connection,
        response,
        capsules: Http3CapsuleReader::new(request),
        _control: control,
    })
}

/// The reason for which the page has ended its session, if it gave one.
async fn read_close(capsules: &mut Http3CapsuleReader<RecvStream>) -> Option<CloseReason> {
    loop {
        if let Capsule::CloseWebTransportSession { code, .. } = capsules.read().await.ok()?? {
            return CloseReason::from_code(code.into());
        }
    }
}
