//! One enemy: its phases, and how its body moves.

use serde::{Deserialize, Serialize};
use tidehost_protocol::{
    Angle, EnemyId, EnemyPhase, EnemyStatus, KindId, LandId, Span, Tick, Vec2,
};

use super::Shared;
use super::attack::Telegraph;
use super::brain::{Brain, Orders};
use super::camps::CampSlot;
use super::crowd::{Crowd, DiscId};
use super::orders::Slow;
use crate::combat::PendingKnockback;
use crate::world::TickContext;
use crate::{EnemyKind, Meter, Push, Rules, TICK_S, Terrain};

/// A move that meets another body stops at this share of the way, to stay clear despite rounding.
const SHORT_OF_CONTACT: f64 = 0.99;

/// What every tick reads comes first, and so shares cache lines; the brain is read one tick in ten.
#[repr(C)]
#[derive(Serialize, Deserialize)]
pub(crate) struct Enemy {
    pub id: EnemyId,
    pub kind: KindId,
    pub land: LandId,
    pub facing: Angle,
    /// The way that it is turning to face.
    #[serde(rename = "gaze")]
    pub(super) wanted_facing: Angle,
    pub(super) disc: DiscId,
    pub has_brain: bool,
    pub pos: Vec2,
    /// How long the body stays in view.
    pub(super) corpse: Option<Span>,
    /// The step that it takes on each tick until it next thinks.
    pub(super) stride: Vec2,
    pub(super) slow: Slow,
    /// None before its first thought.
    pub(super) next_thought: Option<Tick>,
    pub(super) recovery: Span,
    pub(super) stagger: Span,
    /// Where the latest hit of this tick came from.
    pub(super) struck_from: Option<Vec2>,
    pub(super) push: Push,
    pub orders: Orders,
    /// The attack under way, through its telegraph and its `active`.
    pub(super) telegraph: Option<Telegraph>,

    pub hp: u32,
    /// Whether an order made it, and not a camp or reinforcements.
    pub is_by_order: bool,
    /// The kind that it becomes when its attack ends.
    pub(super) next_kind: Option<KindId>,
    /// The place in its kind's list of the attack that it is making, or made last.
    pub(super) last_attack: u8,
    /// How many of its telegraphs in a row a hit has cancelled.
    pub(super) cancels: u8,
    pub meter: Meter,
    /// The longest knockback that has not begun.
    #[serde(rename = "shove")]
    pub(super) pending_knockback: Option<PendingKnockback>,
    #[serde(rename = "post")]
    pub(super) camp_slot: Option<CampSlot>,
    #[serde(rename = "mind")]
    pub(super) brain: Brain,
}

impl Enemy {
    /// It starts out facing the way that players come from.
    pub(super) fn new(
        id: EnemyId,
        kind: KindId,
        land: LandId,
        pos: Vec2,
        disc: DiscId,
        rules: &Rules,
    ) -> Self {
        let facing = Angle::of(rules.land(land).map.spawn - pos);
        Self {
            id,
            kind,
            land,
            pos,
            facing,
            hp: rules.kind(kind).hp,
            last_attack: 0,
            cancels: 0,
            meter: Meter::default(),
            orders: Orders::default(),
            has_brain: false,
            next_thought: None,
            brain: Brain::new(pos),
            disc,
            camp_slot: None,
            stride: Vec2::ZERO,
            slow: Slow::default(),
            is_by_order: false,
            next_kind: None,
            wanted_facing: facing,
            telegraph: None,
            recovery: Span::default(),
            stagger: Span::default(),
            corpse: None,
            struck_from: None,
            pending_knockback: None,
            push: Push::default(),
        }
    }

    pub(crate) fn is_alive(&self) -> bool {
        self.corpse.is_none()
    }

    pub(crate) fn status(&self, rules: &Rules, tick: Tick) -> EnemyStatus {
        let (phase, span) = self.phase(tick);
        let area = self.telegraph.as_ref().map(|telegraph| telegraph.area);
        let kind = rules.kind(self.kind);
        // A reload can leave it with more than its kind's HP.
        let hp = kind.show_hp.then_some(self.hp.min(kind.hp));
        EnemyStatus {
            phase,
            span,
            area,
            land: self.land,
            kind: self.kind,
            attack: self.last_attack,
            hp,
        }
    }

    /// A recovery keeps running during a stagger, and what is left of it follows.
    fn phase(&self, tick: Tick) -> (EnemyPhase, Option<Span>) {
        match (self.corpse, &self.telegraph) {
            (Some(corpse), _) => (EnemyPhase::Dead, Some(corpse)),
            (_, Some(t)) if tick < t.warning.end => (EnemyPhase::Telegraph, Some(t.warning)),
            (_, Some(t)) => (EnemyPhase::Active, Some(t.active)),
            _ if tick < self.stagger.end => (EnemyPhase::Staggered, Some(self.stagger)),
            _ if tick < self.recovery.end => {
                let start = self.recovery.start.max(self.stagger.end);
                (EnemyPhase::Recovery, Some(Span { start, ..self.recovery }))
            }
            _ => (EnemyPhase::Idle, None),
        }
    }

    pub(super) fn is_idle(&self, tick: Tick) -> bool {
        self.phase(tick).0 == EnemyPhase::Idle
    }

    pub(super) fn kind_rules<'a>(&self, ctx: &TickContext<'a>) -> &'a EnemyKind {
        ctx.rules.kind(self.kind)
    }

    pub(super) fn terrain<'a>(&self, ctx: &TickContext<'a>) -> &'a Terrain {
        &ctx.rules.land(self.land).terrain
    }

    /// How far it would have to turn to face `place`, in degrees.
    pub(super) fn turn_to_deg(&self, place: Vec2) -> f64 {
        let offset = place - self.pos;
        offset.direction().map_or(0.0, |_| degrees_between(self.facing, Angle::of(offset)))
    }

    /// Stops walking and turning.
    pub(super) fn halt(&mut self) {
        (self.stride, self.wanted_facing) = (Vec2::ZERO, self.facing);
    }

    /// One tick of turning, and of a knockback, a leap or a walk.
    pub(super) fn advance(&mut self, crowd: &mut Crowd, ctx: &TickContext) {
        if self.facing != self.wanted_facing {
            let most = Angle::from_radians(
                (self.kind_rules(ctx).turn_deg_per_s * TICK_S).min(179.0).to_radians(),
            );
            let most = (most.0 as i16).max(1);
            let turn = turn_between(self.facing, self.wanted_facing).clamp(-most, most);
            self.facing = Angle(self.facing.0.wrapping_add_signed(turn));
        }
        if self.telegraph.is_some() {
            self.leap(crowd, ctx);
        } else if let Some(step) = self.push.next() {
            self.travel(step, self.has_brain, crowd, ctx);
        } else if self.stride != Vec2::ZERO {
            let share = self.share_of_speed(ctx);
            if share > 0.0 && !self.travel(self.stride * share, true, crowd, ctx) {
                self.stride = Vec2::ZERO;
            }
        }
    }

    /// What a slow leaves of its walking speed.
    pub(super) fn share_of_speed(&self, ctx: &TickContext) -> f64 {
        if ctx.tick < self.slow.until { self.slow.share } else { 1.0 }
    }

    /// Slides along the terrain and, if `is_solid`, stops at other enemies, who are never pushed.
    /// Returns whether none was in the way.
    pub(super) fn travel(
        &mut self,
        step: Vec2,
        is_solid: bool,
        crowd: &mut Crowd,
        ctx: &TickContext,
    ) -> bool {
        let (terrain, radius) = (self.terrain(ctx), self.kind_rules(ctx).radius);
        let mut to = terrain.slide(self.pos, step, radius);
        let way = to - self.pos;
        let contact = is_solid.then(|| crowd.first_in_way(self.disc, way, radius)).flatten();
        if let Some((share, _)) = contact {
            let short = self.pos + way * (share * SHORT_OF_CONTACT);
            to = if terrain.is_clear(self.pos, short, radius) { short } else { self.pos };
        }
        self.pos = to;
        crowd.shift(self.disc, to, ctx.tick);
        contact.is_none()
    }

    /// Takes it out of the fight. Its body stays in view for `ticks`.
    pub(super) fn leave_fight(&mut self, ticks: Tick, shared: &mut Shared, ctx: &TickContext) {
        shared.crowd.remove(self.disc);
        shared.tokens.withdraw(self.id, ctx.tick);
        self.telegraph = None;
        self.halt();
        self.push = Push::default();
        self.corpse = Some(Span::new(ctx.tick, ticks));
    }
}

pub(super) fn degrees_between(a: Angle, b: Angle) -> f64 {
    Angle(turn_between(a, b).unsigned_abs()).radians().to_degrees()
}

/// The shorter turn, counter-clockwise if positive.
fn turn_between(from: Angle, to: Angle) -> i16 {
    to.0.wrapping_sub(from.0) as i16
}
