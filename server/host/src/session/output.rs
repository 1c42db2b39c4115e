//! When clients are told: in a frame on every third tick, and at once for news that cannot wait.

use std::sync::Arc;

use tidehost_protocol::{CloseReason, Event, PlayerId, PlayerRules, Tick, TimedEvent, View};
use tidehost_sim::{shape, timeline};

use super::{Session, SessionOutput};
use crate::session::limits::MAX_UNREPORTED_EVENTS;

/// 33 frames a second.
const FRAME_INTERVAL_TICKS: Tick = 3;
/// A wide screen that shows `view_radius` above and below shows almost this many times it sideways.
const VIEWS_IN_INTEREST: f64 = 3.0;

impl Session {
    /// What the network loop should know and send now; none if that is nothing.
    pub fn take_output(&mut self) -> Option<SessionOutput> {
        self.output(self.roster.has_seats() && self.next_frame <= self.world.view().tick)
    }

    /// An output with a frame for everyone, due or not.
    pub fn take_full_output(&mut self) -> Option<SessionOutput> {
        self.output(true)
    }

    fn output(&mut self, is_frame: bool) -> Option<SessionOutput> {
        let (view, rules) = (self.world.view(), &self.world.rules().session);
        if is_frame {
            self.next_frame = view.tick + FRAME_INTERVAL_TICKS;
        }
        // They share a frame's packet, but come before any message or welcome.
        if is_frame || !self.notices.is_empty() {
            self.reported_fixtures = self.world.fixtures().clone();
        }
        (is_frame || !self.urgent.is_empty() || !self.notices.is_empty()).then(|| SessionOutput {
            view: Arc::new(view.clone()),
            rulebook: self.rulebook.clone(),
            fixtures: self.reported_fixtures.clone(),
            events: std::mem::take(&mut self.events),
            notices: std::mem::take(&mut self.notices),
            urgent: std::mem::take(&mut self.urgent),
            is_frame,
            interest_radius: rules.interest_radius.max(VIEWS_IN_INTEREST * rules.view_radius),
        })
    }

    /// Keeps the last tick's events for the next output, and marks those who cannot wait for them.
    pub(super) fn queue_events(&mut self) {
        let view = self.world.view();
        for &event in self.world.events() {
            let is_urgent = urgency(event, view, &self.rulebook.player);
            let timed = TimedEvent { tick: view.tick, event };
            let seats = self.roster.seats().filter(|(_, seat)| seat.player.is_some_and(&is_urgent));
            self.urgent.extend(seats.map(|(connection, _)| (connection, timed)));
            if self.roster.has_seats() {
                self.events.push(timed);
            }
        }
        // Only a network loop that has stopped for good lets this many pile up.
        if self.events.len() > MAX_UNREPORTED_EVENTS {
            self.events.clear();
            self.urgent.clear();
            self.put_out(|_| true, CloseReason::NotReading);
        }
    }
}

/// Whether `event` is urgent for a player: a telegraph that can reach them, a blow by them, or
/// anything that befalls their body.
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
        Event::Hazard { land, area, .. } => view.player(who).is_some_and(|player| {
            player.status.land == land && shape::gap(area, player.pos.to_vec2()) <= margin
        }),
        Event::EnemyHit { by: player, .. }
        | Event::Harvested { player, .. }
        | Event::PlayerHit { player, .. }
        | Event::Knockback { player, .. }
        | Event::LateDashHit { player }
        | Event::Downed { player }
        | Event::Revived { player, .. }
        | Event::Died { player }
        | Event::Placed { player, .. } => player == who,
        _ => false,
    }
}
