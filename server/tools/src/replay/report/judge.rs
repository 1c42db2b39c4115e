//! The sim's own hit tests, put to a swing again: to explain a miss, and against past positions.

use std::collections::VecDeque;

use tidehost_protocol::{
    EnemyId, EnemyPhase, Event, NodeId, Shape, TICK_MS, Target, Tick, Tolerance, Vec2, WeaponId,
};
use tidehost_sim::{SwingFacts, World, shape};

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

/// A swing on the tick that resolved it.
pub(super) struct Blade<'a> {
    pub world: &'a World,
    pub swing: &'a SwingFacts,
    pub from: Vec2,
    pub weapon: WeaponId,
}

impl Blade<'_> {
    /// Whom it would have hit, had the enemies that lived on this tick stood in these `places`.
    pub(super) fn finds(&self, places: &Places) -> Vec<EnemyId> {
        let (shape, tolerance, aim) = self.outline();
        let is_found = |&&(id, pos): &&(EnemyId, Vec2)| {
            shape::covers(shape, tolerance, aim, pos - self.from)
                && self.dead_ticks(id) == Some(0)
                && self.has_sight(pos)
        };
        let mut found: Places = places.iter().filter(is_found).copied().collect();
        found.sort_by_key(|&(id, pos)| (shape::nearness((pos - self.from).length_squared()), id));
        let most = self.world.rules().weapon(self.weapon).max_targets;
        found.into_iter().take(most).map(|(id, _)| id).collect()
    }

    pub(super) fn explain_miss(&self) -> Miss {
        let miss = match self.swing.intent.target {
            Target::Enemy => self.nearest_miss(),
            Target::Node(node) => self.missed_node(node),
        };
        miss.unwrap_or(self.miss(Reason::NoTarget, None))
    }

    /// A corpse counts only if it lies in the shape, and lived when the player began the swing.
    fn nearest_miss(&self) -> Option<Miss> {
        let (shape, tolerance, aim) = self.outline();
        let view_radius = self.world.rules().session.view_radius;
        let in_view = |&(_, pos): &(EnemyId, Vec2)| pos.distance(self.from) <= view_radius;
        let candidates = self.world.enemy_places().filter(in_view).filter_map(|(id, pos)| {
            let (dead_ticks, margin) =
                (self.dead_ticks(id)?, shape::margin(shape, tolerance, aim, pos - self.from));
            let was_a_target =
                margin == 0.0 && dead_ticks <= self.swing.resolves - self.swing.stamp;
            (dead_ticks == 0 || was_a_target).then_some((margin, dead_ticks, id, pos))
        });
        let (margin, dead_ticks, id, pos) = candidates.min_by(|a, b| a.0.total_cmp(&b.0))?;
        let offset = pos - self.from;
        let any_aim = Tolerance { arc_deg: 360.0, ..tolerance };
        let reason = match shape {
            _ if dead_ticks > 0 => Reason::AlreadyDead,
            _ if margin == 0.0 => Reason::BehindWall,
            _ if shape::covers(shape, any_aim, Vec2::from_radians(offset.radians()), offset) => {
                Reason::OffAim
            }
            Shape::Sweep { inner, .. } if offset.length() < inner => Reason::TooClose,
            _ => Reason::OutOfReach,
        };
        let margin_ms = (dead_ticks > 0).then_some(dead_ticks * TICK_MS);
        Some(Miss { enemy: Some(id), margin_ms, ..self.miss(reason, Some(margin)) })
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

    /// How long an enemy on this land has been dead: 0 if it lived until this tick's blows.
    fn dead_ticks(&self, enemy: EnemyId) -> Option<Tick> {
        let view = self.world.view();
        let status = view.enemy(enemy).filter(|body| body.status.land == self.swing.land)?.status;
        if status.phase != EnemyPhase::Dead
            || self.world.events().contains(&Event::EnemyDied { enemy })
        {
            return Some(0);
        }
        Some((view.tick - status.span?.start).max(1))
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
