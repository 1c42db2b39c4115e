//! The steps and events of a run, in words, for showing what led up to a failure.

use tidehost_config::scenario::{Fact, Step, StepAction, Subject};
use tidehost_protocol::{
    EnemyId, EpochCause, Event, FinePoint, LandId, PlayerId, Rulebook, TICK_MS, Tick,
};

use super::performance::Performance;

#[derive(PartialEq, Eq)]
pub(super) struct Note {
    pub time: Tick,
    /// Empty if it concerns everyone.
    pub about: Vec<Subject>,
    pub text: String,
}

impl Performance {
    pub(super) fn note(&self, time: Tick, about: Subject, text: &str) {
        let text = format!("{} {text}", self.name(about));
        self.findings().trail.push(Note { time, about: vec![about], text });
    }

    pub(super) fn note_step(&self, part: usize, step: Step, is_connected: bool) {
        let mut text = match step.action {
            StepAction::Strike { aim, node: None } => {
                format!("strikes along {}", Fact::show_point(aim))
            }
            StepAction::Strike { .. } => "strikes at a node".into(),
            StepAction::Dash(direction) => format!("dashes along {}", Fact::show_point(direction)),
            StepAction::WalkTo(goal) => format!("sets off for {}", Fact::show_point(goal)),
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
        self.note(step.at, Subject::Player(part), &text);
    }

    pub(super) fn note_event(&self, time: Tick, event: Event, book: &Rulebook) {
        let mut words = Words { cast: self, about: Vec::new() };
        let land = |id: LandId| &book.lands[id.index()].name;
        let ms_from_now = |ticks: Tick| time.saturating_add(ticks).saturating_mul(TICK_MS);
        let text = match event {
            Event::Telegraph { enemy, target, warning_ticks, active_ticks, .. } => format!(
                "{} winds up at {}, to resolve at {} ms",
                words.enemy(enemy),
                words.player(target),
                ms_from_now(warning_ticks.saturating_add(active_ticks)),
            ),
            Event::EnemyHit { enemy, by, damage, .. } => {
                format!("{} hits {} for {damage}", words.player(by), words.enemy(enemy))
            }
            Event::PlayerHit { player, by, damage } => {
                format!("{} hits {} for {damage}", words.enemy(by), words.player(player))
            }
            Event::Knockback { player, distance, .. } => {
                let distance = f64::from(distance) / FinePoint::STEPS_PER_UNIT;
                format!("{} is knocked back {distance} u", words.player(player))
            }
            Event::Placed { player, placement } => {
                let how = match placement.cause {
                    EpochCause::Joined => "is in",
                    EpochCause::Correction => "is corrected",
                    EpochCause::Crossing => "crosses",
                    EpochCause::Deposit => "is carried off by the tide",
                    EpochCause::Respawn => "washes up",
                    EpochCause::Downed => "is down",
                    EpochCause::Stall => "is put back after a stall of the host",
                };
                let pos = Fact::show_point(placement.pos.to_vec2());
                format!("{} {how}: {pos} on {}", words.player(player), land(placement.land))
            }
            Event::Revived { player, by } => {
                format!("{} revives {}", words.player(by), words.player(player))
            }
            Event::Harvested { player, material, amount, .. } => {
                let material = &book.materials[material.index()];
                format!("{} harvests {amount} {material}", words.player(player))
            }
            Event::LateDashHit { player } => {
                format!("a dash by {} arrives after a hit that it covered", words.player(player))
            }
            Event::Staggered { enemy } => format!("{} is staggered", words.enemy(enemy)),
            Event::EnemyDied { enemy } => format!("{} dies", words.enemy(enemy)),
            Event::Died { player } => format!("{} dies", words.player(player)),
            Event::Left { player } => format!("{} is gone", words.player(player)),
            Event::Docked { land: id } if time > 0 => format!("{} docks", land(id)),
            Event::Closed { land: id } => format!("{} closes", land(id)),
            _ => return,
        };
        self.findings().trail.push(Note { time, about: words.about, text });
    }
}

/// Gives names, and remembers whose.
struct Words<'a> {
    cast: &'a Performance,
    about: Vec<Subject>,
}

impl Words<'_> {
    fn player(&mut self, id: PlayerId) -> String {
        self.name(self.cast.player(id)).unwrap_or_else(|| format!("player {}", id.0))
    }

    fn enemy(&mut self, id: EnemyId) -> String {
        self.name(self.cast.enemy(id)).unwrap_or_else(|| format!("enemy {}", id.0))
    }

    fn name(&mut self, subject: Option<Subject>) -> Option<String> {
        self.about.extend(subject);
        subject.map(|subject| self.cast.name(subject).into())
    }
}
