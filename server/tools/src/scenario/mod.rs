//! Runs scenario files: straight on the sim, over QUIC on a virtual clock, or against a live host.
//!
//! Each player is a `ScriptedPlayer` on a real client. The scene is set by a [`SessionHooks`], which only this
//! process can give to a session.
//!
//! [`SessionHooks`]: tidehost_host::session::SessionHooks

mod direct;
mod event_log;
mod facts;
pub mod junit;
mod linked;
mod local;
mod observer;
mod orders;
mod player;
mod remote;
mod run;
mod setup;
mod tactics;
mod verdict;

use std::io;

pub use linked::play_live;
pub use tidehost_config::scenario::{Scenario, Script};
pub use verdict::{Miss, Verdict, printable};

use crate::link::Links;

/// Runs `scenario` exact to the tick, or else over QUIC on `links`, which its players take in
/// turn. The `seed` fixes the links and the rolls of any encounter, so a run repeats.
pub fn run(scenario: &Scenario, links: Option<Links>, seed: u64) -> io::Result<Verdict> {
    match links {
        None => Ok(direct::run(scenario, seed)),
        Some(links) => linked::run(scenario, &links, seed),
    }
}
