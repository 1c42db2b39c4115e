//! The little of HTTP/3 that stands between a browser and a connection's stream and datagrams.
//!
//! A connection holds one session, on its first stream. The browser's own control streams are
//! never read: they ask for nothing, and flow control bounds them.

use quinn_proto::{Connection, Dir, StreamId};
use tidehost_protocol::CloseReason;
use web_transport_proto::{Capsule, ConnectRequest, ConnectResponse, Frame, Settings, VarInt};

use super::connection::read_stream;

/// HTTP/3's application protocol.
pub const ALPN: &[u8] = b"h3";
/// What each datagram starts with: the session's stream number, over four.
pub const DATAGRAM_PREFIX: &[u8] = &[0];
/// The code with which a connection closes after its session.
pub const H3_NO_ERROR: u32 = 0x100;
/// The longest HTTP/3 frame or capsule that is read. A browser's are a few hundred bytes.
const MAX_FRAME_BYTES: usize = 16 << 10;

/// The page has closed the session, with this reason if it gave one, or has broken HTTP/3.
pub(super) struct Ended(pub Option<CloseReason>);

/// A WebTransport session, from the end of the TLS handshake on.
#[derive(Default)]
pub(super) struct WebSession {
    request: Option<StreamId>,
    is_open: bool,
    /// The unread bytes of the request stream, and of the data frames on it.
    frames: Vec<u8>,
    capsules: Vec<u8>,
    /// The page's own stream, and as much of its header as has come.
    stream: Option<StreamId>,
    stream_header: Vec<u8>,
}

impl WebSession {
    pub(super) fn start(quic: &mut Connection) -> Self {
        // A peer that leaves no room for this never opens a session, and runs out of time.
        if let Some(control) = quic.streams().open(Dir::Uni) {
            let _ = quic.send_stream(control).write(&settings());
        }
        Self::default()
    }

    /// Reads what has arrived on the request stream, and answers the request.
    pub(super) fn read_request(&mut self, quic: &mut Connection) -> Result<(), Ended> {
        self.request = self.request.or_else(|| quic.streams().accept(Dir::Bi));
        let Some(request) = self.request else { return Ok(()) };
        let is_stream_open = read_stream(quic, request, &mut self.frames, 2 * MAX_FRAME_BYTES);
        while let Some((kind, payload)) = split_frame(&self.frames)? {
            match Frame(kind) {
                Frame::HEADERS if !self.is_open => {
                    let mut response = Vec::new();
                    ConnectRequest::decode(&mut &self.frames[..payload.end])
                        .or(Err(Ended(None)))?;
                    ConnectResponse::OK.encode(&mut response).or(Err(Ended(None)))?;
                    self.is_open = quic.send_stream(request).write(&response).is_ok();
                }
                Frame::DATA => self.capsules.extend(&self.frames[payload.clone()]),
                _ => {}
            }
            self.frames.drain(..payload.end);
        }
        while let Some((_, payload)) = split_frame(&self.capsules)? {
            if let Ok(Capsule::CloseWebTransportSession { code, .. }) =
                Capsule::decode(&mut &self.capsules[..payload.end])
            {
                return Err(Ended(CloseReason::from_code(code.into())));
            }
            self.capsules.drain(..payload.end);
        }
        if is_stream_open { Ok(()) } else { Err(Ended(None)) }
    }

    /// The page's stream, once its header has been read. Any other stream is malformed.
    pub(super) fn accept_stream(
        &mut self,
        quic: &mut Connection,
    ) -> Result<Option<StreamId>, CloseReason> {
        self.stream =
            self.stream.or_else(|| self.is_open.then(|| quic.streams().accept(Dir::Bi))?);
        let Some(stream) = self.stream else { return Ok(None) };
        loop {
            let mut header = &self.stream_header[..];
            if let Ok(kind) = Frame::decode(&mut header)
                && let Ok(session) = VarInt::decode(&mut header)
            {
                let is_ours = kind == Frame::WEBTRANSPORT && session == VarInt::from_u32(0);
                return is_ours.then_some(Some(stream)).ok_or(CloseReason::Malformed);
            }
            // A byte at a time, so that none of the hello is taken.
            let length = self.stream_header.len() + 1;
            if !read_stream(quic, stream, &mut self.stream_header, length) {
                return Err(CloseReason::Malformed);
            } else if self.stream_header.len() < length {
                return Ok(None);
            }
        }
    }

    /// Tells the page why. False if there is no session to close.
    pub(super) fn close(&self, quic: &mut Connection, reason: CloseReason, words: &str) -> bool {
        self.request.filter(|_| self.is_open).is_some_and(|request| {
            let mut response = quic.send_stream(request);
            response.write(&close_frame(reason, words)).is_ok() && response.finish().is_ok()
        })
    }
}

/// What a server writes to its control stream.
pub fn settings() -> Vec<u8> {
    let (mut settings, mut bytes) = (Settings::default(), Vec::new());
    settings.enable_webtransport(1);
    settings.encode(&mut bytes);
    bytes
}

/// A QUIC close reaches a page as a bare error, so the reason goes ahead of it in this capsule.
pub fn close_frame(reason: CloseReason, words: &str) -> Vec<u8> {
    let (mut capsule, mut frame) = (Vec::new(), Vec::new());
    Capsule::CloseWebTransportSession { code: reason.code(), reason: words.into() }
        .encode(&mut capsule);
    Frame::DATA.encode(&mut frame);
    VarInt::from_u32(capsule.len() as u32).encode(&mut frame);
    frame.append(&mut capsule);
    frame
}

/// The type and the payload's range of the frame or capsule at the start of `bytes`, if it is whole.
fn split_frame(bytes: &[u8]) -> Result<Option<(VarInt, std::ops::Range<usize>)>, Ended> {
    let mut rest = bytes;
    let Ok(kind) = VarInt::decode(&mut rest) else { return Ok(None) };
    let Ok(length) = VarInt::decode(&mut rest).map(VarInt::into_inner) else { return Ok(None) };
    if length > MAX_FRAME_BYTES as u64 {
        return Err(Ended(None));
    }
    let start = bytes.len() - rest.len();
    Ok((length as usize <= rest.len()).then_some((kind, start..start + length as usize)))
}
