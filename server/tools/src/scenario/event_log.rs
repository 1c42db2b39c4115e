//! The steps and events of a run, in plain text, for showing what led up to a failure.

use tidehost_config::scenario::{Fact, Step, StepAction, Subject};
use tidehost_protocol::{
    Change, EnemyId, EpochCause, Event, FinePoint, GameMessage, Holder, LandId, PlayerId, Rulebook,
    TICK_MS, Tick,
};

use super::run::Run;

#[derive(PartialEq, Eq)]
pub(super) struct LogEntry {
    pub time: Tick,
    /// Empty if it concerns everyone.
    pub about: Vec<Subject>,
    pub text: String,
}

impl Run {
    pub(super) fn log(&self, time: Tick, about: Subject, text: &str) {
        let text = format!("{} {text}", self.name(about));
        self.results().log.push(LogEntry { time, about: vec![about], text });
    }

    pub(super) fn log_step(&self, part: usize, step: &Step, is_connected: bool) {
        let mut text = match step.action {
            StepAction::Strike { aim, node: None } => {
                format!("strikes along {}", Fact::show_point(aim))
            }
            StepAction::Strike { .. } => "strikes at a node".into(),
            StepAction::Dash(direction) => format!("dashes along {}", Fact::show_point(direction)),
            StepAction::WalkTo(goal) => format!("sets off for {}", Fact::show_point(goal)),
            StepAction::WalkToObject(ref name) => format!("sets off for {name}"),
            StepAction::Interact(ref name) => format!("asks to use {name}"),
            StepAction::Send(ref message) => format!("sends {}", in_words(message)),
            StepAction::Bot(_) => "is left to a bot".into(),
            StepAction::Revive(ally) => {
                format!("asks to revive {}", self.name(Subject::Player(ally)))
            }
            StepAction::ClaimPos(pos) => format!("claims to be at {}", Fact::show_point(pos)),
            StepAction::Declare(plan, _) => self.plan_in_words(plan),
            StepAction::Disconnect => "disconnects".into(),
            StepAction::Join => "connects".into(),
        };
        if !is_connected && step.action != StepAction::Join {
            text += ", but is not connected";
        } else if step.delay > 0 {
            text += &format!(", to arrive at {} ms", (step.at + step.delay) * TICK_MS);
        }
        self.log(step.at, Subject::Player(part), &text);
    }

    pub(super) fn log_event(&self, time: Tick, event: Event, book: &Rulebook) {
        let mut namer = Namer { run: self, about: Vec::new() };
        let land = |id: LandId| &book.lands[id.index()].name;
        let ms_from_now = |ticks: Tick| time.saturating_add(ticks).saturating_mul(TICK_MS);
        let text = match event {
            Event::Telegraph { enemy, target, warning_ticks, active_ticks, .. } => format!(
                "{} winds up at {}, to resolve at {} ms",
                namer.enemy(enemy),
                namer.player(target),
                ms_from_now(warning_ticks.saturating_add(active_ticks)),
            ),
            Event::EnemyHit { enemy, by, damage, .. } => {
                format!("{} hits {} for {damage}", namer.player(by), namer.enemy(enemy))
            }
            Event::PlayerHit { player, by, damage } => {
                format!("{} hits {} for {damage}", namer.enemy(by), namer.player(player))
            }
            Event::Knockback { player, distance, .. } => {
                let distance = f64::from(distance) / FinePoint::STEPS_PER_UNIT;
                format!("{} is knocked back {distance} u", namer.player(player))
            }
            Event::Placed { player, placement } => {
                let how = match placement.cause {
                    EpochCause::Joined => "is in",
                    EpochCause::Correction => "is corrected",
                    EpochCause::Crossing => "crosses",
                    EpochCause::Deposit => "is carried off by the tide",
                    EpochCause::Respawn => "washes up",
                    EpochCause::Downed => "is down",
                    EpochCause::Moved => "is placed by an order",
                    EpochCause::Stall => "is put back after a stall of the host",
                };
                let pos = Fact::show_point(placement.pos.to_vec2());
                format!("{} {how}: {pos} on {}", namer.player(player), land(placement.land))
            }
            Event::Revived { player, by } => {
                format!("{} revives {}", namer.player(by), namer.player(player))
            }
            Event::Harvested { player, material, amount, .. } => {
                let material = &book.materials[material.index()];
                format!("{} harvests {amount} {material}", namer.player(player))
            }
            Event::LateDashHit { player } => {
                format!("a dash by {} arrives after a hit that it covered", namer.player(player))
            }
            Event::Staggered { enemy } => format!("{} is staggered", namer.enemy(enemy)),
            Event::EnemyDied { enemy } => format!("{} dies", namer.enemy(enemy)),
            Event::Died { player } => format!("{} dies", namer.player(player)),
            Event::Left { player } => format!("{} is gone", namer.player(player)),
            Event::Docked { land: id } if time > 0 => format!("{} docks", land(id)),
            Event::Hazard { land: id, .. } => format!("a hazard is announced on {}", land(id)),
            Event::Closed { land: id } => format!("{} closes", land(id)),
            _ => return,
        };
        self.results().log.push(LogEntry { time, about: namer.about, text });
    }

    pub(super) fn log_change(&self, time: Tick, change: Change) {
        let mut namer = Namer { run: self, about: Vec::new() };
        let text = match change {
            Change::Object { id, object: Some(object) } => {
                namer.about.extend(self.thing(&object.kind).map(Subject::Object));
                format!("object {} is {:?} at {}", id.0, object.kind, Fact::show_point(object.pos))
            }
            Change::Object { id, object: None } => format!("object {} is gone", id.0),
            Change::Property { holder, key, value } => {
                let holder = match holder {
                    Holder::Session => namer.name(Some(Subject::Session)).unwrap_or_default(),
                    Holder::Player(id) => namer.player(id),
                    Holder::Enemy(id) => namer.enemy(id),
                    Holder::Object(id) => format!("object {}", id.0),
                };
                match value {
                    Some(value) => format!("{holder} has {key} = {}", Fact::typed(&value)),
                    None => format!("{holder} no longer has {key}"),
                }
            }
        };
        self.results().log.push(LogEntry { time, about: namer.about, text });
    }
}

pub(super) fn in_words(GameMessage { name, value }: &GameMessage) -> String {
    value.as_ref().map_or(name.clone(), |value| format!("{name} = {}", Fact::typed(value)))
}

/// Gives names, and remembers whose.
struct Namer<'a> {
    run: &'a Run,
    about: Vec<Subject>,
}

impl Namer<'_> {
    fn player(&mut self, id: PlayerId) -> String {
        self.name(self.run.player(id)).unwrap_or_else(|| format!("player {}", id.0))
    }

    fn enemy(&mut self, id: EnemyId) -> String {
        self.about.extend(self.run.subjects(Holder::Enemy(id)));
        let kind = self.run.results().groups.get(&id).map(|(kind, _)| kind.clone());
        let unnamed = || format!("{} {}", kind.as_deref().unwrap_or("enemy"), id.0);
        self.name(self.run.enemy(id)).unwrap_or_else(unnamed)
    }

    fn name(&mut self, subject: Option<Subject>) -> Option<String> {
        self.about.extend(subject);
        subject.map(|subject| self.run.name(subject).into())
    }
}
