//! Judging an action. State and cooldowns run from its stamp; its combat effect from its arrival.

use tidehost_protocol::{Action, PlayerState, StampedAction, Tick};

use super::{Player, Players, revive};
use crate::timeline;
use crate::world::Moment;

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
}
