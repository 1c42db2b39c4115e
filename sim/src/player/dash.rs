//! A dash earns its distance from its stamp, and protects from its arrival.

use tidehost_protocol::{Event, Span, Tick};

use super::Player;
use crate::timeline;
use crate::world::Moment;

pub(super) const MAX_RECENT_HITS: usize = 16;

impl Player {
    /// Returns whether the timeline allows it. A stale one earns its distance and dodges nothing.
    pub(super) fn dash(&mut self, stamp: Tick, is_fresh: bool, now: &mut Moment) -> bool {
        let rules = &now.rules.player;
        let Some(timeline) = timeline::after_dash(self.timeline, rules, stamp) else {
            return false;
        };
        (self.timeline, self.channel) = (timeline, None);

        let dash = Span::new(stamp, rules.dash.duration_ticks);
        self.allowance.grant_dash(dash, timeline::dash_distance(&rules.dash), rules.speed);
        if is_fresh {
            self.swings.retain(|s| !Span::new(s.stamp, rules.swing.windup_ticks).contains(stamp));
            self.invulnerable_until = now.tick + rules.dash.duration_ticks;
        }
        self.count_late_dash_hits(stamp, now);
        true
    }

    /// Such hits stand. They are counted so that everyone can see how often latency cost HP.
    pub(super) fn count_late_dash_hits(&mut self, stamp: Tick, now: &mut Moment) {
        let dash = Span::new(stamp, now.rules.player.dash.duration_ticks);
        let late = self.recent_hits.extract_if(.., |tick| dash.contains(*tick));
        now.events.extend(late.map(|_| Event::LateDashHit { player: self.id }));
    }

    pub(super) fn remember_hit(&mut self, tick: Tick) {
        if self.recent_hits.len() == MAX_RECENT_HITS {
            self.recent_hits.remove(0);
        }
        self.recent_hits.push(tick);
    }
}
