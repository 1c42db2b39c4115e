//! When each client is sent a frame: on every third tick, and at once for news that cannot wait.

use std::sync::Arc;

use tidehost_protocol::{CloseReason, Event, PlayerId, PlayerRules, Tick, TimedEvent, View};
use tidehost_sim::{shape, timeline};

use super::{Session, SessionOutput};
use crate::session::limits::MAX_UNREPORTED_EVENTS;

/// 33 regular frames a second.
pub(crate) const FRAME_INTERVAL_TICKS: Tick = 3;

impl Session {
    /// What the network loop should know and send now; none if no frame is due.
    pub fn take_output(&mut self) -> Option<SessionOutput> {
        self.output(self.roster.has_seats() && self.next_regular_frame <= self.world.view().tick)
    }

    /// An output with a frame for everyone, due or not.
    pub fn take_full_output(&mut self) -> Option<SessionOutput> {
        self.output(true)
    }

    fn output(&mut self, is_regular: bool) -> Option<SessionOutput> {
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

    /// Keeps the last tick's events for the next output, and marks those who cannot wait for them.
    pub(super) fn queue_events(&mut self) {
        let view = self.world.view();
        for &event in self.world.events() {
            let is_urgent = urgency(event, view, &self.rulebook.player);
            for (_, seat) in self.roster.seats_mut() {
                seat.has_urgent_news |= seat.player.is_some_and(&is_urgent);
            }
            if self.roster.has_seats() {
                self.events.push(TimedEvent { tick: view.tick, event });
            }
        }
        // Only a network loop that has stopped for good lets this many pile up.
        if self.events.len() > MAX_UNREPORTED_EVENTS {
            self.events.clear();
            self.put_out(|_| true, CloseReason::NotReading);
        }
    }
}

/// Whether `event` is urgent for a player: a telegraph that can reach them, a blow by or on them,
/// or a new epoch, until which their input is ignored.
fn urgency(event: Event, view: &View, rules: &PlayerRules) -> impl Fn(PlayerId) -> bool {
    // The host's position of a player can be a dash behind the owner's.
    let margin = timeline::dash_distance(&rules.dash);
    move |who| match event {
        Event::Telegraph { target, .. } if target == who => true,
        Event::Telegraph { enemy, area, .. } => {
            view.player(who).zip(view.enemy(enemy)).is_some_and(|(player, enemy)| {
                player.status.land == enemy.status.land
                    && shape::gap(area, player.pos.to_vec2()) <= margin
            })
        }
        Event::EnemyHit { by: player, .. }
        | Event::Harvested { player, .. }
        | Event::PlayerHit { player, .. }
        | Event::Placed { player, .. } => player == who,
        _ => false,
    }
}
