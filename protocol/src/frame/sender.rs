//! The host's end for one client: which frames it gets, and what cannot wait for them.

use std::sync::Arc;

use super::broadcast::{self, Broadcast};
use super::datagram::{EarlyEvent, MAX_AHEAD, ReceiptDatagram};
use super::delta::DeltaCoder;
use super::send_window::SendWindow;
use super::{Receipt, TooFarBehind};
use crate::{InputPacket, Interest, Tick, TimedEvent, View};

/// How many receipts carry an urgent event. Past that, the repair of its frame is as quick.
const URGENT_COPIES: u8 = 3;
/// A receipt with nothing new is still sent this often, in case the last was lost.
const RECEIPT_INTERVAL_TICKS: Tick = 18;
/// How long a link counts as full after a frame was skipped.
const CONGESTION_TICKS: Tick = 100;
/// A client cannot have the host encode keyframes faster than this.
const MIN_KEYFRAME_INTERVAL_TICKS: Tick = 50;
/// With more events than this since the last frame, only the urgent ones go ahead of the next.
const MAX_ORDERED_EVENTS: usize = 32;

/// All that the host sends one client in datagrams.
pub struct FrameSender {
    /// What the next frames show.
    pub interest: Interest,
    /// That of the last frame that was sent.
    view: Arc<View>,
    /// Its own run of frames, from a join, a skipped frame or a keyframe until its feed restarts.
    encoder: Option<DeltaCoder>,
    /// The interest of the feed that the last frame came from, if it was a shared one.
    shared: Option<Interest>,
    window: SendWindow,
    /// Those that are not acknowledged, and how many more receipts are to carry them.
    urgent: Vec<TimedEvent>,
    urgent_copies: u8,
    /// The tick and the count of actions of the last receipt.
    last_receipt: (Tick, u8),
    congested_until: Tick,
    next_keyframe_tick: Tick,
}

impl FrameSender {
    /// For a client whose welcome holds `first_view`. It is interested in everything.
    pub fn new(first_view: Arc<View>) -> Self {
        Self {
            interest: Interest::EVERYTHING,
            encoder: None,
            shared: None,
            window: SendWindow::new(first_view.tick),
            urgent: Vec::new(),
            urgent_copies: 0,
            last_receipt: (first_view.tick, 0),
            congested_until: 0,
            next_keyframe_tick: 0,
            view: first_view,
        }
    }

    /// The tick of the newest view that the client is known to hold.
    pub fn acked_tick(&self) -> Tick {
        self.window.acked_tick
    }

    /// The tick of the newest view that was sent.
    pub fn sent_tick(&self) -> Tick {
        self.view.tick
    }

    /// Takes what `packet` says of the frames. Repairs go with the next one.
    pub fn acknowledge(&mut self, packet: &InputPacket) {
        self.window.acknowledge(packet);
        self.urgent.retain(|timed| timed.tick > self.window.acked_tick);
        if self.urgent.is_empty() {
            self.urgent_copies = 0;
        }
    }

    /// Has one of the broadcast's newest events reach the client even while a frame is lost.
    pub fn mark_urgent(&mut self, timed: TimedEvent) {
        if timed.tick > self.view.tick {
            self.urgent.push(timed);
            self.urgent_copies = URGENT_COPIES;
        }
    }

    /// Notes that the link has no room on `tick`. The next frame covers any that is skipped.
    pub fn note_congestion(&mut self, tick: Tick) {
        self.congested_until = tick + CONGESTION_TICKS;
    }

    /// Hands `send` the datagrams that bring the client to the broadcast's view, which must be
    /// later than [`Self::sent_tick`].
    pub fn send_frame(
        &mut self,
        broadcast: &mut Broadcast,
        receipt: Receipt,
        mut send: impl FnMut(Vec<u8>),
    ) -> Result<(), TooFarBehind> {
        let now = broadcast.view().tick;
        let is_congested = now < self.congested_until;
        let is_keyframe = self.window.needs_keyframe && now >= self.next_keyframe_tick;
        if is_keyframe {
            self.window.clear();
            self.next_keyframe_tick = now + MIN_KEYFRAME_INTERVAL_TICKS;
            self.encoder = Some(DeltaCoder::new(Arc::default()));
        } else if is_congested {
            // Parity would only fill the link further.
            self.window.skip_parity();
        }
        self.window.send_wanted(&mut send);
        self.window.send_parity(&mut send);

        let (feed, log) = broadcast.feed(self.interest, &self.view);
        let has_history = self.shared == Some(self.interest) || feed.has_restarted();
        if Arc::ptr_eq(&self.view, &feed.base) && has_history && !is_keyframe {
            (self.encoder, self.shared) = (None, Some(self.interest));
            self.window.send_frame(now, feed.parts.as_ref().map_err(|&error| error)?, &mut send)?;
        } else {
            let since = if is_keyframe { self.window.acked_tick } else { self.view.tick };
            let events = Vec::from_iter(log.events_for(self.interest, since, &self.view));
            let encoder = self.encoder.get_or_insert_with(|| DeltaCoder::new(self.view.clone()));
            let parts = broadcast::encode(encoder, feed.view().clone(), &events, is_keyframe)?;
            self.window.send_frame(now, &parts, &mut send)?;
            self.shared = None;
            feed.is_restart_wanted |= !is_congested;
        }
        self.view = feed.view().clone();

        let (last_tick, last_actions) = self.last_receipt;
        let is_news = receipt != Receipt { actions: last_actions, echo: None };
        if is_news || self.urgent_copies > 0 || now >= last_tick + RECEIPT_INTERVAL_TICKS {
            self.send_receipt(broadcast, receipt, send);
        }
        Ok(())
    }

    /// Hands `send` a receipt with the urgent events. Call it on a tick that has some and no frame.
    pub fn send_receipt(
        &mut self,
        broadcast: &Broadcast,
        receipt: Receipt,
        mut send: impl FnMut(Vec<u8>),
    ) {
        let (log, tick, frame_tick) = (broadcast.log(), broadcast.view().tick, self.view.tick);
        // After a very slow welcome, the client could not tell the tick from its low bits.
        if tick - self.window.acked_tick > MAX_AHEAD {
            return;
        }
        self.last_receipt = (tick, receipt.actions);
        let mut events = Vec::new();
        if self.urgent_copies > 0 {
            self.urgent_copies -= 1;
            // The other events since the last frame go too, so that only loss changes the order.
            let mut fresh = Vec::from_iter(log.events_for(self.interest, frame_tick, &self.view));
            let (sent, unsent) =
                self.urgent.split_at(self.urgent.partition_point(|t| t.tick <= frame_tick));
            if fresh.len() > MAX_ORDERED_EVENTS {
                fresh = unsent.to_vec();
            }
            let sent = sent.iter().map(|&timed| EarlyEvent { timed, is_urgent: true });
            let fresh = fresh
                .into_iter()
                .map(|timed| EarlyEvent { timed, is_urgent: unsent.contains(&timed) });
            events.extend(sent.chain(fresh));
        }
        send(ReceiptDatagram { tick, receipt, frame_tick, events }.datagram());
    }
}
