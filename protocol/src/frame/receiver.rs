//! The client's end: datagrams in any order, and each view and event once.

use std::sync::Arc;

use super::Receipt;
use super::datagram::{Datagram, ReceiptDatagram};
use super::delta::DeltaCoder;
use super::receive_window::{Frame, ReceiveWindow};
use crate::codec::require;
use crate::{DecodeError, InputPacket, Tick, TimedEvent, View};

/// A datagram holds fewer than this, so only a host that breaks the protocol has more in flight.
const MAX_EARLY_EVENTS: usize = 4096;

/// What one frame or one receipt added to a client's knowledge.
#[derive(Debug, Default)]
pub struct News {
    /// When the host sent it.
    pub tick: Tick,
    /// A receipt that is later than all before it.
    pub receipt: Option<Receipt>,
    /// The events that have not come before, in order.
    pub events: Vec<TimedEvent>,
    /// A frame's view.
    pub view: Option<Arc<View>>,
}

/// Turns datagrams into views and events. Whatever is lost, repeated or late, views only move
/// forward and each event comes out once. After an error the connection has to end.
pub struct FrameReceiver {
    window: ReceiveWindow,
    decoder: DeltaCoder,
    receipt_tick: Tick,
    /// That of the newest receipt whose events came in order.
    heard_tick: Tick,
    unread_receipt: Option<ReceiptDatagram>,
    /// The events that have come out ahead of their frames.
    early: Vec<TimedEvent>,
}

impl FrameReceiver {
    /// For a client whose welcome holds `first_view`.
    pub fn new(first_view: Arc<View>) -> Self {
        Self {
            window: ReceiveWindow::default(),
            receipt_tick: first_view.tick,
            heard_tick: 0,
            decoder: DeltaCoder::new(first_view),
            unread_receipt: None,
            early: Vec::new(),
        }
    }

    /// The newest view.
    pub fn view(&self) -> &Arc<View> {
        self.decoder.view()
    }

    /// The events that are later than the newest view, and have come out all the same.
    pub fn early_events(&self) -> &[TimedEvent] {
        &self.early
    }

    /// An input packet that says what has come and what is missing, and nothing else.
    pub fn acknowledgement(&self) -> InputPacket {
        let ack = self.view().tick.max(self.heard_tick);
        let (nack, rebuilt) = (self.window.nack(), self.window.rebuilt);
        InputPacket { ack, nack, rebuilt, ..InputPacket::default() }
    }

    /// Takes one datagram. Call [`poll`](Self::poll) next until it gives nothing, since a repair
    /// can complete several frames.
    pub fn receive(&mut self, datagram: &[u8]) -> Result<(), DecodeError> {
        let near_tick = self.receipt_tick.max(self.view().tick);
        match Datagram::parse(datagram, self.window.newest(), near_tick)? {
            Datagram::Part(number, part) => self.window.add_part(number, part)?,
            Datagram::Parity(covered, parity) => self.window.add_parity(covered, parity)?,
            Datagram::Receipt(receipt) if receipt.tick > self.receipt_tick => {
                (self.receipt_tick, self.unread_receipt) = (receipt.tick, Some(receipt));
            }
            Datagram::Receipt(_) => {}
        }
        Ok(())
    }

    /// Reads the next frame or receipt that is ready.
    pub fn poll(&mut self) -> Result<Option<News>, DecodeError> {
        match self.window.pop_frame()? {
            Some(frame) => self.read_frame(&frame).map(Some),
            None => self.unread_receipt.take().map(|r| self.read_receipt(r)).transpose(),
        }
    }

    fn read_frame(&mut self, frame: &Frame) -> Result<News, DecodeError> {
        let since = self.view().tick;
        let mut events = if frame.is_keyframe {
            let mut decoder = DeltaCoder::new(Arc::default());
            let events = decoder.decode(&frame.bytes)?;
            require(decoder.view().tick > since, "a keyframe goes back in time")?;
            self.decoder = decoder;
            events
        } else {
            self.decoder.decode(&frame.bytes)?
        };
        let view = self.view().clone();
        events.retain(|timed| timed.tick > since && !take_out(&mut self.early, timed));
        self.early.retain(|timed| timed.tick > view.tick);
        Ok(News { tick: view.tick, receipt: None, events, view: Some(view) })
    }

    fn read_receipt(&mut self, datagram: ReceiptDatagram) -> Result<News, DecodeError> {
        let ReceiptDatagram { tick, receipt, frame_tick, events } = datagram;
        let (view_tick, mut known) = (self.view().tick, self.early.clone());
        let is_in_order = !events.is_empty() && view_tick >= frame_tick;
        if is_in_order {
            self.heard_tick = tick;
        }
        let events = events.into_iter().filter(|early| early.is_urgent || is_in_order);
        let mut events = Vec::from_iter(events.map(|early| early.timed));
        events.retain(|timed| timed.tick > view_tick && !take_out(&mut known, timed));
        self.early.extend(&events);
        require(self.early.len() <= MAX_EARLY_EVENTS, "too many events are ahead of their frames")?;
        Ok(News { tick, receipt: Some(receipt), events, view: None })
    }
}

/// Removes one match, since two events of one tick can be alike.
fn take_out(events: &mut Vec<TimedEvent>, timed: &TimedEvent) -> bool {
    events.iter().position(|other| other == timed).map(|at| events.remove(at)).is_some()
}
