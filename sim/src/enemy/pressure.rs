//! Taking turns. At most two attacks aim at one player, and their blows fall a dash's cooldown
//! apart, so each can be dodged. An attacker keeps its turn until it has recovered.

use serde::{Deserialize, Serialize};
use tidehost_protocol::{EnemyId, PlayerId, Span, TICKS_PER_S, Tick};

use super::brain::THINK_TICKS;
use crate::world::Moment;

const MAX_TURNS: usize = 2;
/// How long an enemy may try to get within reach.
const APPROACH_TICKS: Tick = TICKS_PER_S;

#[derive(Serialize, Deserialize)]
struct Turn {
    player: PlayerId,
    enemy: EnemyId,
    /// From the attack's resolution to its impact; none while the enemy only closes in.
    blow: Option<Span>,
    last_tick: Tick,
}

/// By player.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Pressure(Vec<Turn>);

impl Pressure {
    pub(super) fn expire(&mut self, now: &Moment) {
        let gap = now.rules.player.dash.cooldown_ticks;
        self.0.retain(|turn| {
            now.tick <= turn.last_tick + THINK_TICKS
                || turn.blow.is_some_and(|blow| now.tick < blow.end + gap)
        });
    }

    /// Whether others hold all the turns at `player`.
    pub(super) fn is_full(&self, enemy: EnemyId, player: PlayerId, tick: Tick) -> bool {
        let is_held = |turn: &&Turn| turn.enemy != enemy && tick <= turn.last_tick;
        self.on(player).iter().filter(is_held).count() >= MAX_TURNS
    }

    /// Whether `enemy` has a turn to close in on `player` and attack. It takes one if one is free,
    /// but not right after its last, so that those who wait get theirs.
    pub(super) fn take_turn(&mut self, enemy: EnemyId, player: PlayerId, tick: Tick) -> bool {
        let is_recent = |turn: &&Turn| turn.enemy == enemy && tick <= turn.last_tick + THINK_TICKS;
        let is_free = !self.is_full(enemy, player, tick);
        if let Some(own) = self.on(player).iter().find(is_recent) {
            return is_free && own.blow.is_none() && tick <= own.last_tick;
        }
        if is_free {
            self.add(Turn { player, enemy, blow: None, last_tick: tick + APPROACH_TICKS });
        }
        is_free
    }

    /// Whether `blow` would fall a dash's cooldown from every other that aims at `player`.
    pub(super) fn has_gap(&self, player: PlayerId, blow: Span, now: &Moment) -> bool {
        let gap = now.rules.player.dash.cooldown_ticks;
        let is_apart = |other: Span| other.end + gap <= blow.start || blow.end + gap <= other.start;
        self.on(player).iter().filter_map(|turn| turn.blow).all(is_apart)
    }

    /// Counts an attack that has begun, with a turn or by order.
    pub(super) fn attack(&mut self, enemy: EnemyId, player: PlayerId, blow: Span, recovery: Tick) {
        self.0.retain(|turn| turn.enemy != enemy || turn.blow.is_some());
        let last_tick = blow.start + recovery.saturating_sub(1);
        self.add(Turn { player, enemy, blow: Some(blow), last_tick });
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
