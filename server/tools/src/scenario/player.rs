//! A scripted player, on a real client. Whoever drives it does the connecting and the sending.

use std::collections::VecDeque;
use std::sync::Arc;

use tidehost_client::Client;
use tidehost_client::Profile;
use tidehost_client::bot::{Behavior, Bot, Tally};
use tidehost_config::scenario::{BotStyle, NodeChoice, Step, StepAction, Subject};
use tidehost_protocol::limits::MAX_PLAYERS;
use tidehost_protocol::tactics::Dispatch;
use tidehost_protocol::{CloseReason, NodeId, Target, Tick, Vec2};

use super::event_log::in_words;
use super::facts::FactSource;
use super::observer::Observer;
use super::run::Run;

pub(super) struct ScriptedPlayer {
    pub part: usize,
    pub run: Arc<Run>,
    pub observer: Observer,
    pub tally: Tally,
    steps: VecDeque<Step>,
    /// What plays it until its next step.
    bot: Option<Bot>,
    /// Its last step, if the client has yet to hear of that step's object, and the mishap for that.
    waiting: Option<(Step, String)>,
}

impl ScriptedPlayer {
    /// One for each part.
    pub(super) fn all(run: &Arc<Run>) -> impl Iterator<Item = Self> {
        run.script.parts.iter().enumerate().map(|(index, part)| Self {
            part: index,
            run: run.clone(),
            observer: Observer::new(run.clone(), Some(index)),
            tally: Tally::default(),
            steps: part.steps.clone().into(),
            bot: None,
            waiting: None,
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
        self.run.log_step(self.part, &step, is_connected);
        self.waiting = None;
        Some(step)
    }

    /// Does a deed of play, legal or not.
    pub(super) fn act(&mut self, step: &Step, client: &mut Client) {
        if self.bot.take().is_some() {
            client.walk(Vec2::ZERO);
        }
        match step.action {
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
            StepAction::WalkToObject(ref name) | StepAction::Interact(ref name) => {
                if !self.try_object_step(step, client) {
                    let who = self.run.name(Subject::Player(self.part));
                    let mishap = format!("{who} finds no {name:?} on this land");
                    self.run.results().mishaps.push(mishap.clone());
                    self.waiting = Some((step.clone(), mishap));
                }
            }
            StepAction::Send(ref message) => {
                if let Err(error) = client.send(&message.name, message.value.clone()) {
                    self.run.results().mishaps.push(format!("a message was not sent: {error}"));
                }
            }
            StepAction::Bot(style) => {
                let behavior = match style {
                    BotStyle::Fighter => Behavior::Fighter,
                    BotStyle::Brawler => Behavior::Brawler,
                    BotStyle::Wander => Behavior::Wander,
                    BotStyle::Idle => Behavior::Idle,
                };
                let seed =
                    self.run.seed.wrapping_mul(MAX_PLAYERS as u64).wrapping_add(self.part as u64);
                self.bot = Some(Bot::new(behavior, seed));
            }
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

    /// Acts on the nearest such object on the player's land. False if the client knows of none.
    fn try_object_step(&self, step: &Step, client: &mut Client) -> bool {
        let (StepAction::WalkToObject(name) | StepAction::Interact(name)) = &step.action else {
            return false;
        };
        let me = client.me();
        let here = self.run.objects(name, client.fixtures()).into_iter();
        let here = here.filter(|(_, it)| it.land == me.land).map(|(id, it)| (id, it.pos));
        let nearest = here.min_by(|a, b| a.1.distance(me.pos).total_cmp(&b.1.distance(me.pos)));
        match (nearest, &step.action) {
            (Some((id, _)), StepAction::Interact(_)) => client.unchecked().interact(id),
            (Some((_, pos)), _) => client.walk_to(pos),
            (None, _) => {}
        }
        nearest.is_some()
    }

    /// A step that finds its object after all takes back its mishap.
    fn retry_waiting_step(&mut self, client: &mut Client) {
        let Some((step, mishap)) = &self.waiting else { return };
        if self.try_object_step(step, client) {
            let mishaps = &mut self.run.results().mishaps;
            mishaps.iter().rposition(|it| it == mishap).map(|at| mishaps.remove(at));
            self.waiting = None;
        }
    }

    /// Reads the client's events, answers what is asked of it by `time`, and lets its bot play.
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
        while let Some(message) = client.poll_message() {
            self.observer.count_message(&message);
            let text = format!("is sent {}", in_words(&message));
            self.run.log(time, Subject::Player(self.part), &text);
        }
        self.tally.count_lost_actions(client);
        self.observer.look(time, client);
        self.retry_waiting_step(client);
        if let Some(bot) = &mut self.bot {
            let before = bot.tally().counts;
            bot.think(client, |_, _| {});
            self.tally.counts.strikes += bot.tally().strikes - before.strikes;
            self.tally.counts.dashes += bot.tally().dashes - before.dashes;
        }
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
