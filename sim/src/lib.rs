//! Tidehost's combat rules, as a deterministic simulation.
#![allow(dead_code, unused_imports)]

mod damage;
mod decimal;
mod rules;
mod terrain;

pub use decimal::Decimal;
pub use rules::*;
pub use terrain::Terrain;
