//! A blocked shot. The shooter behind a teammate may step aside, on a budget that lasts the fight.

use serde::{Deserialize, Serialize};
use tidehost_protocol::{TICKS_PER_S, Tick, Vec2};

use super::Enemy;
use super::steering::{Leg, PassingSide};
use crate::TICK_S;
use crate::world::TickContext;

/// Each try costs its whole share of 4 u and 3 s, however soon it is cut short.
const TRIES: u8 = 2;
const TRY_DISTANCE: f64 = 2.0;
const TRY_TICKS: Tick = 3 * TICKS_PER_S / 2;
/// From the start of the first try to the end of the last.
const WINDOW_TICKS: Tick = 6 * TICKS_PER_S;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Sidesteps {
    tried: u8,
    window_ends: Option<Tick>,
    /// The direction of the step under way, and its end.
    step: Option<(Vec2, Tick)>,
}

impl Enemy {
    /// The step aside that it is taking, if it can start one or is in the middle of one.
    pub(super) fn sidestep(
        &mut self,
        target: Vec2,
        blocker: Option<Vec2>,
        ctx: &TickContext,
    ) -> Option<Leg> {
        let (speed, sees_target) = (self.kind_rules(ctx).speed, self.sees_target());
        let side = blocker.and_then(|blocker| self.open_side(target, blocker, ctx));
        let budget = &mut self.brain.chase.as_mut()?.sidesteps;
        budget.step = budget.step.filter(|&(_, ends)| ctx.tick < ends && sees_target);
        if let Some(side) = side.filter(|_| budget.step.is_none() && budget.tried < TRIES) {
            let window_ends = *budget.window_ends.get_or_insert(ctx.tick + WINDOW_TICKS);
            let ticks = ((TRY_DISTANCE / (speed * TICK_S)) as Tick).min(TRY_TICKS);
            budget.tried += 1;
            budget.step = Some((side, (ctx.tick + ticks).min(window_ends)));
        }
        let (side, ends) = budget.step?;
        let way = side * (speed * TICK_S * ends.saturating_sub(ctx.tick) as f64);
        self.in_sight_of(target, Leg { goes_round: false, ..Leg::new(way, speed) }, ctx)
    }

    pub(super) fn end_sidestep(&mut self) {
        if let Some(chase) = &mut self.brain.chase {
            chase.sidesteps.step = None;
        }
    }

    /// The side away from the blocker, unless the terrain is in the way there.
    fn open_side(&self, target: Vec2, blocker: Vec2, ctx: &TickContext) -> Option<Vec2> {
        let ahead = (target - self.pos).direction()?;
        let passing_side = if ahead.left().dot(blocker - self.pos) < 0.0 {
            PassingSide::Left
        } else {
            PassingSide::Right
        };
        let (terrain, radius) = (self.terrain(ctx), self.kind_rules(ctx).radius);
        [passing_side, passing_side.other()]
            .map(|passing_side| passing_side.of(ahead))
            .into_iter()
            .find(|&side| {
                let halfway = self.pos + side * (TRY_DISTANCE / 2.0);
                terrain.is_clear(self.pos, halfway, radius) && terrain.has_sight(halfway, target)
            })
    }
}
