//! Lands dock and close. This comes first in a tick, so a close beats every hit due on it.

use tidehost_protocol::{EpochCause, Event, LandId, Tick};

use crate::world::{State, TickContext};
use crate::{Rules, World};

impl World {
    /// Whether the next tick begins by closing a land, even if it then docks again at once.
    pub fn is_about_to_close(&self, land: LandId) -> bool {
        closes_on(self.next_tick, land, &self.state, &self.rules)
    }
}

pub(crate) fn closes_on(tick: Tick, land: LandId, state: &State, rules: &Rules) -> bool {
    let last_window = rules.land(land).map.tide.zip(tick.checked_sub(1));
    last_window.is_some_and(|(tide, last)| tide.window(last).end == tick)
        || state.sent_away.contains(&land)
}

pub(crate) fn update(state: &mut State, ctx: &mut TickContext) {
    for (id, land) in ctx.rules.lands_by_id() {
        let Some(tide) = land.map.tide else {
            if ctx.tick == 0 {
                dock(state, id, ctx);
            }
            continue;
        };
        if closes_on(ctx.tick, id, state, ctx.rules) {
            close(state, id, ctx);
        }
        let window = tide.window(ctx.tick);
        if window.start == ctx.tick {
            dock(state, id, ctx);
        }
        let in_ticks = ctx.rules.session.close_warning_ticks.min(window.ticks());
        if window.end - in_ticks == ctx.tick {
            ctx.events.push(Event::Closing { land: id, in_ticks });
        }
    }
    state.sent_away.clear();
}

fn dock(state: &mut State, land: LandId, ctx: &mut TickContext) {
    ctx.events.push(Event::Docked { land });
    state.nodes.refill(land);
    state.enemies.dock(land);
    for object in &ctx.rules.land(land).objects {
        state.add_object(object.clone());
    }
}

/// Those who are away are put down at home too, and find themselves there when they come back.
fn close(state: &mut State, land: LandId, ctx: &mut TickContext) {
    ctx.events.push(Event::Closed { land });
    state.enemies.clear(land);
    state.clear_objects(land);
    state.hazards.retain(|pending| pending.hazard.land != land);
    for player in state.players.iter_mut() {
        player.swings.retain(|swing| swing.land != land);
        if player.land == land {
            player.arrive(LandId::HOME, EpochCause::Deposit, ctx);
        }
    }
}
