//! What waits for a connection's stream, and how much of that QUIC can be handed.
//!
//! The stream and the frames share one congestion window. A backlog that filled a small window
//! would let only one frame out in a round trip. iroh tells neither what is in flight nor lets the
//! send window change, so bytes count as in flight for a round trip after they are handed over.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use bytes::{Buf, Bytes};
use tidehost_quic::ack_delay;

/// Of the congestion window, with the packet that QUIC keeps room for.
const KEPT_FOR_FRAMES_BYTES: u64 = 2800;

#[derive(Default)]
pub(super) struct StreamQueue {
    unsent: VecDeque<Bytes>,
    /// The first message is the welcome. No frame is sent beside it, so it need leave no room.
    is_past_welcome: bool,
    /// When QUIC took bytes, and how many. Oldest first.
    in_flight: VecDeque<(Instant, u64)>,
}

impl StreamQueue {
    pub(super) fn len(&self) -> usize {
        self.unsent.len()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.unsent.is_empty()
    }

    pub(super) fn push(&mut self, message: Bytes) {
        self.unsent.push_back(message);
    }

    /// Hands `write` as much as there is room for. It says how many of the bytes QUIC took.
    pub(super) fn write(
        &mut self,
        now: Instant,
        (window, round_trip): (u64, Duration),
        mut write: impl FnMut(Bytes) -> usize,
    ) {
        let share = window.saturating_sub(KEPT_FOR_FRAMES_BYTES);
        let flight = round_trip + ack_delay(share);
        while self.in_flight.pop_front_if(|(since, _)| *since + flight <= now).is_some() {}
        let room = share.saturating_sub(self.in_flight.iter().map(|(_, bytes)| bytes).sum());

        let mut spent = 0;
        while let Some(message) = self.unsent.front_mut() {
            let most = if self.is_past_welcome { (room - spent) as usize } else { usize::MAX };
            let written =
                if most == 0 { 0 } else { write(message.slice(..message.len().min(most))) };
            spent += if self.is_past_welcome { written as u64 } else { 0 };
            message.advance(written);
            if self.unsent.pop_front_if(|message| message.is_empty()).is_none() {
                break;
            }
            self.is_past_welcome = true;
        }
        self.in_flight.extend((spent > 0).then_some((now, spent)));
    }
}

#[cfg(test)]
mod tests {
    use tidehost_protocol::TICK;

    use super::*;

    #[test]
    fn a_backlog_leaves_room_for_frames_in_any_round_trip_and_still_drains() {
        for (window, ticks) in [(3400, 60), (6000, 14), (64 << 10, 2), (64 << 10, 30)] {
            let (mut queue, start) = (StreamQueue::default(), Instant::now());
            let sent = Vec::from_iter((0..100).map(|n| vec![n; if n == 0 { 90_000 } else { 900 }]));
            sent.iter().for_each(|message| queue.push(message.clone().into()));

            let (mut stream, mut totals) = (Vec::new(), Vec::new());
            for tick in 0..20_000 {
                queue.write(start + TICK * tick, (window, TICK * ticks), |bytes| {
                    stream.extend_from_slice(&bytes);
                    bytes.len()
                });
                totals.push(stream.len() as u64 - 90_000);
            }
            assert!(queue.is_empty() && stream == sent.concat());
            totals.insert(0, 0);
            let flights = totals.windows(ticks as usize + 1);
            let most = flights.map(|flight| flight[ticks as usize] - flight[0]).max();
            assert_eq!(most, Some(window - KEPT_FOR_FRAMES_BYTES), "{window} in {ticks} ticks");
        }
    }
}
