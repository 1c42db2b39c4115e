//! A bot in a turn-based encounter.

use std::collections::VecDeque;

use fastrand::Rng;
use tidehost_protocol::tactics::Condition::{Exposed, Guarded, OffBalance};
use tidehost_protocol::tactics::{Board, FighterId, FighterRow, Phase, Tactic, ZoneId};
use tidehost_protocol::{LandId, TICKS_PER_S, Tick};

use super::Behavior;
use crate::Client;

/// How long a declaration gets to show on the board before it is made again.
const ASK_AGAIN_TICKS: Tick = TICKS_PER_S;

pub(super) struct Tactician {
    behavior: Behavior,
    rng: Rng,
    /// The round and the tick of its last declaration.
    declared: Option<(u32, Tick)>,
    /// The names of all the bots, if it plays only beside a person.
    pub bots: Option<Vec<String>>,
}

impl Tactician {
    pub(super) fn new(behavior: Behavior, rng: Rng) -> Self {
        Self { behavior, rng, declared: None, bots: None }
    }

    /// The lands whose encounters it leaves alone for now.
    pub(super) fn unattended(&self, client: &Client) -> Vec<LandId> {
        let Some(bots) = &self.bots else { return Vec::new() };
        let is_person = |row: &FighterRow| {
            let FighterId::Player(player) = row.id else { return false };
            client.name(player).is_some_and(|name| bots.iter().all(|bot| bot != name.as_str()))
        };
        let unattended = client.boards().filter(|board| !board.fighters.iter().any(is_person));
        unattended.map(|board| board.land).collect()
    }

    /// Returns whether the bot is in an encounter that is under way.
    pub(super) fn play(&mut self, client: &mut Client) -> bool {
        let Some(board @ &Board { round, phase: Phase::Declaring(turn), .. }) = client.board()
        else {
            return false;
        };
        let Some(me) = board.fighter(FighterId::Player(client.id())) else { return false };
        let tick = client.tick();
        let has_asked =
            |(asked, at): (u32, Tick)| asked == round && tick.abs_diff(at) < ASK_AGAIN_TICKS;
        let lingers = match self.bots {
            Some(_) => self.unattended(client).contains(&board.land),
            None => tick < turn.end - turn.ticks() / 4 && awaits_company(client, board),
        };
        if me.sp == 0 || me.declared.is_some() || self.declared.is_some_and(has_asked) || lingers {
            return true;
        }
        if let Some(tactic) = self.choose(board, me) {
            self.declared = client.declare(tactic).ok().map(|()| (round, tick));
        }
        true
    }

    fn choose(&mut self, board: &Board, me: &FighterRow) -> Option<Tactic> {
        let here = board.enemies_of(me.id).filter(|enemy| enemy.zone == me.zone);
        let weakest = here.min_by_key(|enemy| enemy.hp);
        let is_shaken = me.states.contains(&Exposed) || me.states.contains(&OffBalance);
        Some(match (self.behavior, weakest) {
            (Behavior::Idle, _) => return None,
            (Behavior::Wander, _) => {
                let target = weakest.map(|enemy| enemy.id);
                let exits = board.zones[me.zone.index()].links.iter().copied();
                let tactics =
                    [Tactic::Guard, Tactic::Brace, Tactic::Reposition(target)].into_iter();
                let tactics =
                    tactics.chain(target.map(Tactic::Attack)).chain(exits.map(Tactic::Disengage));
                return self.rng.choice(tactics.collect::<Vec<_>>());
            }
            (_, None) => Tactic::Disengage(step_toward_enemies(board, me)?),
            (Behavior::Fighter, _) if is_shaken && me.hp < me.max_hp / 2 && self.rng.bool() => {
                Tactic::Guard
            }
            (Behavior::Fighter, Some(enemy))
                if enemy.states.contains(&Guarded) && me.sp > 2 && self.rng.bool() =>
            {
                Tactic::Reposition(Some(enemy.id))
            }
            (_, Some(enemy)) => Tactic::Attack(enemy.id),
        })
    }
}

/// Bots alone would be done before a person had walked to the gate. So at the start, and while
/// anyone is elsewhere, they take most of the turn, unless someone else has chosen.
fn awaits_company(client: &Client, board: &Board) -> bool {
    let is_elsewhere = client.view().players.iter().any(|body| body.status.land != board.land);
    (board.round == 1 || is_elsewhere) && board.fighters.iter().all(|row| row.declared.is_none())
}

fn step_toward_enemies(board: &Board, me: &FighterRow) -> Option<ZoneId> {
    let exits = &board.zones[me.zone.index()].links;
    let mut seen = exits.clone();
    let mut ways: VecDeque<_> = exits.iter().map(|&exit| (exit, exit)).collect();
    while let Some((zone, first_step)) = ways.pop_front() {
        if board.enemies_of(me.id).any(|enemy| enemy.zone == zone) {
            return Some(first_step);
        }
        for &next in &board.zones[zone.index()].links {
            if !seen.contains(&next) {
                seen.push(next);
                ways.push_back((next, first_step));
            }
        }
    }
    None
}
