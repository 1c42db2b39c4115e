//! The authoritative host for co-op melee games.
//!
//! ```text
//! edge (Tokio, QUIC) --Request--> sim thread: each Session, 100 Hz --Report--> edge --> frames
//! ```
//!
//! A [`Host`] joins the two with bounded queues. A [`Session`] and its [`edge::Audience`] have no
//! I/O of their own, so the same code runs over UDP, on a virtual clock, or with no link at all.
//!
//! ```
//! use tidehost::console::Reply;
//! use tidehost::{Host, Keys, Session};
//! use tidehost_client::{Connection, Profile};
//! use tidehost_config::Config;
//!
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let rules = Config::from_toml("session.max_players = 4", "game.toml".as_ref()).unwrap().rules;
//! let sessions = vec![Session::new(rules.into())];
//! let host = Host::bind("127.0.0.1:0".parse()?, &Keys::generate(), sessions)?;
//! let _ana = Connection::open(&host.invites()[0], Profile::new("Ana".parse()?)).await?;
//!
//! let reply = host.console().run("give Ana reinforced".parse().unwrap()).await?;
//! assert!(matches!(reply, Reply::Belongings(ana) if ana.armor == "reinforced"));
//! host.stop().await;
//! # Ok(()) }
//! ```

#![warn(unreachable_pub)]

mod bench;
mod bulkhead;
pub mod commands;
pub mod console;
mod data_dir;
pub mod edge;
pub mod embedded;
mod host;
pub mod http;
mod invites;
mod keys;
pub mod link;
mod lobby;
pub mod operating;
pub mod page;
pub mod recording;
pub mod replay;
pub mod router;
pub mod save;
pub mod scenario;
mod secrets;
pub mod session;
mod sim_thread;
mod socket;
pub mod squad;
mod suspend;
pub mod vitals;

pub use data_dir::{DataDir, DataError};
pub use host::{Host, Setup};
pub use invites::Invites;
pub use keys::Keys;
pub use session::Session;
