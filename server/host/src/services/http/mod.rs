//! A small HTTP/1.1 server that gives strangers bounded time and room. It knows no routes.

mod fetch;
mod pem_files;

use std::convert::Infallible;
use std::io;
use std::net::SocketAddr;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::task::{Context, Poll};
use std::time::Duration;

pub(crate) use fetch::fetch;
use http_body_util::{Either, Full};
use hyper::body::{Bytes, Frame, Incoming};
use hyper::header::{CONTENT_TYPE, HeaderValue, X_CONTENT_TYPE_OPTIONS};
use hyper::server::conn::http1;
use hyper::service::service_fn;
pub use hyper::{Method, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
pub use pem_files::PemFiles;
use socket2::{Domain, Socket, Type};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::mpsc::Receiver;
use tokio::task::JoinSet;
use tokio::time::timeout;
use tokio_rustls::TlsAcceptor;

use crate::pending::PendingConnections;
use crate::services::limits::{
    HTTP_CONNECTION_TIMEOUT, HTTP_HEAD_TIMEOUT, MAX_HTTP_CONNECTIONS, MAX_HTTP_HEAD_BYTES,
};

/// How long to rest when the system cannot give a connection, as when it is out of descriptors.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

/// A request whose body has not been read. Whoever reads it must bound it.
pub type Request = hyper::Request<Incoming>;
/// An answer.
pub type Response = hyper::Response<Body>;
/// A whole body, or one that comes in chunks.
pub type Body = Either<Full<Bytes>, Stream>;

/// A body that lasts as long as its sender. Its connection has no time limit, so it is not for
/// strangers.
pub struct Stream(pub Receiver<Bytes>);

impl hyper::body::Body for Stream {
    type Data = Bytes;
    type Error = Infallible;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, Infallible>>> {
        self.0.poll_recv(cx).map(|chunk| chunk.map(|chunk| Ok(Frame::data(chunk))))
    }
}

/// What a [`Server`] serves.
pub trait Routes: Send + Sync + 'static {
    /// Answers one request.
    fn respond(&self, request: Request) -> impl Future<Output = Response> + Send;
}

/// An answer whose type a browser will not second-guess.
pub fn response(status: StatusCode, media_type: &'static str, body: impl Into<Bytes>) -> Response {
    let mut response = Response::new(Body::Left(Full::new(body.into())));
    *response.status_mut() = status;
    response.headers_mut().extend([
        (CONTENT_TYPE, HeaderValue::from_static(media_type)),
        (X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff")),
    ]);
    response
}

/// A TCP port that is not being served yet.
pub struct Listener {
    socket: TcpListener,
    addr: SocketAddr,
}

impl Listener {
    /// Call it on a runtime. `[::]` takes IPv4 too.
    pub fn bind(addr: SocketAddr) -> io::Result<Self> {
        let socket = Socket::new(Domain::for_address(addr), Type::STREAM, None)?;
        if addr.is_ipv6() {
            socket.set_only_v6(false)?;
        }
        // It lets a restart have the port at once. On Windows it would let others share the port.
        socket.set_reuse_address(cfg!(unix))?;
        socket.set_nonblocking(true)?;
        socket.bind(&addr.into())?;
        socket.listen(MAX_HTTP_CONNECTIONS as i32)?;
        let socket = TcpListener::from_std(socket.into())?;
        Ok(Self { addr: socket.local_addr()?, socket })
    }

    /// The address that it listens on.
    pub fn addr(&self) -> SocketAddr {
        self.addr
    }

    /// Serves `routes`, over HTTPS if there is a `tls`.
    pub fn serve(self, tls: Option<rustls::ServerConfig>, routes: impl Routes) -> Server {
        let tls = tls.map(|tls| Arc::new(tls).into());
        let (addr, mut task) = (self.addr, JoinSet::new());
        task.spawn(self.accept(tls, Arc::new(routes)));
        Server { addr, _task: task }
    }

    async fn accept(self, tls: Option<TlsAcceptor>, routes: Arc<impl Routes>) {
        let mut connections = PendingConnections::with_room_for(MAX_HTTP_CONNECTIONS);
        loop {
            let Ok((stream, _)) = self.socket.accept().await else {
                tokio::time::sleep(ACCEPT_PAUSE).await;
                continue;
            };
            connections.admit(secure(stream, tls.clone(), routes.clone()));
        }
    }
}

/// A running server. Dropping it closes the port and every connection.
pub struct Server {
    addr: SocketAddr,
    _task: JoinSet<()>,
}

impl Server {
    /// The address that it listens on.
    pub fn addr(&self) -> SocketAddr {
        self.addr
    }
}

async fn secure(stream: TcpStream, tls: Option<TlsAcceptor>, routes: Arc<impl Routes>) {
    let _ = stream.set_nodelay(true);
    let Some(tls) = tls else { return converse(stream, &*routes).await };
    if let Ok(Ok(stream)) = timeout(HTTP_HEAD_TIMEOUT, tls.accept(stream)).await {
        converse(stream, &*routes).await;
    }
}

async fn converse(stream: impl AsyncRead + AsyncWrite + Unpin, routes: &impl Routes) {
    let is_streaming = AtomicBool::new(false);
    let service = service_fn(|request| async {
        let response = routes.respond(request).await;
        is_streaming.fetch_or(matches!(response.body(), Body::Right(_)), Relaxed);
        Ok::<_, Infallible>(response)
    });
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(HTTP_HEAD_TIMEOUT)
        .max_header_size(MAX_HTTP_HEAD_BYTES)
        .max_buf_size(MAX_HTTP_HEAD_BYTES)
        .serve_connection(TokioIo::new(stream), service);
    let mut connection = pin!(connection);
    let outcome = match timeout(HTTP_CONNECTION_TIMEOUT, &mut connection).await {
        Ok(outcome) => outcome,
        Err(_) if is_streaming.load(Relaxed) => connection.await,
        Err(_) => return,
    };
    if let Err(error) = outcome {
        tracing::debug!(%error, "an HTTP connection failed");
    }
}
