//! Attack tokens. At most two attacks aim at one player, and their hits fall a dash's cooldown
//! apart, so each can be dodged. An attacker keeps its token until it has recovered.

use serde::{Deserialize, Serialize};
use tidehost_protocol::{EnemyId, PlayerId, Span, TICKS_PER_S, Tick};

use super::brain::THINK_TICKS;
use crate::world::TickContext;

const MAX_TOKENS: usize = 2;
/// How long an enemy may try to get within reach.
const APPROACH_TICKS: Tick = TICKS_PER_S;

#[derive(Serialize, Deserialize)]
struct Token {
    player: PlayerId,
    enemy: EnemyId,
    /// From the attack's resolution to its impact; none while the enemy only closes in.
    #[serde(rename = "blow")]
    hit: Option<Span>,
    last_tick: Tick,
}

/// By player.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct AttackTokens(Vec<Token>);

impl AttackTokens {
    pub(super) fn expire(&mut self, ctx: &TickContext) {
        let gap = ctx.rules.player.dash.cooldown_ticks;
        self.0.retain(|token| {
            ctx.tick <= token.last_tick + THINK_TICKS
                || token.hit.is_some_and(|hit| ctx.tick < hit.end + gap)
        });
    }

    /// Whether others hold all the tokens at `player`.
    pub(super) fn is_full(&self, enemy: EnemyId, player: PlayerId, tick: Tick) -> bool {
        let is_held = |token: &&Token| token.enemy != enemy && tick <= token.last_tick;
        self.on(player).iter().filter(is_held).count() >= MAX_TOKENS
    }

    /// Whether `enemy` has a token to close in on `player` and attack. It takes one if one is free,
    /// but not right after its last, so that those who wait get theirs.
    pub(super) fn take_token(&mut self, enemy: EnemyId, player: PlayerId, tick: Tick) -> bool {
        let is_recent =
            |token: &&Token| token.enemy == enemy && tick <= token.last_tick + THINK_TICKS;
        let is_free = !self.is_full(enemy, player, tick);
        if let Some(own) = self.on(player).iter().find(is_recent) {
            return is_free && own.hit.is_none() && tick <= own.last_tick;
        }
        if is_free {
            self.add(Token { player, enemy, hit: None, last_tick: tick + APPROACH_TICKS });
        }
        is_free
    }

    /// Whether `hit` would fall a dash's cooldown from every other that aims at `player`.
    pub(super) fn has_gap(&self, player: PlayerId, hit: Span, ctx: &TickContext) -> bool {
        let gap = ctx.rules.player.dash.cooldown_ticks;
        let is_apart = |other: Span| other.end + gap <= hit.start || hit.end + gap <= other.start;
        self.on(player).iter().filter_map(|token| token.hit).all(is_apart)
    }

    /// Counts an attack that has begun, with a token or by order.
    pub(super) fn attack(&mut self, enemy: EnemyId, player: PlayerId, hit: Span, recovery: Tick) {
        self.0.retain(|token| token.enemy != enemy || token.hit.is_some());
        let last_tick = hit.start + recovery.saturating_sub(1);
        self.add(Token { player, enemy, hit: Some(hit), last_tick });
    }

    /// Frees the token of an enemy whose attack was stopped. A hit that has fallen still counts.
    pub(super) fn withdraw(&mut self, enemy: EnemyId, tick: Tick) {
        self.0.retain_mut(|token| {
            if token.enemy == enemy {
                token.last_tick = token.last_tick.min(tick);
            }
            token.enemy != enemy || token.hit.is_some_and(|hit| hit.start <= tick)
        });
    }

    fn add(&mut self, token: Token) {
        self.0.insert(self.0.partition_point(|other| other.player <= token.player), token);
    }

    fn on(&self, player: PlayerId) -> &[Token] {
        let from = &self.0[self.0.partition_point(|token| token.player < player)..];
        &from[..from.iter().take_while(|token| token.player == player).count()]
    }
}
