//! The telegraph contract: an attack's area and timing are announced as it begins and never change.
//! From then on its cooldown and its recovery are spent, hit or miss.

use serde::{Deserialize, Serialize};
use tidehost_protocol::{Angle, Area, Event, PlayerId, Span, Tick, Vec2};

use super::choice::Choice;
use super::{Enemies, Enemy, Shared, bolts};
use crate::combat::{HitOnPlayer, PendingKnockback};
use crate::player::{Player, Players, Witnesses};
use crate::shape::Outline;
use crate::world::TickContext;
use crate::{Attack, AttackStyle, Push, TICK_S};

/// How squarely a thrower faces its target.
const THROW_ARC_DEG: f64 = 90.0;
/// A narrow blade is still swung at a target this far to the side.
const LEAST_ARC_DEG: f64 = 30.0;

/// It holds all that it needs to finish, whatever a reload does to the rules.
#[derive(Serialize, Deserialize)]
pub(super) struct Telegraph {
    pub target: PlayerId,
    pub warning: Span,
    /// The attack resolves on the tick that this ends.
    pub active: Span,
    /// The outline as clients were told it.
    pub area: Area,
    pub aim: Vec2,
    /// The ground on which the hit falls, around `centre` if it is lobbed, or else the enemy.
    pub outline: Outline,
    centre: Option<Vec2>,
    /// How far it leaps on each tick of `active`.
    pub leap_stride: f64,
    pub witnesses: Witnesses,
    pub attack: Attack,
    pub is_interruptible: bool,
}

impl Attack {
    /// How far to the side a target can be for this attack to start.
    pub(super) fn half_arc_deg(&self) -> f64 {
        0.5 * match self.style {
            AttackStyle::Throw { .. } => THROW_ARC_DEG,
            AttackStyle::Bolt { arc_deg, .. } => arc_deg,
            AttackStyle::Melee { arc_deg } | AttackStyle::Lunge { arc_deg, .. } => {
                arc_deg.max(LEAST_ARC_DEG)
            }
        }
    }
}

impl Enemy {
    pub(super) fn resolves_on(&self, tick: Tick) -> bool {
        self.telegraph.as_ref().is_some_and(|telegraph| telegraph.active.end == tick)
    }

    /// When an attack that started now would resolve, and when it would get to `place`.
    pub(super) fn hit_ticks(&self, attack: &Attack, place: Vec2, ctx: &TickContext) -> Span {
        let flight = match attack.style {
            AttackStyle::Bolt { speed, .. } => self.pos.distance(place) / (speed * TICK_S),
            _ => 0.0,
        };
        Span::new(ctx.tick + attack.telegraph_ticks + attack.active_ticks, flight as Tick)
    }

    pub(super) fn start_attack(
        &mut self,
        choice: Choice,
        target: &Player,
        shared: &mut Shared,
        players: &Players,
        ctx: &mut TickContext,
    ) {
        let attack = choice.attack;
        let aim = (target.pos - self.pos).direction().unwrap_or(self.facing.unit());
        let (outline, centre) = match attack.style {
            AttackStyle::Melee { arc_deg } | AttackStyle::Lunge { arc_deg, .. } => {
                (Outline::Sector { range: attack.range, arc_deg }, None)
            }
            AttackStyle::Throw { radius } => (Outline::Circle { radius }, Some(target.pos)),
            AttackStyle::Bolt { radius, .. } => {
                (bolts::lane(self, aim, attack.range, radius, ctx), None)
            }
        };
        let leap = self.start_lunge(attack, target.pos, aim, ctx);

        let warning = Span::new(ctx.tick, attack.telegraph_ticks);
        let active = Span::new(warning.end, attack.active_ticks);
        self.facing = Angle::of(aim);
        let shape = outline.swept(leap).announced();
        let area = Area { origin: centre.unwrap_or(self.pos).into(), aim: self.facing, shape };
        self.telegraph = Some(Telegraph {
            target: target.id,
            warning,
            active,
            area,
            aim,
            outline,
            centre,
            leap_stride: leap / active.ticks() as f64,
            witnesses: Witnesses::of(players, self.land, self.pos, ctx),
            attack: *attack,
            is_interruptible: self.kind_rules(ctx).interruptible
                && ctx.rules.stagger.max_cancels.is_none_or(|most| self.cancels < most),
        });
        ctx.events.push(Event::Telegraph {
            enemy: self.id,
            target: target.id,
            warning_ticks: warning.ticks(),
            active_ticks: active.ticks(),
            area,
            attack: choice.index,
        });

        let hit = self.hit_ticks(attack, target.pos, ctx);
        shared.tokens.attack(self.id, target.id, hit, attack.recovery_ticks);
        self.halt();
        self.push = Push::default();
        self.start_cooldown(choice, ctx.tick);
        (self.last_attack, self.brain.alert_turn) = (choice.index, None);
        self.end_sidestep();
    }
}

pub(crate) fn propose_attacks(
    enemies: &Enemies,
    players: &Players,
    ctx: &TickContext,
    hits: &mut Vec<HitOnPlayer>,
) {
    for enemy in enemies.resolving.iter().map(|&at| &enemies.all[at]) {
        let Some(due @ Telegraph { attack, .. }) = &enemy.telegraph else { continue };
        if matches!(attack.style, AttackStyle::Bolt { .. }) {
            continue;
        }
        let is_hit = |player: &&Player| {
            due.witnesses.can_hurt(player, enemy.land, ctx.tick)
                && due.outline.covers(due.aim, player.pos - due.centre.unwrap_or(enemy.pos))
                && (due.centre.is_some() || enemy.terrain(ctx).has_sight(enemy.pos, player.pos))
        };
        hits.extend(players.iter().filter(is_hit).map(|player| HitOnPlayer {
            player: player.id,
            by: enemy.id,
            damage: attack.damage,
            pending_knockback: PendingKnockback::new(
                enemy.id.0,
                player.pos - enemy.pos,
                due.aim,
                attack.knockback,
            ),
        }));
    }
    enemies.bolts.propose(hits);
}
