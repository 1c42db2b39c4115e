//! One QUIC connection, raw or WebTransport, as datagrams and one stream.

use std::time::{Duration, Instant};

use bytes::Bytes;
use quinn_proto::crypto::rustls::HandshakeData;
use quinn_proto::{ConnectionError, Dir, Event, ReadError, StreamId, Transmit};
use tidehost_protocol::{CloseReason, KNOCK_ALPN};
use tidehost_quic::Route;

use super::config::SEND_WINDOW_BYTES;
use super::limits::CLOSE_TIMEOUT;
use super::stream_queue::StreamQueue;
use super::webtransport::{self, DATAGRAM_PREFIX, Ended, H3_NO_ERROR, WebSession};
use super::{Connection, Transport};

pub(crate) struct QuicConnection {
    pub(super) quic: quinn_proto::Connection,
    web: Option<Box<WebSession>>,
    is_knock: bool,
    stream: Option<StreamId>,
    /// Whether the stream may have news. Most packets hold only a datagram.
    is_readable: bool,
    unsent: StreamQueue,
    /// About how much of the welcome has yet to leave; none before there is one.
    welcome_left: Option<usize>,
    empty_buffer_space: usize,
    state: State,
    /// What its close says.
    close_words: String,
}

#[derive(Clone, Copy)]
enum State {
    Open,
    /// The host has ended it, with a reason or without. QUIC needs the time to be told so.
    Closing(Option<CloseReason>),
    /// A browser has been told why. Chromium forgets that if the connection closes at once.
    Lingering(Instant),
    /// With the reason that the client gave.
    Closed(Option<CloseReason>),
}

impl QuicConnection {
    pub(super) fn new(mut quic: quinn_proto::Connection) -> Self {
        Self {
            empty_buffer_space: quic.datagrams().send_buffer_space(),
            quic,
            web: None,
            is_knock: false,
            stream: None,
            is_readable: false,
            unsent: StreamQueue::default(),
            welcome_left: None,
            state: State::Open,
            close_words: String::new(),
        }
    }

    /// Takes in what packets and timers have led to.
    pub(super) fn handle_events(&mut self) {
        let mut has_stream_news = false;
        while let Some(event) = self.quic.poll() {
            match event {
                Event::Connected => self.settle_protocol(),
                Event::Stream(_) => has_stream_news = true,
                // A page gives its reason first, and its browser's close can be in the same read.
                Event::ConnectionLost { .. } if matches!(self.state, State::Closed(_)) => {}
                Event::ConnectionLost { reason: ConnectionError::ApplicationClosed(close) } => {
                    self.state = State::Closed(CloseReason::from_code(close.error_code.into()));
                }
                Event::ConnectionLost { .. } => self.state = State::Closed(None),
                _ => {}
            }
        }
        if has_stream_news && matches!(self.state, State::Open) {
            self.is_readable = true;
            self.accept_streams();
        }
    }

    fn settle_protocol(&mut self) {
        let handshake = self.quic.crypto_session().handshake_data();
        let handshake = handshake.and_then(|data| data.downcast::<HandshakeData>().ok());
        match handshake.and_then(|data| data.protocol).as_deref() {
            Some(webtransport::ALPN) => self.web = Some(WebSession::start(&mut self.quic).into()),
            alpn => self.is_knock = alpn == Some(KNOCK_ALPN),
        }
    }

    fn accept_streams(&mut self) {
        let Some(web) = &mut self.web else {
            self.stream = self.stream.or_else(|| self.quic.streams().accept(Dir::Bi));
            return;
        };
        if let Err(Ended(reason)) = web.read_request(&mut self.quic) {
            self.state = State::Closed(reason);
        } else if self.stream.is_none() {
            match web.accept_stream(&mut self.quic) {
                Ok(stream) => self.stream = stream,
                Err(reason) => self.close(reason),
            }
        }
    }

    /// Hands QUIC what was written or closed since the last call. True if the host has closed it
    /// since, which its reader has to learn.
    pub(super) fn flush(&mut self, now: Instant) -> bool {
        let is_closing = matches!(self.state, State::Closing(_));
        match (self.state, &self.web) {
            (State::Open, _) => self.write_stream(now),
            (State::Lingering(until), _) if now < until => {}
            (State::Closing(Some(reason)), Some(web))
                if web.close(&mut self.quic, reason, &self.close_words) =>
            {
                self.state = State::Lingering(now + CLOSE_TIMEOUT);
            }
            (State::Closing(Some(reason)), None) => {
                self.close_quic(reason.code(), self.close_words.clone(), now);
            }
            (_, Some(_)) => self.close_quic(H3_NO_ERROR, String::new(), now),
            (_, None) => self.close_quic(0, String::new(), now),
        }
        is_closing
    }

    /// It does nothing more to a connection that is closed already.
    fn close_quic(&mut self, code: u32, words: String, now: Instant) {
        self.quic.close(now, code.into(), words.into());
        self.state = State::Closed(self.ending().flatten());
        self.unsent = StreamQueue::default();
    }

    fn write_stream(&mut self, now: Instant) {
        let Some(stream) = self.stream.filter(|_| !self.unsent.is_empty()) else { return };
        if !self.is_sending_welcome() {
            self.quic.set_send_window(SEND_WINDOW_BYTES);
        }
        let path = (self.quic.congestion_state().window(), self.quic.rtt());
        let mut stream = self.quic.send_stream(stream);
        self.unsent
            .write(now, path, |bytes| stream.write_chunks(&mut [bytes]).map_or(0, |it| it.bytes));
    }

    /// The next packet to send, whose bytes it leaves in `buffer`.
    pub(super) fn poll_transmit(&mut self, now: Instant, buffer: &mut Vec<u8>) -> Option<Transmit> {
        let transmit = self.quic.poll_transmit(now, 1, buffer)?;
        if let Some(left) = &mut self.welcome_left {
            *left = left.saturating_sub(transmit.size);
        }
        Some(transmit)
    }

    pub(super) fn next_timeout(&mut self) -> Option<Instant> {
        let lingers_until =
            if let State::Lingering(until) = self.state { Some(until) } else { None };
        self.quic.poll_timeout().into_iter().chain(lingers_until).min()
    }
}

impl Transport for QuicConnection {
    fn is_backed_up(&mut self) -> bool {
        self.quic.datagrams().send_buffer_space() < self.empty_buffer_space
    }

    fn is_sending_welcome(&self) -> bool {
        self.welcome_left.is_some_and(|left| left > 0)
    }

    fn unsent_messages(&self) -> usize {
        self.unsent.len()
    }

    fn send_datagram(&mut self, mut datagram: Vec<u8>) {
        if self.web.is_some() {
            datagram.splice(..0, DATAGRAM_PREFIX.iter().copied());
        }
        // A client that cannot take these never acknowledges one, and is dropped for that.
        let _ = self.quic.datagrams().send(datagram.into(), true);
    }

    fn send_on_stream(&mut self, message: Bytes) {
        if self.welcome_left.is_none() {
            self.welcome_left = Some(message.len());
            // With all of it in flight at once, only the link limits its speed.
            self.quic.set_send_window(SEND_WINDOW_BYTES.max(message.len() as u64));
        }
        self.unsent.push(message);
    }

    fn close(&mut self, reason: CloseReason) {
        self.close_saying(reason, reason.to_string());
    }
}

impl Connection for QuicConnection {
    fn remote(&self) -> String {
        self.quic.remote_address().to_string()
    }

    fn is_knock(&self) -> bool {
        self.is_knock
    }

    fn path(&self) -> (Route, Duration) {
        (Route::Direct, self.quic.rtt())
    }

    fn receive_datagram(&mut self) -> Option<Bytes> {
        let prefix = if self.web.is_some() { DATAGRAM_PREFIX } else { &[] };
        let mut datagrams = std::iter::from_fn(|| self.quic.datagrams().recv());
        Some(datagrams.find(|datagram| datagram.starts_with(prefix))?.split_off(prefix.len()))
    }

    fn read_stream(&mut self, buffer: &mut Vec<u8>, length: usize) -> bool {
        let Some(stream) = self.stream.filter(|_| self.is_readable) else { return true };
        let is_open = read_stream(&mut self.quic, stream, buffer, length);
        self.is_readable = buffer.len() >= length;
        is_open
    }

    fn close_saying(&mut self, reason: CloseReason, words: String) {
        if let State::Open = self.state {
            (self.state, self.close_words) = (State::Closing(Some(reason)), words);
        }
    }

    fn abort(&mut self) {
        if let State::Open = self.state {
            self.state = State::Closing(None);
        }
    }

    fn ending(&self) -> Option<Option<CloseReason>> {
        match self.state {
            State::Open => None,
            State::Closing(_) | State::Lingering(_) => Some(None),
            State::Closed(reason) => Some(reason),
        }
    }
}

/// As [`Connection::read_stream`], for any of a connection's streams.
pub(super) fn read_stream(
    quic: &mut quinn_proto::Connection,
    stream: StreamId,
    buffer: &mut Vec<u8>,
    length: usize,
) -> bool {
    let mut stream = quic.recv_stream(stream);
    let Ok(mut chunks) = stream.read(true) else { return false };
    while buffer.len() < length {
        match chunks.next(length - buffer.len()) {
            Ok(Some(chunk)) => buffer.extend_from_slice(&chunk.bytes),
            Err(ReadError::Blocked) => break,
            Ok(None) | Err(ReadError::Reset(_)) => return false,
        }
    }
    true
}
