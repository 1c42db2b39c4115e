//! Orders: every change to a running world that is not a player's input.

use std::borrow::Borrow;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tidehost_protocol::{ArmorId, LandId, PlayerId, Tide, WeaponId};

use crate::tactics::Seed;
use crate::{Gear, Rules, World};

/// A change that the host makes between two ticks. The orders and the [`Input`](crate::Input)s of
/// each tick are all that a replay needs.
///
/// `R` holds a set of [`Rules`] in whatever form its owner can store.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each variant's line covers its fields")]
pub enum Order<R = Arc<Rules>> {
    /// Sets all that a player owns, with `materials` by id. The player may be away, or yet to join.
    Outfit { player: PlayerId, weapon: WeaponId, armor: ArmorId, materials: Vec<u32> },
    /// Starts a land's window on the next tick. Its tide goes on from there.
    Dock(LandId),
    /// Ends a land's window on the next tick. Its tide goes on from there.
    Close(LandId),
    /// Swaps in rules that have no [`Rules::fixed_differences`]. Tides stay as they were moved.
    Retune(R),
    /// Sets what the encounters that begin from now on roll from.
    Seed(Seed),
}

impl World {
    /// Carries out an order before the next tick. Its ids are trusted, as the rules' are.
    pub fn obey<R: Borrow<Arc<Rules>>>(&mut self, order: &Order<R>) {
        match *order {
            Order::Outfit { player, weapon, armor, ref materials } => {
                let player = self.state.players.enrol(player, &self.rules);
                player.gear = Gear { weapon, armor };
                player.materials.copy_from_slice(materials);
            }
            Order::Dock(land) => self.move_tide(land, |_| 0),
            Order::Close(land) => {
                self.move_tide(land, |tide| tide.period_ticks - tide.window_ticks);
            }
            Order::Retune(ref rules) => self.retune(rules.borrow().clone()),
            Order::Seed(seed) => self.state.encounters.seed = seed,
        }
    }

    /// Makes the land dock next after `wait` ticks. A land with no tide stays as it is.
    fn move_tide(&mut self, land: LandId, wait: impl FnOnce(Tide) -> u64) {
        let (map, now) = (&self.rules.land(land).map, self.next_tick());
        let Some(tide) = map.tide else { return };
        if now.checked_sub(1).is_some_and(|last| map.is_docked(last)) {
            self.state.sent_away.push(land);
        }
        // The remainder gives the same schedule, and stays within what the wire allows.
        let dock_at = (now + wait(tide)) % tide.period_ticks;
        Arc::make_mut(&mut self.rules).lands[land.index()].map.tide =
            Some(Tide { dock_at, ..tide });
    }
}
