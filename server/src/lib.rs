//! The authoritative host for co-op melee games.
//!
//! These are the main names of [`tidehost_host`]. A game that embeds a host can depend on that
//! crate alone, and so leave out the command line and its tools.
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

pub use tidehost_host::auth::{Invites, Keys};
pub use tidehost_host::session::Session;
pub use tidehost_host::storage::{DataDir, DataError};
pub use tidehost_host::{Host, Setup, admin as console, embedded};
