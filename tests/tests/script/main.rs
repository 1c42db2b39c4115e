//! A game's script, in a session with no network.

mod api;
mod example;
mod reload;
mod sandbox;
mod support;
mod workbench;
