//! Taking inputs and judging their actions. They are taken by player id, each player's in the order
//! made, and none before its stamp.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use tidehost_protocol::limits::MAX_EARLY_TICKS;
use tidehost_protocol::tactics::Declaration;
use tidehost_protocol::{
    Action, EpochCause, LandId, PlayerId, PlayerState, Pose, StampedAction, StrikeIntent, Tick,
    WeaponId,
};

use super::{Player, Players, presence, revive};
use crate::limits::MAX_WAITING_INPUTS;
use crate::timeline;
use crate::world::TickContext;

/// Something that a player's connection did. The inputs of each tick are all that a replay needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Input {
    /// A connection opened: a first join, a rejoin or a takeover.
    Join,
    /// The connection ended.
    Leave,
    /// The session has no more room for this player, who is away.
    Forget,
    /// The host let ticks go, which left the client's clock ahead.
    Stall,
    /// The client has had every event up to this tick.
    Heard(Tick),
    /// The client's newest pose.
    Pose(Pose),
    /// An action, given once however often it was sent.
    Act(StampedAction),
    /// A choice in a turn-based encounter.
    Declare(Declaration),
}

impl Input {
    fn pose(self) -> Option<Pose> {
        match self {
            Self::Pose(pose) | Self::Act(StampedAction { pose, .. }) => Some(pose),
            _ => None,
        }
    }
}

/// It resolves once, as its `active` ends, against the positions of that tick.
#[derive(Serialize, Deserialize)]
pub(crate) struct PendingSwing {
    pub intent: StrikeIntent,
    pub stamp: Tick,
    pub resolves: Tick,
    pub land: LandId,
    /// What it hits with, unless that is the weapon in hand as it resolves.
    pub weapon: Option<WeaponId>,
}

pub(super) type InputQueue = VecDeque<Input>;

pub(crate) fn take_inputs(
    players: &mut Players,
    inputs: impl IntoIterator<Item = (PlayerId, Input)>,
    declarations: &mut Vec<(PlayerId, Declaration)>,
    ctx: &mut TickContext,
) {
    for (id, input) in inputs {
        match (input, players.place(id)) {
            (Input::Join, _) => players.get_or_insert(id, ctx.rules).receive(input, ctx.tick),
            (Input::Forget, Ok(at)) if !players.all[at].is_present() => {
                players.all.remove(at);
                players.has_lost_any = true;
            }
            (Input::Declare(declaration), _) => declarations.push((id, declaration)),
            (_, Ok(at)) => players.all[at].receive(input, ctx.tick),
            (_, Err(_)) => {}
        }
    }
    for at in 0..players.all.len() {
        while let Some(input) = players.all[at].next_due(ctx.tick) {
            take(players, at, input, ctx);
        }
    }
}

fn take(players: &mut Players, at: usize, input: Input, ctx: &mut TickContext) {
    let player = &mut players.all[at];
    match input {
        Input::Join => presence::join(players, at, ctx),
        _ if !player.is_present() => {}
        Input::Leave => player.leave(ctx),
        Input::Stall => player.start_epoch(EpochCause::Stall, ctx),
        Input::Pose(pose) => player.take_pose(pose, &mut players.search, ctx),
        Input::Act(action) => take_action(players, at, action, ctx),
        Input::Heard(_) | Input::Forget | Input::Declare(_) => {}
    }
}

/// State and cooldowns run from an action's stamp, and its combat effect from its arrival.
fn take_action(players: &mut Players, at: usize, stamped: StampedAction, ctx: &mut TickContext) {
    let (player, StampedAction { pose, action }) = (&mut players.all[at], stamped);
    player.take_pose(pose, &mut players.search, ctx);
    if pose.epoch != player.epoch {
        // The very hit that this dash would have dodged may be what ended its epoch.
        if action == Action::Dash {
            player.count_late_dash_hits(pose.stamp, ctx);
        }
        return;
    }

    let is_fresh = ctx.tick - pose.stamp <= ctx.rules.session.stale_after_ticks;
    let is_legal = player.downed.is_none()
        && pose.stamp >= player.last_action
        && match action {
            Action::Strike(intent) => player.strike(intent, pose.stamp, is_fresh, ctx),
            Action::Dash => player.dash(pose.stamp, is_fresh, ctx),
            Action::Revive(_) => player.is_idle(pose.stamp, ctx),
            Action::Interact(_) => true,
        };
    if is_legal {
        player.last_action = pose.stamp;
    }
    if !(is_legal && is_fresh) {
        player.count_lost_action();
    } else if let Action::Revive(body) = action {
        revive::start(players, at, body, ctx);
    } else if let Action::Interact(object) = action {
        player.interaction = Some((object, player.pos));
    }
}

impl Player {
    fn receive(&mut self, input: Input, tick: Tick) {
        let is_early = |input: &Input| input.pose().is_some_and(|pose| pose.stamp > tick);
        match input {
            Input::Heard(through) => {
                self.unheard_doors.acknowledge(through);
                return self.allowance.acknowledge(through, tick);
            }
            // What is still waiting belongs to the epoch that these end.
            Input::Join | Input::Stall => self.inbox.retain(|waiting| !is_early(waiting)),
            _ => {}
        }
        let is_refused = |pose: &Pose| {
            pose.stamp > tick + MAX_EARLY_TICKS || self.inbox.len() >= MAX_WAITING_INPUTS
        };
        match input.pose().filter(is_refused) {
            None => self.inbox.push_back(input),
            Some(pose) if pose.epoch == self.epoch && matches!(input, Input::Act(_)) => {
                self.count_lost_action();
            }
            Some(_) => {}
        }
    }

    fn next_due(&mut self, tick: Tick) -> Option<Input> {
        let waits = |pose: Pose| pose.epoch == self.epoch && pose.stamp > tick;
        self.inbox.pop_front_if(|input| !input.pose().is_some_and(waits))
    }

    /// Returns whether the timeline allows it. A stale one takes its time and hits nothing.
    fn strike(
        &mut self,
        intent: StrikeIntent,
        stamp: Tick,
        is_fresh: bool,
        ctx: &TickContext,
    ) -> bool {
        let is_new = |last: u16| intent.swing_id.wrapping_sub(last) as i16 > 0;
        let Some((timeline, former)) = self
            .by_any_timing(ctx.rules, |rules| timeline::after_strike(self.timeline, rules, stamp))
            .filter(|_| self.last_swing_id.is_none_or(is_new))
        else {
            return false;
        };
        (self.timeline, self.last_swing_id, self.channel) = (timeline, Some(intent.swing_id), None);
        let weapon = self.note_swing(stamp, former);

        if is_fresh {
            // The delay is spent inside the swing, as far as the backdating limit allows.
            let start = stamp.max(ctx.tick.saturating_sub(ctx.rules.session.max_backdate_ticks));
            let rules = ctx.rules.player_with(weapon.unwrap_or(self.gear.weapon));
            let resolves = start + timeline::swing_delay(&rules);
            self.swings.push(PendingSwing { intent, stamp, resolves, land: self.land, weapon });
        }
        true
    }

    fn count_lost_action(&mut self) {
        self.actions_lost = self.actions_lost.saturating_add(1);
    }

    fn is_idle(&self, stamp: Tick, ctx: &TickContext) -> bool {
        let is_idle =
            |rules: &_| timeline::state(self.timeline, rules, stamp).0 == PlayerState::Idle;
        self.by_any_timing(ctx.rules, |rules| is_idle(rules).then_some(())).is_some()
    }
}
