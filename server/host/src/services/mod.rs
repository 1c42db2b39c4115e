//! What a host offers beside the game: the page, metrics, the admin API, Agones and port mapping.
//!
//! Each is off until it is started. [`adapters`] finds the address that invites carry by default.

pub mod adapters;
mod admin_api;
pub mod agones;
mod event_stream;
pub mod http;
pub mod limits;
mod metrics;
mod monitor;
pub mod page;
pub mod port_mapping;

pub use admin_api::{AdminApi, Token};
pub use monitor::{Monitor, probe};
