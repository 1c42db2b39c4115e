//! The sim's own hit tests, put to a swing again: to explain a miss, and against past positions.

use std::collections::VecDeque;

use tidehost_protocol::{
    EnemyId, EnemyPhase, Event, KindId, LandId, NodeId, Shape, TICK_MS, Target, Tick, Tolerance,
    Vec2, WeaponId,
};
use tidehost_sim::{SwingFacts, TICK_S, World, shape};

use super::{Miss, Reason};

type Places = Vec<(EnemyId, Vec2)>;

/// Where the enemies were on recent ticks. It is the only such history in Tidehost.
pub(super) struct History {
    /// Newest first.
    ticks: VecDeque<Places>,
    depth: usize,
}

impl History {
    pub(super) fn of(rewind_ticks: Tick) -> Self {
        Self { ticks: VecDeque::new(), depth: rewind_ticks as usize }
    }

    pub(super) fn note(&mut self, world: &World) {
        self.ticks.truncate(self.depth);
        self.ticks.push_front(world.enemy_places().collect());
    }

    /// As far back as it goes, at most.
    pub(super) fn back_by(&self, ticks: Tick) -> &Places {
        &self.ticks[(ticks as usize).min(self.ticks.len() - 1)]
    }
}

/// Where and when an enemy died. A slow swing can outlast the corpse.
pub(super) struct Death {
    pub tick: Tick,
    enemy: EnemyId,
    kind: KindId,
    land: LandId,
    pos: Vec2,
}

impl Death {
    /// Those of the last tick.
    pub(super) fn all_in(world: &World) -> impl Iterator<Item = Self> {
        world.events().iter().filter_map(|event| {
            let Event::EnemyDied { enemy } = *event else { return None };
            let (facts, tick) = (world.enemy(enemy)?, world.view().tick);
            Some(Self {
                tick,
                enemy,
                kind: facts.status.kind,
                land: facts.status.land,
                pos: facts.pos,
            })
        })
    }
}

/// A swing on the tick that resolved it.
pub(super) struct ResolvedSwing<'a> {
    pub world: &'a World,
    pub swing: &'a SwingFacts,
    pub from: Vec2,
    pub weapon: WeaponId,
}

impl ResolvedSwing<'_> {
    /// Whom it would have hit, had the enemies that lived on this tick stood in these `places`.
    pub(super) fn finds(&self, places: &Places) -> Vec<EnemyId> {
        let (shape, tolerance, aim) = self.outline();
        let is_found = |&&(id, pos): &&(EnemyId, Vec2)| {
            shape::covers(shape, tolerance, aim, pos - self.from)
                && self.is_alive(id)
                && self.has_sight(pos)
        };
        let mut found: Places = places.iter().filter(is_found).copied().collect();
        found.sort_by_key(|&(id, pos)| (shape::nearness((pos - self.from).length_squared()), id));
        let most = self.world.rules().weapon(self.weapon).max_targets;
        found.into_iter().take(most).map(|(id, _)| id).collect()
    }

    /// `unseen` are the deaths before this tick that the attacker had not seen when they began.
    pub(super) fn explain_miss(&self, unseen: &[Death]) -> Miss {
        let miss = match self.swing.intent.target {
            Target::Enemy => self.nearest_miss(unseen),
            Target::Node(node) => self.missed_node(node),
        };
        miss.unwrap_or(self.miss(Reason::NoTarget, None))
    }

    /// The target is the nearest of the enemies that lived when the attacker began, as far as
    /// their screen could show.
    fn nearest_miss(&self, unseen: &[Death]) -> Option<Miss> {
        let ((shape, tolerance, aim), rules) = (self.outline(), self.world.rules());
        let living = self.world.enemy_places().filter(|&(id, _)| self.is_alive(id));
        let dead = unseen.iter().filter(|death| death.land == self.swing.land);
        let enemies = dead
            .map(|death| (death.enemy, death.pos, Some(death)))
            .chain(living.map(|(id, pos)| (id, pos, None)));
        let candidates = enemies
            .filter(|(_, pos, _)| pos.distance(self.from) <= rules.session.view_radius)
            .map(|(id, pos, death)| {
                (shape::margin(shape, tolerance, aim, pos - self.from), id, pos, death)
            });
        let (margin, id, pos, death) = candidates.min_by(|a, b| a.0.total_cmp(&b.0))?;

        // Had it lived, it could have come into the shape, or the attacker would have gone on to it.
        let swing_ticks = self.swing.resolves - self.swing.stamp;
        let dead_ticks = death.and_then(|death| {
            let ticks = self.swing.resolves - death.tick;
            let closing = rules.kind(death.kind).speed * ticks.max(swing_ticks) as f64
                + rules.player.speed * ticks as f64;
            (margin <= closing * TICK_S).then_some(ticks)
        });
        let offset = pos - self.from;
        let any_aim = Tolerance { arc_deg: 360.0, ..tolerance };
        let reason = match shape {
            _ if dead_ticks.is_some() => Reason::AlreadyDead,
            _ if margin == 0.0 => Reason::BehindWall,
            _ if shape::covers(shape, any_aim, Vec2::from_radians(offset.radians()), offset) => {
                Reason::OffAim
            }
            Shape::Sweep { inner, .. } if offset.length() < inner => Reason::TooClose,
            _ => Reason::OutOfReach,
        };
        let margin_ms = dead_ticks.map(|ticks| ticks * TICK_MS);
        let kind = death.map(|death| death.kind).or(self.world.enemy(id).map(|it| it.status.kind));
        let enemy_kind = kind.map(|kind| rules.kind(kind).name.clone());
        Some(Miss { enemy: Some(id), enemy_kind, margin_ms, ..self.miss(reason, Some(margin)) })
    }

    fn missed_node(&self, id: NodeId) -> Option<Miss> {
        let node = self.world.view().nodes.get(id.index()).filter(|n| n.land == self.swing.land)?;
        let ((shape, tolerance, _), pos) = (self.outline(), node.pos.to_vec2());
        let beyond = pos.distance(self.from) - shape::range(shape) - tolerance.range;
        let reason = match node.charges {
            _ if !shape::reaches_node(shape, tolerance, pos - self.from) => Reason::OutOfReach,
            _ if !self.has_sight(pos) => Reason::BehindWall,
            0 => Reason::NodeEmpty,
            // The view rounds the node's place, which has put it just inside.
            _ => Reason::OutOfReach,
        };
        Some(self.miss(reason, Some(beyond.max(0.0))))
    }

    fn miss(&self, reason: Reason, margin_u: Option<f64>) -> Miss {
        let margin_u = margin_u.map(|units| (units * 1000.0).ceil() / 1000.0);
        Miss { margin_u, ..Miss::of(self.world, self.swing.player, reason) }
    }

    /// Whether an enemy is on this land, and lived until this tick's blows.
    fn is_alive(&self, enemy: EnemyId) -> bool {
        let body =
            self.world.view().enemy(enemy).filter(|body| body.status.land == self.swing.land);
        body.is_some_and(|body| {
            body.status.phase != EnemyPhase::Dead
                || self.world.events().contains(&Event::EnemyDied { enemy })
        })
    }

    fn outline(&self) -> (Shape, Tolerance, Vec2) {
        let rules = self.world.rules();
        (
            rules.weapon(self.weapon).shape,
            rules.player.swing.tolerance,
            self.swing.intent.aim.unit(),
        )
    }

    fn has_sight(&self, to: Vec2) -> bool {
        self.world.rules().land(self.swing.land).terrain.has_sight(self.from, to)
    }
}
