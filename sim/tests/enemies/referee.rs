//! Checks a fight on every tick, from outside the sim. The whole-system simulation uses it too.

use std::collections::{BTreeMap, BTreeSet};

use tidehost_protocol::{Area, EnemyId, EnemyPhase, EpochCause, Event, PlayerId, Tick, Vec2};
use tidehost_sim::{DoorSet, EnemyFacts, Order, World, shape};

use super::oracle::route_length;

const LEAST_WARNING_TICKS: Tick = 40;
/// An area's origin and lengths are rounded to a fortieth of a unit.
const ROUNDING: f64 = 0.035;
const LEAST_RADIUS: f64 = 0.05;
/// One that could walk to its target is stuck if it stays within this distance for this many checks.
const STUCK_DISTANCE: f64 = 0.5;
const STUCK_CHECKS: u32 = 3;
const STUCK_CHECK_TICKS: Tick = 100;

struct Warning {
    enemy: EnemyId,
    target: PlayerId,
    began: Tick,
    resolves: Tick,
    area: Area,
    /// Those who were within `view_radius` as it began.
    witnesses: Vec<PlayerId>,
    /// Whether the enemy has dropped it before its time.
    is_cancelled: bool,
}

#[derive(Default)]
pub struct Referee {
    enemies: BTreeMap<EnemyId, EnemyFacts>,
    warnings: Vec<Warning>,
    /// Where each enemy has been standing idle, and for how many checks with a route open.
    loiterers: BTreeMap<EnemyId, (Vec2, u32)>,
    hazards: Vec<Warning>,
    /// Those whom an order has slowed or taken away.
    hindered: BTreeSet<EnemyId>,
    /// Those whose kind an order has changed. A body that grows in place can overlap what is near.
    transformed: BTreeSet<EnemyId>,
    #[allow(dead_code, reason = "only the whole-system simulation gives orders")]
    pub hazard_hits: u32,
    pub hits: u32,
    pub vanished: u32,
}

type Verdict = Result<(), String>;

macro_rules! require {
    ($holds:expr, $($complaint:tt)*) => {
        let holds: bool = $holds;
        if !holds {
            return Err(format!($($complaint)*));
        }
    };
}

impl Referee {
    #[allow(dead_code, reason = "only the whole-system simulation gives orders")]
    pub fn note_order<R>(&mut self, order: &Order<R>) {
        match *order {
            Order::RemoveEnemy(enemy) | Order::Slow { enemy, .. } => self.hindered.insert(enemy),
            Order::Transform { enemy, .. } => self.transformed.insert(enemy),
            _ => false,
        };
    }

    pub fn check(&mut self, world: &World, events: &[Event]) -> Verdict {
        let facts =
            world.view().enemies.iter().map(|body| (body.id, world.enemy(body.id).unwrap()));
        let living = facts.filter(|(_, enemy)| enemy.status.phase != EnemyPhase::Dead).collect();
        let before = std::mem::replace(&mut self.enemies, living);
        let is_removed = |w: &&mut Warning| {
            w.resolves >= world.view().tick
                && self.hindered.contains(&w.enemy)
                && world.enemy(w.enemy).is_none()
        };
        self.warnings.iter_mut().filter(is_removed).for_each(|w| w.is_cancelled = true);
        for event in events {
            self.check_event(world, events, event)?;
        }
        self.check_warnings(world)?;
        self.check_bodies(world, &before, events)?;
        self.check_progress(world)
    }

    fn check_event(&mut self, world: &World, events: &[Event], event: &Event) -> Verdict {
        let tick = world.view().tick;
        match *event {
            Event::Placed { player, placement } => {
                require!(placement.cause != EpochCause::Correction, "{player:?} was corrected");
            }
            Event::Telegraph { enemy, target, warning_ticks, active_ticks, area, .. } => {
                require!(warning_ticks >= LEAST_WARNING_TICKS, "{enemy:?} warned too briefly");
                let witnesses = viewers(world, &world.enemy(enemy).unwrap()).collect();
                let resolves = tick + warning_ticks + active_ticks;
                let rivals = self.warnings.iter().filter(|w| w.target == target && !w.is_cancelled);
                let gap = rivals.clone().map(|rival| rival.resolves.abs_diff(resolves)).min();
                require!(
                    rivals.filter(|w| w.resolves >= tick).count() < 2,
                    "three aim at {target:?}"
                );
                let cooldown = world.rules().player.dash.cooldown_ticks;
                require!(gap.is_none_or(|gap| gap >= cooldown), "blows fall {gap:?} ticks apart");
                let is_cancelled = false;
                self.warnings.push(Warning {
                    enemy,
                    target,
                    began: tick,
                    resolves,
                    area,
                    witnesses,
                    is_cancelled,
                });
            }
            // A way that has only just opened is no sign of being stuck.
            Event::Door { .. } => self.loiterers.clear(),
            Event::Hazard { id, area, warning_ticks, .. } => {
                require!(warning_ticks >= LEAST_WARNING_TICKS, "{id:?} warned too briefly");
                self.hazards.push(Warning {
                    enemy: id,
                    target: PlayerId::default(),
                    began: tick,
                    resolves: tick + warning_ticks,
                    area,
                    witnesses: world.view().players.iter().map(|body| body.id).collect(),
                    is_cancelled: false,
                });
            }
            Event::PlayerHit { player, by, .. } => {
                self.hits += 1;
                // One who has died is at home already.
                let has_died = events.contains(&Event::Died { player });
                let pos = world.player(player).unwrap().pos;
                let is_fair = |warning: &Warning| {
                    (warning.enemy == by && !warning.is_cancelled && warning.resolves <= tick)
                        && warning.witnesses.contains(&player)
                        && (has_died || shape::gap(warning.area, pos) <= ROUNDING)
                };
                let by_hazard = self.hazards.iter().any(|it| it.resolves == tick && is_fair(it));
                self.hazard_hits += u32::from(by_hazard);
                require!(
                    by_hazard || self.warnings.iter().any(is_fair),
                    "{by:?} hit {player:?} unannounced"
                );
            }
            _ => {}
        }
        Ok(())
    }

    fn check_warnings(&mut self, world: &World) -> Verdict {
        let tick = world.view().tick;
        // No bolt flies for longer than this.
        self.warnings.retain(|warning| tick < warning.resolves + 100);
        for warning in self.warnings.iter_mut().filter(|w| tick < w.resolves && !w.is_cancelled) {
            let shown = self.enemies.get(&warning.enemy).and_then(|enemy| enemy.status.area);
            warning.is_cancelled = shown.is_none();
            let Warning { enemy, began, .. } = warning;
            require!(
                shown.is_none_or(|area| area == warning.area),
                "{enemy:?} moved its area of {began}"
            );
        }
        Ok(())
    }

    fn check_bodies(
        &mut self,
        world: &World,
        before: &BTreeMap<EnemyId, EnemyFacts>,
        events: &[Event],
    ) -> Verdict {
        let radius = |id: &EnemyId, enemy: &EnemyFacts| match self.transformed.contains(id) {
            true => LEAST_RADIUS,
            false => world.rules().kind(enemy.status.kind).radius,
        };
        let terrain = |enemy: &EnemyFacts| &world.rules().land(enemy.status.land).terrain;
        // A door can shut on a body, which is then free to leave it.
        let walls = |enemy: &EnemyFacts| terrain(enemy).with_shut_doors(DoorSet::NONE);
        let bodies: Vec<_> = self.enemies.iter().map(|(id, e)| (id, e, radius(id, e))).collect();
        for (nth, &(id, enemy @ &EnemyFacts { pos, .. }, radius)) in bodies.iter().enumerate() {
            require!(walls(enemy).fits(pos, radius), "{id:?} is in a wall at {pos:?}");
            for &(other_id, other, other_radius) in &bodies[..nth] {
                let gap = pos.distance(other.pos) - radius - other_radius;
                let is_apart = gap > -1e-6 || other.status.land != enemy.status.land;
                require!(is_apart, "{id:?} overlaps {other_id:?} by {}", -gap);
            }
        }
        for (&id, was) in before {
            match self.enemies.get(&id) {
                Some(is) if is.status.phase == EnemyPhase::Telegraph => {
                    require!(is.pos == was.pos, "{id:?} moved during its telegraph");
                }
                Some(is) => {
                    let is_in_door =
                        !terrain(is).fits(was.pos, world.rules().kind(was.status.kind).radius);
                    let solid = if is_in_door { &*walls(is) } else { terrain(is) };
                    let has_cut = !solid.is_clear(was.pos, is.pos, radius(&id, is) * 0.9);
                    require!(!has_cut, "{id:?} cut a corner at {:?}", is.pos);
                }
                None if events.contains(&Event::EnemyDied { enemy: id }) => {}
                None if self.hindered.contains(&id) => {}
                None => {
                    self.vanished += 1;
                    require!(viewers(world, was).count() == 0, "{id:?} vanished in view");
                }
            }
        }
        Ok(())
    }

    fn check_progress(&mut self, world: &World) -> Verdict {
        self.loiterers.retain(|id, (pos, _)| {
            let is_idle = |e: &EnemyFacts| e.status.phase == EnemyPhase::Idle && e.target.is_some();
            self.enemies
                .get(id)
                .is_some_and(|e| is_idle(e) && e.pos.distance(*pos) < STUCK_DISTANCE)
        });
        if !world.view().tick.is_multiple_of(STUCK_CHECK_TICKS) {
            return Ok(());
        }
        for (&id, enemy) in self.enemies.iter().filter(|(id, _)| !self.hindered.contains(id)) {
            let is_idling = self.loiterers.contains_key(&id) && self.could_advance(world, id);
            let (_, checks) = self.loiterers.entry(id).or_insert((enemy.pos, 0));
            *checks = if is_idling { *checks + 1 } else { 0 };
            require!(*checks < STUCK_CHECKS, "{id:?} is stuck: {enemy:?}");
        }
        Ok(())
    }

    /// It is not in place to attack, no teammate is beside it, and a route leads to its target.
    fn could_advance(&self, world: &World, id: EnemyId) -> bool {
        let (rules, enemy) = (world.rules(), self.enemies[&id]);
        let (kind, terrain) =
            (rules.kind(enemy.status.kind), &rules.land(enemy.status.land).terrain);
        let target = world.player(enemy.target.unwrap()).unwrap().pos;
        let is_in_place =
            kind.attacks.iter().any(|it| enemy.pos.distance(target) <= it.attack.range)
                && terrain.has_sight(enemy.pos, target);
        let is_held_up = self.enemies.iter().any(|(&other_id, other)| {
            let touching = kind.radius + rules.kind(other.status.kind).radius;
            other_id != id && other.pos.distance(enemy.pos) < touching + STUCK_DISTANCE
        });
        !is_in_place && !is_held_up && route_length(terrain, kind, enemy.pos, target).is_some()
    }
}

fn viewers(world: &World, enemy: &EnemyFacts) -> impl Iterator<Item = PlayerId> {
    let (land, pos) = (enemy.status.land, enemy.pos);
    let here = world.view().players.iter().filter(move |player| player.status.land == land);
    let radius = world.rules().session.view_radius + 1e-6;
    here.map(|player| player.id)
        .filter(move |&id| world.player(id).unwrap().pos.distance(pos) <= radius)
}
