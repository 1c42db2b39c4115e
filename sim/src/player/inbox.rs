//! Inputs are taken by player id, each player's in the order made, and none before its stamp.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use tidehost_protocol::limits::MAX_EARLY_TICKS;
use tidehost_protocol::tactics::Declaration;
use tidehost_protocol::{EpochCause, PlayerId, Pose, StampedAction, Tick};

use super::{Player, Players, actions, presence};
use crate::limits::MAX_WAITING_INPUTS;
use crate::world::Moment;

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

pub(super) type Inbox = VecDeque<Input>;

pub(crate) fn take_inputs(
    players: &mut Players,
    inputs: impl IntoIterator<Item = (PlayerId, Input)>,
    declarations: &mut Vec<(PlayerId, Declaration)>,
    now: &mut Moment,
) {
    for (id, input) in inputs {
        match (input, players.place(id)) {
            (Input::Join, _) => players.enrol(id, now.rules).receive(input, now.tick),
            (Input::Forget, Ok(at)) if !players.all[at].is_present() => {
                drop(players.all.remove(at))
            }
            (Input::Declare(declaration), _) => declarations.push((id, declaration)),
            (_, Ok(at)) => players.all[at].receive(input, now.tick),
            (_, Err(_)) => {}
        }
    }
    for at in 0..players.all.len() {
        while let Some(input) = players.all[at].next_due(now.tick) {
            take(players, at, input, now);
        }
    }
}

fn take(players: &mut Players, at: usize, input: Input, now: &mut Moment) {
    let player = &mut players.all[at];
    match input {
        Input::Join => presence::join(players, at, now),
        _ if !player.is_present() => {}
        Input::Leave => player.leave(now),
        Input::Stall => player.start_epoch(EpochCause::Stall, now),
        Input::Pose(pose) => player.take_pose(pose, &mut players.search, now),
        Input::Act(action) => actions::take(players, at, action, now),
        Input::Heard(_) | Input::Forget | Input::Declare(_) => {}
    }
}

impl Player {
    fn receive(&mut self, input: Input, tick: Tick) {
        let is_early = |input: &Input| input.pose().is_some_and(|pose| pose.stamp > tick);
        match input {
            Input::Heard(through) => return self.allowance.acknowledge(through, tick),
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
}
