//! A connection to a host that has proved its key: plain QUIC, or QUIC through iroh.

use std::io;
use std::net::SocketAddr;
use std::time::Duration;

use bytes::Bytes;
use rustls::pki_types::CertificateDer;
use tidehost_protocol::CloseReason;
use tidehost_quic::Route;
#[cfg(feature = "online")]
use tidehost_quic::online::{self, iroh};
use tokio::io::AsyncRead;

use super::{ConnectionError, Traffic};

/// The two libraries name their methods alike, and share no trait.
macro_rules! either {
    ($value:expr, $inner:ident => $work:expr) => {
        match $value {
            Self::Quic($inner, ..) => $work,
            #[cfg(feature = "online")]
            Self::Iroh($inner, ..) => $work,
        }
    };
}

/// A host's end of the line. Clones are the same connection.
#[derive(Clone)]
pub enum Peer {
    /// At the invite's address.
    Quic(quinn::Connection, quinn::Endpoint),
    /// By its online address.
    #[cfg(feature = "online")]
    Iroh(iroh::endpoint::Connection, std::sync::Arc<super::online::Endpoint>),
}

/// What the host writes to the stream.
pub type Reader = Box<dyn AsyncRead + Send + Unpin>;

/// The stream toward the host.
#[expect(missing_docs)]
pub enum Writer {
    Quic(quinn::SendStream),
    #[cfg(feature = "online")]
    Iroh(iroh::endpoint::SendStream),
}

impl Peer {
    /// Opens the one reliable stream.
    pub async fn open_stream(&self) -> Result<(Writer, Reader), ConnectionError> {
        either!(self, connection => {
            let (writer, reader) = connection.open_bi().await?;
            Ok((writer.into(), Box::new(reader)))
        })
    }

    /// A datagram that cannot be sent is lost. A read says if the connection has ended.
    pub fn send_datagram(&self, datagram: Bytes) {
        either!(self, connection => drop(connection.send_datagram(datagram)));
    }

    /// The next datagram.
    pub async fn read_datagram(&self) -> Result<Bytes, ConnectionError> {
        either!(self, connection => Ok(connection.read_datagram().await?))
    }

    /// Waits for it to end, and says why.
    pub async fn closed(&self) -> ConnectionError {
        either!(self, connection => connection.closed().await.into())
    }

    /// Tells the host why, in a code and in words. With no `reason` it takes this for a drop.
    pub fn close(&self, reason: Option<CloseReason>) {
        let (code, words) =
            reason.map(|reason| (reason.code(), reason.to_string())).unwrap_or_default();
        either!(self, connection => connection.close(code.into(), words.as_bytes()));
    }

    /// Stays after a close, to repeat it if it was lost.
    pub async fn linger(&self) {
        match self {
            Self::Quic(_, endpoint) => endpoint.wait_idle().await,
            #[cfg(feature = "online")]
            Self::Iroh(_, endpoint) => endpoint.0.close().await,
        }
    }

    /// How its packets travel now, and their round trip.
    pub fn path(&self) -> (Route, Duration) {
        match self {
            Self::Quic(connection, _) => (Route::Direct, connection.rtt()),
            #[cfg(feature = "online")]
            Self::Iroh(connection, _) => online::path(connection),
        }
    }

    /// The round trip without queues, as far as that is known.
    pub(super) fn least_rtt(&self) -> Duration {
        self.plain().map_or_else(|| self.path().1, |connection| connection.stats().path.min_rtt)
    }

    /// The address that answered, and the certificate that was shown there; none through iroh.
    pub fn certified_address(&self) -> Option<(SocketAddr, CertificateDer<'static>)> {
        let connection = self.plain()?;
        let mut chain: Box<Vec<_>> = connection.peer_identity()?.downcast().ok()?;
        Some((connection.remote_address(), chain.swap_remove(0)))
    }

    /// iroh does not count the headers of a relay's connection, so it is taken for IPv4.
    pub(super) fn traffic(&self) -> Traffic {
        let is_ipv6 = self.plain().is_some_and(|connection| connection.remote_address().is_ipv6());
        let header_bytes = if is_ipv6 { 40 + 8 } else { 20 + 8 };
        either!(self, connection => {
            let stats = connection.stats();
            let (down, up) = (stats.udp_rx, stats.udp_tx);
            Traffic {
                down_bytes: down.bytes + down.datagrams * header_bytes,
                up_bytes: up.bytes + up.datagrams * header_bytes,
                down_packets: down.datagrams,
                up_packets: up.datagrams,
            }
        })
    }

    fn plain(&self) -> Option<&quinn::Connection> {
        match self {
            Self::Quic(connection, _) => Some(connection),
            #[cfg(feature = "online")]
            Self::Iroh(..) => None,
        }
    }
}

impl Writer {
    /// If this fails the connection has ended, and a read says why.
    pub async fn write(&mut self, bytes: &[u8]) {
        either!(self, stream => drop(stream.write_all(bytes).await));
    }

    /// Ends the stream, and waits until the host has all of it.
    pub async fn finish(&mut self) {
        either!(self, stream => if stream.finish().is_ok() {
            drop(stream.stopped().await);
        });
    }
}

impl From<quinn::SendStream> for Writer {
    fn from(stream: quinn::SendStream) -> Self {
        Self::Quic(stream)
    }
}

/// Why the connection ended, if that is why a read of its stream failed.
pub(super) fn connection_error(error: &io::Error) -> Option<ConnectionError> {
    let cause = error.get_ref()?;
    #[cfg(feature = "online")]
    if let Some(iroh::endpoint::ReadError::ConnectionLost(lost)) = cause.downcast_ref() {
        return Some(lost.clone().into());
    }
    let quinn::ReadError::ConnectionLost(lost) = cause.downcast_ref()? else { return None };
    Some(lost.clone().into())
}
