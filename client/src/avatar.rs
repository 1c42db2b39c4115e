//! The player's own body, which moves here first and is only checked by the host.

use tidehost_protocol::{
    Angle, LandId, Placement, PlayerRules, PlayerState, Pose, Span, Tick, Timeline, Vec2,
};
use tidehost_sim::{Push, TICK_S, Terrain, timeline};

/// After a longer pause the body does not make up all the walking: the host would not pay for it.
const MAX_CATCH_UP_TICKS: Tick = 100;

/// The player as it should be drawn now.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Me {
    /// The land.
    pub land: LandId,
    /// The place, smooth between ticks.
    pub pos: Vec2,
    /// In units a second, with walls and knockback in it.
    pub velocity: Vec2,
    /// The way it faces.
    pub facing: Angle,
    /// The direction of its dash, or of its swing until that lands.
    pub aim: Option<Angle>,
    /// What it is doing. A dash or a swing shows at once; a revive when the host agrees.
    pub state: PlayerState,
    /// When that began and ends.
    pub span: Option<Span>,
    /// Health, as last confirmed.
    pub hp: u32,
    /// The first tick on which the dash's cooldown is over.
    pub dash_ready: Tick,
}

#[derive(Clone, Copy)]
pub(crate) enum Steering {
    /// A share of full speed in a direction.
    Along(Vec2),
    To(Vec2),
}

impl Steering {
    const STILL: Self = Self::Along(Vec2::ZERO);
}

pub(crate) struct Avatar {
    pub epoch: u32,
    pub land: LandId,
    /// The place at the start of `tick`.
    pub pos: Vec2,
    pub tick: Tick,
    pub facing: Angle,
    pub downed: bool,
    pub timeline: Timeline,
    pub steering: Steering,
    /// A unit vector, or zero for a dash that a new epoch has cut short.
    pub dash_direction: Vec2,
    pub pushes: Vec<Push>,
}

impl Avatar {
    pub(crate) fn new(placement: Placement, tick: Tick) -> Self {
        Self {
            epoch: placement.epoch,
            land: placement.land,
            pos: placement.pos.to_vec2(),
            tick,
            facing: Angle::default(),
            downed: placement.downed,
            timeline: placement.timeline,
            steering: Steering::STILL,
            dash_direction: Vec2::ZERO,
            pushes: Vec::new(),
        }
    }

    /// Takes the host's word. A held key stays held, but a goal belonged to the old place.
    pub(crate) fn place(&mut self, placement: Placement, tick: Tick) {
        let steering = match self.steering {
            Steering::To(_) => Steering::STILL,
            held => held,
        };
        *self = Self { facing: self.facing, steering, ..Self::new(placement, tick) };
    }

    pub(crate) fn pose(&self) -> Pose {
        let (pos, facing) = (self.pos.into(), self.facing.into());
        Pose { epoch: self.epoch, stamp: self.tick, pos, facing }
    }

    pub(crate) fn advance(&mut self, to: Tick, rules: &PlayerRules, terrain: &Terrain) {
        let last_moving = to.min(self.tick + MAX_CATCH_UP_TICKS);
        while self.tick < last_moving {
            self.pos = self.pos_after(1.0, rules, terrain);
            self.pushes.retain_mut(|push| push.next().is_some() && !push.is_over());
            self.tick += 1;
        }
        self.tick = self.tick.max(to);
    }

    /// The place after `share` of the present tick.
    pub(crate) fn pos_after(&self, share: f64, rules: &PlayerRules, terrain: &Terrain) -> Vec2 {
        let stride = if self.downed { rules.crawl_speed } else { rules.speed } * TICK_S;
        let dash = timeline::dash_span(self.timeline, &rules.dash);
        let own = match self.steering {
            _ if dash.is_some_and(|dash| dash.contains(self.tick)) => {
                self.dash_direction * (rules.dash.speed * TICK_S)
            }
            Steering::Along(direction) => direction * stride,
            Steering::To(goal) => (goal - self.pos).at_most(stride),
        };
        let pushes = self.pushes.iter().filter_map(|push| push.clone().next());
        terrain.slide(self.pos, pushes.fold(own, |sum, step| sum + step) * share, rules.radius)
    }
}
