//! A client's end.

use std::ops::Deref;

use tidehost_client::{Confirmed, Connection, ConnectionError, Profile, Status};
use tidehost_protocol::{Event, PlayerId};
use tidehost_tools::link::SimulatedLink;

use crate::pass;

/// How long a wait lasts before the test fails.
const PATIENCE_MS: u64 = 90_000;

/// A [`Connection`], with what it was made from.
pub struct Player {
    /// The connection.
    pub connection: Connection,
    /// Its link, which can be changed.
    pub link: SimulatedLink,
    /// Who it is.
    pub profile: Profile,
}

impl Player {
    /// Somebody new.
    pub fn profile(name: &str) -> Profile {
        Profile::new(name.parse().expect("the name is valid"))
    }

    /// The player's id.
    pub fn id(&self) -> PlayerId {
        self.client().id()
    }

    /// Looks each millisecond until `found` gives something.
    pub async fn until<T>(&self, mut found: impl FnMut(&Connection) -> Option<T>) -> T {
        for _ in 0..PATIENCE_MS {
            if let Some(value) = found(self) {
                return value;
            }
            pass(1).await;
        }
        panic!("{} waited in vain, and is {:?}", self.profile.name, self.status());
    }

    /// Waits for the next event that `is_wanted`, and drops those before it.
    pub async fn next(&self, is_wanted: impl Fn(Event) -> bool) -> Confirmed {
        self.until(|_| self.unread().find(|confirmed| is_wanted(confirmed.event))).await
    }

    /// The events that have come and were not read.
    pub fn unread(&self) -> impl Iterator<Item = Confirmed> {
        std::iter::from_fn(|| self.client().poll_event())
    }

    /// Waits until the player is out for good, and says why.
    pub async fn ended(&self) -> ConnectionError {
        self.until(|connection| match connection.status() {
            Status::Ended(error) => Some(error),
            _ => None,
        })
        .await
    }
}

impl Deref for Player {
    type Target = Connection;

    fn deref(&self) -> &Connection {
        &self.connection
    }
}
