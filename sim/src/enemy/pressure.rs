//! Taking turns. At most two attacks aim at one player, and their blows fall a dash's cooldown
//! apart, so each can be dodged. An attacker keeps its turn until it has recovered.

use tidehost_protocol::{EnemyId, PlayerId, Span, TICKS_PER_S, Tick};

use crate::world::Moment;

const MAX_TURNS: usize = 2;
/// How long an enemy may try to get within reach.
const APPROACH_TICKS: Tick = TICKS_PER_S;
/// How long one that failed leaves the turn to others.
const YIELD_TICKS: Tick = TICKS_PER_S / 4;

struct Turn {
    player: PlayerId,
    enemy: EnemyId,
    /// From the attack's resolution to its impact; none while the enemy only closes in.
    blow: Option<Span>,
    last_tick: Tick,
    forgotten: Tick,
}

/// By player.
#[derive(Default)]
pub(super) struct Pressure(Vec<Turn>);

impl Pressure {
    pub(super) fn expire(&mut self, tick: Tick) {
        self.0.retain(|turn| tick < turn.forgotten);
    }

    /// Whether the player has all the attackers that it may have.
    pub(super) fn is_full(&self, player: PlayerId, tick: Tick) -> bool {
        let is_attack = |turn: &&Turn| turn.blow.is_some() && tick <= turn.last_tick;
        self.on(player).iter().filter(is_attack).count() >= MAX_TURNS
    }

    /// Whether an attack with this `blow` may start.
    pub(super) fn admits(&self, player: PlayerId, blow: Span, now: &Moment) -> bool {
        let gap = now.rules.player.dash.cooldown_ticks;
        let is_apart = |other: Span| other.end + gap <= blow.start || blow.end + gap <= other.start;
        !self.is_full(player, now.tick)
            && self.on(player).iter().filter_map(|turn| turn.blow).all(is_apart)
    }

    /// Whether `enemy` has a turn to close in on `player`. It takes one if one is free.
    pub(super) fn may_close_in(&mut self, enemy: EnemyId, player: PlayerId, tick: Tick) -> bool {
        let turns = self.on(player);
        if let Some(own) = turns.iter().find(|turn| turn.enemy == enemy && turn.blow.is_none()) {
            return tick <= own.last_tick;
        }
        let is_free = turns.iter().filter(|turn| tick <= turn.last_tick).count() < MAX_TURNS;
        if is_free {
            let last_tick = tick + APPROACH_TICKS;
            self.add(Turn {
                player,
                enemy,
                blow: None,
                last_tick,
                forgotten: last_tick + YIELD_TICKS,
            });
        }
        is_free
    }

    pub(super) fn attack(
        &mut self,
        (enemy, player): (EnemyId, PlayerId),
        blow: Span,
        recovery_ticks: Tick,
        now: &Moment,
    ) {
        self.0.retain(|turn| turn.enemy != enemy || turn.blow.is_some());
        let last_tick = blow.start + recovery_ticks.saturating_sub(1);
        let forgotten = (last_tick + 1).max(blow.end + now.rules.player.dash.cooldown_ticks);
        self.add(Turn { player, enemy, blow: Some(blow), last_tick, forgotten });
    }

    /// Frees the turn of an enemy whose attack was stopped. A blow that has fallen still counts.
    pub(super) fn withdraw(&mut self, enemy: EnemyId, tick: Tick) {
        self.0.retain_mut(|turn| {
            if turn.enemy == enemy {
                turn.last_tick = turn.last_tick.min(tick);
            }
            turn.enemy != enemy || turn.blow.is_some_and(|blow| blow.start <= tick)
        });
    }

    fn add(&mut self, turn: Turn) {
        self.0.insert(self.0.partition_point(|other| other.player <= turn.player), turn);
    }

    fn on(&self, player: PlayerId) -> &[Turn] {
        let from = &self.0[self.0.partition_point(|turn| turn.player < player)..];
        &from[..from.iter().take_while(|turn| turn.player == player).count()]
    }
}
