//! The library with which a game joins a Tidehost session.
//!
//! [`Client`] is the core. It has no I/O and is handed the time: it keeps the host's clock, moves
//! the player at once, and turns frames into views and confirmed events. [`Connection`] runs one
//! over QUIC and rejoins after a drop. The [`bot`]s play through this same API.
//!
//! ```
//! use tidehost_client::protocol::{Event, Vec2};
//! use tidehost_client::{Connection, Profile};
//!
//! # async fn play(invite: &str) -> Result<(), Box<dyn std::error::Error>> {
//! let connection = Connection::open(&invite.parse()?, Profile::new("Ana".parse()?)).await?;
//!
//! // In each frame of the game:
//! let mut client = connection.client();
//! client.walk(Vec2::new(1.0, 0.0));
//! client.strike(Vec2::new(1.0, 0.0));
//! while let Some(confirmed) = client.poll_event() {
//!     if let Event::EnemyHit { enemy, damage, .. } = confirmed.event {
//!         println!("{enemy:?} took {damage}");
//!     }
//! }
//! # Ok(()) }
//! # tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(async {
//! #     let rules = tidehost_config::Config::from_toml("", "game.toml".as_ref()).unwrap().rules;
//! #     let (keys, sessions) = (tidehost_host::auth::Keys::generate(), vec![tidehost_host::session::Session::new(rules.into())]);
//! #     let host = tidehost_host::Host::bind(([127, 0, 0, 1], 0).into(), &keys, sessions).unwrap();
//! #     play(&host.invites()[0].to_string()).await.unwrap();
//! # });
//! ```

#![warn(unreachable_pub)]

mod avatar;
pub mod bot;
mod client;
mod clock;
mod controls;
mod game;
mod messages;
mod outbox;
mod playback;
mod player_file;
mod presence;
mod profile;
pub mod quic;
mod recent;
mod scene;
mod tactics;
#[cfg(test)]
mod tests;
mod unchecked;
mod watcher;

pub use avatar::Me;
pub use client::{Client, Confirmed};
pub use controls::Swing;
pub use game::Hazard;
pub use messages::{Relayed, SendError};
pub use playback::{BUFFER_TICKS, Shown};
pub use presence::{BodyId, Presence, Sighting, Turnover};
pub use profile::Profile;
pub use quic::{Connection, ConnectionError, JoinOptions, Status, Traffic};
pub use tidehost_protocol as protocol;
pub use tidehost_quic::Route;
pub use tidehost_quic::secret_file::DataError;
pub use unchecked::Unchecked;
pub use watcher::Focus;
