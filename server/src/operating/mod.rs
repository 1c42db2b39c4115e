//! What an operator's programs see of a host: metrics, health, the admin API and Agones.
//!
//! Each is off until it is started. `docs/deploying.md` describes them.

mod admin_api;
pub mod agones;
mod metrics;
mod monitor;

pub(crate) use admin_api::{AdminApi, Token};
pub use monitor::{Monitor, probe};
