//! Judging an action. State and cooldowns run from its stamp; its combat effect from its arrival.

use tidehost_protocol::{Action, Event, PlayerState, Span, StampedAction, StrikeIntent, Tick};

use super::swing::PendingSwing;
use super::{Player, Players, revive};
use crate::timeline;
use crate::world::Moment;

pub(super) const MAX_RECENT_HITS: usize = 16;

pub(super) fn take(players: &mut Players, at: usize, stamped: StampedAction, now: &mut Moment) {
    let (player, StampedAction { pose, action }) = (&mut players.all[at], stamped);
    player.take_pose(pose, &mut players.search, now);
    if pose.epoch != player.epoch {
        // The very hit that this dash would have dodged may be what ended its epoch.
        if action == Action::Dash {
            player.count_late_dash_hits(pose.stamp, now);
        }
        return;
    }

    let is_fresh = now.tick - pose.stamp <= now.rules.session.stale_after_ticks;
    let is_legal = player.downed.is_none()
        && pose.stamp >= player.last_action
        && match action {
            Action::Strike(intent) => player.strike(intent, pose.stamp, is_fresh, now),
            Action::Dash => player.dash(pose.stamp, is_fresh, now),
            Action::Revive(_) => player.is_idle(pose.stamp, now),
        };
    if is_legal {
        player.last_action = pose.stamp;
    }
    if !(is_legal && is_fresh) {
        player.count_lost_action();
    } else if let Action::Revive(body) = action {
        revive::start(players, at, body, now);
    }
}

impl Player {
    pub(super) fn count_lost_action(&mut self) {
        self.actions_lost = self.actions_lost.saturating_add(1);
    }

    fn is_idle(&self, stamp: Tick, now: &Moment) -> bool {
        timeline::state(self.timeline, &now.rules.player, stamp).0 == PlayerState::Idle
    }

    fn strike(&mut self, intent: StrikeIntent, stamp: Tick, is_fresh: bool, now: &Moment) -> bool {
        let rules = &now.rules.player;
        let is_new = |last: u16| intent.swing_id.wrapping_sub(last) as i16 > 0;
        let Some(timeline) = timeline::after_strike(self.timeline, rules, stamp)
            .filter(|_| self.last_swing_id.is_none_or(is_new))
        else {
            return false;
        };
        (self.timeline, self.last_swing_id, self.channel) = (timeline, Some(intent.swing_id), None);

        if is_fresh {
            // The delay is spent inside the swing, as far as the backdating limit allows.
            let start = stamp.max(now.tick.saturating_sub(now.rules.session.max_backdate_ticks));
            let resolves = start + timeline::swing_delay(rules);
            self.swings.push(PendingSwing { intent, stamp, resolves, land: self.land });
        }
        true
    }

    fn dash(&mut self, stamp: Tick, is_fresh: bool, now: &mut Moment) -> bool {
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
    fn count_late_dash_hits(&mut self, stamp: Tick, now: &mut Moment) {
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
