//! While players are on a land it earns credits, and spends them on enemies who come from off screen.

use serde::{Deserialize, Serialize};
use tidehost_protocol::{LandId, TICKS_PER_S, Tick, Vec2};

use super::Enemies;
use super::errands::Errand;
use super::spots::off_screen_spot;
use crate::Reinforcements;
use crate::world::Moment;

const MILLION: u64 = 1_000_000;
/// The spots that are tried for one enemy. If none will do, the credits wait an interval.
const TRIES: u32 = 32;
/// How long it looks for that player before it goes back.
const SEARCH_TICKS: Tick = 20 * TICKS_PER_S;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Purse {
    millionths: u64,
    /// The ticks for which it has earned.
    ticks: Tick,
    /// An interval has ended, and it buys one enemy a tick for as long as it can.
    is_open: bool,
    bought: usize,
    spots_tried: u32,
}

pub(super) fn buy(enemies: &mut Enemies, now: &Moment) {
    for (id, land) in now.rules.lands_by_id() {
        let Some(terms) = &land.reinforcements else { continue };
        if enemies.commons.party.on(id).next().is_none() {
            continue;
        }
        let purse = &mut enemies.purses[id.index()];
        let earned = terms.credits_per_s.millionths().unsigned_abs() / TICKS_PER_S;
        purse.millionths = purse.millionths.saturating_add(earned);
        purse.ticks += 1;
        if purse.is_open || purse.ticks.is_multiple_of(terms.interval_ticks) {
            enemies.purses[id.index()].is_open = buy_one(enemies, id, terms, now).is_some();
        }
    }
}

/// Kinds are bought in the order listed, so it saves up for a dear one.
fn buy_one(
    enemies: &mut Enemies,
    land: LandId,
    terms: &Reinforcements,
    now: &Moment,
) -> Option<()> {
    let purse = &enemies.purses[land.index()];
    let id = *terms.kinds.get(purse.bought.checked_rem(terms.kinds.len())?)?;
    let kind = now.rules.kind(id);
    let change = purse.millionths.checked_sub(u64::from(kind.cost) * MILLION)?;
    let living = enemies.all.iter().filter(|enemy| enemy.land == land && enemy.is_alive());
    (living.count() < terms.max_enemies && enemies.has_room()).then_some(())?;

    let (pos, place) = (0..TRIES).find_map(|_| try_spot(enemies, land, kind.radius, now))?;
    let errand = Errand::Search { place, until: now.tick + SEARCH_TICKS };
    enemies.enlist(id, land, pos, now).set_errand(errand, now);
    let purse = &mut enemies.purses[land.index()];
    (purse.millionths, purse.bought) = (change, purse.bought + 1);
    Some(())
}

/// The next spot around the next player, and that player's place, if the spot will do.
fn try_spot(
    enemies: &mut Enemies,
    land: LandId,
    radius: f64,
    now: &Moment,
) -> Option<(Vec2, Vec2)> {
    let (purse, commons) = (&mut enemies.purses[land.index()], &mut enemies.commons);
    purse.spots_tried = purse.spots_tried.wrapping_add(1);
    let nth = purse.spots_tried;
    let standing = commons.party.standing_on(land).count();
    let player = commons.party.standing_on(land).nth((nth as usize).checked_rem(standing)?)?.pos;

    let (pos, to) = off_screen_spot(player, radius, nth, now.rules);
    let will_do = !commons.party.could_see(land, pos, radius, now)
        && commons.can_enter(land, pos, radius, to, now);
    will_do.then_some((pos, player))
}
