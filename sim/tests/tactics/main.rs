//! The tactics ruleset: its rounds on a bare battlefield, and its encounters in a world.

mod chances;
mod chaos;
mod choices;
mod duels;
mod encounters;
mod hooks;
mod ring;
mod rounds;
mod visit;
