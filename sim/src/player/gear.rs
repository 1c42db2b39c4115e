//! Changing weapons. A client times a swing by the weapon that it last saw in its hand, so for a
//! while after a swap the host cannot tell which one that was, and allows the timing of either.

use serde::{Deserialize, Serialize};
use tidehost_protocol::{PlayerRules, Tick, WeaponId};

use super::Player;
use crate::limits::SWAP_GRACE_TICKS;
use crate::{Gear, Rules};

/// A weapon that was swapped for one with another timing.
#[derive(Serialize, Deserialize)]
pub(super) struct FormerWeapon {
    weapon: WeaponId,
    /// A swing that is stamped before this may be timed by it.
    until: Tick,
}

impl Player {
    /// A swing under way ends as it began, so no weapon hits at a quicker one's pace.
    pub(crate) fn equip(&mut self, gear: Gear, rules: &Rules, tick: Tick) {
        let old = std::mem::replace(&mut self.gear, gear).weapon;
        if rules.player_with(old) == rules.player_with(gear.weapon) {
            return;
        }
        for swing in &mut self.swings {
            swing.weapon.get_or_insert(old);
        }
        if self.is_present() {
            self.former_weapons.retain(|former| former.weapon != old);
            self.former_weapons.push(FormerWeapon { weapon: old, until: tick + SWAP_GRACE_TICKS });
        }
    }

    /// The rules by which the host times the latest swing.
    pub(super) fn timing(&self, rules: &Rules) -> PlayerRules {
        rules.player_with(self.swung.unwrap_or(self.gear.weapon))
    }

    /// What `judge` says by the host's own timing of the latest swing, or else by that of a former
    /// weapon, which comes with it.
    pub(super) fn by_any_timing<T>(
        &self,
        rules: &Rules,
        judge: impl Fn(&PlayerRules) -> Option<T>,
    ) -> Option<(T, Option<WeaponId>)> {
        let mut formers = self.former_weapons.iter().map(|former| former.weapon);
        judge(&self.timing(rules)).map(|verdict| (verdict, None)).or_else(|| {
            formers.find_map(|weapon| Some((judge(&rules.player_with(weapon))?, Some(weapon))))
        })
    }

    /// Notes a swing that only the timing of the `former` weapon allowed, if any. Returns the
    /// weapon that it hits with, unless that is the one in hand.
    pub(super) fn note_swing(&mut self, stamp: Tick, former: Option<WeaponId>) -> Option<WeaponId> {
        self.swung = Some(self.gear.weapon);
        self.former_weapons.retain(|former| stamp < former.until);
        former.filter(|&weapon| self.former_weapons.iter().any(|it| it.weapon == weapon))
    }
}
