//! Takes down what the host, or one client, has for the expectations that ask it.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use tidehost_config::scenario::{Claim, EventKind, Fact, Subject};
use tidehost_protocol::{EnemyId, EpochCause, Event, Tick};

use super::facts::Witness;
use super::performance::Performance;

pub(super) struct Observer {
    pub performance: Arc<Performance>,
    /// The expectations of a state that are still to come: when, which, and of whom.
    looks: VecDeque<(Tick, usize, Subject)>,
    /// The expectations of a count: which, of what, and to whom.
    counts: Vec<(usize, EventKind, Subject)>,
    /// The last that was known of each enemy that is asked about, which outlasts its removal.
    enemies: BTreeMap<usize, Vec<Fact>>,
}

impl Observer {
    /// For the client of the part `seen_by`, or else for the host.
    pub(super) fn new(performance: Arc<Performance>, seen_by: Option<usize>) -> Self {
        let (mut looks, mut counts, mut enemies) = (Vec::new(), Vec::new(), BTreeMap::new());
        let expectations = performance.script.expectations.iter().enumerate();
        for (index, expectation) in expectations.filter(|(_, e)| e.seen_by == seen_by) {
            match (&expectation.claim, expectation.who) {
                (&Claim::Count { event, .. }, who) => counts.push((index, event, who)),
                (&Claim::State { at, .. }, who) => {
                    looks.push((at, index, who));
                    if let Subject::Enemy(enemy) = who {
                        enemies.insert(enemy, absent());
                    }
                }
            }
        }
        looks.sort();
        Self { performance, looks: looks.into(), counts, enemies }
    }

    /// Answers all that is due by `time`.
    pub(super) fn look(&mut self, time: Tick, witness: &impl Witness) {
        let Performance { zero, ids, .. } = &*self.performance;
        let zero = zero.get().copied().unwrap_or_default();
        for (&enemy, last) in &mut self.enemies {
            match witness.of_enemy(EnemyId(enemy as u32), zero) {
                Some(facts) => *last = facts,
                None => {
                    last.retain(|fact| !matches!(fact, Fact::Present(_)));
                    last.extend(absent());
                }
            }
        }
        while let Some((_, index, who)) = self.looks.pop_front_if(|(at, ..)| *at <= time) {
            let facts = match who {
                Subject::Enemy(enemy) => Some(self.enemies[&enemy].clone()),
                Subject::Player(part) => {
                    ids[part].get().and_then(|&id| witness.of_player(id, zero))
                }
                Subject::Foe(_) => None,
            };
            let mut facts = facts.unwrap_or_default();
            facts.extend(self.performance.fighter_facts(who, &witness.boards()));
            self.performance.findings().facts[index] =
                Some(if facts.is_empty() { absent() } else { facts });
        }
    }

    /// Leaves all that is due before `time` unanswered: there was nobody to ask.
    pub(super) fn skip_to(&mut self, time: Tick) {
        self.looks.drain(..self.looks.partition_point(|&(at, ..)| at < time));
    }

    pub(super) fn count(&self, event: Event) {
        if let Some((event_kind, Some(subject))) = self.event_kind(event) {
            self.tally(event_kind, subject);
        }
    }

    pub(super) fn tally(&self, event_kind: EventKind, subject: Subject) {
        for &(index, ..) in self.counts.iter().filter(|c| (c.1, c.2) == (event_kind, subject)) {
            self.performance.findings().counts[index] += 1;
        }
    }

    fn event_kind(&self, event: Event) -> Option<(EventKind, Option<Subject>)> {
        let cast = &self.performance;
        Some(match event {
            Event::PlayerHit { player, .. } => (EventKind::Hit, cast.player(player)),
            Event::Downed { player } => (EventKind::Downed, cast.player(player)),
            Event::Died { player } => (EventKind::Died, cast.player(player)),
            Event::Revived { player, .. } => (EventKind::Revived, cast.player(player)),
            Event::LateDashHit { player } => (EventKind::LateDashHit, cast.player(player)),
            Event::Placed { player, placement } if placement.cause == EpochCause::Correction => {
                (EventKind::Correction, cast.player(player))
            }
            Event::EnemyHit { enemy, .. } => (EventKind::Hit, cast.enemy(enemy)),
            Event::EnemyDied { enemy } => (EventKind::Died, cast.enemy(enemy)),
            Event::Staggered { enemy } => (EventKind::Staggered, cast.enemy(enemy)),
            Event::Telegraph { enemy, .. } => (EventKind::Telegraph, cast.enemy(enemy)),
            _ => return None,
        })
    }
}

fn absent() -> Vec<Fact> {
    vec![Fact::Present(false)]
}
