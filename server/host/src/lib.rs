//! All that a running Tidehost host needs, and nothing else.
//!
//! ```text
//! services -> admin -> net -> session -> auth -> storage
//! ```
//!
//! Each folder uses only those to its right. [`net`] is one task that owns the socket and every
//! connection, and [`session`] is the 100 Hz sim thread. A [`Host`] joins the two with bounded
//! queues, and [`Hosting`] runs one on a data folder.

#![warn(unreachable_pub)]

pub mod admin;
pub mod auth;
pub mod embedded;
mod host;
mod hosting;
pub mod metrics;
pub mod net;
mod panic;
mod pending;
pub mod secrets;
pub mod services;
pub mod session;
pub mod storage;
mod suspend;

pub use host::{Host, Setup};
pub use hosting::{HostError, Hosting, HostingOptions, Recording};
