//! Takes down what the host, or one client, has for the expectations that ask it.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use tidehost_client::Client;
use tidehost_config::scenario::{Claim, EventKind, Fact, Subject};
use tidehost_protocol::tactics::Board;
use tidehost_protocol::{EnemyId, EpochCause, Event, LandId, PlayerId, Span, Tick, Vec2};
use tidehost_sim::World;

use super::run::Run;

pub(super) struct Observer {
    pub run: Arc<Run>,
    /// The expectations of a state that are still to come: when, which, and of whom.
    looks: VecDeque<(Tick, usize, Subject)>,
    /// The expectations of a count: which, of what, and to whom.
    counts: Vec<(usize, EventKind, Subject)>,
    /// The last that was known of each enemy that is asked about, which outlasts its removal.
    enemies: BTreeMap<usize, Vec<Fact>>,
}

impl Observer {
    /// For the client of the part `seen_by`, or else for the host.
    pub(super) fn new(run: Arc<Run>, seen_by: Option<usize>) -> Self {
        let (mut looks, mut counts, mut enemies) = (Vec::new(), Vec::new(), BTreeMap::new());
        let expectations = run.script.expectations.iter().enumerate();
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
        Self { run, looks: looks.into(), counts, enemies }
    }

    /// Answers all that is due by `time`.
    pub(super) fn look(&mut self, time: Tick, source: &impl FactSource) {
        let Run { zero, ids, .. } = &*self.run;
        let zero = zero.get().copied().unwrap_or_default();
        for (&enemy, last) in &mut self.enemies {
            match source.of_enemy(EnemyId(enemy as u32), zero) {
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
                Subject::Player(part) => ids[part].get().and_then(|&id| source.of_player(id, zero)),
                Subject::Foe(_) => None,
            };
            let mut facts = facts.unwrap_or_default();
            facts.extend(self.run.fighter_facts(who, &source.boards()));
            self.run.results().facts[index] = Some(if facts.is_empty() { absent() } else { facts });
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
            self.run.results().counts[index] += 1;
        }
    }

    fn event_kind(&self, event: Event) -> Option<(EventKind, Option<Subject>)> {
        let run = &self.run;
        Some(match event {
            Event::PlayerHit { player, .. } => (EventKind::Hit, run.player(player)),
            Event::Downed { player } => (EventKind::Downed, run.player(player)),
            Event::Died { player } => (EventKind::Died, run.player(player)),
            Event::Revived { player, .. } => (EventKind::Revived, run.player(player)),
            Event::LateDashHit { player } => (EventKind::LateDashHit, run.player(player)),
            Event::Placed { player, placement } if placement.cause == EpochCause::Correction => {
                (EventKind::Correction, run.player(player))
            }
            Event::EnemyHit { enemy, .. } => (EventKind::Hit, run.enemy(enemy)),
            Event::EnemyDied { enemy } => (EventKind::Died, run.enemy(enemy)),
            Event::Staggered { enemy } => (EventKind::Staggered, run.enemy(enemy)),
            Event::Telegraph { enemy, .. } => (EventKind::Telegraph, run.enemy(enemy)),
            _ => return None,
        })
    }
}

fn absent() -> Vec<Fact> {
    vec![Fact::Present(false)]
}

/// The host's world or a client. Times are told from `zero`, and one who is gone has no facts.
pub(super) trait FactSource {
    fn of_player(&self, id: PlayerId, zero: Tick) -> Option<Vec<Fact>>;
    fn of_enemy(&self, id: EnemyId, zero: Tick) -> Option<Vec<Fact>>;
    fn boards(&self) -> Vec<Board>;
}

impl FactSource for World {
    fn of_player(&self, id: PlayerId, zero: Tick) -> Option<Vec<Fact>> {
        let (player, rules) = (self.player(id)?, self.rules());
        let land = &rules.land(player.status.land).map.name;
        let more = [
            Fact::Present(player.present),
            player.status.state.into(),
            hp(player.status.hp),
            materials(rules.materials.iter().zip(player.materials)),
        ];
        Some(body(land, player.pos, player.status.span, zero, more))
    }

    fn of_enemy(&self, id: EnemyId, zero: Tick) -> Option<Vec<Fact>> {
        let enemy = self.enemy(id)?;
        let land = &self.rules().land(enemy.status.land).map.name;
        let more = [
            Fact::Present(true),
            enemy.status.phase.into(),
            hp(enemy.hp),
            Fact::Meter(enemy.meter),
        ];
        Some(body(land, enemy.pos, enemy.status.span, zero, more))
    }

    fn boards(&self) -> Vec<Board> {
        self.boards().collect()
    }
}

impl FactSource for Client {
    /// A client has its own body as it predicts it, and others as the newest view shows them.
    fn of_player(&self, id: PlayerId, zero: Tick) -> Option<Vec<Fact>> {
        let (seen, me) = (self.view().player(id)?, self.me());
        let (land, pos, state, span) = match id == self.id() {
            true => (me.land, me.pos, me.state, me.span),
            false => (seen.status.land, seen.pos.to_vec2(), seen.status.state, seen.status.span),
        };
        let names = &self.rulebook().materials;
        let stocks = self.view().stocks.iter().filter(|stock| stock.player == id);
        let carried = materials(stocks.map(|stock| (&names[stock.material.index()], stock.amount)));
        let more = [Fact::Present(true), state.into(), hp(seen.status.hp), carried];
        Some(body(land_name(self, land), pos, span, zero, more))
    }

    fn of_enemy(&self, id: EnemyId, zero: Tick) -> Option<Vec<Fact>> {
        let seen = self.view().enemy(id)?;
        let (land, more) = (seen.status.land, [Fact::Present(true), seen.status.phase.into()]);
        Some(body(land_name(self, land), seen.pos.to_vec2(), seen.status.span, zero, more))
    }

    fn boards(&self) -> Vec<Board> {
        self.boards().cloned().collect()
    }
}

fn body(
    land: &str,
    pos: Vec2,
    phase: Option<Span>,
    zero: Tick,
    more: impl IntoIterator<Item = Fact>,
) -> Vec<Fact> {
    let ends = phase.map(|phase| Fact::PhaseEnds(phase.end.saturating_sub(zero)));
    more.into_iter().chain(ends).chain([Fact::Land(land.into()), Fact::Pos(pos)]).collect()
}

fn hp(hp: u32) -> Fact {
    Fact::Hp(hp..=hp)
}

fn materials<'a>(amounts: impl Iterator<Item = (&'a String, u32)>) -> Fact {
    let carried = amounts.filter(|&(_, amount)| amount > 0);
    Fact::Materials(carried.map(|(name, amount)| (name.clone(), amount)).collect())
}

fn land_name(client: &Client, land: LandId) -> &str {
    &client.rulebook().lands[land.index()].name
}
