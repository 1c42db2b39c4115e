//! The console and the save, with real clients on a virtual clock.

mod belongings;
mod checkpoints;
mod keeper;
mod parties;
mod people;
mod reload;
mod sessions;
mod tides;
