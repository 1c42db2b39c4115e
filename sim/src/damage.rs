//! How much a blow takes.

use crate::{Armor, Weapon};

impl Weapon {
    /// What one hit takes from an enemy.
    pub fn dealt(&self) -> u32 {
        self.damage_modifier.times(self.damage)
    }
}

impl Armor {
    /// What a blow of `incoming` takes from the wearer.
    pub fn taken(&self, incoming: u32) -> u32 {
        self.damage_reduction.complement().times(incoming)
    }
}
