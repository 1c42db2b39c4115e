//! Who is sent a frame on which tick, and the report that tells the edge so.

use std::sync::Arc;

use tidehost_protocol::{CloseReason, Tick, TimedEvent};

use super::{Session, SessionOutput, urgency};
use crate::session::limits::MAX_UNREPORTED_EVENTS;

/// 33 regular frames a second.
pub(crate) const FRAME_INTERVAL_TICKS: Tick = 3;

impl Session {
    /// What the edge should know and send now; none if no frame is due.
    pub fn take_output(&mut self) -> Option<SessionOutput> {
        self.report(self.roster.has_seats() && self.next_regular_frame <= self.world.view().tick)
    }

    /// A report with a frame for everyone, due or not.
    pub fn take_full_output(&mut self) -> Option<SessionOutput> {
        self.report(true)
    }

    fn report(&mut self, is_regular: bool) -> Option<SessionOutput> {
        let view = self.world.view();
        if is_regular {
            self.next_regular_frame = view.tick + FRAME_INTERVAL_TICKS;
        }
        let seats = self.roster.seats_mut();
        let due = Vec::from_iter(seats.filter_map(|(connection, seat)| {
            (std::mem::take(&mut seat.has_urgent_news) || is_regular).then_some(connection)
        }));
        (!due.is_empty() || !self.notices.is_empty()).then(|| SessionOutput {
            view: Arc::new(view.clone()),
            events: std::mem::take(&mut self.events),
            notices: std::mem::take(&mut self.notices),
            due,
            is_regular,
        })
    }

    /// Keeps the last tick's events for the next report, and marks those who cannot wait for them.
    pub(super) fn queue_events(&mut self) {
        let view = self.world.view();
        for &event in self.world.events() {
            let is_urgent = urgency::test(event, view, &self.rulebook.player);
            for (_, seat) in self.roster.seats_mut() {
                seat.has_urgent_news |= seat.player.is_some_and(&is_urgent);
            }
            if self.roster.has_seats() {
                self.events.push(TimedEvent { tick: view.tick, event });
            }
        }
        // Only an edge that has stopped for good lets this many pile up.
        if self.events.len() > MAX_UNREPORTED_EVENTS {
            self.events.clear();
            self.put_out(|_| true, CloseReason::NotReading);
        }
    }
}
