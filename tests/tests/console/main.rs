//! The console and the save, with real clients on a virtual clock.

mod belongings;
mod checkpoints;
mod keeper;
mod orders;
mod parties;
mod people;
mod properties;
mod reload;
mod sessions;
mod tides;
