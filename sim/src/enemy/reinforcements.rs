//! While players are on a land it earns credits, and spends them on enemies who come from off screen.

use serde::{Deserialize, Serialize};
use tidehost_protocol::{LandId, TICKS_PER_S, Tick, Vec2};

use super::Enemies;
use super::idle::IdleTask;
use super::spawn::off_screen_spot;
use crate::Reinforcements;
use crate::world::TickContext;

const MILLION: u64 = 1_000_000;
/// The spots that are tried for one enemy. If none will do, the credits wait an interval.
const TRIES: u32 = 32;
/// How long it looks for that player before it goes back.
const SEARCH_TICKS: Tick = 20 * TICKS_PER_S;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Budget {
    millionths: u64,
    /// The ticks for which it has earned.
    ticks: Tick,
    /// An interval has ended, and it buys one enemy a tick for as long as it can.
    is_open: bool,
    bought: usize,
    spots_tried: u32,
}

pub(super) fn buy(enemies: &mut Enemies, ctx: &TickContext) {
    for (id, land) in ctx.rules.lands_by_id() {
        let Some(terms) = &land.reinforcements else { continue };
        if enemies.shared.party.on(id).next().is_none() {
            continue;
        }
        let budget = &mut enemies.budgets[id.index()];
        let earned = terms.credits_per_s.millionths().unsigned_abs() / TICKS_PER_S;
        budget.millionths = budget.millionths.saturating_add(earned);
        budget.ticks += 1;
        if budget.is_open || budget.ticks.is_multiple_of(terms.interval_ticks) {
            enemies.budgets[id.index()].is_open = buy_one(enemies, id, terms, ctx).is_some();
        }
    }
}

/// Kinds are bought in the order listed, so it saves up for a dear one.
fn buy_one(
    enemies: &mut Enemies,
    land: LandId,
    terms: &Reinforcements,
    ctx: &TickContext,
) -> Option<()> {
    let budget = &enemies.budgets[land.index()];
    let id = *terms.kinds.get(budget.bought.checked_rem(terms.kinds.len())?)?;
    let kind = ctx.rules.kind(id);
    let change = budget.millionths.checked_sub(u64::from(kind.cost) * MILLION)?;
    let living = enemies.all.iter().filter(|enemy| enemy.land == land && enemy.is_alive());
    (living.count() < terms.max_enemies && enemies.has_room()).then_some(())?;

    let (pos, place) = (0..TRIES).find_map(|_| try_spot(enemies, land, kind.radius, ctx))?;
    let idle_task = IdleTask::Search { place, until: ctx.tick + SEARCH_TICKS };
    enemies.spawn_with_brain(id, land, pos, ctx).set_idle_task(idle_task, ctx);
    let budget = &mut enemies.budgets[land.index()];
    (budget.millionths, budget.bought) = (change, budget.bought + 1);
    Some(())
}

/// The next spot around the next player, and that player's place, if the spot will do.
fn try_spot(
    enemies: &mut Enemies,
    land: LandId,
    radius: f64,
    ctx: &TickContext,
) -> Option<(Vec2, Vec2)> {
    let (budget, shared) = (&mut enemies.budgets[land.index()], &mut enemies.shared);
    budget.spots_tried = budget.spots_tried.wrapping_add(1);
    let nth = budget.spots_tried;
    let standing = shared.party.standing_on(land).count();
    let player = shared.party.standing_on(land).nth((nth as usize).checked_rem(standing)?)?.pos;

    let (pos, to) = off_screen_spot(player, radius, nth, ctx.rules);
    let will_do = !shared.party.could_see(land, pos, radius, ctx)
        && shared.can_enter(land, pos, radius, to, ctx);
    will_do.then_some((pos, player))
}
