//! The parts that one client has not acknowledged, and what is sent to repair their loss.

use std::collections::VecDeque;

use super::TooFarBehind;
use super::datagram::{Parity, Part, PartNumber, widen};
use crate::limits::{MAX_NACKED_PARTS, MAX_UNACKED_PARTS};
use crate::{InputPacket, Nack, Tick};

/// The loss is averaged over this many parts, and over fewer while a connection is new.
const LOSS_WINDOW_PARTS: u64 = 256;
const FIRST_LOSS_WINDOW_PARTS: u64 = 40;
/// Below this loss there is no parity. A single loss is forgotten in about ten seconds.
const LEAST_LOSS: f32 = 0.001;
/// One parity covers as many parts as the loss goes into this.
const FULL_PARITY_LOSS: f32 = 0.03;
/// With more parts to one parity, a rebuilt frame would come too late to be shown smoothly.
const MAX_PARTS_PER_PARITY: u64 = 3;

struct Sent {
    tick: Tick,
    part: Part,
    /// The first part that left after this one's latest copy or parity. A client that has not
    /// seen as far may yet get it unasked.
    overdue_from: PartNumber,
    is_wanted: bool,
}

#[derive(Default)]
pub(super) struct SendWindow {
    /// The number of the first of `parts`.
    first: PartNumber,
    parts: VecDeque<Sent>,
    /// That of the newest frame that the client is known to hold.
    pub acked_tick: Tick,
    /// The parts before this have had their parity, or go without.
    protected: PartNumber,
    /// The share of the parts that was lost lately.
    loss: f32,
    rebuilt: u8,
    has_wanted: bool,
    /// The client lacks so much that a keyframe is the quicker repair.
    pub needs_keyframe: bool,
}

impl SendWindow {
    pub(super) fn new(acked_tick: Tick) -> Self {
        Self { acked_tick, ..Self::default() }
    }

    /// Takes what an input packet says of the parts.
    pub(super) fn acknowledge(&mut self, packet: &InputPacket) {
        while let Some(sent) = self.parts.pop_front_if(|sent| sent.tick <= packet.ack) {
            (self.first, self.acked_tick) = (self.first + 1, sent.tick);
        }
        // A packet that was overtaken has an older count.
        let rebuilt = packet.rebuilt.wrapping_sub(self.rebuilt) % InputPacket::REBUILT_MODULUS;
        if rebuilt < InputPacket::REBUILT_MODULUS / 2 {
            self.rebuilt = packet.rebuilt;
            self.count_lost(rebuilt.into());
        }
        let Some(Nack { newest, missing }) = &packet.nack else { return };
        let Some(newest) = widen(*newest, self.end()) else { return };
        let mut lacking = 0;
        for number in missing.iter().filter_map(|&back| newest.checked_sub(back.into())) {
            let at = number.checked_sub(self.first);
            if let Some(sent) = at.and_then(|at| self.parts.get_mut(at as usize)) {
                lacking += 1;
                sent.is_wanted |= sent.overdue_from <= newest;
                self.has_wanted |= sent.is_wanted;
            }
        }
        self.needs_keyframe |= lacking == MAX_NACKED_PARTS;
    }

    /// Sends again the parts that the client has asked for.
    pub(super) fn send_wanted(&mut self, send: &mut impl FnMut(Vec<u8>)) {
        if !std::mem::take(&mut self.has_wanted) {
            return;
        }
        let (end, mut lost) = (self.end(), 0);
        for (number, sent) in (self.first..).zip(&mut self.parts) {
            if std::mem::take(&mut sent.is_wanted) {
                (sent.overdue_from, lost) = (end, lost + 1);
                send(sent.part.datagram(number));
            }
        }
        self.count_lost(lost);
    }

    /// Sends the parity that the loss calls for. It goes with the frame after the parts that it
    /// covers, since in one packet with them it would be lost with them.
    pub(super) fn send_parity(&mut self, send: &mut impl FnMut(Vec<u8>)) {
        let end = self.end();
        let Some(stride) = self.parts_per_parity() else { return self.skip_parity() };
        self.protected = self.protected.max(self.first);
        while self.protected + stride <= end {
            // An overlap costs next to nothing, and lets two losses in a row be repaired.
            let from = self.protected.saturating_sub(u64::from(stride == 1)).max(self.first);
            self.protected += stride;
            let mut parity = Parity::default();
            let covered = (from - self.first) as usize..(self.protected - self.first) as usize;
            for sent in self.parts.range_mut(covered) {
                parity.toggle(&sent.part);
                sent.overdue_from = end;
            }
            send(parity.datagram(from, self.protected - from));
        }
    }

    /// Leaves the parts so far without parity.
    pub(super) fn skip_parity(&mut self) {
        self.protected = self.end();
    }

    /// Gives up on all that is unacknowledged, which a keyframe is about to replace.
    pub(super) fn clear(&mut self) {
        (self.first, self.needs_keyframe) = (self.end(), false);
        self.parts.clear();
    }

    /// Sends the frame of `tick`.
    pub(super) fn send_frame(
        &mut self,
        tick: Tick,
        parts: &[Part],
        send: &mut impl FnMut(Vec<u8>),
    ) -> Result<(), TooFarBehind> {
        if self.parts.len() + parts.len() > MAX_UNACKED_PARTS {
            return Err(TooFarBehind);
        }
        let overdue_from = self.end() + parts.len() as u64;
        for part in parts {
            send(part.datagram(self.end()));
            self.parts.push_back(Sent { tick, part: part.clone(), overdue_from, is_wanted: false });
            self.loss -= self.loss * self.weight();
        }
        Ok(())
    }

    fn end(&self) -> PartNumber {
        self.first + self.parts.len() as u64
    }

    /// A new connection is protected until it has shown that it need not be.
    fn parts_per_parity(&self) -> Option<u64> {
        (self.loss >= LEAST_LOSS || self.end() < FIRST_LOSS_WINDOW_PARTS)
            .then(|| ((FULL_PARITY_LOSS / self.loss) as u64).clamp(1, MAX_PARTS_PER_PARITY))
    }

    fn count_lost(&mut self, parts: u16) {
        self.loss = (self.loss + f32::from(parts) * self.weight()).min(1.0);
    }

    /// One part's share of the average.
    fn weight(&self) -> f32 {
        1.0 / self.end().clamp(FIRST_LOSS_WINDOW_PARTS, LOSS_WINDOW_PARTS) as f32
    }
}
