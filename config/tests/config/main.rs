//! The config crate as its users see it.

mod attacks;
mod balance;
mod faults;
mod game;
mod layering;
mod limits;
mod map_refusals;
mod maps;
mod playable;
mod reach;
mod refusals;
mod scenario;
mod sites;
mod support;
mod tactics;
mod world;
