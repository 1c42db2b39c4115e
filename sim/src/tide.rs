//! Lands dock and close. This comes first in a tick, so a close beats every blow due on it.

use tidehost_protocol::{EpochCause, Event, LandId};

use crate::world::{Moment, State};

pub(crate) fn turn(state: &mut State, now: &mut Moment) {
    for (id, land) in now.rules.lands_by_id() {
        let Some(tide) = land.map.tide else {
            if now.tick == 0 {
                dock(state, id, now);
            }
            continue;
        };
        let is_over = now.tick.checked_sub(1).is_some_and(|last| tide.window(last).end == now.tick);
        if is_over || state.sent_away.contains(&id) {
            close(state, id, now);
        }
        let window = tide.window(now.tick);
        if window.start == now.tick {
            dock(state, id, now);
        }
        let in_ticks = now.rules.session.close_warning_ticks.min(window.ticks());
        if window.end - in_ticks == now.tick {
            now.events.push(Event::Closing { land: id, in_ticks });
        }
    }
    state.sent_away.clear();
}

fn dock(state: &mut State, land: LandId, now: &mut Moment) {
    now.events.push(Event::Docked { land });
    state.nodes.refill(land);
    state.enemies.dock(land);
}

/// Those who are away are put down at home too, and find themselves there when they come back.
fn close(state: &mut State, land: LandId, now: &mut Moment) {
    now.events.push(Event::Closed { land });
    state.enemies.clear(land);
    for player in state.players.iter_mut() {
        player.swings.retain(|swing| swing.land != land);
        if player.land == land {
            player.arrive(LandId::HOME, EpochCause::Deposit, now);
        }
    }
}
