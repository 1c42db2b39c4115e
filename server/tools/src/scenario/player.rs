//! A scripted player, on a real client. Whoever drives it does the connecting and the sending.

use std::collections::VecDeque;
use std::sync::Arc;

use tidehost_client::Client;
use tidehost_client::Profile;
use tidehost_client::bot::Tally;
use tidehost_config::scenario::{NodeChoice, Step, StepAction, Subject};
use tidehost_protocol::tactics::Dispatch;
use tidehost_protocol::{CloseReason, NodeId, Target, Tick};

use super::observer::FactSource;
use super::observer::Observer;
use super::run::Run;

pub(super) struct ScriptedPlayer {
    pub part: usize,
    pub run: Arc<Run>,
    pub observer: Observer,
    pub tally: Tally,
    steps: VecDeque<Step>,
}

impl ScriptedPlayer {
    /// One for each part.
    pub(super) fn all(run: &Arc<Run>) -> impl Iterator<Item = Self> {
        run.script.parts.iter().enumerate().map(|(index, part)| Self {
            part: index,
            run: run.clone(),
            observer: Observer::new(run.clone(), Some(index)),
            tally: Tally::default(),
            steps: part.steps.iter().copied().collect(),
        })
    }

    pub(super) fn is_late(&self) -> bool {
        self.run.script.parts[self.part].is_late
    }

    /// A new player with this part's name.
    pub(super) fn profile(&self) -> Profile {
        Profile::new(self.run.script.parts[self.part].name.clone())
    }

    pub(super) fn next_step(&mut self, time: Tick, is_connected: bool) -> Option<Step> {
        let step = self.steps.pop_front_if(|step| step.at <= time)?;
        self.run.log_step(self.part, step, is_connected);
        Some(step)
    }

    /// Does a deed of play, legal or not.
    pub(super) fn act(&mut self, action: StepAction, client: &mut Client) {
        match action {
            StepAction::Strike { aim, node } => {
                let target = node.map_or(Target::Enemy, |node| Target::Node(find(node, client)));
                if let Some(swing) = client.unchecked().strike(aim, target) {
                    self.tally.count_swing(swing);
                }
            }
            StepAction::Dash(direction) => {
                self.tally.counts.dashes += u64::from(client.can_dash());
                client.unchecked().dash(direction);
            }
            StepAction::WalkTo(goal) => client.walk_to(goal),
            StepAction::ClaimPos(pos) => client.unchecked().claim(pos),
            StepAction::Revive(ally) => {
                if let Some(&ally) = self.run.ids[ally].get() {
                    client.unchecked().revive(ally);
                }
            }
            StepAction::Declare(plan, round) => self.run.declare(plan, round, client),
            StepAction::Disconnect | StepAction::Join => {}
        }
    }

    /// Reads the client's events, and answers what is asked of it by `time`.
    pub(super) fn watch(&mut self, time: Tick, client: &mut Client) {
        while let Some(confirmed) = client.poll_event() {
            let Some(time) = self.run.time(confirmed.tick) else { continue };
            self.tally.count(client, confirmed);
            self.observer.count(confirmed.event);
            if self.logs_events(client) {
                self.run.log_event(time, confirmed.event, client.rulebook());
            }
        }
        while let Some(dispatch) = client.poll_dispatch() {
            self.tally.count_dispatch(client, &dispatch);
            let is_own = self.run.is_live && matches!(dispatch, Dispatch::Answer { .. });
            let noted = (is_own || self.logs_events(client)).then_some(time);
            self.observer.hear(&dispatch, Some(client.id()), &FactSource::boards(client), noted);
        }
        self.tally.count_lost_actions(client);
        self.observer.look(time, client);
    }

    /// Being refused by a full session is something that a scene can set out to show.
    pub(super) fn lose_session(&self, time: Tick, why: impl std::fmt::Display, is_full: bool) {
        let (who, text) = (Subject::Player(self.part), format!("is out of the session: {why}"));
        self.run.log(time, who, &text);
        if !is_full && !self.run.is_live {
            let mishap = format!("{} {text}", self.run.name(who));
            self.run.results().mishaps.push(mishap);
        }
    }

    pub(super) fn handle_close(&self, time: Tick, reason: CloseReason) {
        self.lose_session(time, reason, reason == CloseReason::Full);
    }

    /// Every client hears every event, so on a live host only the first who is there logs them.
    fn logs_events(&self, client: &Client) -> bool {
        let mut earlier = self.run.ids[..self.part].iter().filter_map(|id| id.get());
        self.run.is_live && earlier.all(|&id| client.view().player(id).is_none())
    }
}

/// On a land with no node the swing still goes out, and misses.
fn find(node: NodeChoice, client: &Client) -> NodeId {
    let place = match node {
        NodeChoice::Exactly(id) => return id,
        NodeChoice::Near(place) => place,
    };
    let land = client.me().land;
    let nodes = client.view().nodes.iter().filter(|node| node.land == land);
    let distances = nodes.map(|node| (node.pos.to_vec2().distance(place), node.id));
    distances.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(NodeId(u32::MAX), |(_, id)| id)
}
