//! The little of HTTP/3 that stands between a browser and a connection's stream and datagrams.
//!
//! A connection holds one session, on its first stream. The browser's own control streams are
//! never read: they ask for nothing, and flow control bounds them.

use quinn::{Connection, RecvStream, SendStream};
use tidehost_protocol::CloseReason;
use web_transport_proto::{
    Capsule, ConnectRequest, ConnectResponse, Frame, Http3CapsuleReader, Settings, VarInt,
};

use crate::net::limits::CLOSE_TIMEOUT;

pub(super) const ALPN: &[u8] = b"h3";
/// What each datagram starts with: the session's stream number, over four.
pub(super) const DATAGRAM_PREFIX: &[u8] = &[0];
const H3_NO_ERROR: u32 = 0x100;

/// An open WebTransport session.
pub(super) struct WebSession {
    connection: Connection,
    response: SendStream,
    capsules: Http3CapsuleReader<RecvStream>,
    /// Dropping it would end the session.
    _control: SendStream,
}

impl WebSession {
    /// None if the other end is gone, or wants something other than WebTransport.
    pub(super) async fn accept(connection: &Connection) -> Option<Box<Self>> {
        let mut settings = Settings::default();
        settings.enable_webtransport(1);
        let mut control = connection.open_uni().await.ok()?;
        settings.write(&mut control).await.ok()?;

        let (mut response, mut request) = connection.accept_bi().await.ok()?;
        ConnectRequest::read(&mut request).await.ok()?;
        ConnectResponse::OK.write(&mut response).await.ok()?;
        let (connection, capsules) = (connection.clone(), Http3CapsuleReader::new(request));
        Some(Box::new(Self { connection, response, capsules, _control: control }))
    }

    /// Reads past the header of the page's stream; none if it is not a stream of this session.
    pub(super) async fn claim(stream: &mut RecvStream) -> Option<()> {
        let header = (VarInt::read(stream).await.ok()?, VarInt::read(stream).await.ok()?);
        (header == (Frame::WEBTRANSPORT.0, VarInt::from_u32(0))).then_some(())
    }

    /// Lasts until `ending` gives the host's reason or the page ends it. Returns the page's reason.
    pub(super) async fn run(
        mut self: Box<Self>,
        ending: impl Future<Output = CloseReason>,
    ) -> Option<CloseReason> {
        tokio::select! {
            biased;
            reason = ending => self.close(reason).await,
            reason = self.read_close() => return reason,
        }
        None
    }

    /// A QUIC close reaches a page as a bare error, so the reason goes ahead of it in a capsule.
    pub(super) async fn close(&mut self, reason: CloseReason) {
        let (mut capsule, mut frame) = (Vec::new(), Vec::new());
        Capsule::CloseWebTransportSession { code: reason.code(), reason: reason.to_string() }
            .encode(&mut capsule);
        Frame::DATA.encode(&mut frame);
        VarInt::from_u32(capsule.len() as u32).encode(&mut frame);
        frame.append(&mut capsule);

        let told = async {
            if self.response.write_all(&frame).await.is_ok() && self.response.finish().is_ok() {
                // Chromium forgets the reason if the connection closes right after its answer.
                self.connection.closed().await;
            }
        };
        let _ = tokio::time::timeout(CLOSE_TIMEOUT, told).await;
    }

    async fn read_close(&mut self) -> Option<CloseReason> {
        loop {
            if let Capsule::CloseWebTransportSession { code, .. } =
                self.capsules.read().await.ok()??
            {
                return CloseReason::from_code(code.into());
            }
        }
    }
}

impl Drop for WebSession {
    fn drop(&mut self) {
        self.connection.close(H3_NO_ERROR.into(), b"");
    }
}
