//! How the sessions and their lands stand, and docking or closing one by hand.

use tidehost_protocol::{LandId, LandMap, TICK_MS, Tick};

use super::lookup::position;
use super::{LandStatus, Reason, Refusal, Reply, SessionStatus, Where};
use crate::session::Sessions;
use crate::storage::Order;

pub(super) fn survey(sessions: &Sessions) -> Vec<SessionStatus> {
    let statuses = sessions.open.iter().map(|(&number, session)| {
        let (world, (players, watchers)) = (session.world(), session.head_count());
        let (rules, tick) = (world.rules(), world.next_tick());
        SessionStatus {
            session: number,
            age_ms: tick * TICK_MS,
            players,
            max_players: rules.session.max_players,
            watchers,
            enemies: world.view().enemies.len(),
            lands: rules.lands.iter().map(|land| status(&land.map, tick)).collect(),
        }
    });
    statuses.collect()
}

pub(super) fn turn(place: &Where, docks: bool, sessions: &mut Sessions) -> Result<Reply, Refusal> {
    let number = place.within.one(sessions)?;
    let session = sessions.numbered(number);
    let (lands, tick) = (&session.world().rules().lands, session.world().next_tick());
    let names: Vec<_> = lands.iter().map(|land| land.map.name.as_str()).collect();
    let id = LandId(position(&place.land, &names, "land")? as u8);

    let before = status(&lands[id.index()].map, tick);
    if before.turns_in_ms.is_none() || before.is_docked == docks {
        return Err(Reason::Conflict.because(before));
    }
    session.order(if docks { Order::Dock(id) } else { Order::Close(id) });
    Ok(Reply::Tide { session: number, land: status(&session.world().rules().land(id).map, tick) })
}

fn status(map: &LandMap, tick: Tick) -> LandStatus {
    let is_docked = map.is_docked(tick);
    let window = map.tide.map(|tide| tide.window(tick));
    let turns = window.map(|window| if is_docked { window.end } else { window.start });
    let turns_in_ms = turns.map(|turns| (turns - tick) * TICK_MS);
    LandStatus { name: map.name.clone(), is_docked, turns_in_ms }
}
