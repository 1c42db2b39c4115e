//! Takes down what the host, or one client, has for the expectations that ask it.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use tidehost_config::scenario::{Claim, EventKind, Fact, Subject};
use tidehost_protocol::{EpochCause, Event, GameMessage, Holder, Tick};

use super::facts::FactSource;
use super::run::Run;

pub(super) struct Observer {
    pub run: Arc<Run>,
    /// The expectations of a state that are still to come: when, which, and of whom.
    looks: VecDeque<(Tick, usize, Subject)>,
    /// The expectations of a count: which, of what, and to whom.
    counts: Vec<(usize, EventKind, Subject)>,
    /// The expectations of a message: which, and of what.
    messages: Vec<(usize, GameMessage)>,
    /// The last that was known of each enemy that is asked about, which outlasts its removal.
    enemies: BTreeMap<usize, Vec<Fact>>,
}

impl Observer {
    /// For the client of the part `seen_by`, or else for the host.
    pub(super) fn new(run: Arc<Run>, seen_by: Option<usize>) -> Self {
        let (mut looks, mut counts, mut messages) = (Vec::new(), Vec::new(), Vec::new());
        let mut enemies = BTreeMap::new();
        let expectations = run.script.expectations.iter().enumerate();
        for (index, expectation) in expectations.filter(|(_, e)| e.seen_by == seen_by) {
            match (&expectation.claim, expectation.who) {
                (&Claim::Count { event, .. }, who) => counts.push((index, event, who)),
                (Claim::Heard { message, .. }, _) => messages.push((index, message.clone())),
                (&Claim::State { at, .. }, who) => {
                    looks.push((at, index, who));
                    if let Subject::Enemy(enemy) = who {
                        enemies.insert(enemy, absent());
                    }
                }
            }
        }
        looks.sort();
        Self { run, looks: looks.into(), counts, messages, enemies }
    }

    /// Answers all that is due by `time`.
    pub(super) fn look(&mut self, time: Tick, source: &impl FactSource) {
        let zero = self.run.zero.get().copied().unwrap_or_default();
        for (&enemy, last) in &mut self.enemies {
            match self.run.enemy_ids[enemy].get().and_then(|&id| source.of_enemy(id, zero)) {
                Some(facts) => *last = facts,
                None => {
                    last.retain(|fact| !matches!(fact, Fact::Present(_)));
                    last.extend(absent());
                }
            }
        }
        while let Some((_, index, who)) = self.looks.pop_front_if(|(at, ..)| *at <= time) {
            let Claim::State { facts: asked, .. } = &self.run.script.expectations[index].claim
            else {
                continue;
            };
            let mut facts = self.facts(who, asked, source, zero).unwrap_or_default();
            facts.extend(self.run.fighter_facts(who, &source.boards()));
            facts.extend(self.properties(who, asked, source));
            self.run.results().facts[index] = Some(if facts.is_empty() { absent() } else { facts });
        }
    }

    fn facts(
        &self,
        who: Subject,
        asked: &[Fact],
        source: &impl FactSource,
        zero: Tick,
    ) -> Option<Vec<Fact>> {
        let count = |key, count: usize| Fact::Count(key, count as u32..=count as u32);
        let name = self.run.name(who);
        match who {
            Subject::Player(part) => source.of_player(*self.run.ids[part].get()?, zero),
            Subject::Enemy(enemy) => Some(self.enemies[&enemy].clone()),
            Subject::Kind(_) => Some(vec![count("alive", source.living_of_kind(name).len())]),
            Subject::Camp(_) => Some(vec![count("alive", source.living_of_camp(name)?.len())]),
            Subject::Door(_) => {
                let doors = source.of_doors(name);
                if doors.len() > 1 && !asked.iter().any(|fact| matches!(fact, Fact::Land(_))) {
                    let why = format!("several lands have a door {name:?}, so give the land too");
                    self.run.results().mishaps.push(why);
                }
                let meant = doors.iter().find(|[land, _]| asked.contains(land));
                meant.or(doors.first()).map(Vec::from)
            }
            Subject::Object(_) => {
                let found = self.run.objects(name, source.fixtures());
                let mut facts = vec![Fact::Present(!found.is_empty()), count("count", found.len())];
                facts.extend(found.iter().take(1).flat_map(|(_, it)| source.of_object(it)));
                Some(facts)
            }
            Subject::Foe(_) | Subject::Session => None,
        }
    }

    /// Only those that are `asked` about.
    fn properties(&self, who: Subject, asked: &[Fact], source: &impl FactSource) -> Option<Fact> {
        let holder = self.run.holder(who, source.fixtures())?;
        let found = |key: &String| (key.clone(), source.property(holder, key).cloned());
        asked.iter().find_map(|fact| match fact {
            Fact::Properties(all) => Some(Fact::Properties(all.keys().map(found).collect())),
            _ => None,
        })
    }

    /// Leaves all that is due before `time` unanswered: there was nobody to ask.
    pub(super) fn skip_to(&mut self, time: Tick) {
        self.looks.drain(..self.looks.partition_point(|&(at, ..)| at < time));
    }

    pub(super) fn count(&self, event: Event) {
        let Some((event_kind, holder)) = event_kind(event) else { return };
        for subject in self.run.subjects(holder) {
            self.tally(event_kind, subject);
        }
    }

    pub(super) fn tally(&self, event_kind: EventKind, subject: Subject) {
        for &(index, ..) in self.counts.iter().filter(|c| (c.1, c.2) == (event_kind, subject)) {
            self.run.results().counts[index] += 1;
        }
    }

    pub(super) fn count_message(&self, heard: &GameMessage) {
        for (index, GameMessage { name, value }) in &self.messages {
            let fits = *name == heard.name && (value.is_none() || *value == heard.value);
            self.run.results().counts[*index] += u32::from(fits);
        }
    }
}

/// What an event counts as, and for whom.
fn event_kind(event: Event) -> Option<(EventKind, Holder)> {
    use Holder::{Enemy, Player};
    Some(match event {
        Event::PlayerHit { player, .. } => (EventKind::Hit, Player(player)),
        Event::Downed { player } => (EventKind::Downed, Player(player)),
        Event::Died { player } => (EventKind::Died, Player(player)),
        Event::Revived { player, .. } => (EventKind::Revived, Player(player)),
        Event::LateDashHit { player } => (EventKind::LateDashHit, Player(player)),
        Event::Placed { player, placement } if placement.cause == EpochCause::Correction => {
            (EventKind::Correction, Player(player))
        }
        Event::EnemyHit { enemy, .. } => (EventKind::Hit, Enemy(enemy)),
        Event::EnemyDied { enemy } => (EventKind::Died, Enemy(enemy)),
        Event::Staggered { enemy } => (EventKind::Staggered, Enemy(enemy)),
        Event::Telegraph { enemy, .. } => (EventKind::Telegraph, Enemy(enemy)),
        _ => return None,
    })
}

fn absent() -> Vec<Fact> {
    vec![Fact::Present(false)]
}
