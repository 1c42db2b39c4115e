//! An honest player with no latency, who walks, dashes and swings at whatever is nearest.

use fastrand::Rng;
use tidehost_protocol::{
    Action, Angle, EnemyPhase, Event, Placement, PlayerId, Pose, StampedAction, StrikeIntent,
    Target, Tick, Vec2,
};
use tidehost_sim::{Input, Push, TICK_S, World, timeline};

/// About as often as a real client sends.
const POSE_TICKS: Tick = 3;
const PLAN_TICKS: Tick = 25;
const SWING_TICKS: Tick = 75;
/// How far it strays from its post.
const TETHER: f64 = 8.0;

pub struct Bot {
    id: PlayerId,
    post: Vec2,
    rng: Rng,
    /// The latest from the host, with its timeline kept up.
    placement: Option<Placement>,
    pos: Vec2,
    heading: Vec2,
    dash_heading: Vec2,
    push: Push,
    swings: u16,
}

impl Bot {
    pub fn new(id: PlayerId, post: Vec2, seed: u64) -> Self {
        let (heading, dash_heading, push) = Default::default();
        let rng = Rng::with_seed(seed << 8 | u64::from(id.0));
        Self { id, post, rng, placement: None, pos: post, heading, dash_heading, push, swings: 0 }
    }

    pub fn play(&mut self, world: &World, events: &[Event], inputs: &mut Vec<(PlayerId, Input)>) {
        let has_moved_on = events.iter().fold(false, |placed, event| self.hear(event) | placed);
        let Some(placement) = self.placement else { return };
        let (tick, phase) = (world.next_tick(), world.next_tick() + Tick::from(self.id.0) * 7);
        if !has_moved_on {
            self.walk(world, placement);
        }
        let pose = Pose {
            epoch: placement.epoch,
            stamp: tick,
            pos: self.pos.into(),
            facing: Angle::of(self.heading).into(),
        };
        let action = phase.is_multiple_of(PLAN_TICKS).then(|| self.plan(world, phase)).flatten();
        if let Some(action) = action {
            inputs.push((self.id, Input::Act(StampedAction { pose, action })));
        } else if phase.is_multiple_of(POSE_TICKS) {
            inputs.extend([(self.id, Input::Heard(tick - 1)), (self.id, Input::Pose(pose))]);
        }
    }

    /// Returns whether the host put it somewhere.
    fn hear(&mut self, event: &Event) -> bool {
        match *event {
            Event::Placed { player, placement } if player == self.id => {
                (self.placement, self.pos) = (Some(placement), placement.pos.to_vec2());
                (self.push, self.dash_heading) = Default::default();
                return true;
            }
            Event::Knockback { player, direction, distance, ticks } if player == self.id => {
                self.push = Push::new(direction.unit() * (f64::from(distance) / 1000.0), ticks);
            }
            _ => {}
        }
        false
    }

    fn walk(&mut self, world: &World, placement: Placement) {
        let rules = &world.rules().player;
        let dash = timeline::dash_span(placement.timeline, &rules.dash);
        let velocity = match dash.is_some_and(|dash| dash.contains(world.view().tick)) {
            true => self.dash_heading * rules.dash.speed,
            false if placement.downed => self.heading * rules.crawl_speed,
            false => self.heading * rules.speed,
        };
        let step = velocity * TICK_S + self.push.next().unwrap_or_default();
        self.pos = world.rules().land(placement.land).terrain.slide(self.pos, step, rules.radius);
    }

    fn plan(&mut self, world: &World, phase: Tick) -> Option<Action> {
        let (rules, tick) = (&world.rules().player, world.next_tick());
        let placement = self.placement.as_mut()?;
        let enemies = world.view().enemies.iter();
        let living = enemies
            .filter(|e| e.status.land == placement.land && e.status.phase != EnemyPhase::Dead);
        let offsets = living.map(|enemy| enemy.pos.to_vec2() - self.pos);
        let nearest = offsets.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
        let (nearest, back) = (nearest.unwrap_or_default(), self.post - self.pos);
        let anywhere = Angle(self.rng.u16(..)).unit();
        self.heading = match self.rng.u8(..10) {
            _ if back.length() > TETHER => (back.at_most(1.0) + anywhere).at_most(1.0),
            0..6 if nearest.length() > 1.5 => nearest.at_most(1.0),
            6..8 => anywhere,
            _ => Vec2::ZERO,
        };

        if placement.downed {
            None
        } else if phase.is_multiple_of(SWING_TICKS) {
            placement.timeline = timeline::after_strike(placement.timeline, rules, tick)?;
            self.swings = self.swings.wrapping_add(1);
            let aim = Angle::of(nearest);
            Some(Action::Strike(StrikeIntent { swing_id: self.swings, aim, target: Target::Enemy }))
        } else if self.rng.u8(..8) == 0 {
            placement.timeline = timeline::after_dash(placement.timeline, rules, tick)?;
            self.dash_heading = anywhere;
            Some(Action::Dash)
        } else {
            None
        }
    }
}
