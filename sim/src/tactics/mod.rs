//! Turn-based encounters, on the lands that opt in. `docs/tactics.md` states the rules.
//!
//! The rest of the sim meets this module in one call at the end of a tick, which reads the tick's
//! events and changes nothing outside but the HP of those who fight. All randomness lives here.
//!
//! The rules of a round need no world: see [`Battlefield::resolve`].

mod battlefield;
mod dice;
mod encounter;
mod encounters;
mod fighter;
mod hooks;
mod intent;
mod odds;
mod round;

pub use battlefield::{Battlefield, Build, Foe, Pack};
pub use dice::{Dice, Seed};
pub(crate) use encounters::Encounters;
pub use fighter::Fighter;
pub use hooks::{
    Bloodlust, Bonus, CompletedAction, Defence, Footwork, HOOKS, Hook, HookEffect, Ki,
};
pub use intent::Intent;
